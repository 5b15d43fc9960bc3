"""Searches every byte and every name under a folder."""

import subprocess
import sys

# Closing a database's file in this process would give up the locks that SQLite holds on it.
_SEARCH = """
import pathlib, sys
folder = pathlib.Path(sys.argv[1])
for path in sorted(folder.rglob("*")):
    name = str(path.relative_to(folder))
    try:
        data = name.encode() + path.read_bytes()
    except (IsADirectoryError, FileNotFoundError):
        data = name.encode()
    for word in sys.argv[2:]:
        if word.lower().encode() in data.lower():
            print(name, "has", word)
"""


def traces(folder, *words):
    search = subprocess.run([sys.executable, "-c", _SEARCH, folder, *words], check=True, capture_output=True, text=True)
    return search.stdout.splitlines()
