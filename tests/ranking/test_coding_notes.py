"""Ranking quality on a model-labelled set of coding notes, by words alone and with embeddings."""

from pathlib import Path
from statistics import mean

import pytest
import yaml

from tests.ranking.embeddings import need_model

NOTES = yaml.safe_load((Path(__file__).parent / "coding_notes.yaml").read_bytes())
LEAST_RECIPROCAL_RANK = {
    "words": {"keyword": 0.95, "word form": 0.9, "paraphrase": 0.5},
    "semantic": {"keyword": 0.95, "word form": 0.9, "paraphrase": 0.7},
}


@pytest.fixture(scope="module", params=LEAST_RECIPROCAL_RANK)
def shop(request, tmp_path_factory, new_module_home):
    home = new_module_home(tmp_path_factory.mktemp("shop"))
    if request.param == "semantic":
        need_model(home.configure(semantic=True))
    for slug, (description, body, source) in NOTES["memories"].items():
        home.note(slug, body, description, sources=[f"attached:{source}"], updated="2026-01-01")
    home.work()
    return home, LEAST_RECIPROCAL_RANK[request.param]


@pytest.mark.parametrize("kind", ["keyword", "word form", "paraphrase"])
def test_the_answer_ranks_high(shop, kind):
    home, least = shop
    ranks = {
        text: next((1 / place for place, slug in enumerate(home.slugs(text, limit=10)[:10], 1) if slug in answers), 0)
        for text, answers in NOTES["questions"][kind].items()
    }
    assert mean(ranks.values()) >= least[kind], {text: rank for text, rank in ranks.items() if rank < 1}


def test_questions_about_other_things_get_nothing(shop):
    home, _ = shop
    answered = [text for text in NOTES["questions"]["no answer"] if home.slugs(text)]
    assert answered == ["Is it going to snow?"]  # "going" is a word of the notes
