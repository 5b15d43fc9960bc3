"""FTS5's bm25() gives the text score, and the postings give the same one."""

import math
from random import Random

import pytest

from memhelper.api import question, view
from memhelper.config import load_config
from memhelper.index.analysis.documents import FULL_IMPACT, K1, corpus_of, passage_corpus_of
from memhelper.index.analysis.query import QueryParser
from memhelper.index.backend import scratch_index
from memhelper.index.sql.array_scores import ArrayScores
from memhelper.index.sql.postings import ScopePostings
from memhelper.index.sql.scores import SparseScores
from memhelper.index.sqlite.fts5 import Fts5
from memhelper.recall.pipeline import find_hits

WORDS = "deploy deployment postgres postgresql the and Verträge und maxPoolSize 部署 C++ C# .NET e-mail v2".split()


def indexed(home):
    index = scratch_index(load_config(home.config))
    index.scan()
    return index


def write_random_notes(home, random, count):
    for _ in range(count):
        body = " ".join(random.choices(WORDS, k=random.choice([1, 3, 10, 300])))
        home.note(
            f"n{random.randrange(60)}",
            random.choice([f"{body} [[deploy]]", f"{body} [[lunch-menu]]", f"- [[lunch-menu]] {body[:99]}\n" * 20]),
            evidence=[{"source": "notes:a.md", "quote": random.choice(["lunch", "deploy"])}],
            scope=random.choice([None, None, "other"]),
            description=" ".join(random.sample(WORDS, 2)),
            tags=random.sample(["deploy", "ops"], random.randrange(3)),
        )


def outcome(scores, terms, seed):
    random = Random(seed)
    some = terms.postings(["+tag deploy", "+tag ops", "en:c++"])
    if seed % 2:
        scores.add({random.randrange(200): random.randint(1, 90_000) for _ in range(20)})
        scores.add_to_each(some[2], 1234)
    if seed % 3 == 0:
        scores.keep(some[0])
    for factor in random.sample([1.5, 2], seed % 3):
        scores.boost(random.sample(some, 2), factor)
    ids = list(range(300))
    return scores.best(1), scores.best(9), scores.best_among(some[1:2], 5000, 8), scores.scores(ids), scores.boosts(ids)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("corpus", [corpus_of(None), passage_corpus_of(corpus_of(None))], ids=["entries", "passages"])
def test_the_postings_give_the_scores_that_fts5_gives(home, corpus, seed):
    random = Random(seed)
    write_random_notes(home, random, 60)
    index = indexed(home)
    write_random_notes(home, random, 30)  # edits must keep the two in step as well
    index.scan()
    fts5 = Fts5(index.catalog.db, corpus)
    terms = ScopePostings(index.catalog.db, corpus)
    for text in (*WORDS[:4], "lunch menu deploy", " ".join(WORDS), " ".join(random.sample(WORDS, 7))):
        query = QueryParser(terms).parse(text, 0.6, 32)
        postings = dict(zip(query.terms, terms.postings(query.terms), strict=True))
        assert postings
        for term, rows in postings.items():
            assert fts5.impacts(term) == dict(zip(rows.row_ids, rows.impacts, strict=True))
        by_fts5 = outcome(SparseScores(fts5.impacts, query.words), terms, seed)
        assert outcome(ArrayScores(postings, query.words), terms, seed) == by_fts5


def test_at_the_usual_length_an_impact_is_what_a_plain_bm25_gives(home):
    for number in range(12):
        times = number if number < 5 else 0
        home.note(f"n{number}", " ".join(["deploy"] * times + ["lunch"] * (19 - times)), description="note")
    db = indexed(home).catalog.db
    plain = dict(db.execute("SELECT rowid, -bm25(words) FROM words(?)", (f'"{corpus_of(None):014x}en:deploy"',)))
    (rows,) = ScopePostings(db, corpus_of(None)).postings(["en:deploy"])
    step = math.log((12 - 4 + 0.5) / (4 + 0.5)) * (K1 + 1) / FULL_IMPACT
    assert len(plain) == 4
    assert {row: impact * step for row, impact in zip(rows.row_ids, rows.impacts, strict=True)} == pytest.approx(
        plain, abs=step
    )


def test_a_new_reader_ranks_by_fts5_and_one_that_stays_gives_the_same_answer_from_the_postings(home):
    write_random_notes(home, Random(1), 80)
    catalog = indexed(home).catalog
    statements = []
    catalog.db.set_trace_callback(statements.append)
    answers = []
    used_fts5 = []
    for _ in range(3):
        statements.clear()
        answers.append(find_hits(catalog, question("deploy postgres C++", 10, view(None))))
        used_fts5.append(any("bm25(" in statement for statement in statements))
    assert used_fts5 == [True, True, False]
    assert answers[0] and answers[0] == answers[2]


def test_other_scopes_do_not_change_a_score(home):
    home.note("a", "Deploy on Mondays.", scope="shop")
    home.note("b", "We deploy the till, and then we deploy the rest of the shop.", scope="shop")
    home.work()
    before = [(fact["slug"], fact["score"]) for fact in home.memory.grab("deploy", scope="shop")]
    write_random_notes(home, Random(2), 40)
    home.work()
    assert len(before) == 2
    assert [(fact["slug"], fact["score"]) for fact in home.memory.grab("deploy", scope="shop")] == before
