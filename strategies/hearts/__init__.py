"""Bots for Hearts."""
