"""Writes the config that a team commits. It names no model and nothing of this machine."""

from pathlib import Path

import yaml

from memhelper.config import Config
from memhelper.disk.projects import locate
from memhelper.integrations.setup.files import Edit, edit_text
from memhelper.store.format.editing import with_key
from memhelper.store.format.render import flow

_PROSE_ONLY = ["*.*", "!*.*/", "!*.md", "!*.mdx", "!*.rst", "!*.adoc", "!/docs/**/*.txt"]
_NOT_DOCS = ["CHANGELOG*", "LICENSE*", "vendor/", "third_party/", "fixtures/", "testdata/"]
_NEW_CONFIG = f"""\
# The team's memory. Relative paths start at this file.
output: memory
projects:
  - path: .
# The project's own prose is searched word for word. Nothing of it is copied into the memory folder.
input_files:
  - path: .
    passages: true
    exclude: {flow(_PROSE_ONLY + _NOT_DOCS)}
"""


def new_config(file: Path) -> Edit:
    return Edit(file, None, _NEW_CONFIG.encode())


def completed_config(config: Config) -> Edit:
    """Add the project and its docs to a config that has none. With a model, docs would be distilled, so none then."""

    def complete(text: str | None) -> str:
        text = text or ""
        additions: dict[str, object] = {}
        if not config.projects:
            additions["projects"] = [{"path": "."}]
        if not (config.input_files or config.ai):
            additions["input_files"] = [_docs_input(config)]
        try:
            for key, value in additions.items():
                text = with_key(text.rstrip("\n") + "\n", key, value)
        except yaml.YAMLError:
            raise ValueError("it is no strict YAML, so keys cannot be added to it") from None
        return text

    return edit_text(Path(config.file), complete)


def _docs_input(config: Config) -> dict[str, object]:
    docs: dict[str, object] = {"path": ".", "passages": True, "exclude": _PROSE_ONLY + _NOT_DOCS}
    project = locate(config, config.base)
    if project and project.scope:
        docs["scope"] = project.scope
    return docs
