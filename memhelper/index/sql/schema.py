"""Defines the index's tables. They are disposable: a change here raises VERSION, and the worker builds them anew.

Each back end's `schema.py` adds the keys that only it can have. `index/keys.py` says how long a text in a key may be.
"""

import re

VERSION = 28

# The only copy of a file that was just deleted. It outlives a rebuild and a new VERSION, so its columns must stay.
VANISHED = """
CREATE TABLE IF NOT EXISTS vanished (path TEXT PRIMARY KEY, entry BLOB, data BLOB, modified REAL, noticed REAL);
"""

# Each back end makes the tables `links` and `quotes` with these columns, before the others.
# A link that can be read in two ways has both names in `choices`, and the key of the one that is not `name`.
LINK_COLUMNS = "id INTEGER, type TEXT, name TEXT, scope TEXT, key TEXT, target INTEGER, choices TEXT, other_key TEXT"
# Whether a quote is still in its source: fresh, stale, orphaned, or NULL until the worker has looked.
# For a stale one, `nearest` is what the source says in its place.
QUOTE_COLUMNS = "source TEXT, quote TEXT, state TEXT, nearest TEXT"

TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;

-- One row a file. scope is '' for the global store, and NULL when the entry is withheld.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, scope TEXT, stem TEXT, slug TEXT,
    trust TEXT, kind TEXT, status TEXT, pinned INTEGER, created REAL, updated REAL, valid_until TEXT,
    fingerprint TEXT, state_key TEXT, flawed INTEGER, source INTEGER, entry BLOB
);
CREATE INDEX entries_by_stem ON entries (scope, stem);
CREATE INDEX entries_by_time ON entries (scope, updated);
CREATE INDEX entries_by_start ON entries (scope, created, slug);
CREATE INDEX entries_by_kind ON entries (scope, kind, updated);
CREATE INDEX entries_by_text ON entries (fingerprint);
CREATE INDEX entries_pinned ON entries (scope) WHERE pinned = 1;
CREATE INDEX entries_expiring ON entries (valid_until) WHERE valid_until IS NOT NULL;
CREATE INDEX entries_by_state ON entries (scope, state_key) WHERE state_key IS NOT NULL;
CREATE INDEX entries_candidates ON entries (id) WHERE trust = 'candidate';
CREATE INDEX entries_flawed ON entries (path) WHERE flawed = 1;

-- The bytes are kept so that a file which a person deletes can still go to the archive.
CREATE TABLE files (id INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE signatures (path TEXT PRIMARY KEY, signature INTEGER) WITHOUT ROWID;

-- The archive's events, the hashes that they are found by, and when each scope's were last listed (event_writer.py).
-- `moment` is `at` in seconds, and `created` is when the entry began whose version the event keeps.
CREATE TABLE archive_events (
    id INTEGER PRIMARY KEY, folder TEXT, name TEXT, event TEXT, at TEXT, tombstone BLOB,
    scope TEXT, slug TEXT, moment REAL, created REAL, UNIQUE (folder, name)
);
CREATE INDEX archive_events_by_time ON archive_events (scope, moment);
CREATE INDEX archive_events_by_start ON archive_events (scope, created);
CREATE INDEX archive_restorations ON archive_events (folder, at) WHERE event = 'restored';
CREATE TABLE archive_keys (key TEXT, id INTEGER, PRIMARY KEY (key, id)) WITHOUT ROWID;
CREATE INDEX archive_keys_by_event ON archive_keys (id);
CREATE TABLE archive_scopes (folder TEXT PRIMARY KEY, state TEXT, listed REAL) WITHOUT ROWID;
-- What archived versions said and quoted, which a passage of a source must not bring back (source_passages.py).
CREATE TABLE archive_texts (id INTEGER, scope TEXT, fate TEXT, source TEXT, text TEXT);
CREATE INDEX archive_texts_by_event ON archive_texts (id);
-- The earlier versions whose words are in `documents`, and the slugs that were changed by hand (version_writer.py).
CREATE TABLE archive_versions (
    id INTEGER PRIMARY KEY, event_id INTEGER UNIQUE, corpus INTEGER, slug TEXT, at TEXT, revision TEXT
);
CREATE INDEX archive_versions_by_time ON archive_versions (corpus, at);
CREATE TABLE archive_renamings (event_id INTEGER PRIMARY KEY, corpus INTEGER, former TEXT, slug TEXT, at TEXT);
CREATE INDEX archive_renamings_by_slug ON archive_renamings (corpus, former);

-- The passages of sources (source_writer.py). Neighbours share an origin: a conversation, a file or a table.
CREATE TABLE source_inputs (name TEXT PRIMARY KEY, is_complete INTEGER DEFAULT 0, is_discarded INTEGER DEFAULT 0);
CREATE TABLE source_scopes (scope TEXT PRIMARY KEY, purges TEXT) WITHOUT ROWID;
CREATE TABLE source_texts (number INTEGER PRIMARY KEY, source TEXT UNIQUE, input TEXT, scope TEXT, signature TEXT);
CREATE INDEX source_texts_by_input ON source_texts (input, source);
CREATE TABLE source_passages (
    id INTEGER PRIMARY KEY, scope TEXT, origin TEXT, moment REAL, turn_order REAL, source_number INTEGER,
    position INTEGER, slug TEXT, digest TEXT, passage BLOB
);
CREATE INDEX source_passages_in_order ON source_passages (scope, origin, moment, turn_order, source_number, position);
CREATE INDEX source_passages_by_source ON source_passages (source_number, position);
CREATE INDEX source_passages_by_slug ON source_passages (slug);
CREATE INDEX source_passages_by_part ON source_passages (digest, scope);

-- What a link may call an entry. The lowest rank wins.
CREATE TABLE names (scope TEXT, key TEXT, rank INTEGER, name TEXT, id INTEGER, PRIMARY KEY (scope, key, rank, id))
    WITHOUT ROWID;
CREATE INDEX links_by_key ON links (scope, key);
CREATE INDEX links_by_other_key ON links (scope, other_key) WHERE other_key IS NOT NULL;
CREATE INDEX links_conflicting ON links (scope) WHERE type = 'conflicts';

-- Short entries by what they claim, and the pairs that contradict each other, in both orders (contradictions.py).
-- An entry with conflicting texts in its own file is paired with itself.
CREATE TABLE claims (key INTEGER, id INTEGER, PRIMARY KEY (key, id)) WITHOUT ROWID;
CREATE TABLE contradictions (id INTEGER, other INTEGER, key INTEGER, scope TEXT, PRIMARY KEY (id, other, key))
    WITHOUT ROWID;
CREATE INDEX contradictions_by_key ON contradictions (key);
CREATE INDEX contradictions_by_scope ON contradictions (scope);

-- Entries by cited source, digest and anchored path.
CREATE TABLE lookup_keys (kind TEXT, value TEXT, id INTEGER, PRIMARY KEY (kind, value, id)) WITHOUT ROWID;

-- Each row's terms, which are stemmed already (analysis/documents.py). A corpus is a scope, or its candidates.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY, tokens INTEGER, length_prior REAL, corpus INTEGER,
    labels TEXT, body TEXT, targets TEXT, quotes TEXT, stop_words TEXT, filter_terms TEXT, is_listing INTEGER
);
-- For each term and range of ids, the rows that have it and its BM25 weight in each (postings.py).
CREATE TABLE postings (corpus INTEGER, term TEXT, block INTEGER, ids BLOB, impacts BLOB);
CREATE UNIQUE INDEX postings_by_term ON postings (corpus, term, block);
CREATE TABLE vocabulary (corpus INTEGER, term TEXT, row_count INTEGER, PRIMARY KEY (corpus, term)) WITHOUT ROWID;
CREATE INDEX vocabulary_by_shape ON vocabulary (corpus, substr(term, 1, 4), length(term));

-- Where the passages of long entries stand in their bodies (passage_writer.py). They share their ids with `entries`.
CREATE TABLE passages (id INTEGER PRIMARY KEY, entry_id INTEGER, start INTEGER, stop INTEGER, heading TEXT);
CREATE INDEX passages_by_entry ON passages (entry_id);

-- Derived from `entries` and `links` (feature_writer.py).
CREATE TABLE rank_features (id INTEGER PRIMARY KEY, features TEXT);

-- Embeddings (vectors.py). A changed entry leaves its row without an id, until the worker sees if its text returns.
CREATE TABLE unembedded (id INTEGER PRIMARY KEY);
CREATE TABLE meanings (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id INTEGER UNIQUE, corpus INTEGER, text TEXT, signs BLOB, vector BLOB
);
CREATE INDEX meanings_by_corpus ON meanings (corpus, number, id, signs);
CREATE INDEX meanings_by_text ON meanings (text);
"""

TABLE_NAMES = ("links", "quotes", *re.findall(r"CREATE TABLE (\w+)", TABLES))
