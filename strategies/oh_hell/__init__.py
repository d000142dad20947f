"""Bots for Oh Hell."""
