"""The SCD-word matrix, and what Kuhr's dissertation builds on it."""
