"""What is particular to an index in PostgreSQL."""
