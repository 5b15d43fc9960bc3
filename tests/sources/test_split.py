import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memhelper.sources.parts import Heading, PartMaker
from memhelper.sources.split import split


def prose(seed, gap):
    chance = random.Random(seed)
    return [" ".join(f"wörd{chance.randrange(9999)}" for _ in range(chance.randint(3, 30))) + gap for _ in range(400)]


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(["a", "é", "🐕" * 30, " ", "\n", "\n\n", ". ", "。", "```", "x" * 90])),
    st.integers(20, 200),
)
def test_pieces_fit_and_lose_nothing(words, limit):
    text = "".join(words)
    pieces = split(text, limit)
    assert all(piece.strip() and len(piece.encode()) <= limit and piece in text for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


@pytest.mark.parametrize("gap", ["\n\n", "\n", ". ", " "])
@pytest.mark.parametrize("place", [0, 200, 400])
def test_an_insertion_changes_only_nearby_pieces(gap, place):
    for seed in range(5):
        units = prose(seed, gap)
        before = split("".join(units), 2000)
        units.insert(place, "Something new was put in here" + gap)
        after = split("".join(units), 2000)
        assert len(after) > 30 and 1 <= len(set(after) - set(before)) <= 3


def test_a_code_block_that_fits_stays_whole():
    code = "```\n" + "step()\n\n" * 40 + "```"
    assert any(code in piece for piece in split("\n\n".join(["word " * 30] * 3 + [code] + ["word " * 30] * 3), 600))


def test_headings_count_towards_the_limit():
    title = "ü" * 200
    parts = list(PartMaker(str, 100).document([Heading(1, "Outer " * 9), Heading(2, title), "word " * 100]))
    assert all(len((part.text + "".join(part.headings)).encode()) <= 100 for part in parts)
    assert title in "".join(part.text for part in parts)
