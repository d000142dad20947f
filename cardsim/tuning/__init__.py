"""Searches for the best parameters of a bot."""
