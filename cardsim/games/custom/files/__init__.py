"""From the file, class or package that a user names to a loaded game."""
