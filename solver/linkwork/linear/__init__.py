"""Linear systems of M, C and K: their state space, modes and frequency response."""
