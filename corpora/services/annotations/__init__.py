"""Annotating by hand and deciding suggestions."""
