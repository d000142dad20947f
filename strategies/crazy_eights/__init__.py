"""Bots for Crazy Eights."""
