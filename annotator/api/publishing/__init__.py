"""Endpoints for taking work out."""
