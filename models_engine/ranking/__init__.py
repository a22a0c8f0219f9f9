"""Ranking descriptions for a passage. Import the module you need: some are slow to load."""
