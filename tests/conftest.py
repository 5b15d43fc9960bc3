import os
import re

import pytest

from tests.openai_stand_in import OpenAIStandIn

pytest_plugins = ["tests.backends"]


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    """No test may reach a real provider, or the config of whoever runs it."""
    for name in list(os.environ):
        if name.startswith("MEMHELPER_") or name.endswith(("_API_KEY", "_BASE_URL")):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """Where the personal store goes. No test may see that of whoever runs it."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    return folder


@pytest.fixture
def home(tmp_path, new_home):
    return new_home(tmp_path / "home")


def unsure_of_all(prompt):
    slugs = re.findall(r'<memory slug="(.+?)"', prompt)
    return {"verdicts": [{"slug": slug, "verdict": "unsure"} for slug in slugs]}


class Model:
    """The scripted model of a home. `reply` is a list of actions, or a function from the prompt to any answer.

    `mend` is the same for the questions about changed memories. Without it, the model is unsure of each.
    """

    def __init__(self):
        self.reply, self.prompts = [], []
        self.mend = unsure_of_all
        self.mend_prompts = []

    def __call__(self, body):
        if body["messages"][-1]["content"].startswith("Changes:"):
            self.mend_prompts.append(prompt := body["messages"][-1]["content"])
            return self.mend(prompt) if callable(self.mend) else self.mend
        self.prompts.append(prompt := body["messages"][-1]["content"])
        answer = self.reply(prompt) if callable(self.reply) else self.reply
        return {"actions": answer} if isinstance(answer, list) else answer


@pytest.fixture
def model(home):
    with OpenAIStandIn(scripted := Model()) as server:
        (home.root / "notes").mkdir()
        ai = {"provider": "openai", "model": "scripted", "api_key": "test", "base_url": server.url}
        home.configure(ai=ai, input_files=["notes"])
        yield scripted
