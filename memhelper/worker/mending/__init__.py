"""Asks the model whether a memory still holds after its code or source has changed. `stage.py` shows the steps."""
