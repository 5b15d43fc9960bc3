"""The index of the memory folder, which can always be built anew from the files.

The rest of the program knows three protocols: a `Catalog` answers look-ups, a `Reader` hands out snapshots of one, and
an `IndexWriter` keeps it up to date. `backend.py` opens them, and `sql/` implements them, with what differs
between the databases in `sqlite/` and `postgres/`.
"""
