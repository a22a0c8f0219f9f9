"""The reading edition, whatever file it is written to."""
