"""Says which conversations an input has withheld."""

from collections import Counter

from memhelper.sources.model import Scan
from memhelper.text import counted, one_line

_FOLDERS_NAMED = 3


def withheld_notices(input_name: str, scan: Scan) -> list[str]:
    """Return a line for a person if the pass withheld anything, and else none."""
    if not scan.withheld:
        return []
    folders = Counter(source.workplace.folder for source in scan.withheld if source.workplace)
    names = [one_line(folder, 200) for folder, _ in folders.most_common(_FOLDERS_NAMED)]
    if len(folders) > _FOLDERS_NAMED:
        names.append(f"and {len(folders) - _FOLDERS_NAMED:,} more")
    transcripts = counted(len(scan.withheld), "transcript")
    return [
        f"{input_name}: withheld {transcripts} of other projects ({', '.join(names)}), as this memory folder is a "
        "project's. To read them into it all the same, give the input a 'scope'."
    ]
