"""Endpoints for descriptions."""
