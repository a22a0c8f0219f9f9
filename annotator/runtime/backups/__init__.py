"""Backups of a whole installation: `packing` writes one, `restoring` brings one back, `automatic` keeps series."""
