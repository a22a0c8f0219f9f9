"""Pages for people and their ways in."""
