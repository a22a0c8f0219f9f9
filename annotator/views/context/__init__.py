"""Pages for the corpus as context."""
