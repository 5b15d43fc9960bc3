"""Turns text into search terms. Nothing here touches a database."""
