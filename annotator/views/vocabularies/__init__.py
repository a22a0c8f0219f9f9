"""Pages for vocabularies and keywords."""
