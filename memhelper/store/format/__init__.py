"""Reads and edits the Markdown file of an entry."""
