"""Formats that hold annotations without their text."""
