"""How people and programs give the moves of cardsim.core.moves: cards, suits, bids and so on."""
