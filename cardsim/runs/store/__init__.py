"""The run folder: its CSV files, run.json and the copies of the bots."""
