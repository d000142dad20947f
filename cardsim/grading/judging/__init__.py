"""Plays each submission, and finds where it stands. Nothing here knows of points."""
