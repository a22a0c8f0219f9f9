"""Words and their languages. Every search, lookup and model reads text through these modules."""
