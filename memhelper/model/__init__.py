"""Defines what a memory is, and the rules about it. Nothing here reads or writes a file's content."""
