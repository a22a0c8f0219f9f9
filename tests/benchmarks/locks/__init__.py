"""How long saves wait while large jobs run."""
