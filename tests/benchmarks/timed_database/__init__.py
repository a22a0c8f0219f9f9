"""The embedded database, noting in the data folder how long each writer held the lock."""

LOG = "holds.txt"
