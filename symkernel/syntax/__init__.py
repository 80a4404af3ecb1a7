"""Text to an immutable tree and back. Nothing here evaluates, and no text is ever executed."""
