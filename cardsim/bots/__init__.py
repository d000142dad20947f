"""From a STRATEGY to a player: shipped bots, files, classes and programs."""
