"""Merges two branches' versions of an entry, for git. `entry.py` has the steps."""
