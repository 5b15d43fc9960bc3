"""Reads what other tools remember, and exports. No model is involved, and no original is changed."""
