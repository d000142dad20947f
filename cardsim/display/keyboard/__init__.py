"""A game at the keyboard, for people and bots."""
