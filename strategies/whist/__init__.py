"""Bots for Whist."""
