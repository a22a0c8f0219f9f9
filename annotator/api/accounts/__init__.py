"""Endpoints for people and their ways in."""
