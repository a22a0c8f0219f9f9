"""Endpoints for topics and shared names."""
