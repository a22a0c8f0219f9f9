"""Endpoints for vocabularies and keywords."""
