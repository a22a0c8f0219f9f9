"""Pages for reading and correcting a document."""
