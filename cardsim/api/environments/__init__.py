"""PettingZoo's, Gymnasium's and Stable-Baselines3's interfaces. Each file imports its library."""
