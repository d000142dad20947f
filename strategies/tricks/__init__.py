"""Bots for tricks."""
