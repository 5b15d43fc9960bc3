"""Values that only their key gives away, because as text they would read as code or as several words."""

import csv
import io
import json
import sqlite3
from contextlib import closing

import pytest
from openpyxl import Workbook

from tests.sources.reading import inputs, scanned, texts_of

AWKWARD = ["tiger.lily", "open(sesame)", "blue lily 7", "lily; tiger", "[9lily"]


def as_csv(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def as_workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("secret", AWKWARD)
def test_a_value_is_redacted_whole_by_its_key(tmp_path, secret):
    files = {
        "nested.json": json.dumps({"db": {"host": "blog", "password": secret}}),
        "pair.jsonl": json.dumps({"value": secret, "name": "DB_PASSWORD", "host": "blog"}) + "\n",
        "settings.yaml": f"host: blog\nsmtp:\n  password: {json.dumps(secret)}\n",
        "logins.csv": as_csv(["site", "user", "password"], ["blog", "bob", secret]),
        "cell.csv": as_csv(["id", "config"], ["1", json.dumps({"host": "blog", "password": [secret]})]),
        "logins.xlsx": as_workbook(["Site", "User", "Admin password"], ["blog", "bob", secret]),
    }
    for name, content in files.items():
        text = "\n".join(texts_of(tmp_path, name, content))
        assert "[REDACTED:password]" in text and "blog" in text, name
        assert not [word for word in ("lily", "tiger", "sesame") if word in text], name


def test_an_outer_key_counts_for_values_that_are_no_words(tmp_path):
    content = json.dumps({"passwords": {"ann": "Summer.Rain42", "policy": "strict"}})
    assert texts_of(tmp_path, "a.json", content) == ["ann: [REDACTED:secret]\npolicy: strict"]


def test_settings_about_secrets_stay(tmp_path):
    record = {"credentials": "same-origin", "password_file": "db1.secret", "max_tokens": "4096", "password": "${PW}"}
    assert texts_of(tmp_path, "a.json", json.dumps(record)) == ["\n".join(map(": ".join, record.items()))]


def test_json_in_a_database_row_is_redacted_by_key(tmp_path):
    with closing(sqlite3.connect(tmp_path / "app.db")) as db, db:
        db.execute("CREATE TABLE sites (id INTEGER PRIMARY KEY, title TEXT, config TEXT)")
        db.execute("INSERT INTO sites VALUES (1, 'The blog', ?)", [json.dumps({"password": ["tiger.lily"]})])
    (database,) = inputs(tmp_path, input_dbs=[{"driver": "sqlite", "path": "app.db"}])
    assert scanned(database).texts == ["title: The blog\nconfig.password: [REDACTED:password]"]
