import json
import subprocess
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO

import pytest
from mcp import Client, StdioServerParameters

from memhelper.cli.main import main
from memhelper.config import personal_config_file
from memhelper.personal.settings import register
from tests.home import PROGRAMS, Home, Ran


class Clone(Home):
    """A git repository in which commands, hooks and servers run as they do for a person: with no --config."""

    def __init__(self, root, has_config=True):
        super().__init__(root)
        self.configure(projects=[{"path": "."}])
        if not has_config:
            self.config.unlink()
        self.write("src/pay.py", "def charge(order):\n    return order.total\n")
        self.commit()

    def learn(self):
        self.scope = register(self.root)
        return self

    def run(self, *arguments):
        with chdir(self.root), redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
            status = main(list(map(str, arguments)))
        return Ran(status, out.getvalue(), err.getvalue())

    def hook(self, name, **fields):
        """What the hook tells the agent."""
        event = json.dumps({"hook_event_name": name, "cwd": str(self.root), **fields})
        ran = subprocess.run([PROGRAMS / "memhelper", "hook"], input=event, capture_output=True, text=True, check=True)
        assert "memhelper:" not in ran.stderr
        if not ran.stdout:
            return ""
        return json.loads(ran.stdout)["hookSpecificOutput"]["additionalContext"]

    def agent(self, *flags):
        environment = {"XDG_DATA_HOME": str(personal_config_file().parent.parent)}
        program = str(PROGRAMS / "memhelper-mcp")
        return Client(StdioServerParameters(command=program, args=list(flags), env=environment, cwd=self.root))

    def tracked_text(self):
        """All that `git add --all` would give the team."""
        self.git("add", "--all")
        return self.git("diff", "--cached")


@pytest.fixture(autouse=True)
def scratch_user(tmp_path, monkeypatch):
    """No test may see the cache or the client settings of whoever runs it."""
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "user"))


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def clone(tmp_path):
    return lambda name, **options: Clone(tmp_path / name, **options)


@pytest.fixture
def shop(clone):
    """A repository with the team's config, in which I learn."""
    return clone("shop").learn()
