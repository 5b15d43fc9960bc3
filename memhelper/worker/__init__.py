"""The one writer. `tick.py` shows what it does, in order, while it holds the worker's lock."""
