"""Cards, random numbers, Player and what every game provides."""
