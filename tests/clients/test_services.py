import os
import signal
import subprocess
from contextlib import contextmanager

from memhelper.config import load_config
from memhelper.integrations.setup.services import supervisord_block
from memhelper.store.heartbeat import read_heartbeat
from memhelper.store.lock import FolderLock
from tests.home import PROGRAMS, PROJECT, eventually
from tests.needs import program


@contextmanager
def supervisord(folder, block):
    settings = "[supervisord]\nnodaemon=true\nlogfile=%(here)s/log\npidfile=%(here)s/pid\nchildlogdir=%(here)s\n"
    (folder / "supervisord.conf").write_text(settings + block)
    process = subprocess.Popen([program("supervisord", PROGRAMS), "-c", folder / "supervisord.conf"], cwd=folder)
    try:
        yield lambda: (folder / "log").read_text()
    finally:
        process.terminate()
        process.wait()


def test_supervisord_restarts_a_killed_worker_and_stops_it_cleanly(home, user):
    home.note("first", "The kiln is fired on Mondays.")
    with supervisord(user, home.ok("setup", "supervisord")) as log:
        first = eventually(lambda: read_heartbeat(load_config(home.config)).pid)
        eventually(lambda: "RUNNING" in log())
        os.kill(first, signal.SIGKILL)
        eventually(lambda: read_heartbeat(load_config(home.config)).pid != first and log().count("RUNNING") == 2)
        home.note("second", "The glaze needs two days.")
        eventually(lambda: home.slugs("glaze") == ["second"])
    assert "terminated by SIGKILL" in log() and "stopped: memhelper (exit status 0)" in log()
    assert not FolderLock(home.folder).is_taken()


def test_the_shipped_block_is_the_printed_one():
    command = ["/opt/memhelper/.venv/bin/memhelper-worker", "/srv/memory/memhelper.yaml"]
    block = supervisord_block(command, "memhelper", {"HOME": "/home/memhelper"}, ["OPENAI_API_KEY"])
    assert (PROJECT / "docs/supervisord.conf").read_text() == block


def test_the_systemd_unit_is_printed_installed_and_removed(home, user, monkeypatch):
    monkeypatch.setenv("XAI_API_KEY", "never-written")
    unit, file = (
        home.configure(ai={"provider": "xai"}).ok("setup", "systemd"),
        user / ".config/systemd/user/memhelper.service",
    )
    assert "XAI_API_KEY" in unit and "never-written" not in unit and not file.exists()
    assert "/Ana's 100%% #1 ;$$x/memhelper.yaml\"\n" in unit
    home.ok("setup", "systemd", "--user")
    assert file.read_text() == unit
    home.ok("setup", "systemd", "--remove")
    assert not file.exists()
    file.write_text("[Unit]\n")
    assert home.run("setup", "systemd", "--user").status == 1 and file.read_text() == "[Unit]\n"
