"""What a bot's decisions cost it: in one game for a review, and over a run for `explain`."""
