"""Reads and lays out the files in the memory folder: entries, archive and inbox."""
