"""Importing documents, and correcting their texts."""
