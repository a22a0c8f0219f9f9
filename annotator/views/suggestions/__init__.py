"""Pages for deciding suggestions."""
