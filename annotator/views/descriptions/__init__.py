"""Pages for descriptions."""
