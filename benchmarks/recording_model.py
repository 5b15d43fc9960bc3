"""A program for `provider: command` that hands each request to another such program, and logs it with its reply.

Its arguments are the log, which gets a line of JSON for each call, and then the other program's command.
"""

import json
import subprocess
import sys
from pathlib import Path


def main() -> None:
    log, *command = sys.argv[1:]
    request = sys.stdin.read()
    reply = subprocess.run(command, input=request, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    with Path(log).open("a", encoding="utf-8") as file:
        print(json.dumps({**json.loads(request), "reply": reply}), file=file)
    print(reply)


if __name__ == "__main__":
    main()
