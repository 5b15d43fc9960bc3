"""A store with a scope for each person: added turns, and facts that quote some of them and link to each other.

The words are English ones, drawn as often as they occur in the language. Each person has topics that keep coming up.
"""

import json
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from random import Random

from memhelper import Memhelper
from memhelper.config import load_config
from memhelper.index.analysis.word_lists import read_bands
from memhelper.index.backend import open_reader
from memhelper.index.catalog import Catalog
from memhelper.model.source_passage import SourcePassage

ROWS_PER_FACT = 5  # a fifth of a scope's rows are facts, and the others are turns
_TURNS_PER_CONVERSATION = 40
_TOPICS = 12
_PROFILE_FACTS = 3
_ADDING_THREADS = 16
_FIRST_DAY = datetime(2025, 1, 1, tzinfo=UTC)


@cache
def _language() -> tuple[list[str], list[float]]:
    """Return the words, the commonest first, and their cumulative frequencies."""
    listed = [(word, band.frequency) for band in read_bands("en") for word in band.words if word.isascii()]
    plain = [(word, frequency) for word, frequency in listed if word.isalpha()]
    return [word for word, _ in plain], list(accumulate(frequency for _, frequency in plain))


class Person:
    def __init__(self, number: int) -> None:
        self.scope = f"user-{number}"
        self._chance = Random(number)
        words, _ = _language()
        rare = (word for word in self._chance.sample(words[2000:], 20 * _TOPICS) if len(word) > 7)
        self.topics = [next(rare) for _ in range(_TOPICS)]

    def sentence(self, chance: Random, length: int = 18) -> str:
        words, weights = _language()
        said = chance.choices(words, cum_weights=weights, k=length) + chance.sample(self.topics, 2)
        chance.shuffle(said)
        return " ".join(said).capitalize() + "."

    def question(self, chance: Random) -> str:
        """Ask about two topics. Every third question has two letters swapped."""
        first, second = chance.sample(self.topics, 2)
        if chance.randrange(3) == 0:
            first = first[:2] + first[3] + first[2] + first[4:]
        words, weights = _language()
        return f"What about {first} and {second}, {' '.join(chance.choices(words, cum_weights=weights, k=6))}?"

    def add_turns(self, memory: Memhelper, count: int) -> None:
        messages = []
        for turn in range(count):
            at = _FIRST_DAY + timedelta(days=turn // _TURNS_PER_CONVERSATION, minutes=turn % _TURNS_PER_CONVERSATION)
            role = "assistant" if turn % 2 else "user"
            messages.append({"role": role, "content": self.sentence(self._chance), "at": at.isoformat()})
        for start in range(0, count, _TURNS_PER_CONVERSATION):
            said = messages[start : start + _TURNS_PER_CONVERSATION]
            memory.add(said, scope=self.scope, conversation=f"talk-{start}")

    def choose(self, turns: list[SourcePassage], count: int) -> list[SourcePassage]:
        return self._chance.sample(turns, count)

    def write_facts(self, folder: Path, turns: list[SourcePassage]) -> None:
        """Write a fact for each turn, as if a model had. The first is pinned, and the next few are the profile."""
        own_folder = folder / "scopes" / self.scope
        own_folder.mkdir(parents=True, exist_ok=True)
        for number, turn in enumerate(turns):
            metadata = {
                "created": turn.time,
                "updated": turn.time,
                "sources": [turn.source],
                "evidence": [{"source": turn.source, "quote": turn.text}],
                "digests": [turn.digest],
                "pinned": number == 0,
                "profile": 0 < number <= _PROFILE_FACTS,
            }
            topics = [word for word in self.topics if word in turn.text.lower()]
            body = f"The user spoke of {' and '.join(topics)}: {' '.join(turn.text.split()[:8])}"
            links = [f"[[fact-{self._chance.randrange(len(turns))}]]" for _ in range(self._chance.randrange(3))]
            text = f"---\nmetadata: {json.dumps(metadata)}\n---\n\n{' '.join([body, *links])}\n"
            (own_folder / f"fact-{number}.md").write_text(text, encoding="utf-8")


def fill(config: Path, numbers: Iterable[int], rows: int) -> list[Person]:
    """Give each of these people a scope with so many entries and passages together. The config needs `passages`."""
    people = [Person(number) for number in numbers]
    facts = rows // ROWS_PER_FACT
    settings = load_config(config)
    with Memhelper(config) as memory:
        with ThreadPoolExecutor(_ADDING_THREADS) as pool:
            list(pool.map(lambda person: person.add_turns(memory, rows - facts), people))
        memory.work()
        reader = open_reader(settings)
        quoted = [person.choose(reader.read(partial(_turns_of, person.scope)), facts) for person in people]
        reader.close()
        settings.pools.close()
        for person, turns in zip(people, quoted, strict=True):
            person.write_facts(settings.folder, turns)
        memory.work()
    return people


def _turns_of(scope: str, catalog: Catalog) -> list[SourcePassage]:
    ids = [row for (row,) in catalog.db.execute("SELECT id FROM source_passages WHERE scope = ?", (scope,))]
    return sorted(catalog.passages.by_ids(ids).values(), key=lambda turn: turn.time)
