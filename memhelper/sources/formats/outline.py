"""Tidies the outline of a document whose reader has marked the markup that is no prose."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from memhelper.sources.parts import Heading

MARKUP = "\0"  # stands where markup was. No text holds this character.

_MAX_DEFINITION_CHARACTERS = 500
_MAX_LABEL_WORDS = 3  # a longer heading says something by itself


@dataclass
class Definitions:
    """What a document defines in one place and uses in others, such as the address of a link."""

    use: re.Pattern[str]  # its last group that matches is the name
    lines: dict[str, list[str]] = field(default_factory=dict)

    def add(self, name: str, line: str) -> None:
        known = self.lines.setdefault(_key(name), [])
        if sum(map(len, known)) + len(line) <= _MAX_DEFINITION_CHARACTERS and line.strip() not in known:
            known.append(line.strip())

    def used_in(self, text: str) -> list[str]:
        if not self.lines:
            return []
        names = dict.fromkeys(_key(use[use.lastindex or 0]) for use in self.use.finditer(text))
        return [line for name in names for line in self.lines.get(name, ())]


def tidied(lines: Iterable[Heading | str], definitions: Definitions | None = None) -> list[Heading | str]:
    """Join lines and headings into texts and headings by turns, starting with a text.

    A definition goes with each text that uses it. A label such as "Contents" goes when only markup stood under it.
    """
    headings: list[Heading] = []
    sections: list[list[str]] = [[]]
    for line in lines:
        if isinstance(line, Heading):
            headings.append(line)
            sections.append([])
        else:
            sections[-1].append(line)

    outline: list[Heading | str] = [_text_of(sections[0], definitions)]
    next_levels = [heading.level for heading in headings[1:]] + [1]
    for heading, section, next_level in zip(headings, sections[1:], next_levels, strict=False):
        text = _text_of(section, definitions)
        is_emptied = not text.strip() and any(MARKUP in line for line in section)
        is_label = len(heading.text.split()) <= _MAX_LABEL_WORDS
        if is_emptied and is_label and next_level <= heading.level:
            # It still ends the section before it, and an empty heading makes no part.
            heading = Heading(heading.level, "")
        outline += [heading, text]
    return outline


def _text_of(lines: list[str], definitions: Definitions | None) -> str:
    text = "\n".join(_without_markup(lines))
    used = definitions.used_in(text) if definitions else []
    if used:
        return "\n".join((text.rstrip(), "", *used))
    return text


def _without_markup(lines: list[str]) -> Iterator[str]:
    """Leave out the lines that held only markup, and the blank lines that would pile up in their place."""
    is_after_blank = True
    is_after_markup = False
    for line in lines:
        rest = line.replace(MARKUP, "")
        is_blank = not rest.strip()
        if is_blank and MARKUP in line:
            is_after_markup = True
        elif not (is_blank and is_after_blank and is_after_markup):
            yield rest
            is_after_blank = is_blank
            is_after_markup = False


def _key(name: str) -> str:
    return " ".join(name.casefold().split())
