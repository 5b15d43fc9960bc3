"""Asks git about a repository: its folders, what it ignores and who removed a file. It also makes commits."""

import os
import shutil
import time
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from memhelper.disk.checkouts import checkout_of
from memhelper.disk.git import GitError, run_git
from memhelper.filenames import from_os, to_os

_REFLOG_STEPS = 100
_LOG_COMMITS = 2000
_LONG_LOCK_SECONDS = 60
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG", "rebase-merge", "rebase-apply")


class GitFolders(NamedTuple):
    """Where a checkout's parts are, with links resolved."""

    hooks: Path
    repository: Path  # the git folder that all its worktrees share
    top: Path


def git_folders(folder: Path) -> GitFolders:
    """Ask git, which knows about core.hooksPath and worktrees, for the checkout round a folder. Raises GitError."""

    def ask(*question: str) -> Path:
        answer = os.fsdecode(run_git(folder, "rev-parse", *question))
        return (folder / answer.removesuffix("\n")).resolve()

    return GitFolders(hooks=ask("--git-path", "hooks"), repository=ask("--git-common-dir"), top=ask("--show-toplevel"))


def git_ignores(path: Path) -> bool | None:
    """Ask git whether it ignores a path. The answer is None outside a repository, and without git."""
    if not checkout_of(str(path.parent)):
        return None
    folder = next(filter(os.path.isdir, path.parents))
    try:
        return bool(run_git(folder, "check-ignore", "--", f"./{path.relative_to(folder).as_posix()}", accept=1))
    except GitError:
        return None


class Repository:
    """The repository round a folder. Paths are relative to that folder."""

    def __init__(self, folder: Path, git_folder: Path) -> None:
        self._folder = folder
        self._git_folder = git_folder
        self.lock = git_folder / "index.lock"

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        """Return the repository that holds a folder, or None if there is none or git cannot be run."""
        if not checkout_of(os.path.realpath(folder)):
            return None
        try:
            git_folder = run_git(folder, "rev-parse", "--absolute-git-dir")
        except GitError:
            return None
        return cls(folder, Path(os.fsdecode(git_folder).strip()))

    def is_writing(self) -> bool:
        """Tell whether a git command is changing the index right now."""
        return self.lock.exists()

    def is_busy(self) -> bool:
        return self.is_writing() or self.is_unfinished()

    def is_unfinished(self) -> bool:
        """Tell whether a merge, a rebase or the like is under way."""
        return any((self._git_folder / name).exists() for name in _UNFINISHED)

    def require_no_old_lock(self) -> None:
        """Raise GitError for a lock that a killed git may have left. Only a person can tell, so it is not removed."""
        try:
            age = time.time() - self.lock.stat().st_mtime
        except FileNotFoundError:
            return
        if abs(age) > _LONG_LOCK_SECONDS:
            raise GitError(
                f"{self.lock} is over a minute old, and commits and the recording of deletions wait for it. "
                "If no git command is running, delete that file."
            )

    def is_on_branch(self) -> bool:
        return bool(self._git("symbolic-ref", "--quiet", "HEAD", accept=1))

    def tracked(self) -> set[str]:
        return self._listed("ls-files")

    def ever_committed(self) -> set[str]:
        """Return the files that any commit of any branch has had."""
        return self._listed("log", "--all", "--format=", "--name-only", "--no-renames", "--relative", "--", ".")

    def has_folder_at_head(self) -> bool:
        """Tell whether any file in the folder is committed."""
        return bool(self._commit_named("HEAD:./"))

    def has_changes(self) -> bool:
        """Tell whether `git status` lists anything in the folder."""
        return bool(self._git("status", "--porcelain", "--untracked-files=normal", "--", "."))

    def unchanged(self) -> set[str]:
        """Return the committed files that have no changes."""
        committed = self._listed("ls-tree", "-r", "--name-only", "HEAD", accept=128)
        return committed - self._listed("diff", "--name-only", "--no-renames", "--relative", "HEAD", accept=128)

    def was_switched(self, path: str) -> bool:
        """Tell whether a file is as a switch of branches, a reset or a rebase left it."""
        if self._git("status", "--porcelain", "--untracked-files=all", "--ignored", "--", path):
            return False
        return self._last_actions({path}).get(path, "").startswith(("checkout", "reset", "rebase"))

    def removed_by_git(self, paths: set[str]) -> set[str]:
        """Return those of these missing files that HEAD last lost through a checkout, reset, merge, pull or stash."""
        undecided = paths - self.tracked()
        undecided -= self._listed("ls-tree", "-r", "--name-only", "HEAD", accept=128)
        stashed = self._listed("ls-tree", "-r", "--name-only", "stash^3", accept=128)
        stashed |= self._listed("ls-tree", "-r", "--name-only", "stash", accept=128)
        actions = self._last_actions(undecided)
        removed = {path for path, action in actions.items() if not action.startswith("commit")}
        return removed | ((undecided - actions.keys()) & stashed)

    def _last_actions(self, paths: set[str]) -> dict[str, str]:
        """Return, for each path, the reflog's words for the last move of HEAD that changed it."""
        undecided = set(paths)
        actions: dict[str, str] = {}
        reflog = self._git("reflog", f"-{_REFLOG_STEPS}", "--format=%H %gs", accept=128).splitlines()
        for step, step_before in pairwise(reflog):
            if not undecided:
                break
            new, _, action = step.partition(" ")
            old = step_before.partition(" ")[0]
            changed = undecided & self._listed("diff", "--name-only", "--no-renames", "--relative", old, new)
            undecided -= changed
            actions |= dict.fromkeys(changed, action)
        return actions

    def committed_times(self) -> dict[str, str]:
        """Return when each unchanged file directly in the folder was committed. Unlike file times, clones agree."""
        options = ("--name-only", "--no-renames", "--relative", "-z")
        here = ("--", ":(glob)*")
        changed = set(self._git("diff", *options, "HEAD", *here, accept=128, literal=False).split("\0"))
        log = self._git("log", f"-{_LOG_COMMITS}", "--format=%x01%aI", *options, *here, accept=128, literal=False)
        times: dict[str, str] = {}
        for commit in log.split("\x01")[1:]:
            when, *names = (field.strip("\n") for field in commit.split("\0"))
            for name in names:
                if name not in changed:
                    times.setdefault(name, when)  # the log starts with the newest commit
        return times

    def at_head(self, paths: list[str]) -> dict[str, bytes]:
        """Return those of the files that are committed, as a checkout would write them."""
        if not paths:
            return {}
        rows = self._rows_at_head()
        committed = [path for path in paths if path in rows]
        # Each line is a blob's id, and the path by which git chooses its filters.
        wanted = "".join(rows[path].split(" ", 2)[2].replace("\n", " ") + "\n" for path in committed)
        # The size that git would print is that before the filters, so a marker parts the files.
        marker = os.urandom(16).hex()
        output = run_git(self._folder, "cat-file", "--filters", f"--batch={marker}", given=os.fsencode(to_os(wanted)))
        contents = output.split(f"{marker}\n".encode())[1:]
        return {path: data.removesuffix(b"\n") for path, data in zip(committed, contents, strict=False)}

    def commit(self, paths: list[str], message: str) -> None:
        """Commit these files and nothing else, whatever a person has staged.

        No path is passed as a pathspec, because git matches each pathspec against each file in the index.
        """
        tracked = self.tracked()
        new = {path for path in paths if path not in tracked and (self._folder / path).exists()}
        known = tracked.intersection(paths) | (new - self._ignored(new))
        if not known:
            return
        self._stage(known)
        staged = known & self._listed("diff", "--cached", "--name-only", "--no-renames", "--relative")
        if not staged:
            return
        try:
            self._commit_only(staged, message)
        except GitError:  # or they would join a person's next commit
            self._unstage(staged)
            raise

    def _commit_only(self, paths: set[str], message: str) -> None:
        """Commit from a temporary index that holds HEAD and these files, as `git commit --only` does."""
        identity = []
        if not self._git("config", "user.email", accept=1):
            identity = ["-c", "user.name=memhelper", "-c", "user.email=memhelper@localhost"]
        head = self._commit_named("HEAD")
        with TemporaryDirectory(prefix="memhelper-") as scratch:
            index = Path(scratch, "index")
            if head:
                shutil.copy2(self._git_folder / "index", index)  # its file times save reading the whole checkout
                run_git(self._folder, "read-tree", "--reset", head, index=index)
            self._stage(paths, index)
            run_git(self._folder, *identity, "commit", "--quiet", "--message", message, index=index)
        self._undo_if_overtaken(head, message)

    def _undo_if_overtaken(self, expected_parent: str, message: str) -> None:
        """Take our commit back if a person's came just before it. Theirs is not in our index, so ours reverts it."""
        newest = self._git("log", "-1", "--no-show-signature", "--format=%H%x00%P%x00%s")
        commit, parent, subject = newest.split("\0")
        if parent != expected_parent and message.partition("\n")[0] in subject:
            self._git("update-ref", "-m", "memhelper: undo an overtaken commit", "HEAD", parent, commit)
            raise GitError("Another commit was made at the same moment. The next tick tries again.")

    def _commit_named(self, name: str) -> str:
        """Return the id of a commit, or the empty string if there is none."""
        return self._git("rev-parse", "--quiet", "--verify", name, accept=1).strip()

    def _ignored(self, paths: set[str]) -> set[str]:
        listed = self._git("check-ignore", "--no-index", "-z", "--stdin", given=_lines(paths), accept=1, literal=False)
        return set(listed.split("\0"))

    def _stage(self, paths: set[str], index: Path | None = None) -> None:
        given = os.fsencode(to_os(_lines(paths)))
        run_git(self._folder, "update-index", "--add", "--remove", "-z", "--stdin", given=given, index=index)

    def _unstage(self, paths: set[str]) -> None:
        rows = self._rows_at_head()
        self._git("update-index", "--force-remove", "-z", "--stdin", given=_lines(paths - rows.keys()))
        self._git("update-index", "-z", "--index-info", given=_lines(rows[path] for path in paths & rows.keys()))

    def _rows_at_head(self) -> dict[str, str]:
        """Return, by path, each committed file's row in `ls-tree`: mode, type, id and path from the checkout's top."""
        prefix = self._git("rev-parse", "--show-prefix").removesuffix("\n")
        rows = self._listed("ls-tree", "-r", "--full-name", "HEAD", accept=128)
        return {row.partition("\t")[2].removeprefix(prefix): row for row in rows if row}

    def _listed(self, command: str, *arguments: str, accept: int = 0) -> set[str]:
        """Run a command that lists paths, and return them."""
        return set(self._git(command, "-z", *arguments, accept=accept).split("\0"))

    def _git(self, *arguments: str, given: str = "", accept: int = 0, literal: bool = True) -> str:
        if literal:
            arguments = ("--literal-pathspecs", *arguments)
        output = run_git(self._folder, *arguments, given=os.fsencode(to_os(given)), accept=accept)
        return from_os(os.fsdecode(output))


def _lines(items: Iterable[str]) -> str:
    """Return the input for a command with `-z`, in the order of git's index."""
    return "".join(f"{item}\0" for item in sorted(items))
