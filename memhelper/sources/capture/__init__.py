"""The conversations of coding agents: where the clients keep them, and which project each belongs to."""
