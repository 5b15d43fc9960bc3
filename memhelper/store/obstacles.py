"""Tells what on the disk keeps an entry's file from being changed. The worker asks, and so does a review."""

import os
from pathlib import Path

from memhelper.model.entry import Entry


def why_not_write_through(store: Path, entry: Entry) -> str | None:
    """Refuse to rewrite a link. It can still be removed."""
    if os.path.islink(store / entry.path):
        return f"{entry.slug} is a symbolic link, which memhelper does not write through. Edit it by hand."
    return None


def why_folder_is_closed(store: Path, path: str) -> str | None:
    """Refuse to add, rewrite or remove a file in a folder that this process may not write to."""
    folder = next(folder for folder in (store / path).parents if os.path.exists(folder))
    if not os.access(folder, os.W_OK):
        return f"The worker may not write to the folder of {path}. Fix its permissions."
    return None
