"""Lists the commands as `--help` shows them.

Each module here does one job, and has the code of its commands in `HANDLERS`. Only the chosen one is imported.
"""

from typing import NamedTuple


class Command(NamedTuple):
    module: str
    summary: str


SECTIONS = {
    "Start": {
        "init": Command("start", "write a config and run the first tick"),
        "demo": Command("demo", "watch the whole pipeline offline, in a temporary folder"),
        "sync": Command("start", "run one tick now"),
        "status": Command("start", "the worker, the sources, the backlog and model use"),
    },
    "Read": {
        "grab": Command("read", "the entries that best match a query"),
        "inject": Command("read", "a block of memories for a prompt"),
        "show": Command("read", "an entry and its neighbourhood"),
        "why": Command("read", "an entry's evidence, anchors and history"),
        "list": Command("read", "entries, newest first"),
        "state": Command("read", "current values and how they came about"),
    },
    "Write": {
        "remember": Command("write", "add an entry"),
        "update": Command("write", "change an entry"),
        "forget": Command("write", "move an entry to the archive"),
        "restore": Command("write", "bring an entry or an earlier version back from the archive"),
        "link": Command("write", "add or remove a typed link"),
        "mark": Command("write", "set the status of a todo or document"),
        "assert": Command("write", "set a value, or add to it"),
    },
    "Decide": {
        "review": Command("decide", "walk through candidates, conflicts, and suspect or misleading entries"),
        "rate": Command("decide", "say that an entry helped, or that it misled"),
        "approve": Command("decide", "let readers see a candidate"),
        "reject": Command("decide", "archive a candidate"),
        "promote": Command("decide", "make an entry ground truth that no model or agent may change"),
        "demote": Command("decide", "make a promoted entry a normal one"),
        "conflicts": Command("decide", "list open conflicts, or look for more"),
        "resolve": Command("decide", "keep one side of a conflict, or both"),
        "share": Command("decide", "move a personal entry to the team's folder, without its quote"),
        "purge": Command("decide", "erase an entry from the folder, archive, index and ledger"),
        "erase": Command("erase", "destroy a whole scope, such as all that is known of one user"),
    },
    "Code": {
        "anchor": Command("write", "tie an entry to files or symbols"),
        "confirm": Command("write", "say that a stale or misleading entry still holds"),
        "check": Command("code", "what a change touches, and whether it breaks a decision"),
        "code": Command("code", "what the code graph knows of a file or project"),
    },
    "Boards": {
        "reserve": Command("write", "lease an entry and its neighbourhood"),
        "release": Command("write", "end a lease"),
        "absorb": Command("write", "copy entries from a board into a scope"),
    },
    "Tools": {
        "setup": Command("setup", "add memhelper to Claude Code, Codex, Cursor, VS Code, a supervisor or git"),
        "doctor": Command("diagnose", "check the installation, and say how to fix it"),
        "lint": Command("diagnose", "broken links, headers, dates and secrets in the memory files"),
        "hook": Command("hook", "answer a hook event of Claude Code or Codex; setup --hooks installs it"),
        "merge-driver": Command("merge", "merge two versions of an entry; git runs it"),
        "serve": Command("serve", "MCP over HTTP, JSON routes and the explorer"),
        "token": Command("serve", "add, list or revoke the server's tokens"),
        "import": Command("exchange", "take in CLAUDE.md, AGENTS.md, Cursor rules, other tools' memories or an export"),
        "export": Command("exchange", "write a scope whole, for another machine"),
        "migrate": Command("migrate", "move the whole store from SQLite to PostgreSQL, or back"),
    },
}
COMMANDS = {name: command for section in SECTIONS.values() for name, command in section.items()}
