"""Where games are played: processes, a cluster, and the scheduler that feeds them."""
