"""Talks to SQLite and PostgreSQL, so that the layers above write each statement once for both.

Only `connection.py` and `sqlite.py` are cheap to import. The other modules load psycopg.
"""
