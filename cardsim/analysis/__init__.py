"""From games to tables: sums by deal, intervals, verdicts and ratings."""
