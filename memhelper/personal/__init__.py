"""The personal store: one ordinary store for each user, outside git, with a scope for each repository."""
