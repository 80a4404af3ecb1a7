"""Normal forms: the rules that rewrite an expression, and how each kind of letter gets its own."""
