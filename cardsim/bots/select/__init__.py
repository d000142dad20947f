"""Which bots a command means: STRATEGY text, folders, labels and the line-up."""
