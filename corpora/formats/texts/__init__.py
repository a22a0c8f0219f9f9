"""Formats that hold a text, other than TEI and Word."""
