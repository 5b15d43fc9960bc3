"""What memhelper has just written passes its own lint."""

GUIDE = """# Guide
## Setup
See [the charter](./charter.md), [the API](../api/README.md) and [[Release notes]].
## Merging
A conflict looks like this:

```
<<<<<<< HEAD
ours
=======
theirs
>>>>>>> main
```
"""


def test_imported_and_copied_text_passes_until_a_person_edits_it(home):
    home.write("p/CLAUDE.md", GUIDE)
    home.write("notes/guide.md", GUIDE.replace("See", "Read").replace("A conflict", "A clash"))
    home.configure(input_files=["notes"], ai={"provider": "extractive"}).work()
    home.ok("import", home.root / "p")
    assert len(home.slugs()) == 4
    assert home.json("lint") == []

    file = home.folder / "setup.md"
    file.write_text(file.read_text() + "\nAlso [[nowhere]].\n")
    assert "'nowhere' leads nowhere" in home.run("lint").out
