"""Tells when the worker may change files that nobody asked it to. A clean git checkout must stay clean."""

from memhelper.config import Config
from memhelper.disk.repository import Repository


def may_tidy(config: Config) -> bool:
    """Whether housekeeping can go into a commit that is due anyway, or git does not track the memory folder."""
    repository = Repository.around(config.folder)
    if repository is None or not repository.has_folder_at_head():
        return True
    return is_commit_due(config, repository)


def is_between_commits(config: Config) -> bool:
    """Whether a merge, rebase or bisection is under way. The files then show a state that nobody means to keep."""
    repository = Repository.around(config.folder)
    return repository is not None and repository.is_unfinished()


def is_commit_due(config: Config, repository: Repository) -> bool:
    """Whether the memory folder has changes to commit, or the worker commits its own."""
    if repository.is_unfinished():
        return False
    if config.git.commit and repository.is_on_branch():
        return True
    return repository.has_changes()
