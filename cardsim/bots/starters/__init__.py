"""The template of the bot that `cardsim new` writes, in a file named after each game."""
