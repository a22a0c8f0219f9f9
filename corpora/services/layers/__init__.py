"""Personal layers, their agreement, and merging them."""
