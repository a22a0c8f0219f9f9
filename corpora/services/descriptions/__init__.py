"""The wordings with which passages are described."""
