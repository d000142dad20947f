"""Opens archives and notebooks, and repairs the names of what was handed in."""
