"""The tables of the index and the statements on them, which SQLite and PostgreSQL share."""
