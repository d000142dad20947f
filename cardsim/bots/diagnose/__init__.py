"""Trying a bot out, and saying what is wrong with it."""
