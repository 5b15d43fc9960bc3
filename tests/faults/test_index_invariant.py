"""After any edits, ticks and proposals, the live index equals one that is built from scratch."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from memhelper.config import load_config
from memhelper.index.backend import open_reader, scratch_index
from memhelper.index.catalog import View
from memhelper.recall.pipeline import find_hits
from memhelper.recall.question import Question
from tests.home import Home

WORDS = ["backup", "vault", "deploy", "Häuser", "部署", "getUser"]
SCOPES = [None, "s", "t"]
names = st.sampled_from(["a", "A", "b", "run book", "run-book", "sub/a", "sub/b", "alias"])
paths = st.builds(str.__add__, st.sampled_from(["", "", "scopes/s/"]), names)
bodies = st.lists(st.sampled_from(WORDS) | names.map("[[{}]]".format), min_size=1, max_size=4).map(" ".join)
fields = st.fixed_dictionaries(
    {},
    optional={
        "aliases": st.lists(names, max_size=2),
        "tags": st.lists(st.sampled_from(WORDS), max_size=2),
        "scope": st.sampled_from(["s", "t", ["s", "t"]]),
        "trust": st.sampled_from(["candidate", "promoted"]),
        "valid_until": st.sampled_from(["2020-01-01", "2999-01-01"]),
        "links": st.dictionaries(st.sampled_from(["supersedes", "conflicts"]), st.lists(names, max_size=1)),
        "sources": st.lists(st.sampled_from(["x:1", "x:2"]), max_size=1),
    },
)


def contents(catalog):
    entries = [entry for scope in SCOPES for entry in catalog.newest(scope)]
    return {
        "entries": {entry.path: entry for entry in (*entries, *catalog.flawed())},
        "links": {e.path: sorted((n.entry.path, n.type, n.outgoing) for n in catalog.neighbours(e)) for e in entries},
        "broken": catalog.broken_links(),
        "matches": {
            (scope, word): sorted(
                (hit.entry.path, hit.via or "") for hit in find_hits(catalog, Question(word, View(scope), 100))
            )
            for scope in SCOPES
            for word in WORDS
        },
    }


class Store(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Home(Path(tempfile.mkdtemp()))
        self.config = load_config(self.home.config)
        self.reader = open_reader(self.config)

    def files(self):
        return sorted(file for file in self.home.folder.rglob("*.md") if ".archive" not in file.parts)

    @rule(path=paths, body=bodies, metadata=fields)
    def write(self, path, body, metadata):
        self.home.note(path, body, **metadata)

    @rule(place=st.integers(0, 20), to=st.none() | paths)
    def move_or_delete(self, place, to):
        if files := self.files():
            file = files[place % len(files)]
            data = file.read_bytes()
            file.unlink()
            if to:
                self.home.write(f"memory/{to}.md", data)

    @rule(scope=st.sampled_from(["s", "t"]))
    def respell_scope(self, scope):
        self.home.write("memory/scopes/s/.scope", scope)

    @rule(scope=st.sampled_from(SCOPES), slug=names, other=names, body=bodies, choice=st.integers(0, 2))
    def propose(self, scope, slug, other, body, choice):
        operations = [
            {"op": "remember", "slug": slug, "content": body},
            {"op": "forget", "slug": slug},
            {"op": "link", "slug": slug, "target": other, "type": "supersedes"},
        ]
        self.home.memory.propose([operations[choice]], scope=scope)

    @rule()
    def tick(self):
        assert not [problem for problem in self.home.memory.work()["problems"] if "failed" in problem]
        rebuilt = scratch_index(self.config)
        rebuilt.scan()
        assert self.reader.read(contents) == contents(rebuilt.catalog)

    def teardown(self):
        self.tick()
        shutil.rmtree(self.home.root)


TestStore = Store.TestCase
TestStore.settings = settings(derandomize=True, max_examples=40, stateful_step_count=40, deadline=None, database=None)
