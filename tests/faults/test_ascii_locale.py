import json
import os
import subprocess
import sys

from memhelper import Memhelper
from tests.home import PROGRAMS, Home

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def under_ascii(*command, given=""):
    done = subprocess.run(command, env=os.environ | ASCII, input=given, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def accented_home(tmp_path, **settings):
    home = Home(tmp_path / "Zoë")
    home.write("memhelper.yaml", json.dumps(home.settings | settings, ensure_ascii=False))
    home.memory = Memhelper(home.config)
    return home


def test_the_library_gives_the_same_store_as_under_utf_8(tmp_path):
    inputs = [{"path": "Bücher", "exclude": ["geheim-ü.md"]}]
    home = accented_home(tmp_path, ai={"provider": "extractive"}, input_files=inputs, git={"commit": True})
    home.write("Bücher/Köln.md", "# Größe\n\nKöln ist groß.\n")
    home.write("Bücher/geheim-ü.md", "Not to be read.\n")
    home.note("café", "Le café est fermé.")
    home.commit()
    home.git("config", "user.name", "Test")
    home.git("config", "user.email", "test@example.com")
    home.memory.propose("remember", content="Müller zahlt bar.", scope="Jörg")
    program = "import json, sys, memhelper; print(json.dumps(memhelper.Memhelper(sys.argv[1]).work()))"

    assert json.loads(under_ascii(sys.executable, "-c", program, home.config))["problems"] == []
    assert sorted(home.slugs()) == ["café", "köln-größe"]
    assert home.entry("köln-größe")["sources"] == ["attached:Bücher/Köln.md"]
    assert home.slugs(scope="Jörg") == ["müller-zahlt-bar"]
    assert home.git("status", "--porcelain") == ""
    assert home.work()["added"] == 0


def test_arguments_pipes_anchors_and_hooks(tmp_path):
    home = accented_home(tmp_path, projects=[{"path": ".", "scope": "Jörg"}])
    home.write("größe.py", "x = 1\n")
    command = [PROGRAMS / "memhelper", "--config", home.config]
    scope = ["--scope", "Jörg"]
    under_ascii(*command, "remember", "Müller zahlt bar.", "--file", home.root / "größe.py", *scope)
    assert home.entry("müller-zahlt-bar", scope="Jörg")["freshness"] == "fresh"
    assert "Müller zahlt bar." in under_ascii(*command, "grab", "Müller", *scope)

    edit = {"file_path": str(home.root / "größe.py"), "content": "x = 2\n"}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": edit, "cwd": str(home.root)}
    assert "zahlt bar" in under_ascii(*command, "hook", given=json.dumps(event | {"session_id": str(tmp_path)}))

    under_ascii(*command, "forget", "müller-zahlt-bar", *scope)
    under_ascii(*command, "restore", "müller-zahlt-bar", *scope)
    assert home.slugs(scope="Jörg") == ["müller-zahlt-bar"]

    under_ascii(*command, "purge", "müller-zahlt-bar", *scope)
    assert not list(home.folder.rglob("*müller*"))
