"""Pages for taking work out."""
