"""Tells a change to anchored code from a doubt about the memory, with no model."""
