"""Whether a new text is similar to a corpus, extends or revises one of its documents, or is unrelated (Kuhr, ch. 4)."""
