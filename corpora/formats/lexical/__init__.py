"""Vocabularies and dictionaries."""
