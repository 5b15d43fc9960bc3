"""Holds a diff against the decisions that govern it."""
