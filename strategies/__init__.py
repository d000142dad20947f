"""The shipped bots: a folder for each game, and a file for each bot."""
