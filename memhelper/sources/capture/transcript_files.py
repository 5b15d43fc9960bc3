"""Lists the transcripts of Claude Code and Codex, and tells from their first lines where they were held."""

import os
from contextlib import suppress
from pathlib import Path

from memhelper.disk.ignore import Patterns
from memhelper.sources.files.machine_made import machine_made
from memhelper.sources.formats import transcripts
from memhelper.sources.model import Workplace

OTHER_PROJECTS = "of other projects"  # as a reason for skipping
_ENDINGS = (".jsonl", ".jsonl.zst")


def latest_transcripts(root: Path, exclude: Patterns) -> list[Path]:
    """Return the files under a client's folder that may be transcripts, the one that was written last first.

    The folder need not exist yet. A `.gitignore` has no say, since one in a home folder often ignores everything.
    """
    times = {}
    for folder, subfolders, names in os.walk(root):
        own = machine_made(Path(folder), {*subfolders, *names})
        subfolders[:] = [
            name for name in subfolders if name not in own and not exclude.verdict(os.path.join(folder, name), True)
        ]
        for name in names:
            file = os.path.join(folder, name)
            if name.endswith(_ENDINGS) and name not in own and not exclude.verdict(file, False):
                with suppress(OSError):
                    times[file] = os.stat(file).st_mtime_ns
    return [Path(file) for file in sorted(times, key=lambda file: -times[file])]


def has_transcript_name(name: str) -> bool:
    return name.lower().endswith(_ENDINGS)


def workplace_of(file: Path) -> Workplace | None:
    """Return None for a file that is no transcript, or cannot be read."""
    if not has_transcript_name(file.name):
        return None
    try:
        return transcripts.workplace_of(file)
    except Exception:  # reading the file as a source reports the cause
        return None
