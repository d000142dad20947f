"""Bots for Spades."""
