"""Pages for annotations."""
