"""From a STRATEGY to a player: shipped bots, files, classes, parameters and programs."""
