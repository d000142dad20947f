"""Games played again or apart, to learn something about a bot."""
