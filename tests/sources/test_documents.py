"""Documents are divided by their headings, without the markup that is no prose."""

import json

import pytest
from openpyxl import Workbook

from memhelper.sources.model import SourceError
from tests.sources.reading import content_of, inputs, scanned, texts_of, write


def sections(folder, name, content):
    return [(" > ".join(part.headings), part.text) for part in content_of(folder, name, content).parts]


RST = """\
:orphan:

.. _kiln:

======
 Kiln
======

.. A comment
   of two lines.
.. include:: other.txt
.. |top| replace:: 1,240 degrees

It reaches |top|. See the `manual`_.

Firing
======
.. note:: Wear gloves.

Run this::

    Not a title
    -----------
    .. not a comment

Log
---
.. code-block:: rst

   .. toctree::

Contents
========

.. toctree::
   :maxdepth: 2

   glazes

.. _manual: https://example.com/kiln
.. _unused: https://example.com/other
"""
ASCIIDOC = """\
= Kiln
:toc: left
:top: 1,240 degrees

// A comment
It reaches {top}.(((heat)))
include::other.txt[]

////
== Old
////

[[firing]]
== Firing

[WARNING]
Wear gloves.

[source,text]
----
== Not a title
// not a comment
<<<<<<< ours
=======
>>>>>>> theirs
----

Glazes
------
Use tin.
"""
ORG = """\
:PROPERTIES:
:ID: 5f0c
:END:
#+TITLE: Kiln
#+STARTUP: overview
#+INCLUDE: "other.txt"
# A comment
* Firing   :work:
:PROPERTIES:
:CUSTOM_ID: firing
:PHONE: 555 0100
:END:
:LOGBOOK:
CLOCK: [2026-01-05 Mon 10:00]--[2026-01-05 Mon 11:00] =>  1:00
:END:
*Always* wear gloves.
#+BEGIN_SRC sh
# not a comment
* not a headline
#+END_SRC
** TODO Buy tin
:PROPERTIES:
:ID: 77aa
:END:
* COMMENT Old plan
** Details
Fire on Sundays.
* Contents :TOC:
- [[#glazes][Glazes]]
** Glazes
Use tin.
"""
MDX = """\
import Tabs from '@theme/Tabs';
import { A,
  B } from "./parts";

# Kiln [![Build](https://example.com/badge.svg)](https://example.com/ci)

[![PyPI][version]][page] ![Licence](https://img.shields.io/l/mit)

<!-- Old:
# Not a heading
-->
It is hot.{/* check */} See the [manual][1]. %%ask Ann%%

import duties are due on `<!-- kilns -->`.

```js
import Tabs from '@theme/Tabs';

<!-- code -->
```

## Contents

```{toctree}
glazes
```

## Chat

[Ann]: Yes

[1]: https://example.com/kiln
[version]: https://example.com/version.svg
[page]: https://example.com/page
"""


def test_restructured_text(tmp_path):
    write(tmp_path, {"other.txt": "Included."})
    definitions = ".. |top| replace:: 1,240 degrees\n.. _manual: https://example.com/kiln"
    literal = "    Not a title\n    -----------\n    .. not a comment"
    assert sections(tmp_path, "a.rst", RST) == [
        ("Kiln", f"It reaches |top|. See the `manual`_.\n\n{definitions}"),
        ("Kiln > Firing", f".. note:: Wear gloves.\n\nRun this::\n\n{literal}"),
        ("Kiln > Firing > Log", ".. code-block:: rst\n\n   .. toctree::"),
    ]


def test_asciidoc(tmp_path):
    code = "----\n== Not a title\n// not a comment\n<<<<<<< ours\n=======\n>>>>>>> theirs\n----"
    assert sections(tmp_path, "a.adoc", ASCIIDOC) == [
        ("Kiln", "It reaches {top}.\n\n:top: 1,240 degrees"),
        ("Kiln > Firing", f"[WARNING]\nWear gloves.\n\n{code}"),
        ("Kiln > Glazes", "Use tin."),
    ]


def test_org(tmp_path):
    code = "#+BEGIN_SRC sh\n# not a comment\n* not a headline\n#+END_SRC"
    assert sections(tmp_path, "a.org", ORG) == [
        ("Kiln > Firing :work:", f":PHONE: 555 0100\n*Always* wear gloves.\n{code}"),
        ("Kiln > Firing :work: > TODO Buy tin", "TODO Buy tin"),
        ("Kiln > Glazes", "Use tin."),
    ]


def test_markdown_without_its_markup(tmp_path):
    prose = "It is hot. See the [manual][1]. \n\nimport duties are due on `<!-- kilns -->`."
    code = "```js\nimport Tabs from '@theme/Tabs';\n\n<!-- code -->\n```"
    assert sections(tmp_path, "a.mdx", MDX) == [
        ("Kiln", f"{prose}\n\n{code}\n\n[1]: https://example.com/kiln"),
        ("Kiln > Chat", "[Ann]: Yes"),
    ]


def test_a_notebook(tmp_path):
    output = {"output_type": "display_data", "data": {"image/png": "iVBORw0K", "text/plain": ["<Figure>"]}}
    cells = [
        {"cell_type": "markdown", "source": ["# Kiln\n", "Plot the heat:\n", "```\n", "left open"]},
        {"cell_type": "code", "source": ["# no heading\n", "plot(heat)"], "outputs": [output]},
        {"cell_type": "markdown", "source": "## Köln\nUse tin. <private>Ann"},
        {"cell_type": "markdown", "source": "owes 90.</private>"},
    ]
    assert sections(tmp_path, "a.ipynb", json.dumps({"cells": cells})) == [
        ("Kiln", "Plot the heat:\n```\nleft open\n```\n\n```\n# no heading\nplot(heat)\n```"),
        ("Kiln > Köln", "Use tin. [REDACTED:private]"),
    ]
    with pytest.raises(SourceError, match="the notebook is damaged"):
        content_of(tmp_path, "a.ipynb", '{"cells": [{"cell_')


@pytest.mark.parametrize(
    ("name", "block"),
    [
        ("a.md", "~~~\n{}\n\n{}\n~~~"),
        ("a.rst", ".. code-block:: sh\n\n   {}\n\n   {}"),
        ("a.adoc", "[source,sh]\n----\n{}\n\n{}\n----"),
        ("a.org", "#+begin_src sh\n{}\n\n{}\n#+end_src"),
    ],
)
def test_code_stays_with_its_text_in_a_long_section(tmp_path, name, block):
    steps = [f"Step {n}: {'heat ' * 40}\n\n" + block.format(f"open {n};", f"close {n};") for n in range(80)]
    texts = texts_of(tmp_path, name, "\n\n".join(steps))
    assert len(texts) > 4
    for n in range(80):
        assert any(f"Step {n}:" in text and f"close {n};" in text for text in texts)


@pytest.mark.parametrize(
    ("note", "texts"),
    [
        (
            "- Fire it.\n  id:: 61110543-a71f-458d-b42e-b78a4d22f0c0\n  collapsed:: true\n  owner:: Ann",
            ["- Fire it.\n  owner:: Ann"],
        ),
        ("Kiln\n\nFire it.\n\nid: 0a1b\ndeleted_time: 0\ntype_: 1", ["Fire it."]),
        ("Kiln\n\nFire it.\n\nid: 0a1b\ndeleted_time: 1767000000000\ntype_: 1", []),
        ('id: 0a1c\nbody_diff: "Fire it twice."\ntype_: 13', []),
        (
            "---\nexcalidraw-plugin: parsed\n---\n==⚠ Switch the view. ⚠==\n\n# Text Elements\nFire it. ^aB3dE5gH\n\n"
            '# Drawing\n```json\n{"type": "excalidraw"}\n```',
            ["Fire it."],
        ),
    ],
)
def test_what_a_note_tool_keeps_in_a_note(tmp_path, note, texts):
    assert texts_of(tmp_path, "a.md", note) == texts


def test_backups_are_skipped_and_counted(tmp_path):
    backups = ("logseq/bak/pages/a.md", "logseq/version-files/a.md", "JoplinBackup/a.md", "old/a~20260105-101500.md")
    write(tmp_path / "notes", dict.fromkeys(("bak/a.md", "logseq/tips.md", *backups), "Text."))
    found = scanned(inputs(tmp_path, input_files=["notes"])[0])
    assert found.ids == ["attached:notes/bak/a.md", "attached:notes/logseq/tips.md"]
    assert found.scan.skipped == {"backup, or note tool's own": 4}


def dated(kind, dates):
    records = [{"date": date, "event": f"Firing {number}"} for number, date in enumerate(dates)]
    if kind == "csv":
        return "date,event\n" + "".join("{date},{event}\n".format(**record) for record in records)
    if kind == "jsonl":
        return "".join(json.dumps(record) + "\n" for record in records)
    return json.dumps({"events": records})


@pytest.mark.parametrize("kind", ["csv", "json", "jsonl", "yaml"])
@pytest.mark.parametrize(
    ("dates", "first", "cause"),
    [
        (["03/04/2025", "25/04/2025"], "2025-04-03T00:00", None),
        (["3/4/25 2:30 PM", "4/25/25 9:00 AM"], "2025-03-04T14:30", None),
        (["45750", "45772"], "2025-04-03T00:00", None),
        (["03/04/2025", "05/04/2025"], None, "no other value shows the order"),
        (["03/04/2025", "25/04/2025", "04/25/2025"], None, "the other values are in different orders"),
    ],
)
def test_a_column_shows_the_order_of_its_dates(tmp_path, kind, dates, first, cause):
    write(tmp_path, {f"a.{kind}": dated(kind, dates)})
    found = scanned(inputs(tmp_path, input_files=[f"a.{kind}"])[0])
    time = found.sources[f"attached:a.{kind}"].read().parts[0].time
    assert (time and time[:16]) == first
    if cause:
        [problem] = found.scan.problems
        assert problem.startswith(f"attached:a.{kind}: '03/04/2025' in 'date' is ambiguous") and cause in problem
    else:
        assert found.scan.problems == []


def test_text_cells_of_a_sheet_show_the_order_too(tmp_path):
    book = Workbook()
    for row in (("date", "event"), ("03/04/2025", "Fired"), ("25/04/2025", "Mended")):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert [part.time[:10] for part in content_of(tmp_path, "a.xlsx").parts] == ["2025-04-03", "2025-04-25"]
