"""Bots for Euchre."""
