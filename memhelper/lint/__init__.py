"""Finds what is wrong in the memory folder's files."""
