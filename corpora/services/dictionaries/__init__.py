"""Dictionaries, and looking words up in them."""
