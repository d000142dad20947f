"""Playing many games: the schedule, the workers, faults and the run folder."""
