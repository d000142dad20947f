"""Positions of a Rules game from text. Its own `deal` makes them, from a deck that is stacked."""
