"""Asks the disk about git, checkouts, ignore rules, projects, time stamps and SQLite files."""
