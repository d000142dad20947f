"""Games that wait for a learner, which is what the environments step."""
