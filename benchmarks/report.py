"""Prints figures as the rows of a Markdown table, each as soon as it is known."""

from collections.abc import Iterable


def print_header(corner: str, columns: Iterable[str]) -> None:
    names = list(columns)
    print()
    print_row(corner, names)
    print("|---" * (len(names) + 1) + "|")


def print_row(name: str, cells: Iterable[str]) -> None:
    print("| " + " | ".join([name, *cells]) + " |", flush=True)
