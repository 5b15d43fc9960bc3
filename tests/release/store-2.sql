--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: memhelper; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA memhelper;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: added_store; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.added_store (
    id text NOT NULL COLLATE pg_catalog."C",
    last_number bigint NOT NULL
);


--
-- Name: added_turns; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.added_turns (
    number bigint NOT NULL,
    scope text NOT NULL COLLATE pg_catalog."C",
    conversation text NOT NULL COLLATE pg_catalog."C",
    id_hash text COLLATE pg_catalog."C",
    follows bigint,
    digest text NOT NULL COLLATE pg_catalog."C",
    speaker text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL COLLATE pg_catalog."C",
    "time" text NOT NULL COLLATE pg_catalog."C",
    added_at double precision NOT NULL
);


--
-- Name: archive_events; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.archive_events (
    id bigint NOT NULL,
    folder text COLLATE pg_catalog."C",
    name text COLLATE pg_catalog."C",
    event text COLLATE pg_catalog."C",
    at text COLLATE pg_catalog."C",
    tombstone bytea,
    scope text COLLATE pg_catalog."C",
    slug text COLLATE pg_catalog."C",
    moment double precision,
    created double precision
);


--
-- Name: archive_keys; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.archive_keys (
    key text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL
);


--
-- Name: archive_renamings; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.archive_renamings (
    event_id bigint NOT NULL,
    corpus bigint,
    former text COLLATE pg_catalog."C",
    slug text COLLATE pg_catalog."C",
    at text COLLATE pg_catalog."C"
);


--
-- Name: archive_scopes; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.archive_scopes (
    folder text NOT NULL COLLATE pg_catalog."C",
    state text COLLATE pg_catalog."C",
    listed double precision
);


--
-- Name: archive_texts; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.archive_texts (
    id bigint,
    scope text COLLATE pg_catalog."C",
    fate text COLLATE pg_catalog."C",
    source text COLLATE pg_catalog."C",
    text text COLLATE pg_catalog."C"
);


--
-- Name: archive_versions; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.archive_versions (
    id bigint NOT NULL,
    event_id bigint,
    corpus bigint,
    slug text COLLATE pg_catalog."C",
    at text COLLATE pg_catalog."C",
    revision text COLLATE pg_catalog."C"
);


--
-- Name: checkpoints; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.checkpoints (
    id text NOT NULL COLLATE pg_catalog."C",
    signature text COLLATE pg_catalog."C",
    "position" text COLLATE pg_catalog."C",
    appended_at double precision
);


--
-- Name: claims; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.claims (
    key bigint NOT NULL,
    id bigint NOT NULL
);


--
-- Name: compacted; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.compacted (
    scope text COLLATE pg_catalog."C",
    fingerprint text COLLATE pg_catalog."C",
    path text COLLATE pg_catalog."C"
);


--
-- Name: contradictions; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.contradictions (
    id bigint NOT NULL,
    other bigint NOT NULL,
    key bigint NOT NULL,
    scope text COLLATE pg_catalog."C"
);


--
-- Name: distilled; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.distilled (
    scope text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    had_facts bigint
);


--
-- Name: distilled_turns; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.distilled_turns (
    scope text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    source text COLLATE pg_catalog."C"
);


--
-- Name: documents; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.documents (
    id bigint NOT NULL,
    tokens bigint,
    length_prior double precision,
    corpus bigint,
    labels text COLLATE pg_catalog."C",
    body text COLLATE pg_catalog."C",
    targets text COLLATE pg_catalog."C",
    quotes text COLLATE pg_catalog."C",
    stop_words text COLLATE pg_catalog."C",
    filter_terms text COLLATE pg_catalog."C",
    is_listing bigint
);


--
-- Name: entries; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.entries (
    id bigint NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    scope text COLLATE pg_catalog."C",
    stem text COLLATE pg_catalog."C",
    slug text COLLATE pg_catalog."C",
    trust text COLLATE pg_catalog."C",
    kind text COLLATE pg_catalog."C",
    status text COLLATE pg_catalog."C",
    pinned bigint,
    created double precision,
    updated double precision,
    valid_until text COLLATE pg_catalog."C",
    fingerprint text COLLATE pg_catalog."C",
    state_key text COLLATE pg_catalog."C",
    flawed bigint,
    source bigint,
    entry bytea
);
ALTER TABLE ONLY memhelper.entries ALTER COLUMN scope SET (n_distinct=-0.01);


--
-- Name: entries_id_seq; Type: SEQUENCE; Schema: memhelper; Owner: -
--

ALTER TABLE memhelper.entries ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME memhelper.entries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: files; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.files (
    id bigint NOT NULL,
    data bytea
);


--
-- Name: folder_files; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.folder_files (
    key bytea NOT NULL,
    path text COLLATE pg_catalog."C",
    data bytea,
    revision bytea,
    modified_ns bigint,
    mode_limit bigint,
    number bigint NOT NULL
);


--
-- Name: folder_history; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.folder_history (
    revision bytea NOT NULL
);


--
-- Name: heartbeat; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.heartbeat (
    id bigint NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY memhelper.heartbeat ALTER COLUMN data SET STATISTICS 0;


--
-- Name: held; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.held (
    part bigint NOT NULL,
    actions text COLLATE pg_catalog."C"
);
ALTER TABLE ONLY memhelper.held ALTER COLUMN part SET STATISTICS 0;
ALTER TABLE ONLY memhelper.held ALTER COLUMN actions SET STATISTICS 0;


--
-- Name: inbox; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.inbox (
    id text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    request bytea,
    receipt bytea,
    scope_hash text COLLATE pg_catalog."C",
    answered double precision
);
ALTER TABLE ONLY memhelper.inbox ALTER COLUMN request SET STATISTICS 0;
ALTER TABLE ONLY memhelper.inbox ALTER COLUMN receipt SET STATISTICS 0;


--
-- Name: inbox_number_seq; Type: SEQUENCE; Schema: memhelper; Owner: -
--

ALTER TABLE memhelper.inbox ALTER COLUMN number ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME memhelper.inbox_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: journal; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.journal (
    data bytea NOT NULL
);
ALTER TABLE ONLY memhelper.journal ALTER COLUMN data SET STATISTICS 0;


--
-- Name: judge_usage; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.judge_usage (
    day text NOT NULL COLLATE pg_catalog."C",
    calls bigint NOT NULL,
    tokens bigint NOT NULL
);


--
-- Name: links; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.links (
    id bigint,
    type text COLLATE pg_catalog."C",
    name text COLLATE pg_catalog."C",
    scope text COLLATE pg_catalog."C",
    key text COLLATE pg_catalog."C",
    target bigint,
    choices text COLLATE pg_catalog."C",
    other_key text COLLATE pg_catalog."C"
);


--
-- Name: lookup_keys; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.lookup_keys (
    kind text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL
);


--
-- Name: meanings; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.meanings (
    number bigint NOT NULL,
    id bigint,
    corpus bigint,
    text text COLLATE pg_catalog."C",
    signs bytea,
    vector bytea,
    sign_bits bit varying GENERATED ALWAYS AS ((('x'::text || encode(signs, 'hex'::text)))::bit varying) STORED
);


--
-- Name: meanings_number_seq; Type: SEQUENCE; Schema: memhelper; Owner: -
--

ALTER TABLE memhelper.meanings ALTER COLUMN number ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME memhelper.meanings_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: meta; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.meta (
    key text NOT NULL COLLATE pg_catalog."C",
    value text COLLATE pg_catalog."C"
);


--
-- Name: names; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.names (
    scope text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    rank bigint NOT NULL,
    name text COLLATE pg_catalog."C",
    id bigint NOT NULL
);


--
-- Name: passages; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.passages (
    id bigint NOT NULL,
    entry_id bigint,
    start bigint,
    stop bigint,
    heading text COLLATE pg_catalog."C"
);


--
-- Name: pending; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.pending (
    id bigint NOT NULL,
    source text COLLATE pg_catalog."C",
    key text COLLATE pg_catalog."C",
    scope text COLLATE pg_catalog."C",
    headings text COLLATE pg_catalog."C",
    text text COLLATE pg_catalog."C",
    "time" text COLLATE pg_catalog."C",
    has_own_time bigint,
    attempts bigint DEFAULT 0,
    due double precision DEFAULT 0,
    error text COLLATE pg_catalog."C"
);


--
-- Name: pending_id_seq; Type: SEQUENCE; Schema: memhelper; Owner: -
--

ALTER TABLE memhelper.pending ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME memhelper.pending_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: postings; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.postings (
    corpus bigint,
    term text COLLATE pg_catalog."C",
    block bigint,
    ids bytea,
    impacts bytea
);
ALTER TABLE ONLY memhelper.postings ALTER COLUMN ids SET STORAGE EXTERNAL;
ALTER TABLE ONLY memhelper.postings ALTER COLUMN impacts SET STORAGE EXTERNAL;


--
-- Name: quotes; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.quotes (
    source text COLLATE pg_catalog."C",
    quote text COLLATE pg_catalog."C",
    state text COLLATE pg_catalog."C",
    nearest text COLLATE pg_catalog."C"
);


--
-- Name: rank_features; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.rank_features (
    id bigint NOT NULL,
    features text COLLATE pg_catalog."C"
);


--
-- Name: rejected_requests; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.rejected_requests (
    id text NOT NULL COLLATE pg_catalog."C",
    request bytea NOT NULL
);
ALTER TABLE ONLY memhelper.rejected_requests ALTER COLUMN request SET STATISTICS 0;


--
-- Name: settings; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.settings (
    key text NOT NULL COLLATE pg_catalog."C",
    value text COLLATE pg_catalog."C"
);


--
-- Name: signatures; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.signatures (
    path text NOT NULL COLLATE pg_catalog."C",
    signature bigint
);


--
-- Name: source_inputs; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.source_inputs (
    name text NOT NULL COLLATE pg_catalog."C",
    is_complete bigint DEFAULT 0,
    is_discarded bigint DEFAULT 0
);


--
-- Name: source_passages; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.source_passages (
    id bigint NOT NULL,
    scope text COLLATE pg_catalog."C",
    origin text COLLATE pg_catalog."C",
    moment double precision,
    turn_order double precision,
    source_number bigint,
    "position" bigint,
    slug text COLLATE pg_catalog."C",
    digest text COLLATE pg_catalog."C",
    passage bytea
);


--
-- Name: source_scopes; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.source_scopes (
    scope text NOT NULL COLLATE pg_catalog."C",
    purges text COLLATE pg_catalog."C"
);


--
-- Name: source_texts; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.source_texts (
    number bigint NOT NULL,
    source text COLLATE pg_catalog."C",
    input text COLLATE pg_catalog."C",
    scope text COLLATE pg_catalog."C",
    signature text COLLATE pg_catalog."C"
);


--
-- Name: sources; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.sources (
    id text NOT NULL COLLATE pg_catalog."C",
    input text COLLATE pg_catalog."C",
    signature text COLLATE pg_catalog."C",
    scope text COLLATE pg_catalog."C",
    parts text COLLATE pg_catalog."C"
);


--
-- Name: store; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.store (
    version bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    migration text COLLATE pg_catalog."C"
);


--
-- Name: tokens; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.tokens (
    sha256 text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    token bytea NOT NULL
);
ALTER TABLE ONLY memhelper.tokens ALTER COLUMN token SET STATISTICS 0;


--
-- Name: tokens_number_seq; Type: SEQUENCE; Schema: memhelper; Owner: -
--

ALTER TABLE memhelper.tokens ALTER COLUMN number ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME memhelper.tokens_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: tokens_required; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.tokens_required (
    id bigint NOT NULL
);


--
-- Name: turns; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.turns (
    number bigint NOT NULL,
    source text COLLATE pg_catalog."C",
    key text COLLATE pg_catalog."C",
    scope text COLLATE pg_catalog."C",
    conversation text COLLATE pg_catalog."C",
    moment double precision,
    "position" double precision,
    speaker_length bigint
);


--
-- Name: turns_number_seq; Type: SEQUENCE; Schema: memhelper; Owner: -
--

ALTER TABLE memhelper.turns ALTER COLUMN number ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME memhelper.turns_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: uncommitted; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.uncommitted (
    rowid bigint NOT NULL,
    path text COLLATE pg_catalog."C",
    revision text COLLATE pg_catalog."C",
    note text COLLATE pg_catalog."C",
    base text COLLATE pg_catalog."C"
);
ALTER TABLE ONLY memhelper.uncommitted ALTER COLUMN path SET STATISTICS 0;
ALTER TABLE ONLY memhelper.uncommitted ALTER COLUMN note SET STATISTICS 0;


--
-- Name: uncommitted_rowid_seq; Type: SEQUENCE; Schema: memhelper; Owner: -
--

ALTER TABLE memhelper.uncommitted ALTER COLUMN rowid ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME memhelper.uncommitted_rowid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: unembedded; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.unembedded (
    id bigint NOT NULL
);


--
-- Name: usage; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.usage (
    day text NOT NULL COLLATE pg_catalog."C",
    calls bigint,
    tokens bigint
);


--
-- Name: vanished; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.vanished (
    path text NOT NULL COLLATE pg_catalog."C",
    entry bytea,
    data bytea,
    modified double precision,
    noticed double precision
);


--
-- Name: vocabulary; Type: TABLE; Schema: memhelper; Owner: -
--

CREATE TABLE memhelper.vocabulary (
    corpus bigint NOT NULL,
    term text NOT NULL COLLATE pg_catalog."C",
    row_count bigint
);


--
-- Data for Name: added_store; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.added_store VALUES ('31144e21', 1798692951999);


--
-- Data for Name: added_turns; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.added_turns VALUES (1798692951998, 'ann', '23bddfce435dc317', 'd7ba87ac816ef5fa', NULL, '3c35acd029fd4c99', 'Ann', 'I am allergic to peanuts.', '2026-03-02T00:00:00+00:00', 1798692951.998123);
INSERT INTO memhelper.added_turns VALUES (1798692951999, 'ann', '23bddfce435dc317', NULL, 1798692951998, '88b4fff8eb991f9a', 'assistant', 'I will bear it in mind.', '2026-03-02T00:00:00+00:00', 1798692951.998123);


--
-- Data for Name: archive_events; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.archive_events VALUES (1, '.archive/scopes/talks/oboe', '20261231045551-replaced-efedba.json', 'replaced', '2026-12-31T04:55:51.314940+00:00', NULL, 'talks', 'oboe', 1798692951.31494, 1798692949);
INSERT INTO memhelper.archive_events VALUES (2, '.archive/global/dog', '20261231045551-updated-903e14.json', 'updated', '2026-12-31T04:55:51.454856+00:00', NULL, '', 'dog', 1798692951.454856, 1767225600);
INSERT INTO memhelper.archive_events VALUES (3, '.archive/global/cat', '20261231045551-deleted-3c7039.json', 'deleted', '2026-12-31T04:55:51.814041+00:00', '\x86a56576656e7486a4736c7567a3636174a26174d920323032362d31322d33315430343a35353a35312e3831343034312b30303a3030a56576656e74a764656c65746564a6726561736f6eb96120706572736f6e2072656d6f766564206974732066696c65a470617468a66361742e6d64a87265766973696f6eac646563663462346533646664b0626f64795f66696e6765727072696e74b039366130633831633265663434623066ab6465736372697074696f6ea0a865766964656e63659182a6736f75726365b661747461636865643a6e6f7465732f706574732e6d64a571756f7465b6546865206361742069732063616c6c656420546f6d2ea76469676573747391b039366130633831633265663434623066a9657874726163746564c0', '', 'cat', 1798692951.814041, 1798692949);
INSERT INTO memhelper.archive_events VALUES (4, '.archive/scopes/shop-eu-c63d3264/signed', '20261231045556-promoted-6fe858.json', 'promoted', '2026-12-31T04:55:56.526477+00:00', NULL, 'Shop EU', 'signed', 1798692956.526477, NULL);
INSERT INTO memhelper.archive_events VALUES (5, '.archive/scopes/shop-eu-c63d3264/signed', '20261231045556-overridden-6735f9.json', 'overridden', '2026-12-31T04:55:56.946243+00:00', NULL, 'Shop EU', 'signed', 1798692956.946243, NULL);
INSERT INTO memhelper.archive_events VALUES (12, '.archive/scopes/team/fair', '20261231045600-expired-37a98a.json', 'expired', '2026-12-31T04:56:00.556125+00:00', NULL, 'team', 'fair', 1798692960.556125, 0);
INSERT INTO memhelper.archive_events VALUES (13, '.archive/scopes/team/router', '20261231045600-forgotten-715bda.json', 'forgotten', '2026-12-31T04:56:00.947266+00:00', NULL, 'team', 'router', 1798692960.947266, 0);
INSERT INTO memhelper.archive_events VALUES (14, '.archive/scopes/team/venue', '20261231045601-renamed-88e373.json', 'renamed', '2026-12-31T04:56:01.083282+00:00', NULL, 'team', 'venue', 1798692961.083282, NULL);
INSERT INTO memhelper.archive_events VALUES (15, '.archive/scopes/team/coffee', '20261231045601-proposed-f4ac09.json', 'proposed', '2026-12-31T04:56:01.504553+00:00', NULL, 'team', 'coffee', 1798692961.504553, NULL);
INSERT INTO memhelper.archive_events VALUES (16, '.archive/scopes/team/tea', '20261231045601-proposed-3b4151.json', 'proposed', '2026-12-31T04:56:01.488345+00:00', NULL, 'team', 'tea', 1798692961.488345, NULL);
INSERT INTO memhelper.archive_events VALUES (17, '.archive/scopes/team/tea', '20261231045605-approved-b347e5.json', 'approved', '2026-12-31T04:56:05.618629+00:00', NULL, 'team', 'tea', 1798692965.618629, NULL);
INSERT INTO memhelper.archive_events VALUES (6, '.archive/scopes/team/meeting', '20261231045558-outdated-25269d.json', 'outdated', '2026-12-31T04:55:58.811089+00:00', NULL, 'team', 'meeting', 1798692958.811089, 1767225600);
INSERT INTO memhelper.archive_events VALUES (7, '.archive/scopes/team/meeting', '20261231045559-demoted-8bb8f7.json', 'demoted', '2026-12-31T04:55:59.304023+00:00', NULL, 'team', 'meeting', 1798692959.304023, NULL);
INSERT INTO memhelper.archive_events VALUES (8, '.archive/scopes/team/meeting', '20261231045559-forgotten-707017.json', 'forgotten', '2026-12-31T04:55:59.481317+00:00', NULL, 'team', 'meeting', 1798692959.481317, 1798692958);
INSERT INTO memhelper.archive_events VALUES (9, '.archive/scopes/team/meeting', '20261231045559-promoted-b60d87.json', 'promoted', '2026-12-31T04:55:59.047967+00:00', NULL, 'team', 'meeting', 1798692959.047967, NULL);
INSERT INTO memhelper.archive_events VALUES (10, '.archive/scopes/team/meeting', '20261231045559-restored-d7219a.json', 'restored', '2026-12-31T04:55:59.663581+00:00', NULL, 'team', 'meeting', 1798692959.663581, NULL);
INSERT INTO memhelper.archive_events VALUES (11, '.archive/scopes/team/purged-8df74799', '20261231045600-purged-8ab803.json', 'purged', '2026-12-31T04:56:00.105427+00:00', NULL, 'team', '_purged', 1798692960.105427, NULL);
INSERT INTO memhelper.archive_events VALUES (18, '.archive/scopes/team/tea', '20261231045605-reopened-b9f84c.json', 'reopened', '2026-12-31T04:56:05.902560+00:00', NULL, 'team', 'tea', 1798692965.90256, NULL);
INSERT INTO memhelper.archive_events VALUES (19, '.archive/scopes/team/coffee', '20261231045606-rejected-b95eb7.json', 'rejected', '2026-12-31T04:56:06.095466+00:00', NULL, 'team', 'coffee', 1798692966.095466, 1798692961);
INSERT INTO memhelper.archive_events VALUES (20, '.archive/scopes/talks/cellar', '20261231045610-retired-0505a3.json', 'retired', '2026-12-31T04:56:10.105714+00:00', '\x86a56576656e7488a4736c7567a663656c6c6172a26174d920323032362d31322d33315430343a35363a31302e3130353731342b30303a3030a56576656e74a772657469726564a6726561736f6ed94061747461636865643a74616c6b732f636c6f73696e672e6d64207361797320225765206861766520636c6f736564207468652077686f6c6520686f7573652e22a573636f7065a574616c6b73a470617468b673636f7065732f74616c6b732f63656c6c61722e6d64a87265766973696f6eac333436613961633334353130a561735f6f66b9323032362d31322d33315430343a35363a30392b30303a3030b0626f64795f66696e6765727072696e74b035326535613938353436613966613264ab6465736372697074696f6ea0a865766964656e63659182a6736f75726365b761747461636865643a74616c6b732f686f7573652e6d64a571756f7465b35468652063656c6c6172206973206f70656e2ea76469676573747391b039313865366431333231306431643331a9657874726163746564c0', 'talks', 'cellar', 1798692970.105714, 1798692950);
INSERT INTO memhelper.archive_events VALUES (21, '.archive/scopes/talks/attic', '20261231045610-retired-81d817.json', 'retired', '2026-12-31T04:56:10.569033+00:00', '\x86a56576656e7488a4736c7567a56174746963a26174d920323032362d31322d33315430343a35363a31302e3536393033332b30303a3030a56576656e74a772657469726564a6726561736f6ed94061747461636865643a74616c6b732f636c6f73696e672e6d64207361797320225765206861766520636c6f736564207468652077686f6c6520686f7573652e22a573636f7065a574616c6b73a470617468b573636f7065732f74616c6b732f61747469632e6d64a87265766973696f6eac343433393462623535316532a561735f6f66b9323032362d31322d33315430343a35363a30392b30303a3030b0626f64795f66696e6765727072696e74b038306263353338626335333866323361ab6465736372697074696f6ea0a865766964656e63659182a6736f75726365b761747461636865643a74616c6b732f686f7573652e6d64a571756f7465b2546865206174746963206973206f70656e2ea76469676573747391b039313865366431333231306431643331a9657874726163746564c0', 'talks', 'attic', 1798692970.569033, 1798692950);


--
-- Data for Name: archive_keys; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.archive_keys VALUES ('29e5c15b171a06ad', 1);
INSERT INTO memhelper.archive_keys VALUES ('c8028eec728b3227', 2);
INSERT INTO memhelper.archive_keys VALUES ('09bab8d8961e24e6', 3);
INSERT INTO memhelper.archive_keys VALUES ('263c4c6b41552a0d', 3);
INSERT INTO memhelper.archive_keys VALUES ('cbe46f54f94ba2ce', 3);
INSERT INTO memhelper.archive_keys VALUES ('3afd25e87787b96c', 3);
INSERT INTO memhelper.archive_keys VALUES ('0a4bc6b65eaab239', 3);
INSERT INTO memhelper.archive_keys VALUES ('3d98b178b5875df1', 3);
INSERT INTO memhelper.archive_keys VALUES ('fa172521257579ce', 20);
INSERT INTO memhelper.archive_keys VALUES ('eec9396f0b374bb1', 11);
INSERT INTO memhelper.archive_keys VALUES ('0c241da7dd74b122', 20);
INSERT INTO memhelper.archive_keys VALUES ('65cadf0f67dd1eed', 20);
INSERT INTO memhelper.archive_keys VALUES ('1116186108466fe5', 20);
INSERT INTO memhelper.archive_keys VALUES ('fa172521257579ce', 21);
INSERT INTO memhelper.archive_keys VALUES ('e838a93d7b21e298', 21);
INSERT INTO memhelper.archive_keys VALUES ('7a46148c9ac526de', 21);
INSERT INTO memhelper.archive_keys VALUES ('2f3e421829ee4b7c', 21);


--
-- Data for Name: archive_renamings; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.archive_renamings VALUES (14, 2284208448696657, 'meeting', 'venue', '2026-12-31T04:56:01.083282+00:00');


--
-- Data for Name: archive_scopes; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.archive_scopes VALUES ('.archive/global', '2433839 1798692951828228088 4', 1798692951.4879754);
INSERT INTO memhelper.archive_scopes VALUES ('.archive/scopes/shop-eu-c63d3264', '2433917 1798692956540228116 3', 1798692956.5653613);
INSERT INTO memhelper.archive_scopes VALUES ('.archive/scopes/team', '2434085 1798692961524228146 9', 1798692960.2044265);
INSERT INTO memhelper.archive_scopes VALUES ('.archive/scopes/talks', '2433875 1798692970584228200 5', 1798692951.340185);


--
-- Data for Name: archive_texts; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.archive_texts VALUES (1, 'talks', 'rewritten', 'attached:talks/chat.json', 'I play the oboe.');
INSERT INTO memhelper.archive_texts VALUES (2, '', 'rewritten', 'dbrow:chat:messages:1', 'The dog is called Rex.');
INSERT INTO memhelper.archive_texts VALUES (3, '', 'removed', '', 'The cat is called Tom.');
INSERT INTO memhelper.archive_texts VALUES (3, '', 'removed', 'attached:notes/pets.md', 'The cat is called Tom.');
INSERT INTO memhelper.archive_texts VALUES (13, 'team', 'removed', '', 'The router has the password: [REDACTED:password]');
INSERT INTO memhelper.archive_texts VALUES (19, 'team', 'removed', '', 'We drink coffee.');
INSERT INTO memhelper.archive_texts VALUES (8, 'team', 'removed', '', 'The team meets in Jena.');
INSERT INTO memhelper.archive_texts VALUES (11, 'team', 'purged', '', 'words.e6.6.36a7a0847927694c');
INSERT INTO memhelper.archive_texts VALUES (20, 'talks', 'ended', 'attached:talks/house.md', 'The cellar is open.');
INSERT INTO memhelper.archive_texts VALUES (21, 'talks', 'ended', 'attached:talks/house.md', 'The attic is open.');


--
-- Data for Name: archive_versions; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.archive_versions VALUES (17, 1, 44948633755576761, 'oboe', '2026-12-31T04:55:51.314940+00:00', '39d181b3cfa9');
INSERT INTO memhelper.archive_versions VALUES (19, 2, 53614305849153463, 'dog', '2026-12-31T04:55:51.454856+00:00', '0f36e81f3b6e');
INSERT INTO memhelper.archive_versions VALUES (44, 12, 2284208448696657, 'fair', '2026-12-31T04:56:00.556125+00:00', '285b87273209');
INSERT INTO memhelper.archive_versions VALUES (39, 6, 2284208448696657, 'meeting', '2026-12-31T04:55:58.811089+00:00', '6ab4f3d984bc');
INSERT INTO memhelper.archive_versions VALUES (62, 20, 44948633755576761, 'cellar', '2026-12-31T04:56:10.105714+00:00', '346a9ac34510');
INSERT INTO memhelper.archive_versions VALUES (64, 21, 44948633755576761, 'attic', '2026-12-31T04:56:10.569033+00:00', '44394bb551e2');


--
-- Data for Name: checkpoints; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.checkpoints VALUES ('attached:talks/coding.jsonl', '5123545c8ce91684a16f/4', '{"settings": "1d65fef8d22068096b6a", "scope": "talks", "checkpoint": {"offset": 85, "samples": "5829a0e4c8cb9abdaa789ec51c679c25", "working_folder": "", "started": null, "has_events": true, "last_turn": "ca048e65207be300ae3a"}}', NULL);


--
-- Data for Name: claims; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.claims VALUES (34739939142144726, 24);
INSERT INTO memhelper.claims VALUES (43974158891783494, 25);
INSERT INTO memhelper.claims VALUES (66102637042866873, 26);
INSERT INTO memhelper.claims VALUES (32321215486890755, 11);
INSERT INTO memhelper.claims VALUES (31665290056791394, 14);
INSERT INTO memhelper.claims VALUES (69721055300800967, 18);
INSERT INTO memhelper.claims VALUES (50372352627008940, 9);
INSERT INTO memhelper.claims VALUES (30907383950610971, 23);
INSERT INTO memhelper.claims VALUES (53841483934702672, 27);
INSERT INTO memhelper.claims VALUES (70449888483064230, 31);
INSERT INTO memhelper.claims VALUES (18923205628176446, 33);
INSERT INTO memhelper.claims VALUES (38904613886178765, 34);
INSERT INTO memhelper.claims VALUES (18478500547622712, 35);
INSERT INTO memhelper.claims VALUES (19329579653359460, 35);
INSERT INTO memhelper.claims VALUES (38593380410612127, 35);
INSERT INTO memhelper.claims VALUES (49203903069094263, 36);
INSERT INTO memhelper.claims VALUES (44169499276670185, 37);
INSERT INTO memhelper.claims VALUES (54934015889292145, 45);
INSERT INTO memhelper.claims VALUES (48954597990813945, 46);
INSERT INTO memhelper.claims VALUES (29920148995977639, 48);
INSERT INTO memhelper.claims VALUES (28591061716357427, 49);
INSERT INTO memhelper.claims VALUES (52712018586658030, 50);
INSERT INTO memhelper.claims VALUES (69099374629345304, 51);
INSERT INTO memhelper.claims VALUES (5915346165612617, 52);
INSERT INTO memhelper.claims VALUES (15270413095996680, 53);
INSERT INTO memhelper.claims VALUES (1009133834517173, 54);
INSERT INTO memhelper.claims VALUES (70257612018571337, 55);
INSERT INTO memhelper.claims VALUES (24071090872579571, 57);
INSERT INTO memhelper.claims VALUES (3285758312954945, 58);
INSERT INTO memhelper.claims VALUES (46604436888698764, 56);
INSERT INTO memhelper.claims VALUES (49187210524794125, 60);


--
-- Data for Name: compacted; Type: TABLE DATA; Schema: memhelper; Owner: -
--



--
-- Data for Name: contradictions; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.contradictions VALUES (35, 35, -1, 'team');


--
-- Data for Name: distilled; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.distilled VALUES ('talks', 'ecb8582ec163702b', 1);
INSERT INTO memhelper.distilled VALUES ('talks', '20c886c1dbccf6e5', 0);
INSERT INTO memhelper.distilled VALUES ('', 'eae97e7fbfef7bc4', 1);
INSERT INTO memhelper.distilled VALUES ('', '96a0c81c2ef44b0f', 1);
INSERT INTO memhelper.distilled VALUES ('', '9c54c764665ae95f', 0);
INSERT INTO memhelper.distilled VALUES ('talks', '5e74aa6c3b54dc9c', 1);
INSERT INTO memhelper.distilled VALUES ('talks', '918e6d13210d1d31', 1);
INSERT INTO memhelper.distilled VALUES ('talks', 'e1625f869ec41d43', 1);
INSERT INTO memhelper.distilled VALUES ('', '8f566387bdda640b', 1);
INSERT INTO memhelper.distilled VALUES ('ann', '3c35acd029fd4c99', 1);
INSERT INTO memhelper.distilled VALUES ('ann', '88b4fff8eb991f9a', 0);


--
-- Data for Name: distilled_turns; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.distilled_turns VALUES ('talks', 'ecb8582ec163702b+t62f50c741def87c3', 'attached:talks/chat.json');
INSERT INTO memhelper.distilled_turns VALUES ('talks', '20c886c1dbccf6e5+t8a58adddb34d64d6', 'attached:talks/chat.json');


--
-- Data for Name: documents; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.documents VALUES (1, 3, 1.7667399205025822, 53614305849153457, '', 'en:dog en:call en:rex ', '', '', '', '#en@m01-2026@d01-01-2026', 0);
INSERT INTO memhelper.documents VALUES (2, 3, 1.7667399205025822, 44948633755576767, 'en:user ', 'en:play en:obo ', '', '', '', '#en@m12-2026@d12-31-2026', 0);
INSERT INTO memhelper.documents VALUES (3, 2, 1.9952623149688795, 44948633755576767, 'en:assist ', 'en:nice ', '', '', '', '#en@m12-2026@d12-31-2026', 0);
INSERT INTO memhelper.documents VALUES (4, 4, 1.6206565966927624, 44948633755576767, 'en:user ', 'en:stage en:need en:vpn ', '', '', '', '#en@m12-2026@d12-31-2026', 0);
INSERT INTO memhelper.documents VALUES (5, 7, 1.3701861922393548, 44948633755576767, 'en:hous ', 'en:cellar en:open en:attic en:open en:garag en:open ', '', '', '', '#en@m12-2026@d12-31-2026', 0);
INSERT INTO memhelper.documents VALUES (6, 4, 1.6206565966927624, 53614305849153457, 'en:pet ', 'en:cat en:call en:tom ', '', '', '', '#en@m12-2026@d12-31-2026', 0);
INSERT INTO memhelper.documents VALUES (7, 4, 1.6206565966927624, 53614305849153457, 'en:thank ', 'en:thank en:flower en:love ', '', '', '', '#en@m12-2026@d12-31-2026', 0);
INSERT INTO memhelper.documents VALUES (24, 3, 1.9952623149688795, 4655917282321739, 'en:draft ', 'en:draft ', '', '', 'a', '#en@m01-2026@d01-05-2026=en:draft^en:draft', 0);
INSERT INTO memhelper.documents VALUES (25, 8, 1.515716566510398, 53614305849153459, 'en:offic en:bonn ', 'en:offic en:bonn en:officebonn ', '', '', 'the is in', '#en@m12-2026@d12-31-2026=en:offic en:bonn^en:offic', 0);
INSERT INTO memhelper.documents VALUES (26, 8, 1.515716566510398, 53614305849153459, 'en:offic en:kiel ', 'en:offic en:kiel en:officekiel ', '', '', 'the is in', '#en@m12-2026@d12-31-2026=en:offic en:kiel^en:offic', 0);
INSERT INTO memhelper.documents VALUES (11, 5, 1.6206565966927624, 44948633755576765, 'en:vpn ', 'en:stage en:need en:vpn ', '', '', 'the', '#en@m12-2026@d12-31-2026+source 2142398483=en:vpn^en:vpn', 0);
INSERT INTO memhelper.documents VALUES (14, 5, 1.7667399205025822, 44948633755576765, 'en:garag ', 'en:garag en:open ', '', '', 'the is', '#en@m12-2026@d12-31-2026+source 3507026770=en:garag^en:garag', 0);
INSERT INTO memhelper.documents VALUES (15, 3, 1.7667399205025822, 53614305849153457, '', 'en:dog en:call en:roger ', '', '', '', '#en@m02-2026@d02-01-2026', 0);
INSERT INTO memhelper.documents VALUES (16, 4, 1.6206565966927624, 44948633755576767, 'en:later ', 'en:play en:obo en:band ', '', '', '', '#en@m12-2026@d12-31-2026', 0);
INSERT INTO memhelper.documents VALUES (17, 5, 1.7667399205025822, 44948633755576761, 'en:obo ', 'en:play en:obo ', '', '', 'i the', '#en@m12-2026@d12-31-2026+source 899773907=en:obo^en:obo', 0);
INSERT INTO memhelper.documents VALUES (18, 8, 1.6206565966927624, 44948633755576765, 'en:band ', 'en:play en:obo en:band ', '', '', 'i the in a', '#en@m12-2026@d12-31-2026+source 899773907=en:band^en:band', 0);
INSERT INTO memhelper.documents VALUES (19, 6, 1.6206565966927624, 53614305849153463, 'en:dog ', 'en:dog en:call en:rex ', '', '', 'the is', '#en@m01-2026@d01-01-2026+source 1346818810=en:dog^en:dog', 0);
INSERT INTO memhelper.documents VALUES (9, 6, 1.6206565966927624, 53614305849153459, 'en:dog ', 'en:dog en:call en:roger ', '', '', 'the is', '#en@m02-2026@d02-01-2026+source 1346818810=en:dog^en:dog', 0);
INSERT INTO memhelper.documents VALUES (20, 3, 1.7667399205025822, 62434117542546897, 'en:ann ', 'en:allerg en:peanut ', '', '', '', '#en@m03-2026@d03-02-2026', 0);
INSERT INTO memhelper.documents VALUES (21, 3, 1.7667399205025822, 62434117542546897, 'en:assist ', 'en:bear en:mind ', '', '', '', '#en@m03-2026@d03-02-2026', 0);
INSERT INTO memhelper.documents VALUES (27, 3, 1.7667399205025822, 53614305849153459, 'en:tone ', 'en:answer en:briefli ', '', '', '', '#en@m12-2026@d12-31-2026=en:tone^en:tone', 0);
INSERT INTO memhelper.documents VALUES (23, 6, 1.7667399205025822, 62434117542546899, 'en:peanut ', 'en:allerg en:peanut ', '', '', 'i am to', '#en+kind limit@m03-2026@d03-02-2026+source 907376466=en:peanut^en:peanut', 0);
INSERT INTO memhelper.documents VALUES (28, 8, 1.4350387341664474, 53614305849153459, 'en:budget en:trip ', 'en:trip en:budget en:900 en:eur ', '', '', 'of is', '#en@m12-2026@d12-31-2026=en:budget en:trip^en:budget', 0);
INSERT INTO memhelper.documents VALUES (29, 9, 1.3701861922393548, 53614305849153459, 'en:budget en:trip ', 'en:trip en:budget en:chang en:150 en:eur ', '', '', 'of by', '#en@m12-2026@d12-31-2026=en:budget en:trip^en:budget', 0);
INSERT INTO memhelper.documents VALUES (30, 3, 1.9952623149688795, 46940877178924315, 'en:task ', 'en:launch ', '', '', 'it', '#en+kind todo@m12-2026@d12-31-2026=en:task^en:task', 0);
INSERT INTO memhelper.documents VALUES (31, 8, 1.3701861922393548, 62434117542546899, 'en:ann en:order en:parcel en:order ', 'en:order en:arriv en:break ', '', '', 'the', '#en+tag orders@m03-2026@d03-03-2026=en:ann en:order^en:ann=en:parcel^en:parcel', 0);
INSERT INTO memhelper.documents VALUES (32, 9, 1.4350387341664474, 42222919875604750, 'en:shop en:test en:shop ', 'en:run en:test en:commit ', '', '', 'the before each', '#en+kind convention+source 3585472535=en:shop en:test^en:shop=en:shop^en:shop', 0);
INSERT INTO memhelper.documents VALUES (33, 8, 1.3701861922393548, 23660878778634198, 'en:ann en:order en:parcel en:order ', 'en:order en:arriv en:break ', '', '', 'the', '#en+tag orders@m03-2026@d03-03-2026=en:ann en:order^en:ann=en:parcel^en:parcel', 0);
INSERT INTO memhelper.documents VALUES (34, 6, 1.7667399205025822, 23660878778634198, 'en:peanut ', 'en:allerg en:peanut ', '', '', 'i am to', '#en+kind limit@m03-2026@d03-02-2026+source 907376466=en:peanut^en:peanut', 0);
INSERT INTO memhelper.documents VALUES (35, 5, 1.515716566510398, 2284208448696661, 'en:upload ', 'en:retri en:upload en:3 en:time ', '', '', '', '#en@m01-2026@d01-06-2026=en:upload^en:upload', 0);
INSERT INTO memhelper.documents VALUES (36, 4, 1.7667399205025822, 42222919875604750, 'en:sign ', 'en:charg en:verifi ', '', '', 'are', '#en+kind decision@m12-2026@d12-31-2026=en:sign^en:sign', 0);
INSERT INTO memhelper.documents VALUES (37, 4, 1.7667399205025822, 42222919875604750, 'en:retri ', 'en:send en:retri ', '', '', 'is', '#en@m12-2026@d12-31-2026=en:retri^en:retri', 0);
INSERT INTO memhelper.documents VALUES (44, 5, 1.9952623149688795, 2284208448696657, 'en:fair ', 'en:fair ', '', '', 'the is on', '#en=en:fair^en:fair', 0);
INSERT INTO memhelper.documents VALUES (45, 7, 1.515716566510398, 2284208448696661, 'en:meet en:venu ', 'en:team en:meet en:jena ', '', '', 'the in', '#en@m02-2026@d02-01-2026=en:meet^en:meet', 0);
INSERT INTO memhelper.documents VALUES (39, 6, 1.6206565966927624, 2284208448696657, 'en:meet ', 'en:team en:meet en:gera ', '', '', 'the in', '#en@m01-2026@d01-01-2026=en:meet^en:meet', 0);
INSERT INTO memhelper.documents VALUES (46, 4, 1.7667399205025822, 61618726788800052, 'en:tea ', 'en:drink en:tea ', '', '', 'we', '#en@m12-2026@d12-31-2026=en:tea^en:tea', 0);
INSERT INTO memhelper.documents VALUES (48, 5, 1.6206565966927624, 42222919875604750, 'en:revis ', 'en:note en:get en:revis ', '', '', 'this', '#en@m12-2026@d12-31-2026=en:revis^en:revis', 0);
INSERT INTO memhelper.documents VALUES (49, 5, 1.6206565966927624, 42222919875604750, 'en:forget ', 'en:note en:get en:forget ', '', '', 'this', '#en@m12-2026@d12-31-2026=en:forget^en:forget', 0);
INSERT INTO memhelper.documents VALUES (50, 5, 1.6206565966927624, 42222919875604750, 'en:link ', 'en:note en:get en:link ', '', '', 'this', '#en@m12-2026@d12-31-2026=en:link^en:link', 0);
INSERT INTO memhelper.documents VALUES (51, 5, 1.6206565966927624, 42222919875604750, 'en:confirm ', 'en:note en:get en:confirm ', '', '', 'this', '#en@m12-2026@d12-31-2026=en:confirm^en:confirm', 0);
INSERT INTO memhelper.documents VALUES (52, 5, 1.6206565966927624, 42222919875604750, 'en:rate ', 'en:note en:get en:rate ', '', '', 'this', '#en@m12-2026@d12-31-2026=en:rate^en:rate', 0);
INSERT INTO memhelper.documents VALUES (53, 5, 1.6206565966927624, 42222919875604750, 'en:leas ', 'en:note en:get en:leas ', '', '', 'this', '#en@m12-2026@d12-31-2026=en:leas^en:leas', 0);
INSERT INTO memhelper.documents VALUES (54, 5, 1.6206565966927624, 42222919875604750, 'en:reopen ', 'en:note en:get en:reopen ', '', '', 'this', '#en@m12-2026@d12-31-2026=en:reopen^en:reopen', 0);
INSERT INTO memhelper.documents VALUES (55, 5, 1.6206565966927624, 42222919875604750, 'en:anchor ', 'en:note en:get en:anchor ', '', '', 'this', '#en@m12-2026@d12-31-2026=en:anchor^en:anchor', 0);
INSERT INTO memhelper.documents VALUES (57, 5, 1.6206565966927624, 42222919875604750, 'en:drop ', 'en:note en:get en:drop ', '', '', 'this', '#en@m12-2026@d12-31-2026=en:drop^en:drop', 0);
INSERT INTO memhelper.documents VALUES (58, 5, 1.6206565966927624, 42222919875604750, 'en:purg ', 'en:note en:get en:purg ', '', '', 'this', '#en@m12-2026@d12-31-2026=en:purg^en:purg', 0);
INSERT INTO memhelper.documents VALUES (56, 5, 1.6206565966927624, 42222919875604750, 'en:keep ', 'en:note en:get en:keep ', '', '', 'this', '#en@m12-2026@d12-31-2026=en:keep^en:keep', 0);
INSERT INTO memhelper.documents VALUES (59, 4, 1.7667399205025822, 42222919875604750, 'en:stock ', 'en:count en:stock ', '', '', 'the', '#en+kind todo@m12-2026@d12-31-2026=en:stock^en:stock', 0);
INSERT INTO memhelper.documents VALUES (60, 8, 1.6206565966927624, 49041143363840929, 'en:guest en:come ', 'en:guest en:come ', '', '', 'a by a by', '#en@m12-2026@d12-31-2026=en:guest en:come^en:guest', 0);
INSERT INTO memhelper.documents VALUES (61, 4, 1.6206565966927624, 44948633755576767, 'en:close ', 'en:close en:whole en:hous ', '', '', '', '#en@m12-2026@d12-31-2026', 0);
INSERT INTO memhelper.documents VALUES (62, 5, 1.7667399205025822, 44948633755576761, 'en:cellar ', 'en:cellar en:open ', '', '', 'the is', '#en@m12-2026@d12-31-2026+source 3507026770=en:cellar^en:cellar', 0);
INSERT INTO memhelper.documents VALUES (63, 2, 1.9952623149688795, 53614305849153457, '', 'en:lunch en:noon ', '', '', '', '#en@m03-2026@d03-01-2026', 0);
INSERT INTO memhelper.documents VALUES (64, 5, 1.7667399205025822, 44948633755576761, 'en:attic ', 'en:attic en:open ', '', '', 'the is', '#en@m12-2026@d12-31-2026+source 3507026770=en:attic^en:attic', 0);


--
-- Data for Name: entries; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.entries VALUES (24, 'draft.md', '', 'draft', 'draft', 'candidate', NULL, NULL, 0, 1767571200, 1767571200, NULL, '6d1f232e1eee192b', NULL, 0, 0, '\xde000aa470617468a864726166742e6d64a4736c7567a56472616674a573636f7065c0a87265766973696f6eac303838336562343665333538a4626f6479a8412064726166742ea775706461746564b9323032362d30312d30355430303a30303a30302b30303a3030a763726561746564b9323032362d30312d30355430303a30303a30302b30303a3030a86f62736572766564b9323032362d30312d30355430303a30303a30302b30303a3030a57472757374a963616e646964617465aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (25, 'office-bonn.md', '', 'office-bonn', 'office-bonn', 'normal', NULL, NULL, 0, 1798692953, 1798692953, NULL, '2be1731df8f2e58b', NULL, 0, 0, '\xde000aa470617468ae6f66666963652d626f6e6e2e6d64a4736c7567ab6f66666963652d626f6e6ea573636f7065c0a87265766973696f6eac646637613436336434363139a4626f6479b6546865206f666669636520697320696e20426f6e6e2ea775706461746564b9323032362d31322d33315430343a35353a35332b30303a3030a46e616d65ab6f66666963652d626f6e6ea763726561746564b9323032362d31322d33315430343a35353a35332b30303a3030a86f62736572766564b9323032362d31322d33315430343a35353a35332b30303a3030aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (26, 'office-kiel.md', '', 'office-kiel', 'office-kiel', 'normal', NULL, NULL, 0, 1798692953, 1798692953, NULL, '334a032245ae1554', NULL, 0, 0, '\xde000ba470617468ae6f66666963652d6b69656c2e6d64a4736c7567ab6f66666963652d6b69656ca573636f7065c0a87265766973696f6eac336366353264396165633632a4626f6479b6546865206f666669636520697320696e204b69656c2ea775706461746564b9323032362d31322d33315430343a35353a35332b30303a3030a46e616d65ab6f66666963652d6b69656ca763726561746564b9323032362d31322d33315430343a35353a35332b30303a3030a86f62736572766564b9323032362d31322d33315430343a35353a35332b30303a3030a56c696e6b739193ab6f66666963652d626f6e6eaa7375706572736564657390aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (11, 'scopes/talks/vpn.md', 'talks', 'vpn', 'vpn', 'normal', NULL, NULL, 0, 1798692950, 1798692950, NULL, '2198f648cc89b5a7', NULL, 0, 2142398483, '\xde000ea470617468b373636f7065732f74616c6b732f76706e2e6d64a4736c7567a376706ea573636f7065a574616c6b73a87265766973696f6eac636162633137646230333639a4626f6479b653746167696e67206e65656473207468652056504e2ea775706461746564b9323032362d31322d33315430343a35353a35302b30303a3030a46e616d65a376706ea7736f757263657391bb61747461636865643a74616c6b732f636f64696e672e6a736f6e6ca763726561746564b9323032362d31322d33315430343a35353a35302b30303a3030a86f62736572766564b9323032362d31322d33315430343a35353a34392b30303a3030a865766964656e63659182a6736f75726365bb61747461636865643a74616c6b732f636f64696e672e6a736f6e6ca571756f7465b653746167696e67206e65656473207468652056504e2ea76469676573747391b035653734616136633362353464633963a77772697474656eb032313938663634386363383962356137aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (14, 'scopes/talks/garage.md', 'talks', 'garage', 'garage', 'normal', NULL, NULL, 0, 1798692950, 1798692950, NULL, '6bf264a392877db8', NULL, 0, 3507026770, '\xde000ea470617468b673636f7065732f74616c6b732f6761726167652e6d64a4736c7567a6676172616765a573636f7065a574616c6b73a87265766973696f6eac393334393965623030653738a4626f6479b354686520676172616765206973206f70656e2ea775706461746564b9323032362d31322d33315430343a35353a35302b30303a3030a46e616d65a6676172616765a7736f757263657391b761747461636865643a74616c6b732f686f7573652e6d64a763726561746564b9323032362d31322d33315430343a35353a35302b30303a3030a86f62736572766564b9323032362d31322d33315430343a35353a34392b30303a3030a865766964656e63659182a6736f75726365b761747461636865643a74616c6b732f686f7573652e6d64a571756f7465b354686520676172616765206973206f70656e2ea76469676573747391b039313865366431333231306431643331a77772697474656eb036626632363461333932383737646238aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (18, 'scopes/talks/band.md', 'talks', 'band', 'band', 'normal', NULL, NULL, 0, 1798692951, 1798692951, NULL, 'e1625f869ec41d43', NULL, 0, 899773907, '\xde000fa470617468b473636f7065732f74616c6b732f62616e642e6d64a4736c7567a462616e64a573636f7065a574616c6b73a87265766973696f6eac323266366362323363393463a4626f6479ba4920706c617920746865206f626f6520696e20612062616e642ea775706461746564b9323032362d31322d33315430343a35353a35312b30303a3030a46e616d65a462616e64a7736f757263657392b861747461636865643a74616c6b732f636861742e6a736f6eb761747461636865643a74616c6b732f6c617465722e6d64a763726561746564b9323032362d31322d33315430343a35353a35312b30303a3030a86f62736572766564b9323032362d31322d33315430343a35353a35302b30303a3030ac666f726d65725f736c75677391a46f626f65a865766964656e63659282a6736f75726365b861747461636865643a74616c6b732f636861742e6a736f6ea571756f7465b04920706c617920746865206f626f652e82a6736f75726365b761747461636865643a74616c6b732f6c617465722e6d64a571756f7465ba4920706c617920746865206f626f6520696e20612062616e642ea76469676573747392b065636238353832656331363337303262b065313632356638363965633431643433a77772697474656eb065313632356638363965633431643433aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (9, 'dog.md', '', 'dog', 'dog', 'normal', NULL, NULL, 0, 1767225600, 1769904000, NULL, '8f566387bdda640b', NULL, 0, 1346818810, '\xde000ea470617468a6646f672e6d64a4736c7567a3646f67a573636f7065c0a87265766973696f6eac386561303161313237346561a4626f6479b854686520646f672069732063616c6c656420526f6765722ea775706461746564b9323032362d30322d30315430303a30303a30302b30303a3030a46e616d65a3646f67a7736f757263657392b56462726f773a636861743a6d657373616765733a31b56462726f773a636861743a6d657373616765733a32a763726561746564b9323032362d30312d30315430303a30303a30302b30303a3030a86f62736572766564b9323032362d30322d30315430303a30303a30302b30303a3030a865766964656e63659182a6736f75726365b56462726f773a636861743a6d657373616765733a32a571756f7465b854686520646f672069732063616c6c656420526f6765722ea76469676573747392b065616539376537666266656637626334b038663536363338376264646136343062a77772697474656eb038663536363338376264646136343062aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (23, 'scopes/ann/peanuts.md', 'ann', 'peanuts', 'peanuts', 'normal', 'limit', NULL, 0, 1772409600, 1772409600, NULL, '5826a2aa9e91adea', NULL, 0, 907376466, '\xde0010a470617468b573636f7065732f616e6e2f7065616e7574732e6d64a4736c7567a77065616e757473a573636f7065a3616e6ea87265766973696f6eac343635393036326437386139a4626f6479b94920616d20616c6c657267696320746f207065616e7574732ea775706461746564b9323032362d30332d30325430303a30303a30302b30303a3030a46e616d65a77065616e757473a7736f757263657391bc61646465643a33313134346532313a31373938363932393531393938a763726561746564b9323032362d30332d30325430303a30303a30302b30303a3030a86f62736572766564b9323032362d30332d30325430303a30303a30302b30303a3030a46b696e64a56c696d6974a770726f66696c65c3a865766964656e63659182a6736f75726365bc61646465643a33313134346532313a31373938363932393531393938a571756f7465b94920616d20616c6c657267696320746f207065616e7574732ea76469676573747391b033633335616364303239666434633939a77772697474656eb035383236613261613965393161646561aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (27, 'tone.md', '', 'tone', 'tone', 'normal', NULL, NULL, 1, 1798692953, 1798692953, NULL, '854b7b363b7ba6a6', NULL, 0, 0, '\xde000ba470617468a7746f6e652e6d64a4736c7567a4746f6e65a573636f7065c0a87265766973696f6eac393164656337353964343161a4626f6479af416e737765722062726965666c792ea775706461746564b9323032362d31322d33315430343a35353a35332b30303a3030a46e616d65a4746f6e65a763726561746564b9323032362d31322d33315430343a35353a35332b30303a3030a86f62736572766564b9323032362d31322d33315430343a35353a35332b30303a3030a670696e6e6564c3aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (28, 'trip-budget-74b6416c.md', '', 'trip-budget-74b6416c', 'trip-budget-74b6416c', 'normal', NULL, NULL, 0, 1798692954, 1798692954, NULL, '0bcfcde70c04cb8d', 'trip
budget', 0, 0, '\xde000ca470617468b7747269702d6275646765742d37346236343136632e6d64a4736c7567b4747269702d6275646765742d3734623634313663a573636f7065c0a87265766973696f6eac323037393362336236646465a4626f6479b8747269703a2062756467657420697320393030204555522ea775706461746564b9323032362d31322d33315430343a35353a35342b30303a3030ab6465736372697074696f6eae627564676574206f662074726970a46e616d65b4747269702d6275646765742d3734623634313663a763726561746564b9323032362d31322d33315430343a35353a35342b30303a3030a86f62736572766564b9323032362d31322d33315430343a35353a35342b30303a3030a9617373657274696f6e86a77375626a656374a474726970a9617474726962757465a6627564676574a576616c7565a3393030a26f70a3736574a4756e6974a3455552a26174d920323032362d31322d33315430343a35353a35342e3035343132312b30303a3030aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (29, 'trip-budget-9fe0e6eb.md', '', 'trip-budget-9fe0e6eb', 'trip-budget-9fe0e6eb', 'normal', NULL, NULL, 0, 1798692954, 1798692954, NULL, 'bce2293c2d3c8b5a', 'trip
budget', 0, 0, '\xde000ca470617468b7747269702d6275646765742d39666530653665622e6d64a4736c7567b4747269702d6275646765742d3966653065366562a573636f7065c0a87265766973696f6eac643432366235336139393332a4626f6479d920747269703a20627564676574206368616e67657320627920313530204555522ea775706461746564b9323032362d31322d33315430343a35353a35342b30303a3030ab6465736372697074696f6eae627564676574206f662074726970a46e616d65b4747269702d6275646765742d3966653065366562a763726561746564b9323032362d31322d33315430343a35353a35342b30303a3030a86f62736572766564b9323032362d31322d33315430343a35353a35342b30303a3030a9617373657274696f6e86a77375626a656374a474726970a9617474726962757465a6627564676574a576616c7565a3313530a26f70a3616464a4756e6974a3455552a26174d920323032362d31322d33315430343a35353a35342e3332313335362b30303a3030aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (30, 'scopes/board-launch-5a378b56/task.md', 'board:launch', 'task', 'task', 'normal', 'todo', 'open', 0, 1798692954, 1798692954, NULL, '12cd073c337986c3', NULL, 0, 0, '\xde000ca470617468d92473636f7065732f626f6172642d6c61756e63682d35613337386235362f7461736b2e6d64a4736c7567a47461736ba573636f7065ac626f6172643a6c61756e6368a87265766973696f6eac653535363361336663363633a4626f6479aa4c61756e63682069742ea775706461746564b9323032362d31322d33315430343a35353a35342b30303a3030a46e616d65a47461736ba763726561746564b9323032362d31322d33315430343a35353a35342b30303a3030a86f62736572766564b9323032362d31322d33315430343a35353a35342b30303a3030a46b696e64a4746f646fa6737461747573a46f70656eaa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (31, 'scopes/ann/order.md', 'ann', 'order', 'order', 'normal', NULL, NULL, 0, 1798692955, 1798692955, '2999-12-31', 'ead0ad9bd1a03334', NULL, 0, 0, '\xde0010a470617468b373636f7065732f616e6e2f6f726465722e6d64a4736c7567a56f72646572a573636f7065a3616e6ea87265766973696f6eac333561613861633830396664a4626f6479b9546865206f7264657220617272697665642062726f6b656e2ea775706461746564b9323032362d31322d33315430343a35353a35352b30303a3030ab6465736372697074696f6eab416e6e2773206f72646572a46e616d65a56f72646572a47461677391a66f7264657273a7616c696173657391a670617263656ca763726561746564b9323032362d31322d33315430343a35353a35352b30303a3030a86f62736572766564b9323032362d30332d30335430303a30303a30302b30303a3030ab76616c69645f756e74696caa323939392d31322d3331a56c696e6b739193a77065616e757473a772656c6174656490a9646174615f6a736f6eaf7b226f72646572223a20343731317daa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (32, 'scopes/shop-eu-c63d3264/testing.md', 'Shop EU', 'testing', 'testing', 'normal', 'convention', NULL, 0, 1798692955, 1798692955, NULL, '60d7c26d268a9c6a', NULL, 0, 3585472535, '\xde000ea470617468d92273636f7065732f73686f702d65752d63363364333236342f74657374696e672e6d64a4736c7567a774657374696e67a573636f7065a753686f70204555a87265766973696f6eac353035363365376338626633a4626f6479d92152756e20746865207465737473206265666f7265206561636820636f6d6d69742ea775706461746564b9323032362d31322d33315430343a35353a35352b30303a3030ab6465736372697074696f6eae53686f70203e2054657374696e67a46e616d65a774657374696e67a7616c696173657391a453686f70a7736f757263657391b5696d706f72743a73686f702f4147454e54532e6d64a46b696e64aa636f6e76656e74696f6ea76469676573747392b066623365303761343832373561343038b031616233623131306132376366663162a9657874726163746564b036306437633236643236386139633661aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (33, 'scopes/ann-copy/order.md', 'ann-copy', 'order', 'order', 'normal', NULL, NULL, 0, 1798692955, 1798692955, '2999-12-31', 'ead0ad9bd1a03334', NULL, 0, 0, '\xde0010a470617468b873636f7065732f616e6e2d636f70792f6f726465722e6d64a4736c7567a56f72646572a573636f7065a8616e6e2d636f7079a87265766973696f6eac333561613861633830396664a4626f6479b9546865206f7264657220617272697665642062726f6b656e2ea775706461746564b9323032362d31322d33315430343a35353a35352b30303a3030ab6465736372697074696f6eab416e6e2773206f72646572a46e616d65a56f72646572a47461677391a66f7264657273a7616c696173657391a670617263656ca763726561746564b9323032362d31322d33315430343a35353a35352b30303a3030a86f62736572766564b9323032362d30332d30335430303a30303a30302b30303a3030ab76616c69645f756e74696caa323939392d31322d3331a56c696e6b739193a77065616e757473a772656c6174656490a9646174615f6a736f6eaf7b226f72646572223a20343731317daa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (34, 'scopes/ann-copy/peanuts.md', 'ann-copy', 'peanuts', 'peanuts', 'normal', 'limit', NULL, 0, 1772409600, 1772409600, NULL, '5826a2aa9e91adea', NULL, 0, 907376466, '\xde0010a470617468ba73636f7065732f616e6e2d636f70792f7065616e7574732e6d64a4736c7567a77065616e757473a573636f7065a8616e6e2d636f7079a87265766973696f6eac343635393036326437386139a4626f6479b94920616d20616c6c657267696320746f207065616e7574732ea775706461746564b9323032362d30332d30325430303a30303a30302b30303a3030a46e616d65a77065616e757473a7736f757263657391bc61646465643a33313134346532313a31373938363932393531393938a763726561746564b9323032362d30332d30325430303a30303a30302b30303a3030a86f62736572766564b9323032362d30332d30325430303a30303a30302b30303a3030a46b696e64a56c696d6974a770726f66696c65c3a865766964656e63659182a6736f75726365bc61646465643a33313134346532313a31373938363932393531393938a571756f7465b94920616d20616c6c657267696320746f207065616e7574732ea76469676573747391b033633335616364303239666434633939a77772697474656eb035383236613261613965393161646561aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (35, 'scopes/team/uploads.md', 'team', 'uploads', 'uploads', 'normal', NULL, NULL, 0, 1767657600, 1767657600, NULL, 'fe11c073a7436f8c', NULL, 0, 0, '\xde000aa470617468b673636f7065732f7465616d2f75706c6f6164732e6d64a4736c7567a775706c6f616473a573636f7065a47465616da87265766973696f6eac376661393563613535376637a4626f6479b652657472792075706c6f61647320332074696d65732ea775706461746564b9323032362d30312d30365430303a30303a30302b30303a3030a763726561746564b9323032362d30312d30365430303a30303a30302b30303a3030a86f62736572766564b9323032362d30312d30365430303a30303a30302b30303a3030b1636f6e666c696374696e675f74657874739181a474657874b652657472792075706c6f61647320352074696d65732eaa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (36, 'scopes/shop-eu-c63d3264/signed.md', 'Shop EU', 'signed', 'signed', 'promoted', 'decision', NULL, 0, 1798692956, 1798692956, NULL, '5c015cdec2c1fbcf', NULL, 0, 0, '\xde000ea470617468d92173636f7065732f73686f702d65752d63363364333236342f7369676e65642e6d64a4736c7567a67369676e6564a573636f7065a753686f70204555a87265766973696f6eac396161646561326633346262a4626f6479b543686172676573206172652076657269666965642ea775706461746564b9323032362d31322d33315430343a35353a35362b30303a3030a46e616d65a67369676e6564a763726561746564b9323032362d31322d33315430343a35353a35362b30303a3030a86f62736572766564b9323032362d31322d33315430343a35353a35362b30303a3030a46b696e64a86465636973696f6ea57472757374a870726f6d6f746564a7616e63686f72739184a470617468a67061792e7079a673796d626f6ca6636861726765a468617368b033363435336664343362626430326537a56c6f676963b064306663653133323863393930623630a572756c65739181a772657175697265a776657269667928aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (37, 'scopes/shop-eu-c63d3264/retried.md', 'Shop EU', 'retried', 'retried', 'normal', NULL, NULL, 0, 1798692957, 1798692957, NULL, 'bf0c6b9e3adec1c7', NULL, 0, 0, '\xde000ba470617468d92273636f7065732f73686f702d65752d63363364333236342f726574726965642e6d64a4736c7567a772657472696564a573636f7065a753686f70204555a87265766973696f6eac653863633962646466346639a4626f6479b353656e64696e6720697320726574726965642ea775706461746564b9323032362d31322d33315430343a35353a35372b30303a3030a46e616d65a772657472696564a763726561746564b9323032362d31322d33315430343a35353a35372b30303a3030a86f62736572766564b9323032362d31322d33315430343a35353a35372b30303a3030a7616e63686f72739185a470617468a872657472792e7079a673796d626f6ca57265747279a468617368b035396363653261366538366236373133a9636f6e7374616e7473b064653865393263363366353161613834a56c6f676963b061393366653732383137633638643366aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (46, 'scopes/team/tea.md', 'team', 'tea', 'tea', 'candidate', NULL, NULL, 0, 1798692961, 1798692961, NULL, '5b9322b25f0fa3b1', NULL, 0, 0, '\xde000ba470617468b273636f7065732f7465616d2f7465612e6d64a4736c7567a3746561a573636f7065a47465616da87265766973696f6eac636638646466363863613235a4626f6479ad5765206472696e6b207465612ea775706461746564b9323032362d31322d33315430343a35363a30312b30303a3030a46e616d65a3746561a763726561746564b9323032362d31322d33315430343a35363a30312b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30312b30303a3030a57472757374a963616e646964617465aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (49, 'scopes/shop-eu-c63d3264/forgotten.md', 'Shop EU', 'forgotten', 'forgotten', 'normal', NULL, NULL, 0, 1798692966, 1798692966, NULL, '17b3b6cea4e862e6', NULL, 0, 0, '\xde000ba470617468d92473636f7065732f73686f702d65752d63363364333236342f666f72676f7474656e2e6d64a4736c7567a9666f72676f7474656ea573636f7065a753686f70204555a87265766973696f6eac393731373236333063376362a4626f6479b954686973206e6f7465206765747320666f72676f7474656e2ea775706461746564b9323032362d31322d33315430343a35363a30362b30303a3030a46e616d65a9666f72676f7474656ea763726561746564b9323032362d31322d33315430343a35363a30362b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30362b30303a3030a7616e63686f72739183a470617468a67061792e7079a468617368d921633437653132636633616130343431382d30336138346163316162343563363937a56c6f676963b039613637616234666165636636333832aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (51, 'scopes/shop-eu-c63d3264/confirmed.md', 'Shop EU', 'confirmed', 'confirmed', 'normal', NULL, NULL, 0, 1798692967, 1798692967, NULL, '03f656117d178b83', NULL, 0, 0, '\xde000ba470617468d92473636f7065732f73686f702d65752d63363364333236342f636f6e6669726d65642e6d64a4736c7567a9636f6e6669726d6564a573636f7065a753686f70204555a87265766973696f6eac643961663238643162363732a4626f6479b954686973206e6f7465206765747320636f6e6669726d65642ea775706461746564b9323032362d31322d33315430343a35363a30372b30303a3030a46e616d65a9636f6e6669726d6564a763726561746564b9323032362d31322d33315430343a35363a30372b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30372b30303a3030a7616e63686f72739183a470617468a67061792e7079a468617368d921633437653132636633616130343431382d30336138346163316162343563363937a56c6f676963b039613637616234666165636636333832aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (53, 'scopes/shop-eu-c63d3264/leased.md', 'Shop EU', 'leased', 'leased', 'normal', NULL, NULL, 0, 1798692967, 1798692967, NULL, 'c6859ff0ed745628', NULL, 0, 0, '\xde000ba470617468d92173636f7065732f73686f702d65752d63363364333236342f6c65617365642e6d64a4736c7567a66c6561736564a573636f7065a753686f70204555a87265766973696f6eac633638376238656665316631a4626f6479b654686973206e6f74652067657473206c65617365642ea775706461746564b9323032362d31322d33315430343a35363a30372b30303a3030a46e616d65a66c6561736564a763726561746564b9323032362d31322d33315430343a35363a30372b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30372b30303a3030a7616e63686f72739183a470617468a67061792e7079a468617368d921633437653132636633616130343431382d30336138346163316162343563363937a56c6f676963b039613637616234666165636636333832aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (55, 'scopes/shop-eu-c63d3264/anchored.md', 'Shop EU', 'anchored', 'anchored', 'normal', NULL, NULL, 0, 1798692968, 1798692968, NULL, '63bf1a4a587620c2', NULL, 0, 0, '\xde000ba470617468d92373636f7065732f73686f702d65752d63363364333236342f616e63686f7265642e6d64a4736c7567a8616e63686f726564a573636f7065a753686f70204555a87265766973696f6eac346565353837666564323365a4626f6479b854686973206e6f7465206765747320616e63686f7265642ea775706461746564b9323032362d31322d33315430343a35363a30382b30303a3030a46e616d65a8616e63686f726564a763726561746564b9323032362d31322d33315430343a35363a30382b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30382b30303a3030a7616e63686f72739183a470617468a67061792e7079a468617368d921633437653132636633616130343431382d30336138346163316162343563363937a56c6f676963b039613637616234666165636636333832aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (57, 'scopes/shop-eu-c63d3264/dropped.md', 'Shop EU', 'dropped', 'dropped', 'normal', NULL, NULL, 0, 1798692968, 1798692968, NULL, '52db0f74ce702eb6', NULL, 0, 0, '\xde000ba470617468d92273636f7065732f73686f702d65752d63363364333236342f64726f707065642e6d64a4736c7567a764726f70706564a573636f7065a753686f70204555a87265766973696f6eac383761323261353433343836a4626f6479b754686973206e6f746520676574732064726f707065642ea775706461746564b9323032362d31322d33315430343a35363a30382b30303a3030a46e616d65a764726f70706564a763726561746564b9323032362d31322d33315430343a35363a30382b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30382b30303a3030a7616e63686f72739183a470617468a67061792e7079a468617368d921633437653132636633616130343431382d30336138346163316162343563363937a56c6f676963b039613637616234666165636636333832aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (56, 'scopes/shop-eu-c63d3264/kept.md', 'Shop EU', 'kept', 'kept', 'normal', NULL, NULL, 0, 1798692968, 1798692968, NULL, '112429b0c44faea2', NULL, 0, 0, '\xde000ca470617468bf73636f7065732f73686f702d65752d63363364333236342f6b6570742e6d64a4736c7567a46b657074a573636f7065a753686f70204555a87265766973696f6eac353830313061303135366436a4626f6479b454686973206e6f74652067657473206b6570742ea775706461746564b9323032362d31322d33315430343a35363a30382b30303a3030a46e616d65a46b657074a763726561746564b9323032362d31322d33315430343a35363a30382b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30382b30303a3030a56c696e6b739193a764726f70706564a9636f6e666c6963747390a7616e63686f72739183a470617468a67061792e7079a468617368d921633437653132636633616130343431382d30336138346163316162343563363937a56c6f676963b039613637616234666165636636333832aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (60, 'scopes/guest/a-guest-came-by.md', 'guest', 'a-guest-came-by', 'a-guest-came-by', 'normal', NULL, NULL, 0, 1798692969, 1798692969, NULL, '49228cb86b4e696e', NULL, 0, 0, '\xde000aa470617468bf73636f7065732f67756573742f612d67756573742d63616d652d62792e6d64a4736c7567af612d67756573742d63616d652d6279a573636f7065a56775657374a87265766973696f6eac663361326133633132356332a4626f6479b0412067756573742063616d652062792ea775706461746564b9323032362d31322d33315430343a35363a30392b30303a3030a46e616d65af612d67756573742d63616d652d6279a763726561746564b9323032362d31322d33315430343a35363a30392b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30392b30303a3030aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (45, 'scopes/team/venue.md', 'team', 'venue', 'venue', 'normal', NULL, NULL, 0, 1798692958, 1798692958, NULL, '6db3e02311e97d71', NULL, 0, 0, '\xde000aa470617468b473636f7065732f7465616d2f76656e75652e6d64a4736c7567a576656e7565a573636f7065a47465616da87265766973696f6eac323833356635633638623637a4626f6479b7546865207465616d206d6565747320696e204a656e612ea775706461746564b9323032362d31322d33315430343a35353a35382b30303a3030a46e616d65a76d656574696e67a763726561746564b9323032362d31322d33315430343a35353a35382b30303a3030a86f62736572766564b9323032362d30322d30315430303a30303a30302b30303a3030aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (48, 'scopes/shop-eu-c63d3264/revised.md', 'Shop EU', 'revised', 'revised', 'normal', NULL, NULL, 0, 1798692966, 1798692966, NULL, '0be30cb0fa6520d3', NULL, 0, 0, '\xde000ba470617468d92273636f7065732f73686f702d65752d63363364333236342f726576697365642e6d64a4736c7567a772657669736564a573636f7065a753686f70204555a87265766973696f6eac316266616634383433636163a4626f6479b754686973206e6f7465206765747320726576697365642ea775706461746564b9323032362d31322d33315430343a35363a30362b30303a3030a46e616d65a772657669736564a763726561746564b9323032362d31322d33315430343a35363a30362b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30362b30303a3030a7616e63686f72739183a470617468a67061792e7079a468617368d921633437653132636633616130343431382d30336138346163316162343563363937a56c6f676963b039613637616234666165636636333832aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (50, 'scopes/shop-eu-c63d3264/linked.md', 'Shop EU', 'linked', 'linked', 'normal', NULL, NULL, 0, 1798692966, 1798692966, NULL, '5333accaacbf0b9e', NULL, 0, 0, '\xde000ba470617468d92173636f7065732f73686f702d65752d63363364333236342f6c696e6b65642e6d64a4736c7567a66c696e6b6564a573636f7065a753686f70204555a87265766973696f6eac386136326361613431303834a4626f6479b654686973206e6f74652067657473206c696e6b65642ea775706461746564b9323032362d31322d33315430343a35363a30362b30303a3030a46e616d65a66c696e6b6564a763726561746564b9323032362d31322d33315430343a35363a30362b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30362b30303a3030a7616e63686f72739183a470617468a67061792e7079a468617368d921633437653132636633616130343431382d30336138346163316162343563363937a56c6f676963b039613637616234666165636636333832aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (52, 'scopes/shop-eu-c63d3264/rated.md', 'Shop EU', 'rated', 'rated', 'normal', NULL, NULL, 0, 1798692967, 1798692967, NULL, '1cd31c8478773bf7', NULL, 0, 0, '\xde000ba470617468d92073636f7065732f73686f702d65752d63363364333236342f72617465642e6d64a4736c7567a57261746564a573636f7065a753686f70204555a87265766973696f6eac396130616562336330356137a4626f6479b554686973206e6f746520676574732072617465642ea775706461746564b9323032362d31322d33315430343a35363a30372b30303a3030a46e616d65a57261746564a763726561746564b9323032362d31322d33315430343a35363a30372b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30372b30303a3030a7616e63686f72739183a470617468a67061792e7079a468617368d921633437653132636633616130343431382d30336138346163316162343563363937a56c6f676963b039613637616234666165636636333832aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (54, 'scopes/shop-eu-c63d3264/reopened.md', 'Shop EU', 'reopened', 'reopened', 'normal', NULL, NULL, 0, 1798692967, 1798692967, NULL, '6d2866290733dd6e', NULL, 0, 0, '\xde000ba470617468d92373636f7065732f73686f702d65752d63363364333236342f72656f70656e65642e6d64a4736c7567a872656f70656e6564a573636f7065a753686f70204555a87265766973696f6eac616237316135636366613566a4626f6479b854686973206e6f746520676574732072656f70656e65642ea775706461746564b9323032362d31322d33315430343a35363a30372b30303a3030a46e616d65a872656f70656e6564a763726561746564b9323032362d31322d33315430343a35363a30372b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30372b30303a3030a7616e63686f72739183a470617468a67061792e7079a468617368d921633437653132636633616130343431382d30336138346163316162343563363937a56c6f676963b039613637616234666165636636333832aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (58, 'scopes/shop-eu-c63d3264/purged.md', 'Shop EU', 'purged', 'purged', 'normal', NULL, NULL, 0, 1798692968, 1798692968, NULL, '509d04af9f7a1bf9', NULL, 0, 0, '\xde000ba470617468d92173636f7065732f73686f702d65752d63363364333236342f7075726765642e6d64a4736c7567a6707572676564a573636f7065a753686f70204555a87265766973696f6eac393363343639646237316461a4626f6479b654686973206e6f74652067657473207075726765642ea775706461746564b9323032362d31322d33315430343a35363a30382b30303a3030a46e616d65a6707572676564a763726561746564b9323032362d31322d33315430343a35363a30382b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30382b30303a3030a7616e63686f72739183a470617468a67061792e7079a468617368d921633437653132636633616130343431382d30336138346163316162343563363937a56c6f676963b039613637616234666165636636333832aa6d6f64655f6c696d6974cd01ff');
INSERT INTO memhelper.entries VALUES (59, 'scopes/shop-eu-c63d3264/stock.md', 'Shop EU', 'stock', 'stock', 'normal', 'todo', 'open', 0, 1798692969, 1798692969, NULL, '2900f1380191220b', NULL, 0, 0, '\xde000ca470617468d92073636f7065732f73686f702d65752d63363364333236342f73746f636b2e6d64a4736c7567a573746f636ba573636f7065a753686f70204555a87265766973696f6eac303538643865343634303734a4626f6479b0436f756e74207468652073746f636b2ea775706461746564b9323032362d31322d33315430343a35363a30392b30303a3030a46e616d65a573746f636ba763726561746564b9323032362d31322d33315430343a35363a30392b30303a3030a86f62736572766564b9323032362d31322d33315430343a35363a30392b30303a3030a46b696e64a4746f646fa6737461747573a46f70656eaa6d6f64655f6c696d6974cd01ff');


--
-- Data for Name: files; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.files VALUES (24, '\x2d2d2d0a6d657461646174613a0a2020637265617465643a2027323032362d30312d3035270a202074727573743a2063616e6469646174650a2d2d2d0a0a412064726166742e0a');
INSERT INTO memhelper.files VALUES (25, '\x2d2d2d0a6e616d653a206f66666963652d626f6e6e0a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35332b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35332b30303a3030270a2d2d2d0a0a546865206f666669636520697320696e20426f6e6e2e0a');
INSERT INTO memhelper.files VALUES (26, '\x2d2d2d0a6e616d653a206f66666963652d6b69656c0a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35332b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35332b30303a3030270a20206c696e6b733a0a20202020737570657273656465733a205b6f66666963652d626f6e6e5d0a2d2d2d0a0a546865206f666669636520697320696e204b69656c2e0a');
INSERT INTO memhelper.files VALUES (11, '\x2d2d2d0a6e616d653a2076706e0a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35302b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35302b30303a3030270a2020736f75726365733a205b2761747461636865643a74616c6b732f636f64696e672e6a736f6e6c275d0a202065766964656e63653a0a202020202d20736f757263653a2061747461636865643a74616c6b732f636f64696e672e6a736f6e6c0a20202020202071756f74653a2053746167696e67206e65656473207468652056504e2e0a2020646967657374733a205b356537346161366333623534646339635d0a20206f627365727665643a2027323032362d31322d33315430343a35353a34392b30303a3030270a20207772697474656e3a20323139386636343863633839623561370a2d2d2d0a0a53746167696e67206e65656473207468652056504e2e0a');
INSERT INTO memhelper.files VALUES (14, '\x2d2d2d0a6e616d653a206761726167650a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35302b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35302b30303a3030270a2020736f75726365733a205b2761747461636865643a74616c6b732f686f7573652e6d64275d0a202065766964656e63653a0a202020202d20736f757263653a2061747461636865643a74616c6b732f686f7573652e6d640a20202020202071756f74653a2054686520676172616765206973206f70656e2e0a2020646967657374733a205b393138653664313332313064316433315d0a20206f627365727665643a2027323032362d31322d33315430343a35353a34392b30303a3030270a20207772697474656e3a20366266323634613339323837376462380a2d2d2d0a0a54686520676172616765206973206f70656e2e0a');
INSERT INTO memhelper.files VALUES (18, '\x2d2d2d0a6e616d653a2062616e640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35312b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35312b30303a3030270a2020736f75726365733a205b2761747461636865643a74616c6b732f636861742e6a736f6e272c202761747461636865643a74616c6b732f6c617465722e6d64275d0a202065766964656e63653a0a202020202d20736f757263653a2061747461636865643a74616c6b732f636861742e6a736f6e0a20202020202071756f74653a204920706c617920746865206f626f652e0a202020202d20736f757263653a2061747461636865643a74616c6b732f6c617465722e6d640a20202020202071756f74653a204920706c617920746865206f626f6520696e20612062616e642e0a2020646967657374733a205b656362383538326563313633373032622c20653136323566383639656334316434335d0a2020666f726d65725f736c7567733a205b6f626f655d0a20206f627365727665643a2027323032362d31322d33315430343a35353a35302b30303a3030270a20207772697474656e3a20653136323566383639656334316434330a2d2d2d0a0a4920706c617920746865206f626f6520696e20612062616e642e0a');
INSERT INTO memhelper.files VALUES (9, '\x2d2d2d0a6e616d653a20646f670a6d657461646174613a0a2020637265617465643a2027323032362d30312d30315430303a30303a30302b30303a3030270a2020757064617465643a2027323032362d30322d30315430303a30303a30302b30303a3030270a2020736f75726365733a205b276462726f773a636861743a6d657373616765733a31272c20276462726f773a636861743a6d657373616765733a32275d0a202065766964656e63653a0a202020202d20736f757263653a206462726f773a636861743a6d657373616765733a320a20202020202071756f74653a2054686520646f672069732063616c6c656420526f6765722e0a2020646967657374733a205b656165393765376662666566376263342c20386635363633383762646461363430625d0a20207772697474656e3a20386635363633383762646461363430620a20206f627365727665643a2027323032362d30322d30315430303a30303a30302b30303a3030270a2d2d2d0a0a54686520646f672069732063616c6c656420526f6765722e0a');
INSERT INTO memhelper.files VALUES (23, '\x2d2d2d0a6e616d653a207065616e7574730a6d657461646174613a0a2020637265617465643a2027323032362d30332d30325430303a30303a30302b30303a3030270a2020757064617465643a2027323032362d30332d30325430303a30303a30302b30303a3030270a20206b696e643a206c696d69740a202070726f66696c653a20747275650a2020736f75726365733a205b2761646465643a33313134346532313a31373938363932393531393938275d0a202065766964656e63653a0a202020202d20736f757263653a2061646465643a33313134346532313a313739383639323935313939380a20202020202071756f74653a204920616d20616c6c657267696320746f207065616e7574732e0a2020646967657374733a205b336333356163643032396664346339395d0a20207772697474656e3a20353832366132616139653931616465610a2d2d2d0a0a4920616d20616c6c657267696320746f207065616e7574732e0a');
INSERT INTO memhelper.files VALUES (27, '\x2d2d2d0a6e616d653a20746f6e650a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35332b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35332b30303a3030270a202070696e6e65643a20747275650a2d2d2d0a0a416e737765722062726965666c792e0a');
INSERT INTO memhelper.files VALUES (28, '\x2d2d2d0a6e616d653a20747269702d6275646765742d37346236343136630a6465736372697074696f6e3a20627564676574206f6620747269700a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35342b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35342b30303a3030270a2020617373657274696f6e3a0a202020207375626a6563743a20747269700a202020206174747269627574653a206275646765740a2020202076616c75653a2027393030270a202020206f703a207365740a20202020756e69743a204555520a2020202061743a2027323032362d31322d33315430343a35353a35342e3035343132312b30303a3030270a2d2d2d0a0a747269703a2062756467657420697320393030204555522e0a');
INSERT INTO memhelper.files VALUES (29, '\x2d2d2d0a6e616d653a20747269702d6275646765742d39666530653665620a6465736372697074696f6e3a20627564676574206f6620747269700a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35342b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35342b30303a3030270a2020617373657274696f6e3a0a202020207375626a6563743a20747269700a202020206174747269627574653a206275646765740a2020202076616c75653a2027313530270a202020206f703a206164640a20202020756e69743a204555520a2020202061743a2027323032362d31322d33315430343a35353a35342e3332313335362b30303a3030270a2d2d2d0a0a747269703a20627564676574206368616e67657320627920313530204555522e0a');
INSERT INTO memhelper.files VALUES (30, '\x2d2d2d0a6e616d653a207461736b0a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35342b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35342b30303a3030270a20206b696e643a20746f646f0a20207374617475733a206f70656e0a2d2d2d0a0a4c61756e63682069742e0a');
INSERT INTO memhelper.files VALUES (31, '\x2d2d2d0a6e616d653a206f726465720a6465736372697074696f6e3a20416e6e2773206f726465720a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35352b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35352b30303a3030270a2020746167733a205b6f72646572735d0a2020616c69617365733a205b70617263656c5d0a20206f627365727665643a2027323032362d30332d30335430303a30303a30302b30303a3030270a202076616c69645f756e74696c3a2027323939392d31322d3331270a20206c696e6b733a0a2020202072656c617465643a205b7065616e7574735d0a2020646174615f6a736f6e3a20277b226f72646572223a20343731317d270a2d2d2d0a0a546865206f7264657220617272697665642062726f6b656e2e0a');
INSERT INTO memhelper.files VALUES (32, '\x2d2d2d0a6e616d653a2074657374696e670a6465736372697074696f6e3a2053686f70203e2054657374696e670a6d657461646174613a0a20206b696e643a20636f6e76656e74696f6e0a2020616c69617365733a205b53686f705d0a2020736f75726365733a205b27696d706f72743a73686f702f4147454e54532e6d64275d0a2020646967657374733a205b666233653037613438323735613430382c20316162336231313061323763666631625d0a20206578747261637465643a20363064376332366432363861396336610a2d2d2d0a0a52756e20746865207465737473206265666f7265206561636820636f6d6d69742e0a');
INSERT INTO memhelper.files VALUES (33, '\x2d2d2d0a6e616d653a206f726465720a6465736372697074696f6e3a20416e6e2773206f726465720a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35352b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35352b30303a3030270a2020746167733a205b6f72646572735d0a2020616c69617365733a205b70617263656c5d0a20206f627365727665643a2027323032362d30332d30335430303a30303a30302b30303a3030270a202076616c69645f756e74696c3a2027323939392d31322d3331270a20206c696e6b733a0a2020202072656c617465643a205b7065616e7574735d0a2020646174615f6a736f6e3a20277b226f72646572223a20343731317d270a2d2d2d0a0a546865206f7264657220617272697665642062726f6b656e2e0a');
INSERT INTO memhelper.files VALUES (34, '\x2d2d2d0a6e616d653a207065616e7574730a6d657461646174613a0a2020637265617465643a2027323032362d30332d30325430303a30303a30302b30303a3030270a2020757064617465643a2027323032362d30332d30325430303a30303a30302b30303a3030270a20206b696e643a206c696d69740a202070726f66696c653a20747275650a2020736f75726365733a205b2761646465643a33313134346532313a31373938363932393531393938275d0a202065766964656e63653a0a202020202d20736f757263653a2061646465643a33313134346532313a313739383639323935313939380a20202020202071756f74653a204920616d20616c6c657267696320746f207065616e7574732e0a2020646967657374733a205b336333356163643032396664346339395d0a20207772697474656e3a20353832366132616139653931616465610a2d2d2d0a0a4920616d20616c6c657267696320746f207065616e7574732e0a');
INSERT INTO memhelper.files VALUES (35, '\x2d2d2d0a6d657461646174613a0a2020637265617465643a2027323032362d30312d3036270a2020636f6e666c696374696e675f74657874733a0a202020202d20746578743a2052657472792075706c6f61647320352074696d65732e0a2d2d2d0a0a52657472792075706c6f61647320332074696d65732e0a');
INSERT INTO memhelper.files VALUES (36, '\x2d2d2d0a6e616d653a207369676e65640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35362b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35362b30303a3030270a20206b696e643a206465636973696f6e0a2020616e63686f72733a0a202020202d20706174683a207061792e70790a20202020202073796d626f6c3a206368617267650a202020202020686173683a20333634353366643433626264303265370a2020202020206c6f6769633a20643066636531333238633939306236300a202072756c65733a0a202020202d20726571756972653a20766572696679280a202074727573743a2070726f6d6f7465640a2d2d2d0a0a43686172676573206172652076657269666965642e0a');
INSERT INTO memhelper.files VALUES (37, '\x2d2d2d0a6e616d653a20726574726965640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35372b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35372b30303a3030270a2020616e63686f72733a0a202020202d20706174683a2072657472792e70790a20202020202073796d626f6c3a2072657472790a202020202020686173683a20353963636532613665383662363731330a202020202020636f6e7374616e74733a20646538653932633633663531616138340a2020202020206c6f6769633a20613933666537323831376336386433660a2d2d2d0a0a53656e64696e6720697320726574726965642e0a');
INSERT INTO memhelper.files VALUES (45, '\x2d2d2d0a6e616d653a206d656574696e670a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35382b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35382b30303a3030270a20206f627365727665643a2027323032362d30322d30315430303a30303a30302b30303a3030270a2d2d2d0a0a546865207465616d206d6565747320696e204a656e612e0a');
INSERT INTO memhelper.files VALUES (46, '\x2d2d2d0a6e616d653a207465610a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30312b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30312b30303a3030270a202074727573743a2063616e6469646174650a2d2d2d0a0a5765206472696e6b207465612e0a');
INSERT INTO memhelper.files VALUES (48, '\x2d2d2d0a6e616d653a20726576697365640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30362b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30362b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f7465206765747320726576697365642e0a');
INSERT INTO memhelper.files VALUES (49, '\x2d2d2d0a6e616d653a20666f72676f7474656e0a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30362b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30362b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f7465206765747320666f72676f7474656e2e0a');
INSERT INTO memhelper.files VALUES (50, '\x2d2d2d0a6e616d653a206c696e6b65640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30362b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30362b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f74652067657473206c696e6b65642e0a');
INSERT INTO memhelper.files VALUES (51, '\x2d2d2d0a6e616d653a20636f6e6669726d65640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f7465206765747320636f6e6669726d65642e0a');
INSERT INTO memhelper.files VALUES (52, '\x2d2d2d0a6e616d653a2072617465640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f746520676574732072617465642e0a');
INSERT INTO memhelper.files VALUES (53, '\x2d2d2d0a6e616d653a206c65617365640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f74652067657473206c65617365642e0a');
INSERT INTO memhelper.files VALUES (54, '\x2d2d2d0a6e616d653a2072656f70656e65640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f746520676574732072656f70656e65642e0a');
INSERT INTO memhelper.files VALUES (55, '\x2d2d2d0a6e616d653a20616e63686f7265640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f7465206765747320616e63686f7265642e0a');
INSERT INTO memhelper.files VALUES (57, '\x2d2d2d0a6e616d653a2064726f707065640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f746520676574732064726f707065642e0a');
INSERT INTO memhelper.files VALUES (58, '\x2d2d2d0a6e616d653a207075726765640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f74652067657473207075726765642e0a');
INSERT INTO memhelper.files VALUES (56, '\x2d2d2d0a6e616d653a206b6570740a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a20206c696e6b733a0a20202020636f6e666c696374733a205b64726f707065645d0a2d2d2d0a0a54686973206e6f74652067657473206b6570742e0a');
INSERT INTO memhelper.files VALUES (59, '\x2d2d2d0a6e616d653a2073746f636b0a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30392b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30392b30303a3030270a20206b696e643a20746f646f0a20207374617475733a206f70656e0a2d2d2d0a0a436f756e74207468652073746f636b2e0a');
INSERT INTO memhelper.files VALUES (60, '\x2d2d2d0a6e616d653a20612d67756573742d63616d652d62790a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30392b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30392b30303a3030270a2d2d2d0a0a412067756573742063616d652062792e0a');


--
-- Data for Name: folder_files; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.folder_files VALUES ('\xe56a1b2ddde5c3e8a2021e8973716b77', 'scopes/talks/.scope', '\x74616c6b730a', '\x1b595d87a7ca42c0fe831b92b1299512', 1798692949856566253, 511, 1);
INSERT INTO memhelper.folder_files VALUES ('\xd8146845bf94fe6ff229da9e926d6ad4', 'draft.md', '\x2d2d2d0a6d657461646174613a0a2020637265617465643a2027323032362d30312d3035270a202074727573743a2063616e6469646174650a2d2d2d0a0a412064726166742e0a', '\x4fa2c8e7d93139a589874be564b83c00', 1798692953166454345, 511, 26);
INSERT INTO memhelper.folder_files VALUES ('\x5a9c5329c4f3c561849ed78a8af07733', 'office-bonn.md', '\x2d2d2d0a6e616d653a206f66666963652d626f6e6e0a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35332b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35332b30303a3030270a2d2d2d0a0a546865206f666669636520697320696e20426f6e6e2e0a', '\x879b5c834a9162296f247e23b540531d', 1798692953373096355, 511, 27);
INSERT INTO memhelper.folder_files VALUES ('\x2234851481d2807096d4bcf6ce24916f', 'office-kiel.md', '\x2d2d2d0a6e616d653a206f66666963652d6b69656c0a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35332b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35332b30303a3030270a20206c696e6b733a0a20202020737570657273656465733a205b6f66666963652d626f6e6e5d0a2d2d2d0a0a546865206f666669636520697320696e204b69656c2e0a', '\xbb6af160247b4b6bb9010b9b0f4c703c', 1798692953676516306, 511, 28);
INSERT INTO memhelper.folder_files VALUES ('\x888943c9b546bb43f0544c8a1bb66377', 'scopes/talks/vpn.md', '\x2d2d2d0a6e616d653a2076706e0a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35302b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35302b30303a3030270a2020736f75726365733a205b2761747461636865643a74616c6b732f636f64696e672e6a736f6e6c275d0a202065766964656e63653a0a202020202d20736f757263653a2061747461636865643a74616c6b732f636f64696e672e6a736f6e6c0a20202020202071756f74653a2053746167696e67206e65656473207468652056504e2e0a2020646967657374733a205b356537346161366333623534646339635d0a20206f627365727665643a2027323032362d31322d33315430343a35353a34392b30303a3030270a20207772697474656e3a20323139386636343863633839623561370a2d2d2d0a0a53746167696e67206e65656473207468652056504e2e0a', '\x910e5183d0f6b27e42aef1072a5cfbe6', 1798692950254129243, 511, 5);
INSERT INTO memhelper.folder_files VALUES ('\x090879ecf59f7abfb912f29ab2525fdc', 'scopes/talks/garage.md', '\x2d2d2d0a6e616d653a206761726167650a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35302b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35302b30303a3030270a2020736f75726365733a205b2761747461636865643a74616c6b732f686f7573652e6d64275d0a202065766964656e63653a0a202020202d20736f757263653a2061747461636865643a74616c6b732f686f7573652e6d640a20202020202071756f74653a2054686520676172616765206973206f70656e2e0a2020646967657374733a205b393138653664313332313064316433315d0a20206f627365727665643a2027323032362d31322d33315430343a35353a34392b30303a3030270a20207772697474656e3a20366266323634613339323837376462380a2d2d2d0a0a54686520676172616765206973206f70656e2e0a', '\x6af2e7c4a0510b71b5cf530041dcf191', 1798692950556228081, 511, 8);
INSERT INTO memhelper.folder_files VALUES ('\x7b9f19eccae37e615d6f7f0212f21941', 'tone.md', '\x2d2d2d0a6e616d653a20746f6e650a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35332b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35332b30303a3030270a202070696e6e65643a20747275650a2d2d2d0a0a416e737765722062726965666c792e0a', '\x592a3fc38ad2b735a4a91104ee319de5', 1798692953952416103, 511, 29);
INSERT INTO memhelper.folder_files VALUES ('\x618cd5b83d62060ba3d027e314a21cea', '.gitattributes', '\x23206d656d68656c706572206d6572676573207468652068656164657273206f6620656e7472696573206669656c64206279206669656c642e20576974686f75742069742c20676974206d6572676573207468656d20617320616e7920746578742e0a2a2e6d64206d657267653d6d656d68656c7065720a2a2e6d61726b646f776e206d657267653d6d656d68656c7065720a', '\x86d040b396a25209c40e8d5f56c80270', 1798692950727835443, 511, 10);
INSERT INTO memhelper.folder_files VALUES ('\x0d5a8d64bed32865f8b17c9c98c74ac9', '.archive/scopes/talks/oboe/20261231045551-replaced-efedba.json', '\x7b0a202022736c7567223a20226f626f65222c0a2020226174223a2022323032362d31322d33315430343a35353a35312e3331343934302b30303a3030222c0a2020226576656e74223a20227265706c61636564222c0a202022726561736f6e223a202262792062616e64222c0a20202273636f7065223a202274616c6b73222c0a20202270617468223a202273636f7065732f74616c6b732f6f626f652e6d64222c0a2020227265766973696f6e223a2022333964313831623363666139220a7d0a', '\x5f8978149c1c5237a1a1e8a9ced92d82', 1798692951321002082, 511, 11);
INSERT INTO memhelper.folder_files VALUES ('\x61419cbd65e9f54933075e2f52c3c648', '.archive/scopes/talks/oboe/oboe.39d181b3cfa9.md', '\x2d2d2d0a6e616d653a206f626f650a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a34392b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a34392b30303a3030270a2020736f75726365733a205b2761747461636865643a74616c6b732f636861742e6a736f6e275d0a202065766964656e63653a0a202020202d20736f757263653a2061747461636865643a74616c6b732f636861742e6a736f6e0a20202020202071756f74653a204920706c617920746865206f626f652e0a2020646967657374733a205b656362383538326563313633373032625d0a20206f627365727665643a2027323032362d31322d33315430343a35353a34392b30303a3030270a20207772697474656e3a20316637303535373330383630343132360a2d2d2d0a0a4920706c617920746865206f626f652e0a', '\x0ddc69c1106ae168f3d9d9ade8c3bd6e', 1798692951318170990, 511, 12);
INSERT INTO memhelper.folder_files VALUES ('\xc664404b2845d8951e70e079228673dc', 'scopes/talks/band.md', '\x2d2d2d0a6e616d653a2062616e640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35312b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35312b30303a3030270a2020736f75726365733a205b2761747461636865643a74616c6b732f636861742e6a736f6e272c202761747461636865643a74616c6b732f6c617465722e6d64275d0a202065766964656e63653a0a202020202d20736f757263653a2061747461636865643a74616c6b732f636861742e6a736f6e0a20202020202071756f74653a204920706c617920746865206f626f652e0a202020202d20736f757263653a2061747461636865643a74616c6b732f6c617465722e6d640a20202020202071756f74653a204920706c617920746865206f626f6520696e20612062616e642e0a2020646967657374733a205b656362383538326563313633373032622c20653136323566383639656334316434335d0a2020666f726d65725f736c7567733a205b6f626f655d0a20206f627365727665643a2027323032362d31322d33315430343a35353a35302b30303a3030270a20207772697474656e3a20653136323566383639656334316434330a2d2d2d0a0a4920706c617920746865206f626f6520696e20612062616e642e0a', '\x9764faeff991803150d5219c000afbd0', 1798692951345340239, 511, 13);
INSERT INTO memhelper.folder_files VALUES ('\xdc630f411d8bb247a57e16c8daad232d', 'scopes/board-launch-5a378b56/.gitignore', '\x2a0a', '\xac2899b805a8c58ee029bf418e5bef96', 1798692954680711311, 511, 32);
INSERT INTO memhelper.folder_files VALUES ('\x61d9576589cafbc5d6745a77ada91710', '.archive/global/dog/20261231045551-updated-903e14.json', '\x7b0a202022736c7567223a2022646f67222c0a2020226174223a2022323032362d31322d33315430343a35353a35312e3435343835362b30303a3030222c0a2020226576656e74223a202275706461746564222c0a202022726561736f6e223a202266726f6d206462726f773a636861743a6d657373616765733a32222c0a20202270617468223a2022646f672e6d64222c0a2020227265766973696f6e223a2022306633366538316633623665220a7d0a', '\x4a07b1325be2279393a343e514754967', 1798692951463010605, 511, 15);
INSERT INTO memhelper.folder_files VALUES ('\x6aa16a50ab4cc2a477b5f27f14869d28', '.archive/global/dog/dog.0f36e81f3b6e.md', '\x2d2d2d0a6e616d653a20646f670a6d657461646174613a0a2020637265617465643a2027323032362d30312d30315430303a30303a30302b30303a3030270a2020757064617465643a2027323032362d30312d30315430303a30303a30302b30303a3030270a2020736f75726365733a205b276462726f773a636861743a6d657373616765733a31275d0a202065766964656e63653a0a202020202d20736f757263653a206462726f773a636861743a6d657373616765733a310a20202020202071756f74653a2054686520646f672069732063616c6c6564205265782e0a2020646967657374733a205b656165393765376662666566376263345d0a20207772697474656e3a20656165393765376662666566376263340a2d2d2d0a0a54686520646f672069732063616c6c6564205265782e0a', '\xd4bddde19dc041a2b250721f81fc61c8', 1798692951461215483, 511, 16);
INSERT INTO memhelper.folder_files VALUES ('\xe513c4a715b1adffdf23f69089848019', 'dog.md', '\x2d2d2d0a6e616d653a20646f670a6d657461646174613a0a2020637265617465643a2027323032362d30312d30315430303a30303a30302b30303a3030270a2020757064617465643a2027323032362d30322d30315430303a30303a30302b30303a3030270a2020736f75726365733a205b276462726f773a636861743a6d657373616765733a31272c20276462726f773a636861743a6d657373616765733a32275d0a202065766964656e63653a0a202020202d20736f757263653a206462726f773a636861743a6d657373616765733a320a20202020202071756f74653a2054686520646f672069732063616c6c656420526f6765722e0a2020646967657374733a205b656165393765376662666566376263342c20386635363633383762646461363430625d0a20207772697474656e3a20386635363633383762646461363430620a20206f627365727665643a2027323032362d30322d30315430303a30303a30302b30303a3030270a2d2d2d0a0a54686520646f672069732063616c6c656420526f6765722e0a', '\x42d60479e7c5872ddc0b9ef2a5a9cb3e', 1798692951493452302, 511, 17);
INSERT INTO memhelper.folder_files VALUES ('\x79f32f81eae90de98600022df5baac66', 'scopes/talks/cellar.md', NULL, NULL, NULL, NULL, 108);
INSERT INTO memhelper.folder_files VALUES ('\x573c3000410cd9f7bf5f2a972f386c61', '.archive/global/cat/20261231045551-deleted-3c7039.json', '\x7b0a202022736c7567223a2022636174222c0a2020226174223a2022323032362d31322d33315430343a35353a35312e3831343034312b30303a3030222c0a2020226576656e74223a202264656c65746564222c0a202022726561736f6e223a20226120706572736f6e2072656d6f766564206974732066696c65222c0a20202270617468223a20226361742e6d64222c0a2020227265766973696f6e223a2022646563663462346533646664220a7d0a', '\xfda9b15a667b15aa3a9e893c9f82dfaf', 1798692951830885409, 511, 19);
INSERT INTO memhelper.folder_files VALUES ('\x0de921253ed0cc16401baadcd42afde0', '.archive/global/cat/cat.decf4b4e3dfd.md', '\x2d2d2d0a6e616d653a206361740a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a34392b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a34392b30303a3030270a2020736f75726365733a205b2761747461636865643a6e6f7465732f706574732e6d64275d0a202065766964656e63653a0a202020202d20736f757263653a2061747461636865643a6e6f7465732f706574732e6d640a20202020202071756f74653a20546865206361742069732063616c6c656420546f6d2e0a2020646967657374733a205b393661306338316332656634346230665d0a20206f627365727665643a2027323032362d31322d33315430343a35353a34392b30303a3030270a20207772697474656e3a20393661306338316332656634346230660a2d2d2d0a0a546865206361742069732063616c6c656420546f6d2e0a', '\xfbe24d2a1ea7560bd5615b41266c79ae', 1798692951830113744, 511, 20);
INSERT INTO memhelper.folder_files VALUES ('\x19d61ab8574d0d8510a8d96e87c4fa13', 'scopes/ann/.scope', '\x616e6e0a', '\x7990bf828eb818f755fd5a5820d552c3', 1798692952429155425, 511, 21);
INSERT INTO memhelper.folder_files VALUES ('\x7ae513d78afe0f188af326d04f87c7a5', 'scopes/ann/peanuts.md', '\x2d2d2d0a6e616d653a207065616e7574730a6d657461646174613a0a2020637265617465643a2027323032362d30332d30325430303a30303a30302b30303a3030270a2020757064617465643a2027323032362d30332d30325430303a30303a30302b30303a3030270a20206b696e643a206c696d69740a202070726f66696c653a20747275650a2020736f75726365733a205b2761646465643a33313134346532313a31373938363932393531393938275d0a202065766964656e63653a0a202020202d20736f757263653a2061646465643a33313134346532313a313739383639323935313939380a20202020202071756f74653a204920616d20616c6c657267696320746f207065616e7574732e0a2020646967657374733a205b336333356163643032396664346339395d0a20207772697474656e3a20353832366132616139653931616465610a2d2d2d0a0a4920616d20616c6c657267696320746f207065616e7574732e0a', '\x0a528500737aeefd13d09b134fbbbf12', 1798692952433058414, 511, 22);
INSERT INTO memhelper.folder_files VALUES ('\x1a0e4deec06e5c0c7d1453fbf366afcc', 'scopes/talks/attic.md', NULL, NULL, NULL, NULL, 111);
INSERT INTO memhelper.folder_files VALUES ('\x2d5617e2510c75d691e0a2a7af03e1b2', '.distilled/802f83e84205.txt', '\x306435643939653931386637653239650a393462393966393662363132353633640a633932383933373133393237376561300a', '\x5cb4126408d81de781767cfd31fd3697', 1798692952540228317, 511, 24);
INSERT INTO memhelper.folder_files VALUES ('\x76a665ad4cdb204b089949084f433c76', '.erased/1e0e27db71961a38/5a5a1ad5b711.json', '\x7b226174223a313739383639323935322e3735303534382c226265666f7265223a313739383532303135322e3735303534382c22686173686573223a5b2231313432393261313338646362376636222c2235326166313864623532616266376633225d7d0a', '\x23420c3af96b9647741f2dcbe30a5393', 1798692952867772195, 511, 25);
INSERT INTO memhelper.folder_files VALUES ('\xebbcab7dd09de5d5c0410b4796121737', NULL, NULL, NULL, NULL, NULL, 14);
INSERT INTO memhelper.folder_files VALUES ('\xe7952dc419d0e2c26cfb13a991edd602', NULL, NULL, NULL, NULL, NULL, 18);
INSERT INTO memhelper.folder_files VALUES ('\x098f5454854c6388ccf83ef9251f3069', NULL, NULL, NULL, NULL, NULL, 23);
INSERT INTO memhelper.folder_files VALUES ('\xbfde252380e47e38788cd72c01cd8912', 'trip-budget-74b6416c.md', '\x2d2d2d0a6e616d653a20747269702d6275646765742d37346236343136630a6465736372697074696f6e3a20627564676574206f6620747269700a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35342b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35342b30303a3030270a2020617373657274696f6e3a0a202020207375626a6563743a20747269700a202020206174747269627574653a206275646765740a2020202076616c75653a2027393030270a202020206f703a207365740a20202020756e69743a204555520a2020202061743a2027323032362d31322d33315430343a35353a35342e3035343132312b30303a3030270a2d2d2d0a0a747269703a2062756467657420697320393030204555522e0a', '\x097ae5912607c2918714950a05c0f744', 1798692954207593423, 511, 30);
INSERT INTO memhelper.folder_files VALUES ('\x60ddd5e685c7231f25175e0b271ed5f9', 'trip-budget-9fe0e6eb.md', '\x2d2d2d0a6e616d653a20747269702d6275646765742d39666530653665620a6465736372697074696f6e3a20627564676574206f6620747269700a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35342b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35342b30303a3030270a2020617373657274696f6e3a0a202020207375626a6563743a20747269700a202020206174747269627574653a206275646765740a2020202076616c75653a2027313530270a202020206f703a206164640a20202020756e69743a204555520a2020202061743a2027323032362d31322d33315430343a35353a35342e3332313335362b30303a3030270a2d2d2d0a0a747269703a20627564676574206368616e67657320627920313530204555522e0a', '\x605ec7943528c2c546711116d29d3fac', 1798692954446940699, 511, 31);
INSERT INTO memhelper.folder_files VALUES ('\xc089a1de0e27cb8792ca85c029f0b0d0', '.archive/scopes/team/fair/20261231045600-expired-37a98a.json', '\x7b0a202022736c7567223a202266616972222c0a2020226174223a2022323032362d31322d33315430343a35363a30302e3535363132352b30303a3030222c0a2020226576656e74223a202265787069726564222c0a202022726561736f6e223a20226974207761732076616c696420756e74696c20323032362d30312d3331222c0a20202273636f7065223a20227465616d222c0a20202270617468223a202273636f7065732f7465616d2f666169722e6d64222c0a2020227265766973696f6e223a2022323835623837323733323039220a7d0a', '\x690fd10a23958261506a445ad0c0e89b', 1798692960565617864, 511, 70);
INSERT INTO memhelper.folder_files VALUES ('\xc90a93321204d108451d1b3c77f4864e', '.archive/scopes/team/fair/fair.285b87273209.md', '\x2d2d2d0a6d657461646174613a0a202076616c69645f756e74696c3a2027323032362d30312d3331270a2d2d2d0a0a5468652066616972206973206f6e2e0a', '\x7cba7d5a63aa5be71c5e0708e05acd39', 1798692960565098612, 511, 71);
INSERT INTO memhelper.folder_files VALUES ('\xb8350e9e2644810aacf91ad1568d42b9', 'scopes/team/fair.md', NULL, NULL, NULL, NULL, 72);
INSERT INTO memhelper.folder_files VALUES ('\xf2057c3bb8a0b1073c929f660dcf6033', 'scopes/team/router.md', NULL, NULL, NULL, NULL, 76);
INSERT INTO memhelper.folder_files VALUES ('\x5ede51420cb9c95e79e9bf1507a8de66', 'scopes/team/venue.md', '\x2d2d2d0a6e616d653a206d656574696e670a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35382b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35382b30303a3030270a20206f627365727665643a2027323032362d30322d30315430303a30303a30302b30303a3030270a2d2d2d0a0a546865207465616d206d6565747320696e204a656e612e0a', '\x522f2f2cbdb2ccfa2f51e40cbbd1f6ed', 1798692959691156026, 511, 78);
INSERT INTO memhelper.folder_files VALUES ('\xe373897406f1969514dc3a278fc1009e', '.archive/scopes/team/venue/20261231045601-renamed-88e373.json', '\x7b0a202022736c7567223a202276656e7565222c0a2020226174223a2022323032362d31322d33315430343a35363a30312e3038333238322b30303a3030222c0a2020226576656e74223a202272656e616d6564222c0a202022726561736f6e223a202266726f6d206d656574696e67222c0a20202273636f7065223a20227465616d222c0a202022666f726d6572223a20226d656574696e67220a7d0a', '\xd271138ed0f295d1dd6c31661d897982', 1798692961096534831, 511, 79);
INSERT INTO memhelper.folder_files VALUES ('\xb5c70f5d2b0d55522838a4d0011b48de', '.archive/scopes/team/tea/20261231045605-approved-b347e5.json', '\x7b0a202022736c7567223a2022746561222c0a2020226174223a2022323032362d31322d33315430343a35363a30352e3631383632392b30303a3030222c0a2020226576656e74223a2022617070726f766564222c0a202022726561736f6e223a20226279206120706572736f6e222c0a20202273636f7065223a20227465616d220a7d0a', '\x51e6460cff0453fe215cdf9d08b38c9c', 1798692965634333771, 511, 84);
INSERT INTO memhelper.folder_files VALUES ('\x4d9e56add9646d720685d73ce97a351f', '.archive/scopes/team/coffee/20261231045606-rejected-b95eb7.json', '\x7b0a202022736c7567223a2022636f66666565222c0a2020226174223a2022323032362d31322d33315430343a35363a30362e3039353436362b30303a3030222c0a2020226576656e74223a202272656a6563746564222c0a202022726561736f6e223a20226279206120706572736f6e222c0a20202273636f7065223a20227465616d222c0a20202270617468223a202273636f7065732f7465616d2f636f666665652e6d64222c0a2020227265766973696f6e223a2022376232326235663462633766220a7d0a', '\x43167de5f7fc860f99dcf34b407c984b', 1798692966105030666, 511, 88);
INSERT INTO memhelper.folder_files VALUES ('\x110f2135b7a599310f397607e14b0f12', '.archive/scopes/team/coffee/coffee.7b22b5f4bc7f.md', '\x2d2d2d0a6e616d653a20636f666665650a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30312b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30312b30303a3030270a202074727573743a2063616e6469646174650a2d2d2d0a0a5765206472696e6b20636f666665652e0a', '\x58e1e3b32ead388e60af53c678309df9', 1798692966097842585, 511, 89);
INSERT INTO memhelper.folder_files VALUES ('\xdbc07d364ad291992d89973170b33364', 'scopes/shop-eu-c63d3264/forgotten.md', '\x2d2d2d0a6e616d653a20666f72676f7474656e0a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30362b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30362b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f7465206765747320666f72676f7474656e2e0a', '\x51a92996e4165d31c22b365ce4eb2566', 1798692966720734930, 511, 92);
INSERT INTO memhelper.folder_files VALUES ('\xef19030955e25ad672fc4941ebfb44b3', 'scopes/shop-eu-c63d3264/confirmed.md', '\x2d2d2d0a6e616d653a20636f6e6669726d65640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f7465206765747320636f6e6669726d65642e0a', '\xabb298b257b556945f08b24c11a9d715', 1798692967276939892, 511, 94);
INSERT INTO memhelper.folder_files VALUES ('\x684a7f2d831d826ce388318739bc9b79', 'scopes/shop-eu-c63d3264/leased.md', '\x2d2d2d0a6e616d653a206c65617365640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f74652067657473206c65617365642e0a', '\xca199fbba99d63a1eda8497f33988039', 1798692967769105981, 511, 96);
INSERT INTO memhelper.folder_files VALUES ('\xc73a98d0b46e408b5b56188a153afa5e', 'scopes/shop-eu-c63d3264/anchored.md', '\x2d2d2d0a6e616d653a20616e63686f7265640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f7465206765747320616e63686f7265642e0a', '\x2ce6c7a35d4103531560ad051061c4e1', 1798692968251285619, 511, 98);
INSERT INTO memhelper.folder_files VALUES ('\x4e02f1df55940d9187e94167881477f3', 'scopes/shop-eu-c63d3264/dropped.md', '\x2d2d2d0a6e616d653a2064726f707065640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f746520676574732064726f707065642e0a', '\x255e423273f613c43622b310b8e80045', 1798692968716025759, 511, 100);
INSERT INTO memhelper.folder_files VALUES ('\x5f25cbb2978527653bbc6f1162f81798', 'scopes/shop-eu-c63d3264/stock.md', '\x2d2d2d0a6e616d653a2073746f636b0a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30392b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30392b30303a3030270a20206b696e643a20746f646f0a20207374617475733a206f70656e0a2d2d2d0a0a436f756e74207468652073746f636b2e0a', '\xe7ac67a9e00864495a29906249bd8d59', 1798692969498025127, 511, 103);
INSERT INTO memhelper.folder_files VALUES ('\x57639f3ae3a2d6b2afee2dcd7afbe2e4', '.archive/scopes/talks/cellar/20261231045610-retired-0505a3.json', '\x7b0a202022736c7567223a202263656c6c6172222c0a2020226174223a2022323032362d31322d33315430343a35363a31302e3130353731342b30303a3030222c0a2020226576656e74223a202272657469726564222c0a202022726561736f6e223a202261747461636865643a74616c6b732f636c6f73696e672e6d642073617973205c225765206861766520636c6f736564207468652077686f6c6520686f7573652e5c22222c0a20202273636f7065223a202274616c6b73222c0a20202270617468223a202273636f7065732f74616c6b732f63656c6c61722e6d64222c0a2020227265766973696f6e223a2022333436613961633334353130222c0a20202261735f6f66223a2022323032362d31322d33315430343a35363a30392b30303a3030220a7d0a', '\x40450e22a4fca54ac00b66d694af140e', 1798692970123148660, 511, 106);
INSERT INTO memhelper.folder_files VALUES ('\xd731e1921869b6a4dbc6cee01bb49fe7', '.archive/scopes/talks/cellar/cellar.346a9ac34510.md', '\x2d2d2d0a6e616d653a2063656c6c61720a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35302b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35302b30303a3030270a2020736f75726365733a205b2761747461636865643a74616c6b732f686f7573652e6d64275d0a202065766964656e63653a0a202020202d20736f757263653a2061747461636865643a74616c6b732f686f7573652e6d640a20202020202071756f74653a205468652063656c6c6172206973206f70656e2e0a2020646967657374733a205b393138653664313332313064316433315d0a20206f627365727665643a2027323032362d31322d33315430343a35353a34392b30303a3030270a20207772697474656e3a20353265356139383534366139666132640a2d2d2d0a0a5468652063656c6c6172206973206f70656e2e0a', '\x8965bd753b3d4cf1fe0f801ec47c461a', 1798692970114148536, 511, 107);
INSERT INTO memhelper.folder_files VALUES ('\x8c789585244ae6eee17e44dc2488d859', 'scopes/board-launch-5a378b56/.scope', '\x626f6172643a6c61756e63680a', '\x57586810e4fadca41471ec1ed3edf608', 1798692954678192104, 511, 33);
INSERT INTO memhelper.folder_files VALUES ('\x97d2ca9b944441869e31b7a92459a1a7', 'scopes/board-launch-5a378b56/task.md', '\x2d2d2d0a6e616d653a207461736b0a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35342b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35342b30303a3030270a20206b696e643a20746f646f0a20207374617475733a206f70656e0a2d2d2d0a0a4c61756e63682069742e0a', '\xe92adf916c13be51531d9c9fe234a0d9', 1798692954683807169, 511, 34);
INSERT INTO memhelper.folder_files VALUES ('\x89870e7c373e4ad40fdb346ac9032f88', '.archive/scopes/team/router/20261231045600-forgotten-715bda.json', '\x7b0a202022736c7567223a2022726f75746572222c0a2020226174223a2022323032362d31322d33315430343a35363a30302e3934373236362b30303a3030222c0a2020226576656e74223a2022666f72676f7474656e222c0a202022726561736f6e223a20226279206120706572736f6e222c0a20202273636f7065223a20227465616d222c0a20202270617468223a202273636f7065732f7465616d2f726f757465722e6d64222c0a2020227265766973696f6e223a2022366530303233313131366536220a7d0a', '\x25bf45ef701b1d88ece225aa9b0d352f', 1798692960958007066, 511, 73);
INSERT INTO memhelper.folder_files VALUES ('\xfc4c07d8668b064294b4e40106febf0d', 'scopes/ann/order.md', '\x2d2d2d0a6e616d653a206f726465720a6465736372697074696f6e3a20416e6e2773206f726465720a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35352b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35352b30303a3030270a2020746167733a205b6f72646572735d0a2020616c69617365733a205b70617263656c5d0a20206f627365727665643a2027323032362d30332d30335430303a30303a30302b30303a3030270a202076616c69645f756e74696c3a2027323939392d31322d3331270a20206c696e6b733a0a2020202072656c617465643a205b7065616e7574735d0a2020646174615f6a736f6e3a20277b226f72646572223a20343731317d270a2d2d2d0a0a546865206f7264657220617272697665642062726f6b656e2e0a', '\x3b916b94d453a512497f743922cafcbc', 1798692955280173941, 511, 36);
INSERT INTO memhelper.folder_files VALUES ('\xa30cb1771b21e09e28c6bcb4bb510433', 'scopes/team/meeting.md', NULL, NULL, NULL, NULL, 77);
INSERT INTO memhelper.folder_files VALUES ('\x1cc433921260ae522bccc8da26a12356', '.data/ratings/ee5b0f3a5aa3.json', '\x7b2273696e6365223a313739383639323935352e33333439392c22656e7472696573223a5b7b22736c7567223a227065616e757473222c22626f64795f68617368223a2235383236613261613965393161646561222c226c6173745f75736564223a313739383639323935352e33333439392c2263726561746564223a22323032362d30332d30325430303a30303a30302b30303a3030222c2268656c706564223a5b226167656e7420636f6f6b225d7d2c7b22736c7567223a226f72646572222c22626f64795f68617368223a2265616430616439626431613033333334222c226c6173745f75736564223a313739383639323935352e3335353135332c2263726561746564223a22323032362d31322d33315430343a35353a35352b30303a3030222c22636f6d706c61696e7473223a5b7b226279223a226167656e7420636c65726b222c226174223a22323032362d31322d33315430343a35353a35352e3132373931362b30303a3030222c22726561736f6e223a22497420776173207265706c616365642e222c22636c61696d223a22383062356139343632383764227d5d7d5d7d', '\xe861d09edff8e5f0ffd47e12bb0a8aed', 1798692955356085056, 511, 38);
INSERT INTO memhelper.folder_files VALUES ('\x2fae9fe9556ff919704d6b6872aa3bda', 'scopes/shop-eu-c63d3264/.scope', '\x53686f702045550a', '\x52cd7a02bc74ac5b24b692ac06feaddb', 1798692955489194565, 511, 39);
INSERT INTO memhelper.folder_files VALUES ('\x08d20332bd40fc83d74b747f9f940908', 'scopes/shop-eu-c63d3264/testing.md', '\x2d2d2d0a6e616d653a2074657374696e670a6465736372697074696f6e3a2053686f70203e2054657374696e670a6d657461646174613a0a20206b696e643a20636f6e76656e74696f6e0a2020616c69617365733a205b53686f705d0a2020736f75726365733a205b27696d706f72743a73686f702f4147454e54532e6d64275d0a2020646967657374733a205b666233653037613438323735613430382c20316162336231313061323763666631625d0a20206578747261637465643a20363064376332366432363861396336610a2d2d2d0a0a52756e20746865207465737473206265666f7265206561636820636f6d6d69742e0a', '\xb2d175e811635bc2596d11fc543cfe8a', 1798692955499764028, 511, 40);
INSERT INTO memhelper.folder_files VALUES ('\xc26e68a700d1d26e1e86b7999b0a971d', '.data/imported/68106d1df412fa4b.json', '\x7b2263356632643738636532323839383262223a22333561613861633830396664222c2237653130313564656261613236353562223a22343635393036326437386139227d', '\x32ad3ffbff90255eb6cd1cc8d0e7eda7', 1798692955896434426, 511, 41);
INSERT INTO memhelper.folder_files VALUES ('\xc900df4783c08d505def387ba5262f97', 'scopes/ann-copy/.scope', '\x616e6e2d636f70790a', '\x6d3e92265bd87e1f891fed38eec2b4dd', 1798692955895578032, 511, 42);
INSERT INTO memhelper.folder_files VALUES ('\x1c8d012d19afaa8a8924e143a4cfa1a2', 'scopes/ann-copy/order.md', '\x2d2d2d0a6e616d653a206f726465720a6465736372697074696f6e3a20416e6e2773206f726465720a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35352b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35352b30303a3030270a2020746167733a205b6f72646572735d0a2020616c69617365733a205b70617263656c5d0a20206f627365727665643a2027323032362d30332d30335430303a30303a30302b30303a3030270a202076616c69645f756e74696c3a2027323939392d31322d3331270a20206c696e6b733a0a2020202072656c617465643a205b7065616e7574735d0a2020646174615f6a736f6e3a20277b226f72646572223a20343731317d270a2d2d2d0a0a546865206f7264657220617272697665642062726f6b656e2e0a', '\x1f5d9560c30208acf8a11288f982a583', 1798692955280174016, 511, 43);
INSERT INTO memhelper.folder_files VALUES ('\x8e81a0c038238ee485cc795225d8a893', 'scopes/ann-copy/peanuts.md', '\x2d2d2d0a6e616d653a207065616e7574730a6d657461646174613a0a2020637265617465643a2027323032362d30332d30325430303a30303a30302b30303a3030270a2020757064617465643a2027323032362d30332d30325430303a30303a30302b30303a3030270a20206b696e643a206c696d69740a202070726f66696c653a20747275650a2020736f75726365733a205b2761646465643a33313134346532313a31373938363932393531393938275d0a202065766964656e63653a0a202020202d20736f757263653a2061646465643a33313134346532313a313739383639323935313939380a20202020202071756f74653a204920616d20616c6c657267696320746f207065616e7574732e0a2020646967657374733a205b336333356163643032396664346339395d0a20207772697474656e3a20353832366132616139653931616465610a2d2d2d0a0a4920616d20616c6c657267696320746f207065616e7574732e0a', '\xd459a1eac5b23e84c341ed01716680e5', 1798692952433058500, 511, 44);
INSERT INTO memhelper.folder_files VALUES ('\x868bd174adb7ded9c227e141da2082be', 'scopes/team/uploads.md', '\x2d2d2d0a6d657461646174613a0a2020637265617465643a2027323032362d30312d3036270a2020636f6e666c696374696e675f74657874733a0a202020202d20746578743a2052657472792075706c6f61647320352074696d65732e0a2d2d2d0a0a52657472792075706c6f61647320332074696d65732e0a', '\x4edd82f8005d1ff38c37554fab25873c', 1798692956044628884, 511, 45);
INSERT INTO memhelper.folder_files VALUES ('\xd5cd33b5dbf718738456040c3e4d8b71', 'scopes/guest/.scope', '\x67756573740a', '\xe661e4b0a1cc955f989150909e443602', 1798692969702512573, 511, 104);
INSERT INTO memhelper.folder_files VALUES ('\x93f1eb5d31a0ce71d74d9f89a449f0df', '.archive/scopes/shop-eu-c63d3264/signed/20261231045556-promoted-6fe858.json', '\x7b0a202022736c7567223a20227369676e6564222c0a2020226174223a2022323032362d31322d33315430343a35353a35362e3532363437372b30303a3030222c0a2020226576656e74223a202270726f6d6f746564222c0a202022726561736f6e223a20226279206120706572736f6e222c0a20202273636f7065223a202253686f70204555220a7d0a', '\xd0b2d647344bd73a45d3402eb6e70098', 1798692956542174046, 511, 47);
INSERT INTO memhelper.folder_files VALUES ('\xe48e8fcae4139d01b1a57784be80f597', 'scopes/shop-eu-c63d3264/signed.md', '\x2d2d2d0a6e616d653a207369676e65640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35362b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35362b30303a3030270a20206b696e643a206465636973696f6e0a2020616e63686f72733a0a202020202d20706174683a207061792e70790a20202020202073796d626f6c3a206368617267650a202020202020686173683a20333634353366643433626264303265370a2020202020206c6f6769633a20643066636531333238633939306236300a202072756c65733a0a202020202d20726571756972653a20766572696679280a202074727573743a2070726f6d6f7465640a2d2d2d0a0a43686172676573206172652076657269666965642e0a', '\x51cc701fcc92cce560046cbc17a77547', 1798692956567007321, 511, 48);
INSERT INTO memhelper.folder_files VALUES ('\xb5dc8e7db6d3381bdc012f111eed705b', '.archive/scopes/shop-eu-c63d3264/signed/20261231045556-overridden-6735f9.json', '\x7b0a202022736c7567223a20227369676e6564222c0a2020226174223a2022323032362d31322d33315430343a35353a35362e3934363234332b30303a3030222c0a2020226576656e74223a20226f76657272696464656e222c0a202022726561736f6e223a202241206472696c6c2e222c0a20202273636f7065223a202253686f70204555220a7d0a', '\x351907e83005b5528cb7728fa8077eba', 1798692956953069794, 511, 49);
INSERT INTO memhelper.folder_files VALUES ('\x54d57b7a4794eff6f72fbba11adc14f3', 'scopes/shop-eu-c63d3264/retried.md', '\x2d2d2d0a6e616d653a20726574726965640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35372b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35372b30303a3030270a2020616e63686f72733a0a202020202d20706174683a2072657472792e70790a20202020202073796d626f6c3a2072657472790a202020202020686173683a20353963636532613665383662363731330a202020202020636f6e7374616e74733a20646538653932633633663531616138340a2020202020206c6f6769633a20613933666537323831376336386433660a2d2d2d0a0a53656e64696e6720697320726574726965642e0a', '\xd813c05e859a8a68d52348a152d9be1b', 1798692957496292705, 511, 50);
INSERT INTO memhelper.folder_files VALUES ('\x9c020cd3c138df5ae329604fdf09652c', '.data/objections/68f4013e682d3d5a30fd1239b7d1a7d9', '\x', '\xb89f3556e74fd159a284eac418ea21ac', 1798692958324228127, 511, 51);
INSERT INTO memhelper.folder_files VALUES ('\x6aaeb4d7f687a8b9560fde8f192bff0f', '.archive/scopes/team/meeting/20261231045558-outdated-25269d.json', '\x7b0a202022736c7567223a20226d656574696e67222c0a2020226174223a2022323032362d31322d33315430343a35353a35382e3831313038392b30303a3030222c0a2020226576656e74223a20226f75746461746564222c0a202022726561736f6e223a20226279206120706572736f6e3a2069742068656c64206f6e20323032362d30312d30312c206265666f72652074686520656e7472792773206f776e2074657874222c0a20202273636f7065223a20227465616d222c0a20202270617468223a202273636f7065732f7465616d2f6d656574696e672e6d64222c0a2020227265766973696f6e223a2022366162346633643938346263220a7d0a', '\x7acea740d58085804a73bea7bc9654b2', 1798692958821622726, 511, 53);
INSERT INTO memhelper.folder_files VALUES ('\x16b94bf9f36ad8a8f096cb3f85b1a2c9', '.archive/scopes/team/meeting/meeting.6ab4f3d984bc.md', '\x2d2d2d0a6e616d653a206d656574696e670a6d657461646174613a0a2020757064617465643a2027323032362d30312d30315430303a30303a30302b30303a3030270a2d2d2d0a0a546865207465616d206d6565747320696e20476572612e0a', '\xc89c62607dd6aab1a62be6eba5321cbd', 1798692958820469387, 511, 54);
INSERT INTO memhelper.folder_files VALUES ('\xead1ea986164cd2b6a75d2516973f2fe', '.archive/scopes/team/meeting/20261231045559-promoted-b60d87.json', '\x7b0a202022736c7567223a20226d656574696e67222c0a2020226174223a2022323032362d31322d33315430343a35353a35392e3034373936372b30303a3030222c0a2020226576656e74223a202270726f6d6f746564222c0a202022726561736f6e223a20226279206120706572736f6e222c0a20202273636f7065223a20227465616d220a7d0a', '\x295cad783cf4e6417a4b0d041af04caa', 1798692959061618767, 511, 55);
INSERT INTO memhelper.folder_files VALUES ('\x80cf2e9f683287bbeca6836a7462dee0', '.archive/scopes/team/meeting/20261231045559-demoted-8bb8f7.json', '\x7b0a202022736c7567223a20226d656574696e67222c0a2020226174223a2022323032362d31322d33315430343a35353a35392e3330343032332b30303a3030222c0a2020226576656e74223a202264656d6f746564222c0a202022726561736f6e223a20226279206120706572736f6e222c0a20202273636f7065223a20227465616d220a7d0a', '\xe1a2d19e568bf27a267f58815e365587', 1798692959308021515, 511, 57);
INSERT INTO memhelper.folder_files VALUES ('\x3a3c1f5f31c7da41d131a79d1388f874', '.archive/scopes/team/meeting/20261231045559-forgotten-707017.json', '\x7b0a202022736c7567223a20226d656574696e67222c0a2020226174223a2022323032362d31322d33315430343a35353a35392e3438313331372b30303a3030222c0a2020226576656e74223a2022666f72676f7474656e222c0a202022726561736f6e223a20226279206120706572736f6e3a204974207761732061206d697374616b652e222c0a20202273636f7065223a20227465616d222c0a20202270617468223a202273636f7065732f7465616d2f6d656574696e672e6d64222c0a2020227265766973696f6e223a2022323833356635633638623637220a7d0a', '\xf5d53ad25fc458b44322dc7141703727', 1798692959502071365, 511, 59);
INSERT INTO memhelper.folder_files VALUES ('\x91ba7d991689e4950e4058884aea89a2', '.archive/scopes/team/meeting/meeting.2835f5c68b67.md', '\x2d2d2d0a6e616d653a206d656574696e670a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35382b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35382b30303a3030270a20206f627365727665643a2027323032362d30322d30315430303a30303a30302b30303a3030270a2d2d2d0a0a546865207465616d206d6565747320696e204a656e612e0a', '\x47a576bf70ae5d2a7e1fa9eb20e71877', 1798692959501375481, 511, 60);
INSERT INTO memhelper.folder_files VALUES ('\x1ef2ee0186849299f9475a7de4cbf07b', '.archive/scopes/team/meeting/20261231045559-restored-d7219a.json', '\x7b0a202022736c7567223a20226d656574696e67222c0a2020226174223a2022323032362d31322d33315430343a35353a35392e3636333538312b30303a3030222c0a2020226576656e74223a2022726573746f726564222c0a202022726561736f6e223a20227468652076657273696f6e20746861742077617320666f72676f7474656e206f6e20323032362d31322d3331222c0a20202273636f7065223a20227465616d220a7d0a', '\xa009a341db25aa3c6e27fb35d26ae8d4', 1798692959673455509, 511, 62);
INSERT INTO memhelper.folder_files VALUES ('\x49ffead95eaad89d758c8ac8718a09cf', NULL, NULL, NULL, NULL, NULL, 67);
INSERT INTO memhelper.folder_files VALUES ('\xaa3a422aa339de781f3ab78763adc729', '.archive/scopes/team/purged-8df74799/20261231045600-purged-8ab803.json', '\x7b0a202022736c7567223a20225f707572676564222c0a2020226174223a2022323032362d31322d33315430343a35363a30302e3130353432372b30303a3030222c0a2020226576656e74223a2022707572676564222c0a20202273636f7065223a20227465616d222c0a202022686173686573223a205b0a2020202022776f7264732e65362e362e33366137613038343739323736393463220a20205d0a7d0a', '\x03b099f643328aef88e2561b5778c89c', 1798692960113760119, 511, 65);
INSERT INTO memhelper.folder_files VALUES ('\xed72d81bf8138b34fa5230d02335e57e', '.data/leases.json', '\x5b7b2273636f7065223a22626f6172643a6c61756e6368222c22736c7567223a227461736b222c22686f6c646572223a226167656e742d31222c22756e74696c223a22323032372d30312d30315430343a35353a35342e3938322b30303a3030222c22736c756773223a5b227461736b225d2c2273696e6365223a22323032362d31322d33315430343a35353a35342b30303a3030227d5d', '\xc3e311882c584ff7865e1e1dfa670061', 1798692960114480919, 511, 66);
INSERT INTO memhelper.folder_files VALUES ('\x9088492b0687921ed0099efa909f6eca', '.archive/scopes/team/router/router.6e00231116e6.md', '\x54686520726f7574657220686173207468652070617373776f72643a205b52454441435445443a70617373776f72645d0a', '\x82208b5605fecdad6e3196d25a542d7a', 1798692960948655554, 511, 74);
INSERT INTO memhelper.folder_files VALUES ('\x7fd809e8d2f999222d290fb4dc885f65', '.data/unredacted/6e00231116e6', '\x54686520726f7574657220686173207468652070617373776f72643a2053756e666c307765720a', '\x1532665a0ea1d8158cd11729139a90b1', 1798692960957100017, 448, 75);
INSERT INTO memhelper.folder_files VALUES ('\x051bd4fe2879486c585b584587ff1acd', '.archive/scopes/team/coffee/20261231045601-proposed-f4ac09.json', '\x7b0a202022736c7567223a2022636f66666565222c0a2020226174223a2022323032362d31322d33315430343a35363a30312e3530343535332b30303a3030222c0a2020226576656e74223a202270726f706f736564222c0a202022726561736f6e223a2022627920746865206167656e7420776169746572222c0a20202273636f7065223a20227465616d220a7d0a', '\x0e5b0f2be956a40f0a7cef5f47db6136', 1798692961525087544, 511, 80);
INSERT INTO memhelper.folder_files VALUES ('\xbbc21add9e37dc64c290413bd71a9482', '.archive/scopes/team/tea/20261231045601-proposed-3b4151.json', '\x7b0a202022736c7567223a2022746561222c0a2020226174223a2022323032362d31322d33315430343a35363a30312e3438383334352b30303a3030222c0a2020226576656e74223a202270726f706f736564222c0a202022726561736f6e223a2022627920746865206167656e7420776169746572222c0a20202273636f7065223a20227465616d220a7d0a', '\xa6e61a8da162a6f478960a09896c6ce4', 1798692961518416622, 511, 81);
INSERT INTO memhelper.folder_files VALUES ('\x38895a12e327d157a67b847b3cf809b7', '.archive/scopes/team/tea/20261231045605-reopened-b9f84c.json', '\x7b0a202022736c7567223a2022746561222c0a2020226174223a2022323032362d31322d33315430343a35363a30352e3930323536302b30303a3030222c0a2020226576656e74223a202272656f70656e6564222c0a202022726561736f6e223a20226279206120706572736f6e222c0a20202273636f7065223a20227465616d220a7d0a', '\x3ecf8ffa3f114101159cdcdb83e637ed', 1798692965914153819, 511, 86);
INSERT INTO memhelper.folder_files VALUES ('\xe720d3056df87ab6a009ddcfc2baeae0', 'scopes/team/tea.md', '\x2d2d2d0a6e616d653a207465610a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30312b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30312b30303a3030270a202074727573743a2063616e6469646174650a2d2d2d0a0a5765206472696e6b207465612e0a', '\xa9ac645883ba7755b35b6d217411d917', 1798692965926377810, 511, 87);
INSERT INTO memhelper.folder_files VALUES ('\x15c9f9fbc9d8e4fb940cfb7b7faa1a24', 'scopes/team/coffee.md', NULL, NULL, NULL, NULL, 90);
INSERT INTO memhelper.folder_files VALUES ('\x4531f18b910c391eb6afc76de8b242b0', 'scopes/shop-eu-c63d3264/revised.md', '\x2d2d2d0a6e616d653a20726576697365640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30362b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30362b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f7465206765747320726576697365642e0a', '\x7f14f5545042f02002d9958a43389372', 1798692966565699551, 511, 91);
INSERT INTO memhelper.folder_files VALUES ('\x3b2a662527227578d8645a8809dc6591', 'scopes/shop-eu-c63d3264/linked.md', '\x2d2d2d0a6e616d653a206c696e6b65640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30362b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30362b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f74652067657473206c696e6b65642e0a', '\x14d58dcc6edc8acbec2fb674693cda63', 1798692966981556550, 511, 93);
INSERT INTO memhelper.folder_files VALUES ('\x073f6ba90e29d059da3403e1f2e4cf7b', 'scopes/shop-eu-c63d3264/rated.md', '\x2d2d2d0a6e616d653a2072617465640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f746520676574732072617465642e0a', '\x92fd0ab470651738bbd7d69be15a882f', 1798692967503249172, 511, 95);
INSERT INTO memhelper.folder_files VALUES ('\x73a00b5482589730fa6f38d845e302a5', 'scopes/shop-eu-c63d3264/reopened.md', '\x2d2d2d0a6e616d653a2072656f70656e65640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30372b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f746520676574732072656f70656e65642e0a', '\xa9131f239f0d9d85bb8f114e03b43e39', 1798692967987866014, 511, 97);
INSERT INTO memhelper.folder_files VALUES ('\xff2cb1f3b56b4c1b4438acdaba4bab6b', 'scopes/shop-eu-c63d3264/purged.md', '\x2d2d2d0a6e616d653a207075726765640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a2d2d2d0a0a54686973206e6f74652067657473207075726765642e0a', '\xc342bc6c31c1635f59afe54c46ab29c3', 1798692968949131116, 511, 101);
INSERT INTO memhelper.folder_files VALUES ('\xb803c76c7758061548e798bc775a2775', 'scopes/shop-eu-c63d3264/kept.md', '\x2d2d2d0a6e616d653a206b6570740a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30382b30303a3030270a2020616e63686f72733a0a202020202d20706174683a207061792e70790a202020202020686173683a20633437653132636633616130343431382d303361383461633161623435633639370a2020202020206c6f6769633a20396136376162346661656366363338320a20206c696e6b733a0a20202020636f6e666c696374733a205b64726f707065645d0a2d2d2d0a0a54686973206e6f74652067657473206b6570742e0a', '\xec4e8c43bdac30ae02883f825f9af3fa', 1798692969190831198, 511, 102);
INSERT INTO memhelper.folder_files VALUES ('\xaebb52d70a1b6605ccf383ae9993993a', 'scopes/guest/a-guest-came-by.md', '\x2d2d2d0a6e616d653a20612d67756573742d63616d652d62790a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a30392b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a30392b30303a3030270a2d2d2d0a0a412067756573742063616d652062792e0a', '\xdd5f1dcc8e0cda8d34b2c19aebf28f48', 1798692969703288465, 511, 105);
INSERT INTO memhelper.folder_files VALUES ('\xabd240e0ffdc319130c1d677bf9f5658', '.archive/scopes/talks/attic/20261231045610-retired-81d817.json', '\x7b0a202022736c7567223a20226174746963222c0a2020226174223a2022323032362d31322d33315430343a35363a31302e3536393033332b30303a3030222c0a2020226576656e74223a202272657469726564222c0a202022726561736f6e223a202261747461636865643a74616c6b732f636c6f73696e672e6d642073617973205c225765206861766520636c6f736564207468652077686f6c6520686f7573652e5c22222c0a20202273636f7065223a202274616c6b73222c0a20202270617468223a202273636f7065732f74616c6b732f61747469632e6d64222c0a2020227265766973696f6e223a2022343433393462623535316532222c0a20202261735f6f66223a2022323032362d31322d33315430343a35363a30392b30303a3030220a7d0a', '\xe4f7f768ad2050e3ed0c3410aa8295fe', 1798692970593556705, 511, 109);
INSERT INTO memhelper.folder_files VALUES ('\x843d960f3cb829a70b5be1164d28b049', '.archive/scopes/talks/attic/attic.44394bb551e2.md', '\x2d2d2d0a6e616d653a2061747469630a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35353a35302b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35353a35302b30303a3030270a2020736f75726365733a205b2761747461636865643a74616c6b732f686f7573652e6d64275d0a202065766964656e63653a0a202020202d20736f757263653a2061747461636865643a74616c6b732f686f7573652e6d640a20202020202071756f74653a20546865206174746963206973206f70656e2e0a2020646967657374733a205b393138653664313332313064316433315d0a20206f627365727665643a2027323032362d31322d33315430343a35353a34392b30303a3030270a20207772697474656e3a20383062633533386263353338663233610a2d2d2d0a0a546865206174746963206973206f70656e2e0a', '\xb4565bd69f276f91d6e1b4abad18a022', 1798692970587646336, 511, 110);


--
-- Data for Name: folder_history; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.folder_history VALUES ('\x1b595d87a7ca42c0fe831b92b1299512');
INSERT INTO memhelper.folder_history VALUES ('\x253c88b947ab94bc3158971d16c66a67');
INSERT INTO memhelper.folder_history VALUES ('\x4c9a176d1a081a8dfd7cb7e653def367');
INSERT INTO memhelper.folder_history VALUES ('\x85b403530ae268930f7b14082afe0614');
INSERT INTO memhelper.folder_history VALUES ('\x910e5183d0f6b27e42aef1072a5cfbe6');
INSERT INTO memhelper.folder_history VALUES ('\x7486861a08fd6d03f5ddaa7ca35f4a5d');
INSERT INTO memhelper.folder_history VALUES ('\x3a5082fddb4f43bec6623aaa9d261a48');
INSERT INTO memhelper.folder_history VALUES ('\x6af2e7c4a0510b71b5cf530041dcf191');
INSERT INTO memhelper.folder_history VALUES ('\xe327f62ef74f6e307cca853183a1a15b');
INSERT INTO memhelper.folder_history VALUES ('\x86d040b396a25209c40e8d5f56c80270');
INSERT INTO memhelper.folder_history VALUES ('\x5f8978149c1c5237a1a1e8a9ced92d82');
INSERT INTO memhelper.folder_history VALUES ('\x0ddc69c1106ae168f3d9d9ade8c3bd6e');
INSERT INTO memhelper.folder_history VALUES ('\x9764faeff991803150d5219c000afbd0');
INSERT INTO memhelper.folder_history VALUES ('\x4a07b1325be2279393a343e514754967');
INSERT INTO memhelper.folder_history VALUES ('\xd4bddde19dc041a2b250721f81fc61c8');
INSERT INTO memhelper.folder_history VALUES ('\x42d60479e7c5872ddc0b9ef2a5a9cb3e');
INSERT INTO memhelper.folder_history VALUES ('\xfda9b15a667b15aa3a9e893c9f82dfaf');
INSERT INTO memhelper.folder_history VALUES ('\xfbe24d2a1ea7560bd5615b41266c79ae');
INSERT INTO memhelper.folder_history VALUES ('\x7990bf828eb818f755fd5a5820d552c3');
INSERT INTO memhelper.folder_history VALUES ('\x0a528500737aeefd13d09b134fbbbf12');
INSERT INTO memhelper.folder_history VALUES ('\x5cb4126408d81de781767cfd31fd3697');
INSERT INTO memhelper.folder_history VALUES ('\x23420c3af96b9647741f2dcbe30a5393');
INSERT INTO memhelper.folder_history VALUES ('\x4fa2c8e7d93139a589874be564b83c00');
INSERT INTO memhelper.folder_history VALUES ('\x879b5c834a9162296f247e23b540531d');
INSERT INTO memhelper.folder_history VALUES ('\xbb6af160247b4b6bb9010b9b0f4c703c');
INSERT INTO memhelper.folder_history VALUES ('\x592a3fc38ad2b735a4a91104ee319de5');
INSERT INTO memhelper.folder_history VALUES ('\x097ae5912607c2918714950a05c0f744');
INSERT INTO memhelper.folder_history VALUES ('\x605ec7943528c2c546711116d29d3fac');
INSERT INTO memhelper.folder_history VALUES ('\xac2899b805a8c58ee029bf418e5bef96');
INSERT INTO memhelper.folder_history VALUES ('\x57586810e4fadca41471ec1ed3edf608');
INSERT INTO memhelper.folder_history VALUES ('\xe92adf916c13be51531d9c9fe234a0d9');
INSERT INTO memhelper.folder_history VALUES ('\xc3e311882c584ff7865e1e1dfa670061');
INSERT INTO memhelper.folder_history VALUES ('\x3b916b94d453a512497f743922cafcbc');
INSERT INTO memhelper.folder_history VALUES ('\x10c484b1844ebb466690a2aec0e55c13');
INSERT INTO memhelper.folder_history VALUES ('\xe861d09edff8e5f0ffd47e12bb0a8aed');
INSERT INTO memhelper.folder_history VALUES ('\x52cd7a02bc74ac5b24b692ac06feaddb');
INSERT INTO memhelper.folder_history VALUES ('\xb2d175e811635bc2596d11fc543cfe8a');
INSERT INTO memhelper.folder_history VALUES ('\x32ad3ffbff90255eb6cd1cc8d0e7eda7');
INSERT INTO memhelper.folder_history VALUES ('\x6d3e92265bd87e1f891fed38eec2b4dd');
INSERT INTO memhelper.folder_history VALUES ('\x1f5d9560c30208acf8a11288f982a583');
INSERT INTO memhelper.folder_history VALUES ('\xd459a1eac5b23e84c341ed01716680e5');
INSERT INTO memhelper.folder_history VALUES ('\x4edd82f8005d1ff38c37554fab25873c');
INSERT INTO memhelper.folder_history VALUES ('\x74fe9a0e21894d14e9f49fba0e488c0d');
INSERT INTO memhelper.folder_history VALUES ('\xd0b2d647344bd73a45d3402eb6e70098');
INSERT INTO memhelper.folder_history VALUES ('\x51cc701fcc92cce560046cbc17a77547');
INSERT INTO memhelper.folder_history VALUES ('\x351907e83005b5528cb7728fa8077eba');
INSERT INTO memhelper.folder_history VALUES ('\xd813c05e859a8a68d52348a152d9be1b');
INSERT INTO memhelper.folder_history VALUES ('\xb89f3556e74fd159a284eac418ea21ac');
INSERT INTO memhelper.folder_history VALUES ('\xe6b883d68bd2348fa7326c486bf78677');
INSERT INTO memhelper.folder_history VALUES ('\x7acea740d58085804a73bea7bc9654b2');
INSERT INTO memhelper.folder_history VALUES ('\xc89c62607dd6aab1a62be6eba5321cbd');
INSERT INTO memhelper.folder_history VALUES ('\x295cad783cf4e6417a4b0d041af04caa');
INSERT INTO memhelper.folder_history VALUES ('\x80bc5bef3332eec785bd8849ecce1479');
INSERT INTO memhelper.folder_history VALUES ('\xe1a2d19e568bf27a267f58815e365587');
INSERT INTO memhelper.folder_history VALUES ('\xf5d53ad25fc458b44322dc7141703727');
INSERT INTO memhelper.folder_history VALUES ('\x47a576bf70ae5d2a7e1fa9eb20e71877');
INSERT INTO memhelper.folder_history VALUES ('\xa009a341db25aa3c6e27fb35d26ae8d4');
INSERT INTO memhelper.folder_history VALUES ('\x55b47089022f07c0619096c75cf11e3a');
INSERT INTO memhelper.folder_history VALUES ('\x03b099f643328aef88e2561b5778c89c');
INSERT INTO memhelper.folder_history VALUES ('\x084b7c9c7dfab42249b7feebefd61e70');
INSERT INTO memhelper.folder_history VALUES ('\xf0b8f9d045e9b6c599b9dc6267137371');
INSERT INTO memhelper.folder_history VALUES ('\x690fd10a23958261506a445ad0c0e89b');
INSERT INTO memhelper.folder_history VALUES ('\x7cba7d5a63aa5be71c5e0708e05acd39');
INSERT INTO memhelper.folder_history VALUES ('\x25bf45ef701b1d88ece225aa9b0d352f');
INSERT INTO memhelper.folder_history VALUES ('\x82208b5605fecdad6e3196d25a542d7a');
INSERT INTO memhelper.folder_history VALUES ('\x1532665a0ea1d8158cd11729139a90b1');
INSERT INTO memhelper.folder_history VALUES ('\x522f2f2cbdb2ccfa2f51e40cbbd1f6ed');
INSERT INTO memhelper.folder_history VALUES ('\xd271138ed0f295d1dd6c31661d897982');
INSERT INTO memhelper.folder_history VALUES ('\x0e5b0f2be956a40f0a7cef5f47db6136');
INSERT INTO memhelper.folder_history VALUES ('\xa6e61a8da162a6f478960a09896c6ce4');
INSERT INTO memhelper.folder_history VALUES ('\x22a78c0a65cef1e5c3ab0eb799ea9da3');
INSERT INTO memhelper.folder_history VALUES ('\xa9ac645883ba7755b35b6d217411d917');
INSERT INTO memhelper.folder_history VALUES ('\x51e6460cff0453fe215cdf9d08b38c9c');
INSERT INTO memhelper.folder_history VALUES ('\x306b736953f0cc387b6d69f6dd1ffc3d');
INSERT INTO memhelper.folder_history VALUES ('\x3ecf8ffa3f114101159cdcdb83e637ed');
INSERT INTO memhelper.folder_history VALUES ('\x43167de5f7fc860f99dcf34b407c984b');
INSERT INTO memhelper.folder_history VALUES ('\x58e1e3b32ead388e60af53c678309df9');
INSERT INTO memhelper.folder_history VALUES ('\x7f14f5545042f02002d9958a43389372');
INSERT INTO memhelper.folder_history VALUES ('\x51a92996e4165d31c22b365ce4eb2566');
INSERT INTO memhelper.folder_history VALUES ('\x14d58dcc6edc8acbec2fb674693cda63');
INSERT INTO memhelper.folder_history VALUES ('\xabb298b257b556945f08b24c11a9d715');
INSERT INTO memhelper.folder_history VALUES ('\x92fd0ab470651738bbd7d69be15a882f');
INSERT INTO memhelper.folder_history VALUES ('\xca199fbba99d63a1eda8497f33988039');
INSERT INTO memhelper.folder_history VALUES ('\xa9131f239f0d9d85bb8f114e03b43e39');
INSERT INTO memhelper.folder_history VALUES ('\x2ce6c7a35d4103531560ad051061c4e1');
INSERT INTO memhelper.folder_history VALUES ('\x2b87f985b63b32c80940e83f53fb478f');
INSERT INTO memhelper.folder_history VALUES ('\x255e423273f613c43622b310b8e80045');
INSERT INTO memhelper.folder_history VALUES ('\xc342bc6c31c1635f59afe54c46ab29c3');
INSERT INTO memhelper.folder_history VALUES ('\xec4e8c43bdac30ae02883f825f9af3fa');
INSERT INTO memhelper.folder_history VALUES ('\xe7ac67a9e00864495a29906249bd8d59');
INSERT INTO memhelper.folder_history VALUES ('\xe661e4b0a1cc955f989150909e443602');
INSERT INTO memhelper.folder_history VALUES ('\xdd5f1dcc8e0cda8d34b2c19aebf28f48');
INSERT INTO memhelper.folder_history VALUES ('\x40450e22a4fca54ac00b66d694af140e');
INSERT INTO memhelper.folder_history VALUES ('\x8965bd753b3d4cf1fe0f801ec47c461a');
INSERT INTO memhelper.folder_history VALUES ('\xe4f7f768ad2050e3ed0c3410aa8295fe');
INSERT INTO memhelper.folder_history VALUES ('\xb4565bd69f276f91d6e1b4abad18a022');


--
-- Data for Name: heartbeat; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.heartbeat VALUES (1, '\x7b22706964223a32333331352c22686f7374223a22776f726b65722d31222c226174223a22323032362d31322d33315430343a35363a31302b30303a3030222c226c6173745f7469636b223a22323032362d31322d33315430343a35363a31302b30303a3030222c2270656e64696e67223a322c22756e6d656e646564223a302c227061726b6564223a5b5d2c227061726b65645f636f756e74223a302c22746f646179223a7b2263616c6c73223a31302c22746f6b656e73223a31313831397d2c22746f74616c223a7b2263616c6c73223a31302c22746f6b656e73223a31313831397d2c2264617973223a7b22323032362d31322d3331223a7b2263616c6c73223a31312c22746f6b656e73223a31323038327d7d2c2274726f75626c65223a7b226661696c75726573223a302c22756e74696c223a6e756c6c2c227761735f68656c645f7570223a747275657d2c22696e70757473223a5b7b226e616d65223a226164646564207475726e73222c2261776179223a66616c73652c22736b6970706564223a7b7d2c2270726f626c656d73223a5b5d2c227769746868656c64223a5b5d2c226e6f746573223a5b5d7d2c7b226e616d65223a2266696c65733a6e6f746573222c2261776179223a66616c73652c22736b6970706564223a7b7d2c2270726f626c656d73223a5b5d2c227769746868656c64223a5b5d2c226e6f746573223a5b5d7d2c7b226e616d65223a2264623a63686174222c2261776179223a66616c73652c22736b6970706564223a7b7d2c2270726f626c656d73223a5b5d2c227769746868656c64223a5b5d2c226e6f746573223a5b5d7d2c7b226e616d65223a2266696c65733a74616c6b73222c2261776179223a66616c73652c22736b6970706564223a7b7d2c2270726f626c656d73223a5b5d2c227769746868656c64223a5b5d2c226e6f746573223a5b5d7d2c7b226e616d65223a2266696c65733a657261736564222c2261776179223a66616c73652c22736b6970706564223a7b7d2c2270726f626c656d73223a5b5d2c227769746868656c64223a5b5d2c226e6f746573223a5b5d7d5d2c2270726f626c656d73223a5b2261692e6170695f6b6579207573657320247b554e5345545f4150495f4b45597d2c207768696368206973206e6f74207365742e204578706f72742069742c206f72206368616e67652061692e6170695f6b65792e222c226d61785f7265746972656d656e747320697320726561636865642e2046757274686572207265746972656d656e7473207761697420666f7220746865206e6578742072756e2e225d2c227374616765223a6e756c6c2c2273657474696e6773223a7b2270726f7669646572223a226f70656e6169222c226d6f64656c223a227363726970746564222c226461696c795f63616c6c73223a6e756c6c2c226461696c795f746f6b656e73223a6e756c6c2c227061737361676573223a747275652c2273656d616e746963223a66616c73652c22726564616374223a5b22656d61696c225d7d7d');


--
-- Data for Name: held; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.held VALUES (13, '[{"action":{"action":"retire","slug":"garage","description":"","content":"","quote":"We have closed the whole house.","tags":[],"aliases":[],"kind":null,"valid_until":null,"files":[],"replaces":[],"conflicts":[],"assertion":null,"profile":false},"seen":{"scopes/talks/garage.md":"8f7d11db98a8bb54"}}]');


--
-- Data for Name: inbox; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.inbox VALUES ('01798692952750593820-8aa024c9', 1, NULL, '\x7b226964223a2230313739383639323935323735303539333832302d3861613032346339222c22737461747573223a226170706c696564222c22736c7567223a6e756c6c2c22726561736f6e223a6e756c6c2c227265766973696f6e223a6e756c6c2c22736c756773223a5b5d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c227265706f7274223a7b2272656d6f766564223a7b22656e7472696573223a302c2276657273696f6e73223a302c226f746865725f66696c6573223a302c227061737361676573223a312c227475726e73223a302c22746f6b656e73223a307d2c2272656d61696e73223a5b5d7d2c2273636f70655f68617368223a2231653065323764623731393631613338227d', '1e0e27db71961a38', 1798692953.137656);
INSERT INTO memhelper.inbox VALUES ('01798692960812684466-bfa691ee', 54, NULL, '\x7b226964223a2230313739383639323936303831323638343436362d6266613639316565222c22737461747573223a226170706c696564222c22736c7567223a22726f75746572222c22726561736f6e223a6e756c6c2c227265766973696f6e223a6e756c6c2c22736c756773223a5b22726f75746572225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692960.978476);
INSERT INTO memhelper.inbox VALUES ('01798692953179381142-e4fcb41e', 3, NULL, '\x7b226964223a2230313739383639323935333137393338313134322d6534666362343165222c22737461747573223a226170706c696564222c22736c7567223a226f66666963652d626f6e6e222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22646637613436336434363139222c22736c756773223a5b226f66666963652d626f6e6e225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2235333666643561353663353835633030227d', '536fd5a56c585c00', 1798692953.376139);
INSERT INTO memhelper.inbox VALUES ('01798692953512032895-5dce2528', 5, NULL, '\x7b226964223a2230313739383639323935333531323033323839352d3564636532353238222c22737461747573223a226170706c696564222c22736c7567223a226f66666963652d6b69656c222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22336366353264396165633632222c22736c756773223a5b226f66666963652d6b69656c225d2c2273696d696c6172223a5b226f66666963652d626f6e6e225d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2235333666643561353663353835633030227d', '536fd5a56c585c00', 1798692953.678223);
INSERT INTO memhelper.inbox VALUES ('01798692953812789911-d04ed0e3', 7, NULL, '\x7b226964223a2230313739383639323935333831323738393931312d6430346564306533222c22737461747573223a226170706c696564222c22736c7567223a22746f6e65222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22393164656337353964343161222c22736c756773223a5b22746f6e65225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2235333666643561353663353835633030227d', '536fd5a56c585c00', 1798692953.953095);
INSERT INTO memhelper.inbox VALUES ('01798692971915069928-29e5d053', 95, '\x7b2276657273696f6e223a312c226279223a226167656e74222c226174223a22323032362d31322d33315430343a35363a31312e3931353237362b30303a3030222c226f7065726174696f6e73223a5b7b226f70223a2272656d656d626572222c22636f6e74656e74223a225468697320776173207175657565642e222c22736c7567223a2277616974696e67227d5d2c2273636f7065223a6e756c6c2c22686f6c646572223a6e756c6c2c227265646163746564223a5b5d7d', NULL, NULL, NULL);
INSERT INTO memhelper.inbox VALUES ('01798692954053890710-4122484c', 9, NULL, '\x7b226964223a2230313739383639323935343035333839303731302d3431323234383463222c22737461747573223a226170706c696564222c22736c7567223a22747269702d6275646765742d3734623634313663222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22323037393362336236646465222c22736c756773223a5b22747269702d6275646765742d3734623634313663225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2235333666643561353663353835633030227d', '536fd5a56c585c00', 1798692954.218319);
INSERT INTO memhelper.inbox VALUES ('01798692985163012877-59999444', 99, '\x7b2276657273696f6e223a312c226279223a22706572736f6e222c226174223a22323032362d31322d33315430343a35363a32352e3136343530322b30303a3030222c226f7065726174696f6e73223a5b7b226f70223a22726573746f7265222c22736c7567223a2266616972227d5d2c2273636f7065223a227465616d222c22686f6c646572223a6e756c6c2c227265646163746564223a5b5d7d', NULL, NULL, NULL);
INSERT INTO memhelper.inbox VALUES ('01798692954321116172-f4d28585', 11, NULL, '\x7b226964223a2230313739383639323935343332313131363137322d6634643238353835222c22737461747573223a226170706c696564222c22736c7567223a22747269702d6275646765742d3966653065366562222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22643432366235336139393332222c22736c756773223a5b22747269702d6275646765742d3966653065366562225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2235333666643561353663353835633030227d', '536fd5a56c585c00', 1798692954.450045);
INSERT INTO memhelper.inbox VALUES ('01798692954577235266-67ded765', 13, NULL, '\x7b226964223a2230313739383639323935343537373233353236362d3637646564373635222c22737461747573223a226170706c696564222c22736c7567223a227461736b222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22653535363361336663363633222c22736c756773223a5b227461736b225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2266376565323737383465666338663266227d', 'f7ee27784efc8f2f', 1798692954.684474);
INSERT INTO memhelper.inbox VALUES ('01798692954786566582-0b8e24e3', 15, NULL, '\x7b226964223a2230313739383639323935343738363536363538322d3062386532346533222c22737461747573223a226170706c696564222c22736c7567223a227461736b222c22726561736f6e223a22526573657276656420666f72206167656e742d3120756e74696c20323032372d30312d30315430343a35353a35342e3938322b30303a30302e222c227265766973696f6e223a22653535363361336663363633222c22736c756773223a5b227461736b225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2266376565323737383465666338663266227d', 'f7ee27784efc8f2f', 1798692954.993089);
INSERT INTO memhelper.inbox VALUES ('01798692955049680104-f58ca406', 17, NULL, '\x7b226964223a2230313739383639323935353034393638303130342d6635386361343036222c22737461747573223a226170706c696564222c22736c7567223a226f72646572222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22333561613861633830396664222c22736c756773223a5b226f72646572225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2232333230393435363639313665373162227d', '232094566916e71b', 1798692955.287503);
INSERT INTO memhelper.inbox VALUES ('01798692955124974565-07881a0c', 18, NULL, '\x7b226964223a2230313739383639323935353132343937343536352d3037383831613063222c22737461747573223a226170706c696564222c22736c7567223a227065616e757473222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22343635393036326437386139222c22736c756773223a5b227065616e757473225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2232333230393435363639313665373162227d', '232094566916e71b', 1798692955.337262);
INSERT INTO memhelper.inbox VALUES ('01798692955127732690-7bc04f45', 19, NULL, '\x7b226964223a2230313739383639323935353132373733323639302d3762633034663435222c22737461747573223a226170706c696564222c22736c7567223a226f72646572222c22726561736f6e223a2249742077696c6c20636f6d6520757020696e20276d656d68656c70657220726576696577272e222c227265766973696f6e223a22333561613861633830396664222c22736c756773223a5b226f72646572225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2232333230393435363639313665373162227d', '232094566916e71b', 1798692955.361006);
INSERT INTO memhelper.inbox VALUES ('01798692955161879806-4e3ed3e9', 20, NULL, '\x7b226964223a2230313739383639323935353136313837393830362d3465336564336539222c22737461747573223a226170706c696564222c22736c7567223a6e756c6c2c22726561736f6e223a6e756c6c2c227265766973696f6e223a6e756c6c2c22736c756773223a5b5d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692955.374466);
INSERT INTO memhelper.inbox VALUES ('01798692955409942202-462c414b', 25, NULL, '\x7b226964223a2230313739383639323935353430393934323230322d3436326334313462222c22737461747573223a226170706c696564222c22736c7567223a6e756c6c2c22726561736f6e223a6e756c6c2c227265766973696f6e223a6e756c6c2c22736c756773223a5b5d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c227265706f7274223a7b226164646564223a5b2274657374696e67225d7d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692955.512535);
INSERT INTO memhelper.inbox VALUES ('01798692955766626841-eafd4a51', 27, NULL, '\x7b226964223a2230313739383639323935353736363632363834312d6561666434613531222c22737461747573223a226170706c696564222c22736c7567223a6e756c6c2c22726561736f6e223a6e756c6c2c227265766973696f6e223a6e756c6c2c22736c756773223a5b5d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c227265706f7274223a7b226164646564223a5b226f72646572222c227065616e757473225d7d2c2273636f70655f68617368223a2236383130366431646634313266613462227d', '68106d1df412fa4b', 1798692955.912922);
INSERT INTO memhelper.inbox VALUES ('01798692956059783012-8d33a5ec', 29, NULL, '\x7b226964223a2230313739383639323935363035393738333031322d3864333361356563222c22737461747573223a226170706c696564222c22736c7567223a227369676e6564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22656261383032356133346332222c22736c756773223a5b227369676e6564225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692956.281101);
INSERT INTO memhelper.inbox VALUES ('01798692956373765645-267d769c', 31, NULL, '\x7b226964223a2230313739383639323935363337333736353634352d3236376437363963222c22737461747573223a226170706c696564222c22736c7567223a227369676e6564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22396161646561326633346262222c22736c756773223a5b227369676e6564225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692956.592285);
INSERT INTO memhelper.inbox VALUES ('01798692956816063358-6772f8eb', 33, NULL, '\x7b226964223a2230313739383639323935363831363036333335382d3637373266386562222c22737461747573223a226170706c696564222c22736c7567223a227369676e6564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22396161646561326633346262222c22736c756773223a5b227369676e6564225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692956.97334);
INSERT INTO memhelper.inbox VALUES ('01798692957303226889-fdc0ff7e', 35, NULL, '\x7b226964223a2230313739383639323935373330333232363838392d6664633066663765222c22737461747573223a226170706c696564222c22736c7567223a2272657472696564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22653863633962646466346639222c22736c756773223a5b2272657472696564225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692957.499222);
INSERT INTO memhelper.inbox VALUES ('01798692958419822001-df946789', 37, NULL, '\x7b226964223a2230313739383639323935383431393832323030312d6466393436373839222c22737461747573223a226170706c696564222c22736c7567223a226d656574696e67222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22323833356635633638623637222c22736c756773223a5b226d656574696e67225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692958.561314);
INSERT INTO memhelper.inbox VALUES ('01798692958691506353-cf3a28cb', 39, NULL, '\x7b226964223a2230313739383639323935383639313530363335332d6366336132386362222c22737461747573223a226170706c696564222c22736c7567223a226d656574696e67222c22726561736f6e223a226d656574696e67207361797320736f6d657468696e67206e657765722c20736f207468697320746578742077656e7420746f2069747320686973746f72792e222c227265766973696f6e223a22323833356635633638623637222c22736c756773223a5b226d656574696e67225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692958.85016);
INSERT INTO memhelper.inbox VALUES ('01798692958904152426-69af2cd0', 41, NULL, '\x7b226964223a2230313739383639323935383930343135323432362d3639616632636430222c22737461747573223a226170706c696564222c22736c7567223a226d656574696e67222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22653938623162306239313366222c22736c756773223a5b226d656574696e67225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692959.098423);
INSERT INTO memhelper.inbox VALUES ('01798692959213566694-fdb2da6a', 43, NULL, '\x7b226964223a2230313739383639323935393231333536363639342d6664623264613661222c22737461747573223a226170706c696564222c22736c7567223a226d656574696e67222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22323833356635633638623637222c22736c756773223a5b226d656574696e67225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692959.317006);
INSERT INTO memhelper.inbox VALUES ('01798692959374647884-dace90e1', 45, NULL, '\x7b226964223a2230313739383639323935393337343634373838342d6461636539306531222c22737461747573223a226170706c696564222c22736c7567223a226d656574696e67222c22726561736f6e223a6e756c6c2c227265766973696f6e223a6e756c6c2c22736c756773223a5b226d656574696e67225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692959.512961);
INSERT INTO memhelper.inbox VALUES ('01798692959567656674-a5361336', 47, NULL, '\x7b226964223a2230313739383639323935393536373635363637342d6135333631333336222c22737461747573223a226170706c696564222c22736c7567223a226d656574696e67222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22323833356635633638623637222c22736c756773223a5b226d656574696e67225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692959.693033);
INSERT INTO memhelper.inbox VALUES ('01798692959786737718-5baba397', 49, NULL, '\x7b226964223a2230313739383639323935393738363733373731382d3562616261333937222c22737461747573223a226170706c696564222c22736c7567223a225b7075726765645d222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22386466396166386265623232222c22736c756773223a5b225b7075726765645d225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692959.897871);
INSERT INTO memhelper.inbox VALUES ('01798692959981147721-806669d8', 51, NULL, '\x7b226964223a2230313739383639323935393938313134373732312d3830363636396438222c22737461747573223a226170706c696564222c22736c7567223a6e756c6c2c22726561736f6e223a2249662074686520666f6c64657220697320696e206769742c2069747320686973746f7279207374696c6c206861732074686520746578742e20536f20646f2069747320736f75726365732e222c227265766973696f6e223a6e756c6c2c22736c756773223a5b5d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692960.409092);
INSERT INTO memhelper.inbox VALUES ('01798692961368728477-d8fa9235', 56, NULL, '\x7b226964223a2230313739383639323936313336383732383437372d6438666139323335222c22737461747573223a226170706c696564222c22736c7567223a22746561222c22726561736f6e223a22497420697320612063616e6469646174652c2068696464656e20756e74696c206120706572736f6e20617070726f7665732069742e222c227265766973696f6e223a22636638646466363863613235222c22736c756773223a5b22746561225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692961.558344);
INSERT INTO memhelper.inbox VALUES ('01798692961422920139-e524339f', 57, NULL, '\x7b226964223a2230313739383639323936313432323932303133392d6535323433333966222c22737461747573223a226170706c696564222c22736c7567223a22636f66666565222c22726561736f6e223a22497420697320612063616e6469646174652c2068696464656e20756e74696c206120706572736f6e20617070726f7665732069742e222c227265766973696f6e223a22376232326235663462633766222c22736c756773223a5b22636f66666565225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692961.558344);
INSERT INTO memhelper.inbox VALUES ('01798692965070904620-7e5b8ef2', 60, NULL, '\x7b226964223a2230313739383639323936353037303930343632302d3765356238656632222c22737461747573223a226170706c696564222c22736c7567223a22746561222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22333534613234383461303339222c22736c756773223a5b22746561225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692965.65688);
INSERT INTO memhelper.inbox VALUES ('01798692965835363090-f5ee219e', 62, NULL, '\x7b226964223a2230313739383639323936353833353336333039302d6635656532313965222c22737461747573223a226170706c696564222c22736c7567223a22746561222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22636638646466363863613235222c22736c756773223a5b22746561225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692965.92899);
INSERT INTO memhelper.inbox VALUES ('01798692966049421088-d4a6756e', 64, NULL, '\x7b226964223a2230313739383639323936363034393432313038382d6434613637353665222c22737461747573223a226170706c696564222c22736c7567223a22636f66666565222c22726561736f6e223a6e756c6c2c227265766973696f6e223a6e756c6c2c22736c756773223a5b22636f66666565225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2234366136316331663064643765363465227d', '46a61c1f0dd7e64e', 1798692966.122634);
INSERT INTO memhelper.inbox VALUES ('01798692966435697542-631b2eb0', 66, NULL, '\x7b226964223a2230313739383639323936363433353639373534322d3633316232656230222c22737461747573223a226170706c696564222c22736c7567223a2272657669736564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22316266616634383433636163222c22736c756773223a5b2272657669736564225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692966.566319);
INSERT INTO memhelper.inbox VALUES ('01798692966625186240-4b0a20df', 68, NULL, '\x7b226964223a2230313739383639323936363632353138363234302d3462306132306466222c22737461747573223a226170706c696564222c22736c7567223a22666f72676f7474656e222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22393731373236333063376362222c22736c756773223a5b22666f72676f7474656e225d2c2273696d696c6172223a5b2272657669736564225d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692966.725199);
INSERT INTO memhelper.inbox VALUES ('01798692966821467277-51eb8e4c', 70, NULL, '\x7b226964223a2230313739383639323936363832313436373237372d3531656238653463222c22737461747573223a226170706c696564222c22736c7567223a226c696e6b6564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22386136326361613431303834222c22736c756773223a5b226c696e6b6564225d2c2273696d696c6172223a5b22666f72676f7474656e222c2272657669736564225d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692966.989193);
INSERT INTO memhelper.inbox VALUES ('01798692967101019683-b402d7bb', 72, NULL, '\x7b226964223a2230313739383639323936373130313031393638332d6234303264376262222c22737461747573223a226170706c696564222c22736c7567223a22636f6e6669726d6564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22643961663238643162363732222c22736c756773223a5b22636f6e6669726d6564225d2c2273696d696c6172223a5b226c696e6b6564222c22666f72676f7474656e222c2272657669736564225d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692967.278119);
INSERT INTO memhelper.inbox VALUES ('01798692967369584794-8e378b2b', 74, NULL, '\x7b226964223a2230313739383639323936373336393538343739342d3865333738623262222c22737461747573223a226170706c696564222c22736c7567223a227261746564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22396130616562336330356137222c22736c756773223a5b227261746564225d2c2273696d696c6172223a5b22636f6e6669726d6564222c226c696e6b6564222c22666f72676f7474656e225d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692967.513065);
INSERT INTO memhelper.inbox VALUES ('01798692967637712366-a4b37bbc', 76, NULL, '\x7b226964223a2230313739383639323936373633373731323336362d6134623337626263222c22737461747573223a226170706c696564222c22736c7567223a226c6561736564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22633638376238656665316631222c22736c756773223a5b226c6561736564225d2c2273696d696c6172223a5b227261746564222c22636f6e6669726d6564222c226c696e6b6564225d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692967.770122);
INSERT INTO memhelper.inbox VALUES ('01798692967862556061-a701d033', 78, NULL, '\x7b226964223a2230313739383639323936373836323535363036312d6137303164303333222c22737461747573223a226170706c696564222c22736c7567223a2272656f70656e6564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22616237316135636366613566222c22736c756773223a5b2272656f70656e6564225d2c2273696d696c6172223a5b226c6561736564222c227261746564222c22636f6e6669726d6564225d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692967.989142);
INSERT INTO memhelper.inbox VALUES ('01798692968089240174-0058ded1', 80, NULL, '\x7b226964223a2230313739383639323936383038393234303137342d3030353864656431222c22737461747573223a226170706c696564222c22736c7567223a22616e63686f726564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22346565353837666564323365222c22736c756773223a5b22616e63686f726564225d2c2273696d696c6172223a5b2272656f70656e6564222c226c6561736564222c227261746564225d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692968.25708);
INSERT INTO memhelper.inbox VALUES ('01798692968353086388-d3d82035', 82, NULL, '\x7b226964223a2230313739383639323936383335333038363338382d6433643832303335222c22737461747573223a226170706c696564222c22736c7567223a226b657074222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22613961653935303037626665222c22736c756773223a5b226b657074225d2c2273696d696c6172223a5b22616e63686f726564222c2272656f70656e6564222c226c6561736564225d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692968.493078);
INSERT INTO memhelper.inbox VALUES ('01798692968599857907-d6d0dbd8', 84, NULL, '\x7b226964223a2230313739383639323936383539393835373930372d6436643064626438222c22737461747573223a226170706c696564222c22736c7567223a2264726f70706564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22383761323261353433343836222c22736c756773223a5b2264726f70706564225d2c2273696d696c6172223a5b226b657074222c22616e63686f726564222c2272656f70656e6564225d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692968.718387);
INSERT INTO memhelper.inbox VALUES ('01798692968807562035-c1f220ec', 86, NULL, '\x7b226964223a2230313739383639323936383830373536323033352d6331663232306563222c22737461747573223a226170706c696564222c22736c7567223a22707572676564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22393363343639646237316461222c22736c756773223a5b22707572676564225d2c2273696d696c6172223a5b2264726f70706564222c226b657074222c22616e63686f726564225d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692968.953166);
INSERT INTO memhelper.inbox VALUES ('01798692969057847394-70bae4dd', 88, NULL, '\x7b226964223a2230313739383639323936393035373834373339342d3730626165346464222c22737461747573223a226170706c696564222c22736c7567223a226b657074222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22353830313061303135366436222c22736c756773223a5b226b657074225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692969.217134);
INSERT INTO memhelper.inbox VALUES ('01798692969342687072-87473c6c', 90, NULL, '\x7b226964223a2230313739383639323936393334323638373037322d3837343733633663222c22737461747573223a226170706c696564222c22736c7567223a2273746f636b222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22303538643865343634303734222c22736c756773223a5b2273746f636b225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2237363464633665613835383532336432227d', '764dc6ea858523d2', 1798692969.501063);
INSERT INTO memhelper.inbox VALUES ('01798692969601900731-a1e0bebd', 92, NULL, '\x7b226964223a2230313739383639323936393630313930303733312d6131653062656264222c22737461747573223a226170706c696564222c22736c7567223a22612d67756573742d63616d652d6279222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22663361326133633132356332222c22736c756773223a5b22612d67756573742d63616d652d6279225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2261333661326361383732643730386463227d', 'a36a2ca872d708dc', 1798692969.705027);
INSERT INTO memhelper.inbox VALUES ('01798692971718699634-2c899311', 94, '\x7b2276657273696f6e223a312c226279223a22706572736f6e222c226174223a22323032362d31322d33315430343a35363a31312e3731383838372b30303a3030222c226f7065726174696f6e73223a5b7b226f70223a2272656d656d626572222c22636f6e74656e74223a22546869732077726974652077617320696e7465727275707465642e222c22736c7567223a22696e746572727570746564227d5d2c2273636f7065223a6e756c6c2c22686f6c646572223a6e756c6c2c227265646163746564223a5b5d7d', NULL, NULL, NULL);
INSERT INTO memhelper.inbox VALUES ('01798692976994661711-c49161c9', 96, '\x7b2276657273696f6e223a312c226279223a226167656e74222c226174223a22323032362d31322d33315430343a35363a31362e3939373631312b30303a3030222c226f7065726174696f6e73223a5b7b226f70223a22757064617465222c22736c7567223a2272657669736564222c227265766973696f6e223a22316266616634383433636163222c22636f6e74656e74223a22497420686173206e657720776f7264732e227d2c7b226f70223a22666f72676574222c22736c7567223a22666f72676f7474656e222c22726561736f6e223a224974206973206f66206e6f207573652e227d2c7b226f70223a226c696e6b222c22736c7567223a226c696e6b6564222c22746172676574223a2273746f636b222c2274797065223a22696e666f726d73227d2c7b226f70223a22737461747573222c22736c7567223a2273746f636b222c22737461747573223a22646f6e65227d2c7b226f70223a22617373657274222c227375626a656374223a2274696c6c222c22617474726962757465223a2263617368222c2276616c7565223a38302c22756e6974223a22455552227d2c7b226f70223a22636f6e6669726d222c22736c7567223a22636f6e6669726d6564222c22616e63686f7273223a5b7b2270617468223a2272657472792e7079222c2268617368223a22613037323635343339363435303935352d66376561346238306361323166666436222c226c6f676963223a2237653131363763353466333333383864227d5d7d2c7b226f70223a2272617465222c22736c7567223a227261746564222c2268656c706564223a66616c73652c22726561736f6e223a2249742073617973206e6f7468696e672e227d2c7b226f70223a2272657365727665222c22736c7567223a226c6561736564222c226465707468223a307d2c7b226f70223a2272657365727665222c22736c7567223a227261746564222c226465707468223a307d2c7b226f70223a2272656c65617365222c22736c7567223a227261746564227d2c7b226f70223a226162736f7262222c22626f617264223a22626f6172643a6c61756e6368227d5d2c2273636f7065223a2253686f70204555222c22686f6c646572223a226167656e742d32222c227265646163746564223a5b5d7d', NULL, NULL, NULL);
INSERT INTO memhelper.inbox VALUES ('01798692983001074214-d8adb10c', 97, '\x7b2276657273696f6e223a312c226279223a22706572736f6e222c226174223a22323032362d31322d33315430343a35363a32332e3032363334322b30303a3030222c226f7065726174696f6e73223a5b7b226f70223a22617474616368222c22736c7567223a22616e63686f726564222c22616e63686f7273223a5b7b2270617468223a2272657472792e7079222c2273796d626f6c223a227265747279222c2268617368223a2235396363653261366538366236373133222c22636f6e7374616e7473223a2234626433633438356262646238663134222c226c6f676963223a2235393336383465393036626463386233227d5d7d5d2c2273636f7065223a2253686f70204555222c22686f6c646572223a6e756c6c2c227265646163746564223a5b5d7d', NULL, NULL, NULL);
INSERT INTO memhelper.inbox VALUES ('01798692984262403614-9d7fa2bc', 98, '\x7b2276657273696f6e223a312c226279223a22706572736f6e222c226174223a22323032362d31322d33315430343a35363a32342e3236333939352b30303a3030222c226f7065726174696f6e73223a5b7b226f70223a227265736f6c7665222c22736c7567223a226b657074227d5d2c2273636f7065223a2253686f70204555222c22686f6c646572223a6e756c6c2c227265646163746564223a5b5d7d', NULL, NULL, NULL);
INSERT INTO memhelper.inbox VALUES ('01798692987111328879-2ec55690', 100, '\x7b2276657273696f6e223a312c226279223a22706572736f6e222c226174223a22323032362d31322d33315430343a35363a32372e3131363538352b30303a3030222c226f7065726174696f6e73223a5b7b226f70223a226f76657272696465222c22736c7567223a227369676e6564222c22726561736f6e223a2241207365636f6e64206472696c6c2e227d5d2c2273636f7065223a2253686f70204555222c22686f6c646572223a6e756c6c2c227265646163746564223a5b5d7d', NULL, NULL, NULL);
INSERT INTO memhelper.inbox VALUES ('01798692987923259999-0b00b7f2', 101, '\x7b2276657273696f6e223a312c226279223a22706572736f6e222c226174223a22323032362d31322d33315430343a35363a32372e3932343831352b30303a3030222c226f7065726174696f6e73223a5b7b226f70223a227075726765222c22736c7567223a22707572676564227d5d2c2273636f7065223a2253686f70204555222c22686f6c646572223a6e756c6c2c227265646163746564223a5b5d7d', NULL, NULL, NULL);
INSERT INTO memhelper.inbox VALUES ('01798692989377256128-07e17d7e', 102, '\x7b2276657273696f6e223a312c226279223a22706572736f6e222c226174223a22323032362d31322d33315430343a35363a32392e3337343831392b30303a3030222c226f7065726174696f6e73223a5b7b226f70223a226572617365222c226861735f616c6c5f736f7572636573223a747275657d5d2c2273636f7065223a226775657374222c22686f6c646572223a6e756c6c2c227265646163746564223a5b5d7d', NULL, NULL, NULL);
INSERT INTO memhelper.inbox VALUES ('01798692990233406135-78eb75cc', 103, '\x7b2276657273696f6e223a312c226279223a22706572736f6e222c226174223a22323032362d31322d33315430343a35363a33302e3233313133352b30303a3030222c226f7065726174696f6e73223a5b7b226f70223a22696d706f7274222c2270726573656e74223a7b22696d706f72743a7374796c652f434c415544452e6d64223a5b2266363963633232346365313465353736225d7d7d5d2c2273636f7065223a227374796c65222c22686f6c646572223a6e756c6c2c227265646163746564223a5b5d7d', NULL, NULL, NULL);
INSERT INTO memhelper.inbox VALUES ('01798692991774434746-fd7a168c', 104, '\x7b2276657273696f6e223a312c226279223a22706572736f6e222c226174223a22323032362d31322d33315430343a35363a33312e3737353837382b30303a3030222c226f7065726174696f6e73223a5b7b226f70223a2273796e63227d5d2c2273636f7065223a6e756c6c2c22686f6c646572223a6e756c6c2c227265646163746564223a5b5d7d', NULL, NULL, NULL);
INSERT INTO memhelper.inbox VALUES ('01798692994552979453-389087a5', 105, '\x7b2276657273696f6e223a312c226279223a22706572736f6e222c226174223a22323032362d31322d33315430343a35363a33342e3535363238352b30303a3030222c226f7065726174696f6e73223a5b7b226f70223a22657870656374222c22736c7567223a227369676e6564222c227265766973696f6e223a22396161646561326633346262227d2c7b226f70223a227472757374222c22736c7567223a2272656f70656e6564222c2276657264696374223a2272656f70656e222c227265766973696f6e223a22616237316135636366613566227d5d2c2273636f7065223a2253686f70204555222c22686f6c646572223a6e756c6c2c227265646163746564223a5b5d7d', NULL, NULL, NULL);


--
-- Data for Name: journal; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.journal VALUES ('\x86a566696c657383ae696e7465727275707465642e6d6487a464617461c48f2d2d2d0a6e616d653a20696e7465727275707465640a6d657461646174613a0a2020637265617465643a2027323032362d31322d33315430343a35363a31312b30303a3030270a2020757064617465643a2027323032362d31322d33315430343a35363a31312b30303a3030270a2d2d2d0a0a546869732077726974652077617320696e7465727275707465642e0aa869735f656e747279c3a86578706563746564c0a573636f7065c0a46e6f7465af41646420696e746572727570746564a86d6f646966696564c0aa6d6f64655f6c696d6974cd01ffd9312e646174612f72656365697074732f30313739383639323937313731383639393633342d32633839393331312e6a736f6e87a464617461c4c97b226964223a2230313739383639323937313731383639393633342d3263383939333131222c22737461747573223a226170706c696564222c22736c7567223a22696e746572727570746564222c22726561736f6e223a6e756c6c2c227265766973696f6e223a22396564343733366235396666222c22736c756773223a5b22696e746572727570746564225d2c2273696d696c6172223a5b5d2c227265646163746564223a5b5d2c2273636f70655f68617368223a2235333666643561353663353835633030227da869735f656e747279c2a86578706563746564c0a573636f7065c0a46e6f7465a0a86d6f646966696564c0aa6d6f64655f6c696d6974cd01ffd92e2e646174612f696e626f782f30313739383639323937313731383639393633342d32633839393331312e6a736f6e87a464617461c0a869735f656e747279c2a86578706563746564c0a573636f7065c0a46e6f7465a0a86d6f646966696564c0aa6d6f64655f6c696d6974cd01ffa7736574746c656490a96578706c61696e656490a765726173757265c0a665726173656490ad73636f70655f65726173757265c0');


--
-- Data for Name: judge_usage; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.judge_usage VALUES ('2026-12-31', 1, 263);


--
-- Data for Name: links; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.links VALUES (26, 'supersedes', 'office-bonn', '', 'office-bonn', 25, NULL, NULL);
INSERT INTO memhelper.links VALUES (31, 'related', 'peanuts', 'ann', 'peanuts', 23, NULL, NULL);
INSERT INTO memhelper.links VALUES (33, 'related', 'peanuts', 'ann-copy', 'peanuts', 34, NULL, NULL);
INSERT INTO memhelper.links VALUES (56, 'conflicts', 'dropped', 'Shop EU', 'dropped', 57, NULL, NULL);


--
-- Data for Name: lookup_keys; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.lookup_keys VALUES ('digest', 'fb3e07a48275a408', 32);
INSERT INTO memhelper.lookup_keys VALUES ('digest', '1ab3b110a27cff1b', 32);
INSERT INTO memhelper.lookup_keys VALUES ('source', 'added:31144e21:1798692951998', 34);
INSERT INTO memhelper.lookup_keys VALUES ('quote', '891edb072407dd52', 34);
INSERT INTO memhelper.lookup_keys VALUES ('digest', '3c35acd029fd4c99', 34);
INSERT INTO memhelper.lookup_keys VALUES ('profile', 'bbe99bda4247b382', 34);
INSERT INTO memhelper.lookup_keys VALUES ('anchor', 'pay.py', 48);
INSERT INTO memhelper.lookup_keys VALUES ('anchor', 'pay.py', 49);
INSERT INTO memhelper.lookup_keys VALUES ('anchor', 'pay.py', 36);
INSERT INTO memhelper.lookup_keys VALUES ('source', 'attached:talks/coding.jsonl', 11);
INSERT INTO memhelper.lookup_keys VALUES ('quote', 'b2fc4f9486a4cc9e', 11);
INSERT INTO memhelper.lookup_keys VALUES ('digest', '5e74aa6c3b54dc9c', 11);
INSERT INTO memhelper.lookup_keys VALUES ('source', 'attached:talks/house.md', 14);
INSERT INTO memhelper.lookup_keys VALUES ('quote', '931207be1962195a', 14);
INSERT INTO memhelper.lookup_keys VALUES ('digest', '918e6d13210d1d31', 14);
INSERT INTO memhelper.lookup_keys VALUES ('source', 'attached:talks/chat.json', 18);
INSERT INTO memhelper.lookup_keys VALUES ('quote', 'c75bd82688b43732', 18);
INSERT INTO memhelper.lookup_keys VALUES ('source', 'attached:talks/later.md', 18);
INSERT INTO memhelper.lookup_keys VALUES ('quote', '1c651fb1ca20657b', 18);
INSERT INTO memhelper.lookup_keys VALUES ('digest', 'ecb8582ec163702b', 18);
INSERT INTO memhelper.lookup_keys VALUES ('digest', 'e1625f869ec41d43', 18);
INSERT INTO memhelper.lookup_keys VALUES ('source', 'dbrow:chat:messages:2', 9);
INSERT INTO memhelper.lookup_keys VALUES ('quote', 'db4d1ce514fee94b', 9);
INSERT INTO memhelper.lookup_keys VALUES ('digest', 'eae97e7fbfef7bc4', 9);
INSERT INTO memhelper.lookup_keys VALUES ('digest', '8f566387bdda640b', 9);
INSERT INTO memhelper.lookup_keys VALUES ('source', 'added:31144e21:1798692951998', 23);
INSERT INTO memhelper.lookup_keys VALUES ('quote', '891edb072407dd52', 23);
INSERT INTO memhelper.lookup_keys VALUES ('digest', '3c35acd029fd4c99', 23);
INSERT INTO memhelper.lookup_keys VALUES ('profile', '8d3adf6abf23f3a5', 23);
INSERT INTO memhelper.lookup_keys VALUES ('rules', '', 36);
INSERT INTO memhelper.lookup_keys VALUES ('anchor', 'retry.py', 37);
INSERT INTO memhelper.lookup_keys VALUES ('anchor', 'pay.py', 50);
INSERT INTO memhelper.lookup_keys VALUES ('anchor', 'pay.py', 51);
INSERT INTO memhelper.lookup_keys VALUES ('anchor', 'pay.py', 52);
INSERT INTO memhelper.lookup_keys VALUES ('anchor', 'pay.py', 53);
INSERT INTO memhelper.lookup_keys VALUES ('anchor', 'pay.py', 54);
INSERT INTO memhelper.lookup_keys VALUES ('anchor', 'pay.py', 55);
INSERT INTO memhelper.lookup_keys VALUES ('anchor', 'pay.py', 57);
INSERT INTO memhelper.lookup_keys VALUES ('anchor', 'pay.py', 58);
INSERT INTO memhelper.lookup_keys VALUES ('anchor', 'pay.py', 56);


--
-- Data for Name: meanings; Type: TABLE DATA; Schema: memhelper; Owner: -
--



--
-- Data for Name: meta; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.meta VALUES ('version', '28');
INSERT INTO memhelper.meta VALUES ('tables', 'links quotes meta entries files signatures archive_events archive_keys archive_scopes archive_texts archive_versions archive_renamings source_inputs source_scopes source_texts source_passages names claims contradictions lookup_keys documents postings vocabulary passages rank_features unembedded meanings');
INSERT INTO memhelper.meta VALUES ('whole', '1');
INSERT INTO memhelper.meta VALUES ('last_id', '64');


--
-- Data for Name: names; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.names VALUES ('', 'draft', 0, 'draft', 24);
INSERT INTO memhelper.names VALUES ('', 'office-bonn', 0, 'office-bonn', 25);
INSERT INTO memhelper.names VALUES ('', 'office-bonn', 3, 'office-bonn', 25);
INSERT INTO memhelper.names VALUES ('', 'office-kiel', 0, 'office-kiel', 26);
INSERT INTO memhelper.names VALUES ('', 'office-kiel', 3, 'office-kiel', 26);
INSERT INTO memhelper.names VALUES ('', 'tone', 0, 'tone', 27);
INSERT INTO memhelper.names VALUES ('talks', 'vpn', 0, 'vpn', 11);
INSERT INTO memhelper.names VALUES ('talks', 'vpn', 3, 'vpn', 11);
INSERT INTO memhelper.names VALUES ('talks', 'garage', 0, 'garage', 14);
INSERT INTO memhelper.names VALUES ('talks', 'garage', 3, 'garage', 14);
INSERT INTO memhelper.names VALUES ('talks', 'band', 0, 'band', 18);
INSERT INTO memhelper.names VALUES ('talks', 'oboe', 1, 'oboe', 18);
INSERT INTO memhelper.names VALUES ('talks', 'band', 3, 'band', 18);
INSERT INTO memhelper.names VALUES ('', 'dog', 0, 'dog', 9);
INSERT INTO memhelper.names VALUES ('', 'dog', 3, 'dog', 9);
INSERT INTO memhelper.names VALUES ('ann', 'peanuts', 0, 'peanuts', 23);
INSERT INTO memhelper.names VALUES ('ann', 'peanuts', 3, 'peanuts', 23);
INSERT INTO memhelper.names VALUES ('', 'tone', 3, 'tone', 27);
INSERT INTO memhelper.names VALUES ('', 'trip-budget-74b6416c', 0, 'trip-budget-74b6416c', 28);
INSERT INTO memhelper.names VALUES ('', 'trip-budget-74b6416c', 3, 'trip-budget-74b6416c', 28);
INSERT INTO memhelper.names VALUES ('', 'trip-budget-9fe0e6eb', 0, 'trip-budget-9fe0e6eb', 29);
INSERT INTO memhelper.names VALUES ('', 'trip-budget-9fe0e6eb', 3, 'trip-budget-9fe0e6eb', 29);
INSERT INTO memhelper.names VALUES ('board:launch', 'task', 0, 'task', 30);
INSERT INTO memhelper.names VALUES ('board:launch', 'task', 3, 'task', 30);
INSERT INTO memhelper.names VALUES ('ann', 'order', 0, 'order', 31);
INSERT INTO memhelper.names VALUES ('ann', 'order', 3, 'order', 31);
INSERT INTO memhelper.names VALUES ('ann', 'parcel', 4, 'parcel', 31);
INSERT INTO memhelper.names VALUES ('Shop EU', 'testing', 0, 'testing', 32);
INSERT INTO memhelper.names VALUES ('Shop EU', 'testing', 3, 'testing', 32);
INSERT INTO memhelper.names VALUES ('Shop EU', 'shop', 4, 'Shop', 32);
INSERT INTO memhelper.names VALUES ('ann-copy', 'order', 0, 'order', 33);
INSERT INTO memhelper.names VALUES ('ann-copy', 'order', 3, 'order', 33);
INSERT INTO memhelper.names VALUES ('ann-copy', 'parcel', 4, 'parcel', 33);
INSERT INTO memhelper.names VALUES ('ann-copy', 'peanuts', 0, 'peanuts', 34);
INSERT INTO memhelper.names VALUES ('ann-copy', 'peanuts', 3, 'peanuts', 34);
INSERT INTO memhelper.names VALUES ('team', 'uploads', 0, 'uploads', 35);
INSERT INTO memhelper.names VALUES ('Shop EU', 'signed', 0, 'signed', 36);
INSERT INTO memhelper.names VALUES ('Shop EU', 'signed', 3, 'signed', 36);
INSERT INTO memhelper.names VALUES ('Shop EU', 'retried', 0, 'retried', 37);
INSERT INTO memhelper.names VALUES ('Shop EU', 'retried', 3, 'retried', 37);
INSERT INTO memhelper.names VALUES ('team', 'venue', 0, 'venue', 45);
INSERT INTO memhelper.names VALUES ('team', 'meeting', 3, 'meeting', 45);
INSERT INTO memhelper.names VALUES ('team', 'tea', 0, 'tea', 46);
INSERT INTO memhelper.names VALUES ('team', 'tea', 3, 'tea', 46);
INSERT INTO memhelper.names VALUES ('Shop EU', 'revised', 0, 'revised', 48);
INSERT INTO memhelper.names VALUES ('Shop EU', 'revised', 3, 'revised', 48);
INSERT INTO memhelper.names VALUES ('Shop EU', 'forgotten', 0, 'forgotten', 49);
INSERT INTO memhelper.names VALUES ('Shop EU', 'forgotten', 3, 'forgotten', 49);
INSERT INTO memhelper.names VALUES ('Shop EU', 'linked', 0, 'linked', 50);
INSERT INTO memhelper.names VALUES ('Shop EU', 'linked', 3, 'linked', 50);
INSERT INTO memhelper.names VALUES ('Shop EU', 'confirmed', 0, 'confirmed', 51);
INSERT INTO memhelper.names VALUES ('Shop EU', 'confirmed', 3, 'confirmed', 51);
INSERT INTO memhelper.names VALUES ('Shop EU', 'rated', 0, 'rated', 52);
INSERT INTO memhelper.names VALUES ('Shop EU', 'rated', 3, 'rated', 52);
INSERT INTO memhelper.names VALUES ('Shop EU', 'leased', 0, 'leased', 53);
INSERT INTO memhelper.names VALUES ('Shop EU', 'leased', 3, 'leased', 53);
INSERT INTO memhelper.names VALUES ('Shop EU', 'reopened', 0, 'reopened', 54);
INSERT INTO memhelper.names VALUES ('Shop EU', 'reopened', 3, 'reopened', 54);
INSERT INTO memhelper.names VALUES ('Shop EU', 'anchored', 0, 'anchored', 55);
INSERT INTO memhelper.names VALUES ('Shop EU', 'anchored', 3, 'anchored', 55);
INSERT INTO memhelper.names VALUES ('Shop EU', 'dropped', 0, 'dropped', 57);
INSERT INTO memhelper.names VALUES ('Shop EU', 'dropped', 3, 'dropped', 57);
INSERT INTO memhelper.names VALUES ('Shop EU', 'purged', 0, 'purged', 58);
INSERT INTO memhelper.names VALUES ('Shop EU', 'purged', 3, 'purged', 58);
INSERT INTO memhelper.names VALUES ('Shop EU', 'kept', 0, 'kept', 56);
INSERT INTO memhelper.names VALUES ('Shop EU', 'kept', 3, 'kept', 56);
INSERT INTO memhelper.names VALUES ('Shop EU', 'stock', 0, 'stock', 59);
INSERT INTO memhelper.names VALUES ('Shop EU', 'stock', 3, 'stock', 59);
INSERT INTO memhelper.names VALUES ('guest', 'a-guest-came-by', 0, 'a-guest-came-by', 60);
INSERT INTO memhelper.names VALUES ('guest', 'a-guest-came-by', 3, 'a-guest-came-by', 60);


--
-- Data for Name: passages; Type: TABLE DATA; Schema: memhelper; Owner: -
--



--
-- Data for Name: pending; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.pending VALUES (14, 'dbrow:chat:messages:3', 'a2d5605061383884', '', '', 'Lunch is at noon.', '2026-03-01T00:00:00+00:00', 1, 0, 0, NULL);
INSERT INTO memhelper.pending VALUES (13, 'attached:talks/closing.md', '1e80c85ca75178f1', 'talks', '', 'We have closed the whole house.', '2026-12-31T04:56:09+00:00', 0, 0, 'Infinity', NULL);


--
-- Data for Name: postings; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.postings VALUES (53614305849153457, '@d01-01-2026', 0, '\x01000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153457, '@m01-2026', 0, '\x01000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153457, 'en:rex', 0, '\x01000000', '\x98');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:assist', 0, '\x03000000', '\xa0');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:attic', 0, '\x05000000', '\x88');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:cellar', 0, '\x05000000', '\x88');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:garag', 0, '\x05000000', '\x88');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:need', 0, '\x04000000', '\x93');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:nice', 0, '\x03000000', '\xa0');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:open', 0, '\x05000000', '\xc6');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:stage', 0, '\x04000000', '\x93');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:user', 0, '\x0200000004000000', '\xa0a0');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:vpn', 0, '\x04000000', '\x93');
INSERT INTO memhelper.postings VALUES (53614305849153459, '@d02-01-2026', 0, '\x09000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, '@m02-2026', 0, '\x09000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153457, '@d12-31-2026', 0, '\x0600000007000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (53614305849153457, '@m12-2026', 0, '\x0600000007000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (53614305849153457, 'en:cat', 0, '\x06000000', '\x93');
INSERT INTO memhelper.postings VALUES (53614305849153457, 'en:flower', 0, '\x07000000', '\x93');
INSERT INTO memhelper.postings VALUES (53614305849153457, 'en:love', 0, '\x07000000', '\x93');
INSERT INTO memhelper.postings VALUES (53614305849153457, 'en:pet', 0, '\x06000000', '\xa0');
INSERT INTO memhelper.postings VALUES (53614305849153457, 'en:thank', 0, '\x07000000', '\xc0');
INSERT INTO memhelper.postings VALUES (53614305849153457, 'en:tom', 0, '\x06000000', '\x93');
INSERT INTO memhelper.postings VALUES (4655917282321739, '#en', 0, '\x18000000', '\x7f');
INSERT INTO memhelper.postings VALUES (4655917282321739, '=en:draft', 0, '\x18000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, '+source 1346818810', 0, '\x09000000', '\x7f');
INSERT INTO memhelper.postings VALUES (4655917282321739, '@d01-05-2026', 0, '\x18000000', '\x7f');
INSERT INTO memhelper.postings VALUES (4655917282321739, '@m01-2026', 0, '\x18000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, '=en:dog', 0, '\x09000000', '\x7f');
INSERT INTO memhelper.postings VALUES (4655917282321739, '^en:draft', 0, '\x18000000', '\x7f');
INSERT INTO memhelper.postings VALUES (4655917282321739, 'en:draft', 0, '\x18000000', '\xc5');
INSERT INTO memhelper.postings VALUES (53614305849153459, '#en', 0, '\x09000000190000001a0000001b0000001c0000001d000000', '\x7f7f7f7f7f7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, '=en:offic en:bonn', 0, '\x19000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, '^en:dog', 0, '\x09000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:dog', 0, '\x09000000', '\xc0');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:bonn', 0, '\x19000000', '\xbf');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:roger', 0, '\x09000000', '\x93');
INSERT INTO memhelper.postings VALUES (62434117542546899, '#en', 0, '\x170000001f000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:call', 0, '\x09000000', '\x93');
INSERT INTO memhelper.postings VALUES (44948633755576765, '+source 2142398483', 0, '\x0b000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576765, '=en:vpn', 0, '\x0b000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576765, '^en:vpn', 0, '\x0b000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576765, 'en:need', 0, '\x0b000000', '\x93');
INSERT INTO memhelper.postings VALUES (44948633755576765, 'en:stage', 0, '\x0b000000', '\x93');
INSERT INTO memhelper.postings VALUES (44948633755576765, 'en:vpn', 0, '\x0b000000', '\xc0');
INSERT INTO memhelper.postings VALUES (62434117542546897, '#en', 0, '\x1400000015000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (62434117542546897, '@d03-02-2026', 0, '\x1400000015000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (62434117542546897, '@m03-2026', 0, '\x1400000015000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (44948633755576765, '=en:garag', 0, '\x0e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576765, '^en:garag', 0, '\x0e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576765, 'en:garag', 0, '\x0e000000', '\xc2');
INSERT INTO memhelper.postings VALUES (44948633755576761, '#en', 0, '\x110000003e00000040000000', '\x7f7f7f');
INSERT INTO memhelper.postings VALUES (53614305849153457, 'en:call', 0, '\x01000000060000000f000000', '\x989398');
INSERT INTO memhelper.postings VALUES (53614305849153457, 'en:dog', 0, '\x010000000f000000', '\x9898');
INSERT INTO memhelper.postings VALUES (53614305849153457, '@d02-01-2026', 0, '\x0f000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153457, '@m02-2026', 0, '\x0f000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153457, 'en:roger', 0, '\x0f000000', '\x98');
INSERT INTO memhelper.postings VALUES (44948633755576765, '#en', 0, '\x0b0000000e00000012000000', '\x7f7f7f');
INSERT INTO memhelper.postings VALUES (44948633755576765, '+source 3507026770', 0, '\x0e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576765, '@d12-31-2026', 0, '\x0b0000000e00000012000000', '\x7f7f7f');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:obo', 0, '\x0200000010000000', '\x9893');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:play', 0, '\x0200000010000000', '\x9893');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:band', 0, '\x10000000', '\x93');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:later', 0, '\x10000000', '\xa0');
INSERT INTO memhelper.postings VALUES (44948633755576761, '+source 899773907', 0, '\x11000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576761, '=en:obo', 0, '\x11000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576761, '^en:obo', 0, '\x11000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576761, 'en:obo', 0, '\x11000000', '\xc2');
INSERT INTO memhelper.postings VALUES (44948633755576761, 'en:play', 0, '\x11000000', '\x98');
INSERT INTO memhelper.postings VALUES (53614305849153457, '#en', 0, '\x0100000006000000070000000f0000003f000000', '\x7f7f7f7f7f');
INSERT INTO memhelper.postings VALUES (44948633755576765, '+source 899773907', 0, '\x12000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576761, '@d12-31-2026', 0, '\x110000003e00000040000000', '\x7f7f7f');
INSERT INTO memhelper.postings VALUES (44948633755576761, '@m12-2026', 0, '\x110000003e00000040000000', '\x7f7f7f');
INSERT INTO memhelper.postings VALUES (44948633755576765, 'en:obo', 0, '\x12000000', '\x93');
INSERT INTO memhelper.postings VALUES (44948633755576765, 'en:play', 0, '\x12000000', '\x93');
INSERT INTO memhelper.postings VALUES (44948633755576765, '=en:band', 0, '\x12000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576765, '^en:band', 0, '\x12000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576765, 'en:band', 0, '\x12000000', '\xc0');
INSERT INTO memhelper.postings VALUES (53614305849153463, '#en', 0, '\x13000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153463, '+source 1346818810', 0, '\x13000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153463, '=en:dog', 0, '\x13000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153463, '@d01-01-2026', 0, '\x13000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153463, '@m01-2026', 0, '\x13000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153463, '^en:dog', 0, '\x13000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153463, 'en:call', 0, '\x13000000', '\x93');
INSERT INTO memhelper.postings VALUES (53614305849153463, 'en:dog', 0, '\x13000000', '\xc0');
INSERT INTO memhelper.postings VALUES (53614305849153463, 'en:rex', 0, '\x13000000', '\x93');
INSERT INTO memhelper.postings VALUES (62434117542546897, 'en:allerg', 0, '\x14000000', '\x98');
INSERT INTO memhelper.postings VALUES (62434117542546897, 'en:ann', 0, '\x14000000', '\xa0');
INSERT INTO memhelper.postings VALUES (62434117542546897, 'en:assist', 0, '\x15000000', '\xa0');
INSERT INTO memhelper.postings VALUES (62434117542546897, 'en:bear', 0, '\x15000000', '\x98');
INSERT INTO memhelper.postings VALUES (62434117542546897, 'en:mind', 0, '\x15000000', '\x98');
INSERT INTO memhelper.postings VALUES (62434117542546897, 'en:peanut', 0, '\x14000000', '\x98');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:officebonn', 0, '\x19000000', '\x8f');
INSERT INTO memhelper.postings VALUES (53614305849153459, '^en:offic', 0, '\x190000001a000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:offic', 0, '\x190000001a000000', '\xbfbf');
INSERT INTO memhelper.postings VALUES (53614305849153459, '@d12-31-2026', 0, '\x190000001a0000001b0000001c0000001d000000', '\x7f7f7f7f7f');
INSERT INTO memhelper.postings VALUES (62434117542546899, '+kind limit', 0, '\x17000000', '\x7f');
INSERT INTO memhelper.postings VALUES (62434117542546899, '+source 907376466', 0, '\x17000000', '\x7f');
INSERT INTO memhelper.postings VALUES (62434117542546899, '=en:peanut', 0, '\x17000000', '\x7f');
INSERT INTO memhelper.postings VALUES (62434117542546899, '@d03-02-2026', 0, '\x17000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, '=en:tone', 0, '\x1b000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576767, '#en', 0, '\x02000000030000000400000005000000100000003d000000', '\x7f7f7f7f7f7f');
INSERT INTO memhelper.postings VALUES (44948633755576767, '@d12-31-2026', 0, '\x02000000030000000400000005000000100000003d000000', '\x7f7f7f7f7f7f');
INSERT INTO memhelper.postings VALUES (44948633755576767, '@m12-2026', 0, '\x02000000030000000400000005000000100000003d000000', '\x7f7f7f7f7f7f');
INSERT INTO memhelper.postings VALUES (44948633755576765, 'en:open', 0, '\x0e000000', '\x98');
INSERT INTO memhelper.postings VALUES (62434117542546899, '^en:peanut', 0, '\x17000000', '\x7f');
INSERT INTO memhelper.postings VALUES (62434117542546899, 'en:allerg', 0, '\x17000000', '\x98');
INSERT INTO memhelper.postings VALUES (62434117542546899, 'en:peanut', 0, '\x17000000', '\xc2');
INSERT INTO memhelper.postings VALUES (53614305849153459, '=en:offic en:kiel', 0, '\x1a000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:kiel', 0, '\x1a000000', '\xbf');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:officekiel', 0, '\x1a000000', '\x8f');
INSERT INTO memhelper.postings VALUES (53614305849153459, '^en:tone', 0, '\x1b000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:answer', 0, '\x1b000000', '\x98');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:briefli', 0, '\x1b000000', '\x98');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:tone', 0, '\x1b000000', '\xa0');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:900', 0, '\x1c000000', '\x8b');
INSERT INTO memhelper.postings VALUES (53614305849153459, '=en:budget en:trip', 0, '\x1c0000001d000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, '@m12-2026', 0, '\x190000001a0000001b0000001c0000001d000000', '\x7f7f7f7f7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, '^en:budget', 0, '\x1c0000001d000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:budget', 0, '\x1c0000001d000000', '\xbdbd');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:eur', 0, '\x1c0000001d000000', '\x8b88');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:trip', 0, '\x1c0000001d000000', '\xbdbd');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:150', 0, '\x1d000000', '\x88');
INSERT INTO memhelper.postings VALUES (53614305849153459, 'en:chang', 0, '\x1d000000', '\x88');
INSERT INTO memhelper.postings VALUES (46940877178924315, '#en', 0, '\x1e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (46940877178924315, '+kind todo', 0, '\x1e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (46940877178924315, '=en:task', 0, '\x1e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (46940877178924315, '@d12-31-2026', 0, '\x1e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (46940877178924315, '@m12-2026', 0, '\x1e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (46940877178924315, '^en:task', 0, '\x1e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (46940877178924315, 'en:launch', 0, '\x1e000000', '\xa0');
INSERT INTO memhelper.postings VALUES (46940877178924315, 'en:task', 0, '\x1e000000', '\xa0');
INSERT INTO memhelper.postings VALUES (62434117542546899, '@m03-2026', 0, '\x170000001f000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (62434117542546899, '+tag orders', 0, '\x1f000000', '\x7f');
INSERT INTO memhelper.postings VALUES (62434117542546899, '=en:ann en:order', 0, '\x1f000000', '\x7f');
INSERT INTO memhelper.postings VALUES (62434117542546899, '=en:parcel', 0, '\x1f000000', '\x7f');
INSERT INTO memhelper.postings VALUES (62434117542546899, '@d03-03-2026', 0, '\x1f000000', '\x7f');
INSERT INTO memhelper.postings VALUES (62434117542546899, '^en:ann', 0, '\x1f000000', '\x7f');
INSERT INTO memhelper.postings VALUES (62434117542546899, '^en:parcel', 0, '\x1f000000', '\x7f');
INSERT INTO memhelper.postings VALUES (62434117542546899, 'en:ann', 0, '\x1f000000', '\xa0');
INSERT INTO memhelper.postings VALUES (62434117542546899, 'en:arriv', 0, '\x1f000000', '\x88');
INSERT INTO memhelper.postings VALUES (62434117542546899, 'en:break', 0, '\x1f000000', '\x88');
INSERT INTO memhelper.postings VALUES (62434117542546899, 'en:order', 0, '\x1f000000', '\xd1');
INSERT INTO memhelper.postings VALUES (62434117542546899, 'en:parcel', 0, '\x1f000000', '\xa0');
INSERT INTO memhelper.postings VALUES (42222919875604750, '+kind convention', 0, '\x20000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '+source 3585472535', 0, '\x20000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:shop', 0, '\x20000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:shop en:test', 0, '\x20000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:shop', 0, '\x20000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:commit', 0, '\x20000000', '\x8b');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:run', 0, '\x20000000', '\x8b');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:shop', 0, '\x20000000', '\xc5');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:test', 0, '\x20000000', '\xbd');
INSERT INTO memhelper.postings VALUES (23660878778634198, '#en', 0, '\x2100000022000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (23660878778634198, '+kind limit', 0, '\x22000000', '\x7f');
INSERT INTO memhelper.postings VALUES (23660878778634198, '+source 907376466', 0, '\x22000000', '\x7f');
INSERT INTO memhelper.postings VALUES (23660878778634198, '+tag orders', 0, '\x21000000', '\x7f');
INSERT INTO memhelper.postings VALUES (23660878778634198, '=en:ann en:order', 0, '\x21000000', '\x7f');
INSERT INTO memhelper.postings VALUES (23660878778634198, '=en:parcel', 0, '\x21000000', '\x7f');
INSERT INTO memhelper.postings VALUES (23660878778634198, '=en:peanut', 0, '\x22000000', '\x7f');
INSERT INTO memhelper.postings VALUES (23660878778634198, '@d03-02-2026', 0, '\x22000000', '\x7f');
INSERT INTO memhelper.postings VALUES (23660878778634198, '@d03-03-2026', 0, '\x21000000', '\x7f');
INSERT INTO memhelper.postings VALUES (23660878778634198, '@m03-2026', 0, '\x2100000022000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (23660878778634198, '^en:ann', 0, '\x21000000', '\x7f');
INSERT INTO memhelper.postings VALUES (23660878778634198, '^en:parcel', 0, '\x21000000', '\x7f');
INSERT INTO memhelper.postings VALUES (23660878778634198, '^en:peanut', 0, '\x22000000', '\x7f');
INSERT INTO memhelper.postings VALUES (23660878778634198, 'en:allerg', 0, '\x22000000', '\x98');
INSERT INTO memhelper.postings VALUES (23660878778634198, 'en:ann', 0, '\x21000000', '\xa0');
INSERT INTO memhelper.postings VALUES (23660878778634198, 'en:arriv', 0, '\x21000000', '\x88');
INSERT INTO memhelper.postings VALUES (23660878778634198, 'en:break', 0, '\x21000000', '\x88');
INSERT INTO memhelper.postings VALUES (23660878778634198, 'en:order', 0, '\x21000000', '\xd1');
INSERT INTO memhelper.postings VALUES (23660878778634198, 'en:parcel', 0, '\x21000000', '\xa0');
INSERT INTO memhelper.postings VALUES (23660878778634198, 'en:peanut', 0, '\x22000000', '\xc2');
INSERT INTO memhelper.postings VALUES (2284208448696661, '=en:upload', 0, '\x23000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696661, '@d01-06-2026', 0, '\x23000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696661, '@m01-2026', 0, '\x23000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696661, '^en:upload', 0, '\x23000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696661, 'en:3', 0, '\x23000000', '\x8f');
INSERT INTO memhelper.postings VALUES (2284208448696661, 'en:retri', 0, '\x23000000', '\x8f');
INSERT INTO memhelper.postings VALUES (2284208448696661, 'en:time', 0, '\x23000000', '\x8f');
INSERT INTO memhelper.postings VALUES (2284208448696661, 'en:upload', 0, '\x23000000', '\xbf');
INSERT INTO memhelper.postings VALUES (61618726788800052, '#en', 0, '\x2e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '+kind decision', 0, '\x24000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:sign', 0, '\x24000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:sign', 0, '\x24000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:charg', 0, '\x24000000', '\x98');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:sign', 0, '\x24000000', '\xa0');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:verifi', 0, '\x24000000', '\x98');
INSERT INTO memhelper.postings VALUES (42222919875604750, '#en', 0, '\x200000002400000025000000300000003100000032000000330000003400000035000000360000003700000038000000390000003a0000003b000000', '\x7f7f7f7f7f7f7f7f7f7f7f7f7f7f7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '@d12-31-2026', 0, '\x2400000025000000300000003100000032000000330000003400000035000000360000003700000038000000390000003a0000003b000000', '\x7f7f7f7f7f7f7f7f7f7f7f7f7f7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '@m12-2026', 0, '\x2400000025000000300000003100000032000000330000003400000035000000360000003700000038000000390000003a0000003b000000', '\x7f7f7f7f7f7f7f7f7f7f7f7f7f7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:retri', 0, '\x25000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:retri', 0, '\x25000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:retri', 0, '\x25000000', '\xc2');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:send', 0, '\x25000000', '\x98');
INSERT INTO memhelper.postings VALUES (2284208448696657, '#en', 0, '\x270000002c000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (2284208448696657, '=en:fair', 0, '\x2c000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696657, '^en:fair', 0, '\x2c000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696657, 'en:fair', 0, '\x2c000000', '\xc5');
INSERT INTO memhelper.postings VALUES (2284208448696657, '=en:meet', 0, '\x27000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696657, '@d01-01-2026', 0, '\x27000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696657, '@m01-2026', 0, '\x27000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696657, '^en:meet', 0, '\x27000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696657, 'en:gera', 0, '\x27000000', '\x93');
INSERT INTO memhelper.postings VALUES (2284208448696657, 'en:meet', 0, '\x27000000', '\xc0');
INSERT INTO memhelper.postings VALUES (2284208448696657, 'en:team', 0, '\x27000000', '\x93');
INSERT INTO memhelper.postings VALUES (2284208448696661, '#en', 0, '\x230000002d000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (2284208448696661, '=en:meet', 0, '\x2d000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696661, '@d02-01-2026', 0, '\x2d000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696661, '@m02-2026', 0, '\x2d000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696661, '^en:meet', 0, '\x2d000000', '\x7f');
INSERT INTO memhelper.postings VALUES (2284208448696661, 'en:jena', 0, '\x2d000000', '\x8f');
INSERT INTO memhelper.postings VALUES (2284208448696661, 'en:meet', 0, '\x2d000000', '\xbf');
INSERT INTO memhelper.postings VALUES (2284208448696661, 'en:team', 0, '\x2d000000', '\x8f');
INSERT INTO memhelper.postings VALUES (2284208448696661, 'en:venu', 0, '\x2d000000', '\xa0');
INSERT INTO memhelper.postings VALUES (44948633755576761, '+source 3507026770', 0, '\x3e00000040000000', '\x7f7f');
INSERT INTO memhelper.postings VALUES (44948633755576761, 'en:open', 0, '\x3e00000040000000', '\x9898');
INSERT INTO memhelper.postings VALUES (44948633755576761, '=en:attic', 0, '\x40000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576761, '^en:attic', 0, '\x40000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576761, 'en:attic', 0, '\x40000000', '\xc2');
INSERT INTO memhelper.postings VALUES (44948633755576765, '@m12-2026', 0, '\x0b0000000e00000012000000', '\x7f7f7f');
INSERT INTO memhelper.postings VALUES (61618726788800052, '=en:tea', 0, '\x2e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (61618726788800052, '^en:tea', 0, '\x2e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (61618726788800052, 'en:tea', 0, '\x2e000000', '\xc2');
INSERT INTO memhelper.postings VALUES (61618726788800052, '@d12-31-2026', 0, '\x2e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (61618726788800052, '@m12-2026', 0, '\x2e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (61618726788800052, 'en:drink', 0, '\x2e000000', '\x98');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:revis', 0, '\x30000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:revis', 0, '\x30000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:revis', 0, '\x30000000', '\xc0');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:forget', 0, '\x31000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:forget', 0, '\x31000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:forget', 0, '\x31000000', '\xc0');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:link', 0, '\x32000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:link', 0, '\x32000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:link', 0, '\x32000000', '\xc0');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:confirm', 0, '\x33000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:confirm', 0, '\x33000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:confirm', 0, '\x33000000', '\xc0');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:rate', 0, '\x34000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:rate', 0, '\x34000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:rate', 0, '\x34000000', '\xc0');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:leas', 0, '\x35000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:leas', 0, '\x35000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:leas', 0, '\x35000000', '\xc0');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:reopen', 0, '\x36000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:reopen', 0, '\x36000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:reopen', 0, '\x36000000', '\xc0');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:anchor', 0, '\x37000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:anchor', 0, '\x37000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:anchor', 0, '\x37000000', '\xc0');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:keep', 0, '\x38000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:keep', 0, '\x38000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:keep', 0, '\x38000000', '\xc0');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:drop', 0, '\x39000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:drop', 0, '\x39000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:drop', 0, '\x39000000', '\xc0');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:get', 0, '\x300000003100000032000000330000003400000035000000360000003700000038000000390000003a000000', '\x9393939393939393939393');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:note', 0, '\x300000003100000032000000330000003400000035000000360000003700000038000000390000003a000000', '\x9393939393939393939393');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:purg', 0, '\x3a000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:purg', 0, '\x3a000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:purg', 0, '\x3a000000', '\xc0');
INSERT INTO memhelper.postings VALUES (42222919875604750, '+kind todo', 0, '\x3b000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '=en:stock', 0, '\x3b000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, '^en:stock', 0, '\x3b000000', '\x7f');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:count', 0, '\x3b000000', '\x98');
INSERT INTO memhelper.postings VALUES (42222919875604750, 'en:stock', 0, '\x3b000000', '\xc2');
INSERT INTO memhelper.postings VALUES (49041143363840929, '#en', 0, '\x3c000000', '\x7f');
INSERT INTO memhelper.postings VALUES (49041143363840929, '=en:guest en:come', 0, '\x3c000000', '\x7f');
INSERT INTO memhelper.postings VALUES (49041143363840929, '@d12-31-2026', 0, '\x3c000000', '\x7f');
INSERT INTO memhelper.postings VALUES (49041143363840929, '@m12-2026', 0, '\x3c000000', '\x7f');
INSERT INTO memhelper.postings VALUES (49041143363840929, '^en:guest', 0, '\x3c000000', '\x7f');
INSERT INTO memhelper.postings VALUES (49041143363840929, 'en:come', 0, '\x3c000000', '\xc0');
INSERT INTO memhelper.postings VALUES (49041143363840929, 'en:guest', 0, '\x3c000000', '\xc0');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:hous', 0, '\x050000003d000000', '\xa093');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:close', 0, '\x3d000000', '\xc0');
INSERT INTO memhelper.postings VALUES (44948633755576767, 'en:whole', 0, '\x3d000000', '\x93');
INSERT INTO memhelper.postings VALUES (44948633755576761, '=en:cellar', 0, '\x3e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576761, '^en:cellar', 0, '\x3e000000', '\x7f');
INSERT INTO memhelper.postings VALUES (44948633755576761, 'en:cellar', 0, '\x3e000000', '\xc2');
INSERT INTO memhelper.postings VALUES (53614305849153457, '@d03-01-2026', 0, '\x3f000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153457, '@m03-2026', 0, '\x3f000000', '\x7f');
INSERT INTO memhelper.postings VALUES (53614305849153457, 'en:lunch', 0, '\x3f000000', '\xa0');
INSERT INTO memhelper.postings VALUES (53614305849153457, 'en:noon', 0, '\x3f000000', '\xa0');


--
-- Data for Name: quotes; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.quotes VALUES ('attached:talks/chat.json', 'I play the oboe.', 'fresh', NULL);
INSERT INTO memhelper.quotes VALUES ('attached:talks/coding.jsonl', 'Staging needs the VPN.', 'fresh', NULL);
INSERT INTO memhelper.quotes VALUES ('attached:talks/house.md', 'The garage is open.', 'fresh', NULL);
INSERT INTO memhelper.quotes VALUES ('attached:talks/later.md', 'I play the oboe in a band.', 'fresh', NULL);
INSERT INTO memhelper.quotes VALUES ('dbrow:chat:messages:2', 'The dog is called Roger.', 'fresh', NULL);
INSERT INTO memhelper.quotes VALUES ('added:31144e21:1798692951998', 'I am allergic to peanuts.', 'fresh', NULL);


--
-- Data for Name: rank_features; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.rank_features VALUES (24, '[24,0,1767571200,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (25, '[25,0,1798692953,null,0,1,[26]]');
INSERT INTO memhelper.rank_features VALUES (11, '[11,2142398483,1798692950,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (14, '[14,3507026770,1798692950,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (18, '[18,899773907,1798692951,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (9, '[9,1346818810,1769904000,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (26, '[26,0,1798692953,null,0,0,[25]]');
INSERT INTO memhelper.rank_features VALUES (27, '[27,0,1798692953,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (28, '[28,0,1798692954,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (29, '[29,0,1798692954,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (30, '[30,0,1798692954,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (23, '[23,907376466,1772409600,null,0,0,[31]]');
INSERT INTO memhelper.rank_features VALUES (31, '[31,0,1798692955,"2999-12-31",0,0,[23]]');
INSERT INTO memhelper.rank_features VALUES (32, '[32,3585472535,1798692955,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (33, '[33,0,1798692955,"2999-12-31",0,0,[34]]');
INSERT INTO memhelper.rank_features VALUES (34, '[34,907376466,1772409600,null,0,0,[33]]');
INSERT INTO memhelper.rank_features VALUES (35, '[35,0,1767657600,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (45, '[45,0,1798692958,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (36, '[36,0,1798692956,null,1,0,[]]');
INSERT INTO memhelper.rank_features VALUES (37, '[37,0,1798692957,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (46, '[46,0,1798692961,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (48, '[48,0,1798692966,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (49, '[49,0,1798692966,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (50, '[50,0,1798692966,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (51, '[51,0,1798692967,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (52, '[52,0,1798692967,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (53, '[53,0,1798692967,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (54, '[54,0,1798692967,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (55, '[55,0,1798692968,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (58, '[58,0,1798692968,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (56, '[56,0,1798692968,null,0,0,[57]]');
INSERT INTO memhelper.rank_features VALUES (57, '[57,0,1798692968,null,0,0,[56]]');
INSERT INTO memhelper.rank_features VALUES (59, '[59,0,1798692969,null,0,0,[]]');
INSERT INTO memhelper.rank_features VALUES (60, '[60,0,1798692969,null,0,0,[]]');


--
-- Data for Name: rejected_requests; Type: TABLE DATA; Schema: memhelper; Owner: -
--



--
-- Data for Name: settings; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.settings VALUES ('reader version db:chat', '4');
INSERT INTO memhelper.settings VALUES ('reading attached:talks/chat.json', '{"checksum": "3393dc89b230961bf77a"}');
INSERT INTO memhelper.settings VALUES ('reading attached:talks/coding.jsonl', '{"checksum": "934eeea5cf13924fa604"}');
INSERT INTO memhelper.settings VALUES ('reading attached:talks/house.md', '{"checksum": "094738461ca70283741f"}');
INSERT INTO memhelper.settings VALUES ('reading attached:notes/pets.md', '{"checksum": "c2ab45096e1496f2bfe8"}');
INSERT INTO memhelper.settings VALUES ('reading attached:notes/thanks.md', '{"checksum": "5d8f19f52a40ff0103ca"}');
INSERT INTO memhelper.settings VALUES ('host files:talks', '"aff0852851afbbdd"');
INSERT INTO memhelper.settings VALUES ('reader version files:talks', '4');
INSERT INTO memhelper.settings VALUES ('host files:notes', '"aff0852851afbbdd"');
INSERT INTO memhelper.settings VALUES ('reader version files:notes', '4');
INSERT INTO memhelper.settings VALUES ('cursor files:notes', '["2", 1798692949.455599, false]');
INSERT INTO memhelper.settings VALUES ('mending', '{"outcomes": {"113ebcb0da8dff34": "wrong"}, "attempts": {}, "readings": {}, "unread": [], "reader_version": 4}');
INSERT INTO memhelper.settings VALUES ('compacted', '1798692950.6839879');
INSERT INTO memhelper.settings VALUES ('reading attached:talks/closing.md', '{"checksum": "323855ec511362757f5a"}');
INSERT INTO memhelper.settings VALUES ('reading attached:talks/later.md', '{"checksum": "e2d31605d39d7028f233"}');
INSERT INTO memhelper.settings VALUES ('lost', '{}');
INSERT INTO memhelper.settings VALUES ('inputs', '["files:notes", "files:talks", "files:erased", "db:chat", "added turns"]');
INSERT INTO memhelper.settings VALUES ('reader version added turns', '4');
INSERT INTO memhelper.settings VALUES ('cursor added turns', '["added:31144e21:1798692951999", 1798692952.0931134, false]');
INSERT INTO memhelper.settings VALUES ('cursor files:talks', '["5", 1798692949.4447927, false]');
INSERT INTO memhelper.settings VALUES ('host files:erased', '"aff0852851afbbdd"');
INSERT INTO memhelper.settings VALUES ('reader version files:erased', '4');
INSERT INTO memhelper.settings VALUES ('cursor files:erased', '["1", 1798692952.0972848, false]');
INSERT INTO memhelper.settings VALUES ('cursor db:chat', '["{\"settings\":\"fedd785f72d5dd4bbd94\",\"files\":\"4fb86956b4b36ac3be93\",\"marks\":{},\"withheld\":{},\"deleted\":{},\"problems\":[],\"skipped\":{},\"notes\":[]}", 1798692949.4445739, false]');
INSERT INTO memhelper.settings VALUES ('unrecorded', '[]');
INSERT INTO memhelper.settings VALUES ('last record', '".distilled/802f83e84205.txt"');
INSERT INTO memhelper.settings VALUES ('model', '"389203a44cbfeed6"');


--
-- Data for Name: signatures; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.signatures VALUES ('draft.md', -1950343487532059724);
INSERT INTO memhelper.signatures VALUES ('office-bonn.md', 2531657104298078309);
INSERT INTO memhelper.signatures VALUES ('office-kiel.md', -866193874144019986);
INSERT INTO memhelper.signatures VALUES ('tone.md', 3723646573287971356);
INSERT INTO memhelper.signatures VALUES ('trip-budget-74b6416c.md', 5270975557835904893);
INSERT INTO memhelper.signatures VALUES ('trip-budget-9fe0e6eb.md', 3886102090831291906);
INSERT INTO memhelper.signatures VALUES ('scopes/board-launch-5a378b56/task.md', -470933536088345766);
INSERT INTO memhelper.signatures VALUES ('scopes/ann/order.md', -5938485052853222792);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/testing.md', -7360784307650358891);
INSERT INTO memhelper.signatures VALUES ('dog.md', 9160916238059438387);
INSERT INTO memhelper.signatures VALUES ('scopes/ann/peanuts.md', -5210019674436142387);
INSERT INTO memhelper.signatures VALUES ('scopes/ann-copy/order.md', 5513018137992681267);
INSERT INTO memhelper.signatures VALUES ('scopes/ann-copy/peanuts.md', -955931411804934159);
INSERT INTO memhelper.signatures VALUES ('scopes/team/uploads.md', -3728947912662110924);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/signed.md', -4976735711999755760);
INSERT INTO memhelper.signatures VALUES ('scopes/team/venue.md', 1447333864713265149);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/retried.md', 3075046197629955450);
INSERT INTO memhelper.signatures VALUES ('scopes/team/tea.md', 66888617677826252);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/revised.md', -1327422841958759625);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/forgotten.md', -8928071586516161118);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/linked.md', 5337665397793257134);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/confirmed.md', -7780258815819350106);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/rated.md', 2623883602410233040);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/leased.md', -1126754032478846740);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/reopened.md', 9118658070685668171);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/anchored.md', 3852368151183471782);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/dropped.md', 9076151376133821568);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/purged.md', 3075370153063516041);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/kept.md', -4414939684427481958);
INSERT INTO memhelper.signatures VALUES ('scopes/shop-eu-c63d3264/stock.md', 7716281691869610365);
INSERT INTO memhelper.signatures VALUES ('scopes/guest/a-guest-came-by.md', 4359678492268225685);
INSERT INTO memhelper.signatures VALUES ('scopes/talks/band.md', 6360069838301624183);
INSERT INTO memhelper.signatures VALUES ('scopes/talks/vpn.md', -3874809429372249519);
INSERT INTO memhelper.signatures VALUES ('scopes/talks/garage.md', 2175130814185159176);


--
-- Data for Name: source_inputs; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.source_inputs VALUES ('db:chat', 1, 0);
INSERT INTO memhelper.source_inputs VALUES ('files:talks', 1, 0);
INSERT INTO memhelper.source_inputs VALUES ('files:notes', 1, 0);
INSERT INTO memhelper.source_inputs VALUES ('added turns', 1, 0);
INSERT INTO memhelper.source_inputs VALUES ('files:erased', 1, 0);


--
-- Data for Name: source_passages; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.source_passages VALUES (1, '', 'dbrow:chat:messages:', 1767225600, 0, 1, 0, 'src-c92b9e9deb', 'eae97e7fbfef7bc4', '\x9bb56462726f773a636861743a6d657373616765733a31c0b0656165393765376662666566376263340090a0b654686520646f672069732063616c6c6564205265782eb9323032362d30312d30315430303a30303a30302b30303a3030a0cb41da556e4000000000');
INSERT INTO memhelper.source_passages VALUES (2, 'talks', '8a294487cbdacbfc', 'Infinity', 0, 2, 0, 'src-94e3d88858', 'ecb8582ec163702b', '\x9bb861747461636865643a74616c6b732f636861742e6a736f6ea574616c6b73d922656362383538326563313633373032622b74363266353063373431646566383763330090a475736572b04920706c617920746865206f626f652eb9323032362d31322d33315430343a35353a34392b30303a3030b038613239343438376362646163626663cb7ff000000000000000');
INSERT INTO memhelper.source_passages VALUES (3, 'talks', '8a294487cbdacbfc', 'Infinity', 1, 2, 1, 'src-5257629e0b', '20c886c1dbccf6e5', '\x9bb861747461636865643a74616c6b732f636861742e6a736f6ea574616c6b73d922323063383836633164626363663665352b74386135386164646462333464363464360090a9617373697374616e74a9486f77206e6963652eb9323032362d31322d33315430343a35353a34392b30303a3030b038613239343438376362646163626663cb7ff000000000000001');
INSERT INTO memhelper.source_passages VALUES (4, 'talks', '135f5ebc3f677868', 'Infinity', 0, 3, 0, 'src-1113dde718', '5e74aa6c3b54dc9c', '\x9bbb61747461636865643a74616c6b732f636f64696e672e6a736f6e6ca574616c6b73b0356537346161366333623534646339630090a475736572b653746167696e67206e65656473207468652056504e2eb9323032362d31322d33315430343a35353a34392b30303a3030b031333566356562633366363737383638cb7ff000000000000000');
INSERT INTO memhelper.source_passages VALUES (5, 'talks', 'attached:talks/house.md', 0, 0, 4, 0, 'src-1b95924926', '918e6d13210d1d31', '\x9bb761747461636865643a74616c6b732f686f7573652e6d64a574616c6b73b0393138653664313332313064316433310090a0d93c5468652063656c6c6172206973206f70656e2e0a0a546865206174746963206973206f70656e2e0a0a54686520676172616765206973206f70656e2eb9323032362d31322d33315430343a35353a34392b30303a3030a00000');
INSERT INTO memhelper.source_passages VALUES (6, '', 'attached:notes/pets.md', 0, 0, 5, 0, 'src-909b1012e4', '96a0c81c2ef44b0f', '\x9bb661747461636865643a6e6f7465732f706574732e6d64c0b0393661306338316332656634346230660090a0b6546865206361742069732063616c6c656420546f6d2eb9323032362d31322d33315430343a35353a34392b30303a3030a00000');
INSERT INTO memhelper.source_passages VALUES (7, '', 'attached:notes/thanks.md', 0, 0, 6, 0, 'src-7440131ed7', '9c54c764665ae95f', '\x9bb861747461636865643a6e6f7465732f7468616e6b732e6d64c0b0396335346337363436363561653935660090a0d9305468616e6b20796f7520616c6c20666f722074686520666c6f776572732c20746865792077657265206c6f76656c792eb9323032362d31322d33315430343a35353a34392b30303a3030a00000');
INSERT INTO memhelper.source_passages VALUES (15, '', 'dbrow:chat:messages:', 1769904000, 0, 7, 0, 'src-bb46e95189', '8f566387bdda640b', '\x9bb56462726f773a636861743a6d657373616765733a32c0b0386635363633383762646461363430620090a0b854686520646f672069732063616c6c656420526f6765722eb9323032362d30322d30315430303a30303a30302b30303a3030a0cb41da5fa5e000000000');
INSERT INTO memhelper.source_passages VALUES (16, 'talks', 'attached:talks/later.md', 0, 0, 8, 0, 'src-7f0e0fc3b7', 'e1625f869ec41d43', '\x9bb761747461636865643a74616c6b732f6c617465722e6d64a574616c6b73b0653136323566383639656334316434330090a0ba4920706c617920746865206f626f6520696e20612062616e642eb9323032362d31322d33315430343a35353a35302b30303a3030a00000');
INSERT INTO memhelper.source_passages VALUES (20, 'ann', '71b97668b8c9f19b', 1772409600, 1798692951998, 9, 0, 'src-cb58646d94', '3c35acd029fd4c99', '\x9bbc61646465643a33313134346532313a31373938363932393531393938a3616e6eb0336333356163643032396664346339390090a3416e6eb94920616d20616c6c657267696320746f207065616e7574732eb9323032362d30332d30325430303a30303a30302b30303a3030b037316239373636386238633966313962cb41da6934c0000000cf000001a2ca7457be');
INSERT INTO memhelper.source_passages VALUES (21, 'ann', '71b97668b8c9f19b', 1772409600, 1798692951999, 10, 0, 'src-60f71cb61b', '88b4fff8eb991f9a', '\x9bbc61646465643a33313134346532313a31373938363932393531393939a3616e6eb0383862346666663865623939316639610090a9617373697374616e74b7492077696c6c206265617220697420696e206d696e642eb9323032362d30332d30325430303a30303a30302b30303a3030b037316239373636386238633966313962cb41da6934c0000000cf000001a2ca7457bf');
INSERT INTO memhelper.source_passages VALUES (61, 'talks', 'attached:talks/closing.md', 0, 0, 11, 0, 'src-26a0ed18d3', '1e80c85ca75178f1', '\x9bb961747461636865643a74616c6b732f636c6f73696e672e6d64a574616c6b73b0316538306338356361373531373866310090a0bf5765206861766520636c6f736564207468652077686f6c6520686f7573652eb9323032362d31322d33315430343a35363a30392b30303a3030a00000');
INSERT INTO memhelper.source_passages VALUES (63, '', 'dbrow:chat:messages:', 1772323200, 0, 12, 0, 'src-aa74590625', 'a2d5605061383884', '\x9bb56462726f773a636861743a6d657373616765733a33c0b0613264353630353036313338333838340090a0b14c756e6368206973206174206e6f6f6e2eb9323032362d30332d30315430303a30303a30302b30303a3030a0cb41da68e06000000000');


--
-- Data for Name: source_scopes; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.source_scopes VALUES ('', 'e4a6a0577479b2b4');
INSERT INTO memhelper.source_scopes VALUES ('talks', 'e4a6a0577479b2b4');
INSERT INTO memhelper.source_scopes VALUES ('ann', 'e4a6a0577479b2b4');


--
-- Data for Name: source_texts; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.source_texts VALUES (1, 'dbrow:chat:messages:1', 'db:chat', '', 'aefc6b4159419306484258425c9b/4');
INSERT INTO memhelper.source_texts VALUES (2, 'attached:talks/chat.json', 'files:talks', 'talks', '0794b7e0f974e534fa2d/4');
INSERT INTO memhelper.source_texts VALUES (3, 'attached:talks/coding.jsonl', 'files:talks', 'talks', '5123545c8ce91684a16f/4');
INSERT INTO memhelper.source_texts VALUES (4, 'attached:talks/house.md', 'files:talks', 'talks', '0dc7ad15dac4e5d6f2f0/4');
INSERT INTO memhelper.source_texts VALUES (5, 'attached:notes/pets.md', 'files:notes', '', 'd989090d9316952ae627/4');
INSERT INTO memhelper.source_texts VALUES (6, 'attached:notes/thanks.md', 'files:notes', '', '210786ea0adc3a804a19/4');
INSERT INTO memhelper.source_texts VALUES (7, 'dbrow:chat:messages:2', 'db:chat', '', 'aefc6b411e91f8b555e3fd8a5ff1/4');
INSERT INTO memhelper.source_texts VALUES (8, 'attached:talks/later.md', 'files:talks', 'talks', '39393d580f2b8424b1cb/4');
INSERT INTO memhelper.source_texts VALUES (9, 'added:31144e21:1798692951998', 'added turns', 'ann', '3c35acd029fd4c99/4');
INSERT INTO memhelper.source_texts VALUES (10, 'added:31144e21:1798692951999', 'added turns', 'ann', '88b4fff8eb991f9a/4');
INSERT INTO memhelper.source_texts VALUES (11, 'attached:talks/closing.md', 'files:talks', 'talks', '6777a9a2e93840649c11/4');
INSERT INTO memhelper.source_texts VALUES (12, 'dbrow:chat:messages:3', 'db:chat', '', 'aefc6b41aa7c448081da92c17626/4');


--
-- Data for Name: sources; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.sources VALUES ('dbrow:chat:messages:1', 'db:chat', 'aefc6b4159419306484258425c9b/4', '', 'eae97e7fbfef7bc4');
INSERT INTO memhelper.sources VALUES ('attached:talks/closing.md', 'files:talks', '6777a9a2e93840649c11/4', 'talks', '1e80c85ca75178f1');
INSERT INTO memhelper.sources VALUES ('attached:talks/chat.json', 'files:talks', '0794b7e0f974e534fa2d/4', 'talks', 'ecb8582ec163702b+t62f50c741def87c3 20c886c1dbccf6e5+t8a58adddb34d64d6');
INSERT INTO memhelper.sources VALUES ('attached:talks/coding.jsonl', 'files:talks', '5123545c8ce91684a16f/4', 'talks', '5e74aa6c3b54dc9c');
INSERT INTO memhelper.sources VALUES ('attached:talks/house.md', 'files:talks', '0dc7ad15dac4e5d6f2f0/4', 'talks', '918e6d13210d1d31');
INSERT INTO memhelper.sources VALUES ('attached:notes/pets.md', 'files:notes', 'd989090d9316952ae627/4', '', '96a0c81c2ef44b0f');
INSERT INTO memhelper.sources VALUES ('attached:notes/thanks.md', 'files:notes', '210786ea0adc3a804a19/4', '', '9c54c764665ae95f');
INSERT INTO memhelper.sources VALUES ('dbrow:chat:messages:2', 'db:chat', 'aefc6b411e91f8b555e3fd8a5ff1/4', '', '8f566387bdda640b');
INSERT INTO memhelper.sources VALUES ('attached:talks/later.md', 'files:talks', '39393d580f2b8424b1cb/4', 'talks', 'e1625f869ec41d43');
INSERT INTO memhelper.sources VALUES ('added:31144e21:1798692951998', 'added turns', '3c35acd029fd4c99/4', 'ann', '3c35acd029fd4c99');
INSERT INTO memhelper.sources VALUES ('added:31144e21:1798692951999', 'added turns', '88b4fff8eb991f9a/4', 'ann', '88b4fff8eb991f9a');
INSERT INTO memhelper.sources VALUES ('dbrow:chat:messages:3', 'db:chat', 'aefc6b41aa7c448081da92c17626/4', '', 'a2d5605061383884');


--
-- Data for Name: store; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.store VALUES (1, '3c151e49241a7c8f', NULL);


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.tokens VALUES ('cbcbc5fbc1c8aa6954e1736f8ef1c7921a0dc8537149a69f843f5186fb69debf', 1, '\x7b22616363657373223a7b226e616d65223a22726561646572222c226d61795f70726f706f7365223a66616c73652c226c696d697473223a6e756c6c7d2c2263726561746564223a22323032362d31322d33315430343a35363a30312b30303a3030222c22736861323536223a2263626362633566626331633861613639353465313733366638656631633739323161306463383533373134396136396638343366353138366662363964656266227d');
INSERT INTO memhelper.tokens VALUES ('e45c413ff7c9791f766458484f393be5d9ddaa1d1ec338eafd6d59fcbb1ac17e', 2, '\x7b22616363657373223a7b226e616d65223a226167656e74222c226d61795f70726f706f7365223a747275652c226c696d697473223a7b2273636f706573223a5b22616e6e222c6e756c6c5d2c22626f61726473223a5b226c61756e63682a225d7d7d2c2263726561746564223a22323032362d31322d33315430343a35363a30312b30303a3030222c22736861323536223a2265343563343133666637633937393166373636343538343834663339336265356439646461613164316563333338656166643664353966636262316163313765227d');
INSERT INTO memhelper.tokens VALUES ('c85d8e918ea4dee803e73e959b5ac94e9ea588a3f4e3e0c3fec954df14a04dcf', 3, '\x7b22616363657373223a7b226e616d65223a22657261736572222c226d61795f70726f706f7365223a66616c73652c226c696d697473223a7b2273636f706573223a5b226775657374222c226e6f626f6479225d2c22626f61726473223a5b5d7d2c226d61795f6572617365223a747275657d2c2263726561746564223a22323032362d31322d33315430343a35363a30312b30303a3030222c22736861323536223a2263383564386539313865613464656538303365373365393539623561633934653965613538386133663465336530633366656339353464663134613034646366227d');
INSERT INTO memhelper.tokens VALUES ('afff96cd72ad9797f561d26b45ac4c2c5f72f6c1f644a14b24d3ffea2ec2d072', 4, '\x7b22616363657373223a7b226e616d65223a227265766965776572222c226d61795f70726f706f7365223a66616c73652c226c696d697473223a6e756c6c2c226d61795f726576696577223a747275657d2c2263726561746564223a22323032362d31322d33315430343a35363a30312b30303a3030222c22736861323536223a2261666666393663643732616439373937663536316432366234356163346332633566373266366331663634346131346232346433666665613265633264303732227d');


--
-- Data for Name: tokens_required; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.tokens_required VALUES (1);


--
-- Data for Name: turns; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.turns VALUES (1, 'attached:talks/chat.json', 'ecb8582ec163702b+t62f50c741def87c3', 'talks', '8a294487cbdacbfc', 'Infinity', 0, 4);
INSERT INTO memhelper.turns VALUES (2, 'attached:talks/chat.json', '20c886c1dbccf6e5+t8a58adddb34d64d6', 'talks', '8a294487cbdacbfc', 'Infinity', 1, 9);
INSERT INTO memhelper.turns VALUES (3, 'attached:talks/coding.jsonl', '5e74aa6c3b54dc9c', 'talks', '135f5ebc3f677868', 'Infinity', 0, 4);
INSERT INTO memhelper.turns VALUES (4, 'added:31144e21:1798692951998', '3c35acd029fd4c99', 'ann', '71b97668b8c9f19b', 2461101.5, 1798692951998, 3);
INSERT INTO memhelper.turns VALUES (5, 'added:31144e21:1798692951999', '88b4fff8eb991f9a', 'ann', '71b97668b8c9f19b', 2461101.5, 1798692951999, 9);


--
-- Data for Name: uncommitted; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.uncommitted VALUES (1, '.archive/scopes/talks/cellar/cellar.346a9ac34510.md', '346a9ac34510', '', NULL);
INSERT INTO memhelper.uncommitted VALUES (2, '.archive/scopes/talks/cellar/20261231045610-retired-0505a3.json', '0505a319f542', 'Archive cellar: retired', NULL);
INSERT INTO memhelper.uncommitted VALUES (3, 'scopes/talks/cellar.md', NULL, 'Archive cellar: retired', '346a9ac34510');
INSERT INTO memhelper.uncommitted VALUES (4, '.archive/scopes/talks/attic/attic.44394bb551e2.md', '44394bb551e2', '', NULL);
INSERT INTO memhelper.uncommitted VALUES (5, '.archive/scopes/talks/attic/20261231045610-retired-81d817.json', '81d8175d594b', 'Archive attic: retired', NULL);
INSERT INTO memhelper.uncommitted VALUES (6, 'scopes/talks/attic.md', NULL, 'Archive attic: retired', '44394bb551e2');


--
-- Data for Name: unembedded; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.unembedded VALUES (1);
INSERT INTO memhelper.unembedded VALUES (2);
INSERT INTO memhelper.unembedded VALUES (3);
INSERT INTO memhelper.unembedded VALUES (4);
INSERT INTO memhelper.unembedded VALUES (5);
INSERT INTO memhelper.unembedded VALUES (6);
INSERT INTO memhelper.unembedded VALUES (7);
INSERT INTO memhelper.unembedded VALUES (24);
INSERT INTO memhelper.unembedded VALUES (25);
INSERT INTO memhelper.unembedded VALUES (26);
INSERT INTO memhelper.unembedded VALUES (11);
INSERT INTO memhelper.unembedded VALUES (14);
INSERT INTO memhelper.unembedded VALUES (15);
INSERT INTO memhelper.unembedded VALUES (16);
INSERT INTO memhelper.unembedded VALUES (18);
INSERT INTO memhelper.unembedded VALUES (9);
INSERT INTO memhelper.unembedded VALUES (20);
INSERT INTO memhelper.unembedded VALUES (21);
INSERT INTO memhelper.unembedded VALUES (27);
INSERT INTO memhelper.unembedded VALUES (23);
INSERT INTO memhelper.unembedded VALUES (28);
INSERT INTO memhelper.unembedded VALUES (29);
INSERT INTO memhelper.unembedded VALUES (30);
INSERT INTO memhelper.unembedded VALUES (31);
INSERT INTO memhelper.unembedded VALUES (32);
INSERT INTO memhelper.unembedded VALUES (33);
INSERT INTO memhelper.unembedded VALUES (34);
INSERT INTO memhelper.unembedded VALUES (35);
INSERT INTO memhelper.unembedded VALUES (36);
INSERT INTO memhelper.unembedded VALUES (37);
INSERT INTO memhelper.unembedded VALUES (45);
INSERT INTO memhelper.unembedded VALUES (46);
INSERT INTO memhelper.unembedded VALUES (48);
INSERT INTO memhelper.unembedded VALUES (49);
INSERT INTO memhelper.unembedded VALUES (50);
INSERT INTO memhelper.unembedded VALUES (51);
INSERT INTO memhelper.unembedded VALUES (52);
INSERT INTO memhelper.unembedded VALUES (53);
INSERT INTO memhelper.unembedded VALUES (54);
INSERT INTO memhelper.unembedded VALUES (55);
INSERT INTO memhelper.unembedded VALUES (57);
INSERT INTO memhelper.unembedded VALUES (58);
INSERT INTO memhelper.unembedded VALUES (56);
INSERT INTO memhelper.unembedded VALUES (59);
INSERT INTO memhelper.unembedded VALUES (60);
INSERT INTO memhelper.unembedded VALUES (61);
INSERT INTO memhelper.unembedded VALUES (63);


--
-- Data for Name: usage; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.usage VALUES ('2026-12-31', 10, 11819);


--
-- Data for Name: vanished; Type: TABLE DATA; Schema: memhelper; Owner: -
--



--
-- Data for Name: vocabulary; Type: TABLE DATA; Schema: memhelper; Owner: -
--

INSERT INTO memhelper.vocabulary VALUES (53614305849153457, '@d01-01-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, '@m01-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, 'en:rex', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:assist', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:attic', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:cellar', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:garag', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:need', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:nice', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:open', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:stage', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:user', 2);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:vpn', 1);
INSERT INTO memhelper.vocabulary VALUES (4655917282321739, '#en', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, '@d12-31-2026', 2);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, '@m12-2026', 2);
INSERT INTO memhelper.vocabulary VALUES (4655917282321739, '=en:draft', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, 'en:cat', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, 'en:flower', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, 'en:love', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, 'en:pet', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, 'en:thank', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, 'en:tom', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, '+source 899773907', 1);
INSERT INTO memhelper.vocabulary VALUES (4655917282321739, '@d01-05-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (4655917282321739, '@m01-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, 'en:obo', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, 'en:play', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '+source 1346818810', 1);
INSERT INTO memhelper.vocabulary VALUES (4655917282321739, '^en:draft', 1);
INSERT INTO memhelper.vocabulary VALUES (4655917282321739, 'en:draft', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '=en:dog', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '@m12-2026', 5);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '=en:offic en:bonn', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '^en:dog', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:bonn', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:dog', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:officebonn', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:150', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, '+source 2142398483', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, '=en:vpn', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:chang', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, '+tag orders', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, '^en:vpn', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, 'en:need', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, 'en:stage', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, 'en:vpn', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, '#en', 5);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, '=en:garag', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, '#en', 3);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, '@d12-31-2026', 3);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, '^en:garag', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, 'en:garag', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, '@m12-2026', 3);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, '@d02-01-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, '@m02-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, 'en:call', 3);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, 'en:dog', 2);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, 'en:roger', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, '#en', 3);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, '+source 3507026770', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:band', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:later', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:obo', 2);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:play', 2);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, '+source 899773907', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, '=en:obo', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, '^en:obo', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, 'en:obo', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, 'en:play', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, '=en:band', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '^en:offic', 2);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, '^en:band', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:offic', 2);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, 'en:band', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153463, '#en', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153463, '+source 1346818810', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153463, '=en:dog', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153463, '@d01-01-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153463, '@m01-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153463, '^en:dog', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153463, 'en:call', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153463, 'en:dog', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153463, 'en:rex', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, '=en:ann en:order', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '@d02-01-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '=en:tone', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '@m02-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, '=en:parcel', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:roger', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, '@d03-03-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, '^en:ann', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '^en:tone', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:answer', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:briefli', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:tone', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:call', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546897, '#en', 2);
INSERT INTO memhelper.vocabulary VALUES (62434117542546897, '@d03-02-2026', 2);
INSERT INTO memhelper.vocabulary VALUES (62434117542546897, '@m03-2026', 2);
INSERT INTO memhelper.vocabulary VALUES (62434117542546897, 'en:allerg', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546897, 'en:ann', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546897, 'en:assist', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546897, 'en:bear', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546897, 'en:mind', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546897, 'en:peanut', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, '#en', 6);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '#en', 6);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '@d12-31-2026', 5);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, '^en:parcel', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, 'en:ann', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, 'en:arriv', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, 'en:break', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, 'en:order', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, 'en:parcel', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, '#en', 2);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, '+kind limit', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, '+source 907376466', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, '+tag orders', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, '=en:ann en:order', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, '=en:parcel', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, '=en:peanut', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, '@d03-02-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, '@d03-03-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, '@m03-2026', 2);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, '^en:ann', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, '@d12-31-2026', 6);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, '@m12-2026', 6);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, '+kind limit', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, '+source 907376466', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, '=en:peanut', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, '@d03-02-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, '^en:peanut', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, 'en:allerg', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, 'en:peanut', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '=en:offic en:kiel', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:kiel', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:officekiel', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:900', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '=en:budget en:trip', 2);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, '^en:budget', 2);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:budget', 2);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:eur', 2);
INSERT INTO memhelper.vocabulary VALUES (53614305849153459, 'en:trip', 2);
INSERT INTO memhelper.vocabulary VALUES (46940877178924315, '#en', 1);
INSERT INTO memhelper.vocabulary VALUES (46940877178924315, '+kind todo', 1);
INSERT INTO memhelper.vocabulary VALUES (46940877178924315, '=en:task', 1);
INSERT INTO memhelper.vocabulary VALUES (46940877178924315, '@d12-31-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (46940877178924315, '@m12-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (46940877178924315, '^en:task', 1);
INSERT INTO memhelper.vocabulary VALUES (46940877178924315, 'en:launch', 1);
INSERT INTO memhelper.vocabulary VALUES (46940877178924315, 'en:task', 1);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, '#en', 2);
INSERT INTO memhelper.vocabulary VALUES (62434117542546899, '@m03-2026', 2);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '+kind convention', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '+source 3585472535', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:shop', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:shop en:test', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:shop', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:commit', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:run', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:shop', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:test', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, '^en:parcel', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, '^en:peanut', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, 'en:allerg', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, 'en:ann', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, 'en:arriv', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, 'en:break', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, 'en:order', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, 'en:parcel', 1);
INSERT INTO memhelper.vocabulary VALUES (23660878778634198, 'en:peanut', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, '=en:upload', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, '@d01-06-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, '@m01-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, '^en:upload', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, 'en:3', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, 'en:retri', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, 'en:time', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, 'en:upload', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '+kind decision', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:sign', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:sign', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:charg', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:sign', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:verifi', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:forget', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:retri', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:reopen', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:rate', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:retri', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:retri', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:send', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696657, '#en', 2);
INSERT INTO memhelper.vocabulary VALUES (2284208448696657, '=en:fair', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696657, '=en:meet', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696657, '@d01-01-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696657, '@m01-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696657, '^en:meet', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696657, 'en:gera', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696657, 'en:meet', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696657, 'en:team', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696657, '^en:fair', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696657, 'en:fair', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:forget', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:forget', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '#en', 15);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:leas', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:drop', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:link', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, '=en:meet', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, '@d02-01-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, '@m02-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, '^en:meet', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, 'en:jena', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, 'en:meet', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, 'en:team', 1);
INSERT INTO memhelper.vocabulary VALUES (61618726788800052, '=en:tea', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:purg', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, 'en:venu', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:leas', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:link', 1);
INSERT INTO memhelper.vocabulary VALUES (61618726788800052, '^en:tea', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:keep', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:link', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:leas', 1);
INSERT INTO memhelper.vocabulary VALUES (61618726788800052, 'en:tea', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:confirm', 1);
INSERT INTO memhelper.vocabulary VALUES (2284208448696661, '#en', 2);
INSERT INTO memhelper.vocabulary VALUES (61618726788800052, '#en', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:keep', 1);
INSERT INTO memhelper.vocabulary VALUES (61618726788800052, '@d12-31-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (61618726788800052, '@m12-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:reopen', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:confirm', 1);
INSERT INTO memhelper.vocabulary VALUES (61618726788800052, 'en:drink', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:revis', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:keep', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:reopen', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:revis', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:revis', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:confirm', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '+kind todo', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:anchor', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:stock', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '=en:rate', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:drop', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:anchor', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:rate', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:purg', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:anchor', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:drop', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '@d12-31-2026', 14);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '@m12-2026', 14);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:get', 11);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:note', 11);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:purg', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, '^en:stock', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:count', 1);
INSERT INTO memhelper.vocabulary VALUES (42222919875604750, 'en:stock', 1);
INSERT INTO memhelper.vocabulary VALUES (49041143363840929, '#en', 1);
INSERT INTO memhelper.vocabulary VALUES (49041143363840929, '=en:guest en:come', 1);
INSERT INTO memhelper.vocabulary VALUES (49041143363840929, '@d12-31-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (49041143363840929, '@m12-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (49041143363840929, '^en:guest', 1);
INSERT INTO memhelper.vocabulary VALUES (49041143363840929, 'en:come', 1);
INSERT INTO memhelper.vocabulary VALUES (49041143363840929, 'en:guest', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:close', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:hous', 2);
INSERT INTO memhelper.vocabulary VALUES (44948633755576767, 'en:whole', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, '=en:cellar', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, '^en:cellar', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, 'en:cellar', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, '@d03-01-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, '@m03-2026', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, 'en:lunch', 1);
INSERT INTO memhelper.vocabulary VALUES (53614305849153457, 'en:noon', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, '+source 3507026770', 2);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, '=en:attic', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, '^en:attic', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, 'en:attic', 1);
INSERT INTO memhelper.vocabulary VALUES (44948633755576761, 'en:open', 2);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, '@d12-31-2026', 3);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, '@m12-2026', 3);
INSERT INTO memhelper.vocabulary VALUES (44948633755576765, 'en:open', 1);


--
-- Name: entries_id_seq; Type: SEQUENCE SET; Schema: memhelper; Owner: -
--

SELECT pg_catalog.setval('memhelper.entries_id_seq', 1, false);


--
-- Name: inbox_number_seq; Type: SEQUENCE SET; Schema: memhelper; Owner: -
--

SELECT pg_catalog.setval('memhelper.inbox_number_seq', 105, true);


--
-- Name: meanings_number_seq; Type: SEQUENCE SET; Schema: memhelper; Owner: -
--

SELECT pg_catalog.setval('memhelper.meanings_number_seq', 1, false);


--
-- Name: pending_id_seq; Type: SEQUENCE SET; Schema: memhelper; Owner: -
--

SELECT pg_catalog.setval('memhelper.pending_id_seq', 14, true);


--
-- Name: tokens_number_seq; Type: SEQUENCE SET; Schema: memhelper; Owner: -
--

SELECT pg_catalog.setval('memhelper.tokens_number_seq', 4, true);


--
-- Name: turns_number_seq; Type: SEQUENCE SET; Schema: memhelper; Owner: -
--

SELECT pg_catalog.setval('memhelper.turns_number_seq', 5, true);


--
-- Name: uncommitted_rowid_seq; Type: SEQUENCE SET; Schema: memhelper; Owner: -
--

SELECT pg_catalog.setval('memhelper.uncommitted_rowid_seq', 6, true);


--
-- Name: added_turns added_turns_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.added_turns
    ADD CONSTRAINT added_turns_pkey PRIMARY KEY (number);


--
-- Name: archive_events archive_events_folder_name_key; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.archive_events
    ADD CONSTRAINT archive_events_folder_name_key UNIQUE (folder, name);


--
-- Name: archive_events archive_events_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.archive_events
    ADD CONSTRAINT archive_events_pkey PRIMARY KEY (id);


--
-- Name: archive_keys archive_keys_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.archive_keys
    ADD CONSTRAINT archive_keys_pkey PRIMARY KEY (key, id);


--
-- Name: archive_renamings archive_renamings_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.archive_renamings
    ADD CONSTRAINT archive_renamings_pkey PRIMARY KEY (event_id);


--
-- Name: archive_scopes archive_scopes_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.archive_scopes
    ADD CONSTRAINT archive_scopes_pkey PRIMARY KEY (folder);


--
-- Name: archive_versions archive_versions_event_id_key; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.archive_versions
    ADD CONSTRAINT archive_versions_event_id_key UNIQUE (event_id);


--
-- Name: archive_versions archive_versions_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.archive_versions
    ADD CONSTRAINT archive_versions_pkey PRIMARY KEY (id);


--
-- Name: checkpoints checkpoints_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (id);


--
-- Name: claims claims_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (key, id);


--
-- Name: contradictions contradictions_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.contradictions
    ADD CONSTRAINT contradictions_pkey PRIMARY KEY (id, other, key);


--
-- Name: distilled distilled_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.distilled
    ADD CONSTRAINT distilled_pkey PRIMARY KEY (scope, digest);


--
-- Name: distilled_turns distilled_turns_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.distilled_turns
    ADD CONSTRAINT distilled_turns_pkey PRIMARY KEY (scope, key);


--
-- Name: documents documents_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (id);


--
-- Name: entries entries_path_key; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.entries
    ADD CONSTRAINT entries_path_key UNIQUE (path);


--
-- Name: entries entries_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (id);


--
-- Name: files files_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (id);


--
-- Name: folder_files folder_files_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.folder_files
    ADD CONSTRAINT folder_files_pkey PRIMARY KEY (key);


--
-- Name: folder_history folder_history_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.folder_history
    ADD CONSTRAINT folder_history_pkey PRIMARY KEY (revision);


--
-- Name: heartbeat heartbeat_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.heartbeat
    ADD CONSTRAINT heartbeat_pkey PRIMARY KEY (id);


--
-- Name: held held_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.held
    ADD CONSTRAINT held_pkey PRIMARY KEY (part);


--
-- Name: inbox inbox_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);


--
-- Name: judge_usage judge_usage_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.judge_usage
    ADD CONSTRAINT judge_usage_pkey PRIMARY KEY (day);


--
-- Name: lookup_keys lookup_keys_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.lookup_keys
    ADD CONSTRAINT lookup_keys_pkey PRIMARY KEY (kind, value, id);


--
-- Name: meanings meanings_id_key; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.meanings
    ADD CONSTRAINT meanings_id_key UNIQUE (id);


--
-- Name: meanings meanings_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.meanings
    ADD CONSTRAINT meanings_pkey PRIMARY KEY (number);


--
-- Name: meta meta_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.meta
    ADD CONSTRAINT meta_pkey PRIMARY KEY (key);


--
-- Name: names names_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.names
    ADD CONSTRAINT names_pkey PRIMARY KEY (scope, key, rank, id);


--
-- Name: passages passages_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.passages
    ADD CONSTRAINT passages_pkey PRIMARY KEY (id);


--
-- Name: pending pending_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.pending
    ADD CONSTRAINT pending_pkey PRIMARY KEY (id);


--
-- Name: pending pending_source_key_key; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.pending
    ADD CONSTRAINT pending_source_key_key UNIQUE (source, key);


--
-- Name: rank_features rank_features_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.rank_features
    ADD CONSTRAINT rank_features_pkey PRIMARY KEY (id);


--
-- Name: rejected_requests rejected_requests_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.rejected_requests
    ADD CONSTRAINT rejected_requests_pkey PRIMARY KEY (id);


--
-- Name: settings settings_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (key);


--
-- Name: signatures signatures_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.signatures
    ADD CONSTRAINT signatures_pkey PRIMARY KEY (path);


--
-- Name: source_inputs source_inputs_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.source_inputs
    ADD CONSTRAINT source_inputs_pkey PRIMARY KEY (name);


--
-- Name: source_passages source_passages_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.source_passages
    ADD CONSTRAINT source_passages_pkey PRIMARY KEY (id);


--
-- Name: source_scopes source_scopes_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.source_scopes
    ADD CONSTRAINT source_scopes_pkey PRIMARY KEY (scope);


--
-- Name: source_texts source_texts_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.source_texts
    ADD CONSTRAINT source_texts_pkey PRIMARY KEY (number);


--
-- Name: source_texts source_texts_source_key; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.source_texts
    ADD CONSTRAINT source_texts_source_key UNIQUE (source);


--
-- Name: sources sources_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (id);


--
-- Name: tokens tokens_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (sha256);


--
-- Name: tokens_required tokens_required_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.tokens_required
    ADD CONSTRAINT tokens_required_pkey PRIMARY KEY (id);


--
-- Name: turns turns_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (number);


--
-- Name: turns turns_source_key_key; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.turns
    ADD CONSTRAINT turns_source_key_key UNIQUE (source, key);


--
-- Name: uncommitted uncommitted_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.uncommitted
    ADD CONSTRAINT uncommitted_pkey PRIMARY KEY (rowid);


--
-- Name: unembedded unembedded_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.unembedded
    ADD CONSTRAINT unembedded_pkey PRIMARY KEY (id);


--
-- Name: usage usage_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.usage
    ADD CONSTRAINT usage_pkey PRIMARY KEY (day);


--
-- Name: vanished vanished_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.vanished
    ADD CONSTRAINT vanished_pkey PRIMARY KEY (path);


--
-- Name: vocabulary vocabulary_pkey; Type: CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.vocabulary
    ADD CONSTRAINT vocabulary_pkey PRIMARY KEY (corpus, term);


--
-- Name: added_turns_by_conversation; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX added_turns_by_conversation ON memhelper.added_turns USING btree (scope, conversation, number);


--
-- Name: added_turns_by_id; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE UNIQUE INDEX added_turns_by_id ON memhelper.added_turns USING btree (scope, conversation, id_hash) WHERE (id_hash IS NOT NULL);


--
-- Name: archive_events_by_start; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX archive_events_by_start ON memhelper.archive_events USING btree (scope, created);


--
-- Name: archive_events_by_time; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX archive_events_by_time ON memhelper.archive_events USING btree (scope, moment);


--
-- Name: archive_keys_by_event; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX archive_keys_by_event ON memhelper.archive_keys USING btree (id);


--
-- Name: archive_renamings_by_slug; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX archive_renamings_by_slug ON memhelper.archive_renamings USING btree (corpus, former);


--
-- Name: archive_restorations; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX archive_restorations ON memhelper.archive_events USING btree (folder, at) WHERE (event = 'restored'::text);


--
-- Name: archive_texts_by_event; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX archive_texts_by_event ON memhelper.archive_texts USING btree (id);


--
-- Name: archive_texts_by_fate; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX archive_texts_by_fate ON memhelper.archive_texts USING btree (scope, fate);


--
-- Name: archive_texts_by_source; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX archive_texts_by_source ON memhelper.archive_texts USING spgist (source);


--
-- Name: archive_versions_by_time; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX archive_versions_by_time ON memhelper.archive_versions USING btree (corpus, at);


--
-- Name: compacted_by_scope; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX compacted_by_scope ON memhelper.compacted USING btree (scope);


--
-- Name: contradictions_by_key; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX contradictions_by_key ON memhelper.contradictions USING btree (key);


--
-- Name: contradictions_by_scope; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX contradictions_by_scope ON memhelper.contradictions USING btree (scope);


--
-- Name: documents_with_stop_words; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX documents_with_stop_words ON memhelper.documents USING btree (corpus, id) WHERE (stop_words <> ''::text);


--
-- Name: entries_by_kind; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX entries_by_kind ON memhelper.entries USING btree (scope, kind, updated);


--
-- Name: entries_by_slug; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX entries_by_slug ON memhelper.entries USING btree (scope, slug);


--
-- Name: entries_by_start; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX entries_by_start ON memhelper.entries USING btree (scope, created, slug);


--
-- Name: entries_by_state; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX entries_by_state ON memhelper.entries USING btree (scope, state_key) WHERE (state_key IS NOT NULL);


--
-- Name: entries_by_stem; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX entries_by_stem ON memhelper.entries USING btree (scope, stem);


--
-- Name: entries_by_text; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX entries_by_text ON memhelper.entries USING btree (fingerprint);


--
-- Name: entries_by_time; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX entries_by_time ON memhelper.entries USING btree (scope, updated);


--
-- Name: entries_candidates; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX entries_candidates ON memhelper.entries USING btree (id) WHERE (trust = 'candidate'::text);


--
-- Name: entries_candidates_by_scope; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX entries_candidates_by_scope ON memhelper.entries USING btree (scope) WHERE (trust = 'candidate'::text);


--
-- Name: entries_expiring; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX entries_expiring ON memhelper.entries USING btree (valid_until) WHERE (valid_until IS NOT NULL);


--
-- Name: entries_flawed; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX entries_flawed ON memhelper.entries USING btree (path) WHERE (flawed = 1);


--
-- Name: entries_pinned; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX entries_pinned ON memhelper.entries USING btree (scope) WHERE (pinned = 1);


--
-- Name: folder_files_by_number; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX folder_files_by_number ON memhelper.folder_files USING btree (number);


--
-- Name: folder_files_by_path; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX folder_files_by_path ON memhelper.folder_files USING btree (path);


--
-- Name: inbox_by_age; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX inbox_by_age ON memhelper.inbox USING btree (answered) WHERE (answered IS NOT NULL);


--
-- Name: inbox_by_scope; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX inbox_by_scope ON memhelper.inbox USING btree (scope_hash) WHERE (scope_hash IS NOT NULL);


--
-- Name: inbox_waiting; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX inbox_waiting ON memhelper.inbox USING btree (number) WHERE (request IS NOT NULL);


--
-- Name: links_by_id; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX links_by_id ON memhelper.links USING btree (id, type);


--
-- Name: links_by_key; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX links_by_key ON memhelper.links USING btree (scope, key);


--
-- Name: links_by_other_key; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX links_by_other_key ON memhelper.links USING btree (scope, other_key) WHERE (other_key IS NOT NULL);


--
-- Name: links_by_target; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX links_by_target ON memhelper.links USING btree (target, type, id);


--
-- Name: links_conflicting; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX links_conflicting ON memhelper.links USING btree (scope) WHERE (type = 'conflicts'::text);


--
-- Name: meanings_by_corpus; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX meanings_by_corpus ON memhelper.meanings USING btree (corpus) INCLUDE (number, id, sign_bits);


--
-- Name: meanings_by_text; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX meanings_by_text ON memhelper.meanings USING btree (text);


--
-- Name: passages_by_entry; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX passages_by_entry ON memhelper.passages USING btree (entry_id);


--
-- Name: pending_by_scope; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX pending_by_scope ON memhelper.pending USING btree (scope, id);


--
-- Name: pending_failed; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX pending_failed ON memhelper.pending USING btree (attempts) WHERE (attempts > 0);


--
-- Name: pending_later; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX pending_later ON memhelper.pending USING btree (scope, due) WHERE (due > (0)::double precision);


--
-- Name: postings_by_term; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE UNIQUE INDEX postings_by_term ON memhelper.postings USING btree (corpus, term, block);


--
-- Name: quotes_by_source; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX quotes_by_source ON memhelper.quotes USING spgist (source);


--
-- Name: quotes_by_text; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX quotes_by_text ON memhelper.quotes USING hash (quote);


--
-- Name: quotes_missing; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX quotes_missing ON memhelper.quotes USING btree (state) WHERE (state <> 'fresh'::text);


--
-- Name: quotes_unchecked; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX quotes_unchecked ON memhelper.quotes USING btree (state) WHERE (state IS NULL);


--
-- Name: source_passages_by_part; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX source_passages_by_part ON memhelper.source_passages USING btree (digest, scope);


--
-- Name: source_passages_by_slug; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX source_passages_by_slug ON memhelper.source_passages USING btree (slug);


--
-- Name: source_passages_by_source; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX source_passages_by_source ON memhelper.source_passages USING btree (source_number, "position");


--
-- Name: source_passages_in_order; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX source_passages_in_order ON memhelper.source_passages USING btree (scope, origin, moment, turn_order, source_number, "position");


--
-- Name: source_texts_by_input; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX source_texts_by_input ON memhelper.source_texts USING btree (input, source);


--
-- Name: source_texts_by_scope; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX source_texts_by_scope ON memhelper.source_texts USING btree (scope);


--
-- Name: sources_by_scope; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX sources_by_scope ON memhelper.sources USING btree (scope);


--
-- Name: turns_in_order; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX turns_in_order ON memhelper.turns USING btree (conversation, scope, moment, "position", number);


--
-- Name: uncommitted_by_path; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX uncommitted_by_path ON memhelper.uncommitted USING hash (path);


--
-- Name: vocabulary_by_shape; Type: INDEX; Schema: memhelper; Owner: -
--

CREATE INDEX vocabulary_by_shape ON memhelper.vocabulary USING btree (corpus, substr(term, 1, 4), length(term));


--
-- Name: held held_part_fkey; Type: FK CONSTRAINT; Schema: memhelper; Owner: -
--

ALTER TABLE ONLY memhelper.held
    ADD CONSTRAINT held_part_fkey FOREIGN KEY (part) REFERENCES memhelper.pending(id) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--


