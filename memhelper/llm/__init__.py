"""Model providers."""

# This variable is set for every program that serves as a model. If that is a coding agent, our hooks stay out of it.
MODEL_CALL = "MEMHELPER_MODEL_CALL"
