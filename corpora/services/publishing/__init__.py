"""Taking work out: exports and read-only links."""
