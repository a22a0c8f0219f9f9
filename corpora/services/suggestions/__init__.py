"""Stored suggestions: which are open, how they are listed, and when new ones are asked for."""
