"""Do the hooks show the memories that a prompt or an edit needs, and nothing else?

python benchmarks/hooks.py [SET.json...] [--config 'semantic: true']

A model wrote each set in hook_sets/ for a public repository: memories, prompts and edits. It labelled each event with
the memories that it needs, and with those that are allowed because they would do no harm.

precision            the share of the memories shown that were needed or allowed
quiet                the share of the events that need nothing and got only what is allowed
task_hit, edit_hit   the share of the needed memories that a prompt, or an edit, got
"""

import argparse
import json
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from memhelper import Memhelper
from memhelper.config import load_config
from memhelper.integrations.hooks.answer import answer
from memhelper.integrations.hooks.event import HookEvent
from memhelper.together.opening import Stores

SETS = sorted(Path(__file__).with_name("hook_sets").glob("*.json"))


def write_project(root, memories, extra_config):
    """Write and index the memories, and return the config."""
    (root / "memory").mkdir()
    for memory in memories:
        header = json.dumps({"description": memory["description"], "metadata": {"kind": memory["kind"]}})
        text = f"---\n{header}\n---\n\n{memory['content']}\n"
        (root / "memory" / f"{memory['slug']}.md").write_text(text, encoding="utf-8")
    file = root / "memhelper.yaml"
    file.write_text(f"output: memory\nprojects: [{{path: .}}]\n{extra_config}\n")
    Memhelper(file).work()
    return load_config(file)


def shown_for(config, root, labelled):
    """Return the slugs that the hook shows. The event names no conversation, so each one starts afresh."""
    if labelled["type"] == "edit":
        written = {"file_path": labelled["file"], "content": labelled["added"]}
        event = HookEvent("PreToolUse", tool_name="Write", tool_input=written)
    else:
        event = HookEvent("UserPromptSubmit", prompt=labelled["prompt"])
    block = answer(Stores(config, None), event, str(root), None).get("additionalContext", "")
    return set(re.findall(r"(?m)^## (\S+)", block))


def measure(file, extra_config=""):
    labels = json.loads(file.read_text(encoding="utf-8"))
    figures = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        config = write_project(root, labels["memories"], extra_config)
        for event in labels["events"]:
            shown = shown_for(config, root, event)
            needed = set(event["needs"])
            fair = needed.union(event["allowed"])
            figures["precision"] += [slug in fair for slug in shown]
            if needed:
                figures[f"{event['type']}_hit"].append(len(shown & needed) / len(needed))
            else:
                figures["quiet"].append(shown <= fair)
    return {name: round(mean(values or [0]), 2) for name, values in sorted(figures.items())}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", type=Path, default=SETS)
    parser.add_argument("--config", default="", help="YAML that is added to the config")
    arguments = parser.parse_args()
    for each in arguments.sets:
        print(each.stem, json.dumps(measure(each, arguments.config)))
