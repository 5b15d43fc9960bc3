"""The housekeeping stages of a tick."""
