"""Choosing the dictionary that suits a passage. docs/methods-ranking.md explains it."""
