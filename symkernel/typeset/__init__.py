"""Terms and documents as LaTeX, Markdown and plain text. It decides nothing."""
