"""The compiled inner loop: who sits where, one game refereed, and its row of results."""
