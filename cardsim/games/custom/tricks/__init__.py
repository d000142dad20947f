"""`cardsim.TrickRules`, and what reads such a description into a game on the trick engine."""
