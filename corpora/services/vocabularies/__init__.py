"""Vocabularies and classes of keywords."""
