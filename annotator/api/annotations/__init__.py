"""Endpoints for annotations."""
