import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from memhelper.sources.files import mounts
from memhelper.sources.model import InputAwayError, Scan, SourceError
from tests.code.projects import commit, git
from tests.needs import program
from tests.sources.reading import inputs, scanned, write


def names(source):
    return [name.removeprefix("attached:") for name in scanned(source).ids]


def test_what_is_no_source_is_skipped_and_counted(tmp_path):
    folder = tmp_path / "project"
    read = ["a/NOTE-2.MD", "a/note-10.md"]
    skipped = [".env.md", ".obsidian/x.md", "a.md~", "~$a.docx", "cat.png", "drafts/x.md", "memory/x.md", "../out.md"]
    write(folder, dict.fromkeys(read + skipped, "text"))
    (folder / "loop").symlink_to(folder)
    (folder / "leak.md").symlink_to(tmp_path / "out.md")
    os.mkfifo(folder / "pipe.md")
    [source] = inputs(folder, input_files=[{"path": ".", "exclude": ["drafts/**"]}])
    assert names(source) == read
    assert scanned(source).scan.skipped == {
        "hidden": 2,
        "editor leftover": 2,
        "symbolic link": 2,
        "binary or unsupported": 2,
        "excluded": 1,
        "memory folder": 1,
        "config file": 1,
    }
    assert source.owns("attached:a/deleted.md")
    assert not any(map(source.owns, ["attached:drafts/x.md", "attached:../out.md", "attached:~/x.md", "dbrow:a:b:1"]))


def test_gitignore_files_agree_with_git(tmp_path):
    files = ["docs/a.md", "docs/a.txt", "docs/top.md", "docs/sub/top.md", "docs/sub/a.txt", "docs/sub/b.txt"]
    write(tmp_path, dict.fromkeys([*files, "docs/build/x.md", "docs/only/keep.md", "docs/only/drop.md"], "text"))
    rules = {".gitignore": "*.txt\r\nbuild/\r\n", "docs/.gitignore": "/top.md\n!\nonly/*\n!only/keep.md\n"}
    write(tmp_path, rules | {"docs/sub/.gitignore": "!a.txt\n"})
    git(tmp_path, "init", "-q")
    listed = git(tmp_path, "ls-files", "-o", "--exclude-standard", "docs").split()
    assert names(inputs(tmp_path, input_files=["docs"])[0]) == [name for name in listed if ".git" not in name]


def test_a_gitignore_that_lists_what_is_allowed_lets_folders_through(tmp_path):
    write(tmp_path, dict.fromkeys(["docs/a.md", "docs/a.txt", "docs/sub/deep/b.md", "docs/sub/b.txt"], "text"))
    write(tmp_path, {"docs/.gitignore": "*\n!*/\n!*.md\n"})
    assert names(inputs(tmp_path, input_files=["docs"])[0]) == ["docs/a.md", "docs/sub/deep/b.md"]


@pytest.mark.parametrize("pattern", ["notes", "/notes/", "notes/*", "notes/**", "*"])
def test_a_named_folder_is_read_although_it_is_ignored(tmp_path, pattern):
    write(tmp_path, {".git/HEAD": "", ".gitignore": f"{pattern}\n*.txt", "notes/s/a.md": "a", "notes/b.txt": "b"})
    assert names(inputs(tmp_path, input_files=["notes"])[0]) == ["notes/s/a.md"]


def test_ids_are_the_same_in_every_clone(tmp_path, monkeypatch):
    write(tmp_path, dict.fromkeys([".claude/a.md", "near/b.md", "app/docs/c.md", "app/d.md", "far/e.md"], "text"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("FAR", str(tmp_path / "far"))
    opened = inputs(
        tmp_path / "app", input_files=["~/.claude/", "../near", str(tmp_path / "app/docs"), "./d.md", "${FAR}"]
    )
    assert sum(map(names, opened), []) == ["~/.claude/a.md", "../near/b.md", "docs/c.md", "d.md", "${FAR}/e.md"]


def test_the_more_specific_folder_wins(tmp_path):
    write(tmp_path, {"notes/a.md": "a", "notes/work/b.md": "b"})
    items = [{"path": "notes", "scope": "home"}, {"path": "notes/work", "scope": "work"}, "notes/"]
    outer, inner, again = inputs(tmp_path, input_files=items)
    assert not outer.owns("attached:notes/work/gone.md") and inner.owns("attached:notes/work/gone.md")
    assert scanned(outer).scopes == {"attached:notes/a.md": "home"}
    assert scanned(inner).scopes == {"attached:notes/work/b.md": "work"}
    assert again.name != outer.name and not again.owns("attached:notes/a.md")
    with pytest.raises(InputAwayError, match="twice"):
        scanned(again)


@pytest.mark.parametrize(
    ("path", "cause"), [("gone", "No such"), ("${NOT_SET}", "NOT_SET"), ("memory", "memory folder")]
)
def test_a_folder_that_is_away_says_why(tmp_path, path, cause):
    (tmp_path / "memory").mkdir()
    [source] = inputs(tmp_path, input_files=[path])
    assert not source.owns("attached:other.md")
    with pytest.raises(InputAwayError, match=cause):
        scanned(source)


def test_the_signature_follows_edits_and_settings(tmp_path):
    def signature(scope=None, **keys):
        [source] = scanned(inputs(tmp_path, input_files=[{"path": "a.md", "scope": scope}], **keys)[0]).sources.values()
        source.read()
        return source.signature

    write(tmp_path, {"a.md": "one"})
    first, status = signature(), (tmp_path / "a.md").stat()
    assert signature() == first
    assert len({first, signature("x"), signature(max_source_bytes=500), signature(redact=["email"])}) == 4
    write(tmp_path, {"a.md": "two"})
    os.utime(tmp_path / "a.md", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert signature() != first


def test_odd_and_vanishing_files_fail_alone(tmp_path):
    write(tmp_path, {"d/gone.md": "a", "d/junk.txt": bytes(range(256)) * 9, os.fsdecode(b"d/caf\xe9.md"): "fine"})
    odd, gone, junk = scanned(inputs(tmp_path, input_files=["d"])[0]).sources.values()
    (tmp_path / "d/gone.md").unlink()
    assert odd.id.encode() and odd.read().parts[0].text == "fine"
    for source, cause in ((gone, "No such file"), (junk, "binary")):
        with pytest.raises(SourceError, match=cause):
            source.read()


def test_an_unreadable_subfolder_makes_the_scan_incomplete(tmp_path):
    write(tmp_path, {"d/locked/a.md": "a", "d/z.md": "z"})
    script = (
        "import pathlib, sys; from tests.sources.reading import inputs, scanned;"
        "found = scanned(inputs(pathlib.Path(sys.argv[1]), input_files=['d'])[0]); print(found.ids, found.scan)"
    )
    # Root reads everything unless it gives up the right to.
    limited = [program("setpriv"), "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    (tmp_path / "d/locked").chmod(0)
    try:
        printed = subprocess.check_output([*limited, sys.executable, "-c", script, tmp_path], text=True)
    finally:
        (tmp_path / "d/locked").chmod(0o700)
    assert "['attached:d/z.md']" in printed and "complete=False" in printed and "Permission denied" in printed


@pytest.mark.parametrize("pattern", ["own/**", "docs/own/**", "./docs/own", "own\\**", "docs\\own\\"])
def test_exclude_as_people_type_it(tmp_path, pattern):
    write(tmp_path, {"docs/a.md": "a", "docs/own/b.md": "b"})
    assert names(inputs(tmp_path, input_files=[{"path": "docs", "exclude": [pattern]}])[0]) == ["docs/a.md"]


def test_a_scope_from_a_variable(tmp_path, monkeypatch):
    write(tmp_path, {"docs/a.md": "a"})
    with closing(sqlite3.connect(tmp_path / "chat.db")) as db:
        db.executescript("CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT); INSERT INTO notes VALUES (1, 'Hi')")
    database = {"driver": "sqlite", "path": "chat.db", "scope": "${WHOSE}"}
    for each in inputs(tmp_path, input_files=[{"path": "docs", "scope": "${WHOSE}"}], input_dbs=[database]):
        monkeypatch.delenv("WHOSE", raising=False)
        with pytest.raises(InputAwayError, match="WHOSE"):
            scanned(each)
        monkeypatch.setenv("WHOSE", "home")
        assert list(scanned(each).scopes.values()) == ["home"]


def test_what_a_repository_excludes_stays_out_in_its_worktrees(tmp_path):
    write(tmp_path, {"main/docs/a.md": "a"})
    git(commit(tmp_path / "main"), "worktree", "add", "../branch")
    write(tmp_path, {"main/.git/info/exclude": "private.md\n", "branch/docs/private.md": "mine"})
    for folder in ("branch", "branch/docs"):
        assert names(inputs(tmp_path, input_files=[folder])[0]) == ["branch/docs/a.md"]


@pytest.mark.parametrize("count", [2, 3])
def test_a_folder_that_lost_everything_is_away_until_that_is_confirmed(tmp_path, count):
    write(tmp_path, {f"drive/{n}.md": "text" for n in range(count)})
    [source] = inputs(tmp_path, input_files=["drive"])
    last = scanned(source).scan.cursor
    for file in (tmp_path / "drive").iterdir():
        file.unlink()
    if count == 3:
        for scan in (Scan(last), Scan(last_cursor=last)):
            with pytest.raises(InputAwayError, match=r"drive is empty.*put any file there"):
                list(source.sources(scan))
        write(tmp_path, {"drive/.keep": ""})
    scan = Scan(last_cursor=last)
    assert list(source.sources(scan)) == [] and scan.complete
    (tmp_path / "drive/.keep").unlink(missing_ok=True)
    assert scanned(source, scan.cursor).scan.complete


def test_an_empty_mount_point_is_away_from_the_start(tmp_path, monkeypatch):
    for name in ("my nas", "mnt/usb", "mnt/disk/notes", "old"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "link").symlink_to("mnt/usb")
    write(tmp_path, {"fstab": f"#/dev/sdb {tmp_path}/old ext4\nnas:/x\t{tmp_path}/my\\040nas/ nfs defaults 0 0\n"})
    monkeypatch.setattr(mounts, "FSTAB", tmp_path / "fstab")
    monkeypatch.setattr(mounts, "MOUNT_PARENTS", (tmp_path / "mnt",))
    for path in ("my nas", "mnt/usb", "link"):
        with pytest.raises(InputAwayError, match="not mounted"):
            scanned(inputs(tmp_path, input_files=[path])[0])
    for path in ("old", "mnt/disk/notes"):
        assert scanned(inputs(tmp_path, input_files=[path])[0]).scan.complete
