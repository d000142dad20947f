"""Bots for every game. A `choose` method answers each decision, whatever the game calls it."""
