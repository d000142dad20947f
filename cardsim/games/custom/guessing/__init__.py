"""Makes up positions of a Rules game for search, from a view and the game's code alone.

The game's own code is the only statement of what a move proves about a hand. So a guess is a whole
game, played from the deal: `worlds` replays one, `clues` says how it differs from what the seat
saw, `fitting` mends it with the swaps that `picking` offers,
and `guesses` draws many others from it.
"""
