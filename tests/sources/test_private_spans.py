"""A private span in a structured source reaches neither the model nor a passage."""

import pytest

from tests.curation.replies import chat

FILES = {
    "cells.csv": "name,note\nann,harbour\nbob,<private>plimsoll\ncy,plimsoll\ndi,plimsoll</private>\ned,lantern\n",
    "lines.csv": "name,note\nann,harbour\n<private>\nbob,plimsoll\n</private>\ned,lantern\n",
    "comments.yaml": "a: harbour\n# <private>\nb: plimsoll\n# </private>\nc: lantern\n",
    "documents.yaml": "a: harbour <private>\n---\nb: plimsoll\n---\nc: plimsoll</private> lantern\n",
    "records.json": '[{"a": "harbour <private>"},\n{"a": "plimsoll"},\n{"a": "</private> lantern"}]',
    "comments.json": '[{"a": "harbour"},\n// <private>\n{"a": "plimsoll"},\n// </private>\n{"a": "lantern"}]',
    "lines.jsonl": '{"a": "harbour"}\n<private>\n{"a": "plimsoll"}\n</private>\n{"a": "lantern"}\n',
    "unclosed.csv": "name,note\nann,harbour <private>plimsoll\nbob,lantern\n",
}


def assert_only_the_span_is_hidden(home, model):
    home.configure(passages=True).work()
    sent = "\n".join(model.prompts)
    assert "plimsoll" not in sent
    assert home.slugs("plimsoll") == []
    served = "\n".join(fact["body"] for fact in home.memory.grab("harbour lantern"))
    assert "harbour" in served
    assert "lantern" in served


@pytest.mark.parametrize("name", FILES)
def test_a_span_over_several_records_hides_them_all(home, model, name):
    home.write(f"notes/{name}", FILES[name])
    assert_only_the_span_is_hidden(home, model)


def test_tags_that_json_has_escaped_count(home, model):
    chat(home, r'{"text": "harbour Post\u003cPrivate\u003e \u003cprivate\u003eplimsoll\u003c/private\u003e lantern"}')
    assert_only_the_span_is_hidden(home, model)
