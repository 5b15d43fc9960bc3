"""A program for `provider: command` that answers with prepared facts, each when it first sees the fact's quote.

Its argument is a JSON file of `add` actions, from which it removes those that it has given.
"""

import json
import sys
from pathlib import Path

from wording import flattened


def main() -> None:
    file = Path(sys.argv[1])
    request = json.load(sys.stdin)
    prompt = flattened(request["prompt"])
    due = []
    later = []
    for action in json.loads(file.read_bytes()):
        if request["task"] == "distill" and flattened(action["quote"]) in prompt:
            due.append(action)
        else:
            later.append(action)
    file.write_text(json.dumps(later))
    json.dump({"actions": due}, sys.stdout)


if __name__ == "__main__":
    main()
