"""Applies the requests in the inbox. `requests.py` lists the function that applies each operation."""
