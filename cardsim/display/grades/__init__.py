"""The pages and the summary of `grade`."""
