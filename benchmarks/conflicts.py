"""Counts the conflicts that the index sees by itself among real notes, and prints them for a person to judge.

    python benchmarks/conflicts.py locomo10.json FOLDER...

Each sentence of a folder's Markdown files becomes an entry of one store.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from conversations import read_conversations

from memhelper.config import load_config
from memhelper.console import Console

SENTENCE_LENGTHS = range(20, 401)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("folders", type=Path, nargs="*")
    args = parser.parse_args()
    conversations = read_conversations(args.locomo)
    report("locomo-facts", [[fact.body for fact in each.facts] for each in conversations])
    report("locomo-turns", [[turn.body for turn in each.turns] for each in conversations])
    for folder in args.folders:
        texts = [file.read_text("utf-8", errors="replace") for file in sorted(folder.rglob("*.md"))]
        report(folder.name, [[sentence for text in texts for sentence in sentences(text)]])


def sentences(text: str) -> Iterator[str]:
    """Yield the sentences of the paragraphs and list items."""
    prose = re.sub(r"(?s)```.*?```", "", text).replace("\\", "")
    for block in re.split(r"\n\s*\n|\n\s*[-*+] |\n\s*\d+\. ", prose):
        if block.lstrip().startswith(("#", "|", "<")):
            continue
        for sentence in re.split(r"(?<=[.!?])\s+(?=[A-Z])", " ".join(block.split())):
            if len(sentence) in SENTENCE_LENGTHS:
                yield sentence.lstrip("-*+ ")


def report(name: str, stores: list[list[str]]) -> None:
    distinct = [list(dict.fromkeys(texts)) for texts in stores]
    pairs = [pair for texts in distinct for pair in conflicts_among(texts)]
    print(f"{name}: {sum(map(len, distinct)):,} entries, {len(pairs)} conflicts")
    for first, second in pairs:
        print(f"  {first}\n  {second}\n")


def conflicts_among(texts: list[str]) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as root:
        config = Path(root, "memhelper.yaml")
        config.write_text("output: memory\n")
        folder = Path(root, "memory")
        folder.mkdir()
        for number, text in enumerate(texts):
            (folder / f"note-{number}.md").write_text(text, encoding="utf-8")
        memory = Console(load_config(config))
        memory.work()
        return [[side["body"] for side in pair] for pair in memory.conflicts(None)]


if __name__ == "__main__":
    main()
