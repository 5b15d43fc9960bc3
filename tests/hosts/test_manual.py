"""Runs every shell command of docs/postgresql.md, as it is written there."""

import glob
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.home import PROGRAMS, PROJECT
from tests.needs import program

# With a network of its own the page's ports are free, and with its own process ids all that it starts ends with it.
# PostgreSQL refuses to run as root, so the caller has another number in there.
APART = [
    *("--user", "--map-user=65534", "--map-group=65534", "--keep-caps"),
    *("--net", "--pid", "--fork", "--kill-child", "--mount-proc"),
]


def sections():
    page = (PROJECT / "docs/postgresql.md").read_text()
    for heading, text in re.findall(r"(?ms)^## (.+?)\n(.*?)(?=^## |\Z)", page):
        yield heading, "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", text))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("manual")


@pytest.fixture(scope="module")
def printed(folder):
    """What the commands of each section have printed. None of them may fail."""
    initdb = program("initdb", *sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True))
    others = [initdb, program("pgbouncer", "/usr/sbin"), program("ip", "/usr/sbin"), program("curl")]
    path = [PROGRAMS, *(Path(each).resolve().parent for each in others), os.environ["PATH"]]
    script = "ip link set lo up\n"
    for heading, commands in sections():
        script += f'echo "\n## {heading}"\n{commands}'
    log = folder / "printed"
    with open(log, "w") as out:
        done = subprocess.run(
            [program("unshare"), *APART, "timeout", "900", "bash", "-e", "-o", "pipefail", "-c", script],
            cwd=folder,
            env={"PATH": os.pathsep.join(map(str, path)), "HOME": str(folder), "LANG": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=out,
        )
    assert done.returncode == 0, log.read_text()
    return dict(re.findall(r"(?ms)^## (.+?)\n(.*?)(?=^## |\Z)", log.read_text()))


def test_what_one_server_takes_the_other_recalls(printed):
    assert "Ann keeps bees." in printed["Two servers"]
    assert "My hives are in the orchard." in printed["Two servers"]
    assert "memhelper_worker_active 1.0" in printed["Two servers"]


def test_the_second_worker_takes_over_with_the_firsts_entries(printed):
    assert '"status": "applied"' in printed["A takeover"]
    assert sorted(re.findall(r"Ann .*\.$", printed["A takeover"], re.MULTILINE)) == [
        "Ann keeps bees.",
        "Ann sells honey.",
    ]


def test_a_dump_alone_brings_back_entries_turns_and_tokens(printed):
    assert "Ann keeps bees." in printed["Backup and restore"]
    assert "My hives are in the orchard." in printed["Backup and restore"]


@pytest.mark.parametrize("section", ["A standby for reads", "PgBouncer"])
def test_other_ways_to_read(printed, section):
    assert "Ann keeps bees." in printed[section]


def test_after_an_erase_only_the_backup_and_the_log_of_writes_have_the_text(printed, folder):
    holders = set()
    for file in folder.rglob("*"):
        if file.is_file() and re.search(rb"keeps bees|in the orchard", file.read_bytes()):
            holders.add("/".join(file.relative_to(folder).parts[:2]))
    assert "primary/pg_wal" in holders
    assert not holders & {"primary/base", "primary.log", "worker-1/memory", "worker-2/memory"}
