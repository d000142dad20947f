"""What the champion learns of a trick game, whichever it is, and how it learns that."""
