"""Running Python bots: importing their files, and their random numbers and data."""
