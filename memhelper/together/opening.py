"""Opens the memory of the folder that a person or their agent works in. Without a personal store it adds nothing."""

from typing import NamedTuple

from memhelper.config import Config
from memhelper.console import Console
from memhelper.disk.worktrees import config_for
from memhelper.errors import ConfigError, NoConfigError
from memhelper.log import Log
from memhelper.personal.scopes import load_personal


class Stores(NamedTuple):
    """The configs that apply in a folder. There is at least one."""

    team: Config | None
    personal: Config | None

    @property
    def main(self) -> Config:
        """The team's config, or else the personal one."""
        config = self.team or self.personal
        assert config
        return config

    def open(self, folder: str | None, default_scope: str | None = None, *, new_is_mine: bool = False) -> Console:
        """Open the memory for work in this folder. `default_scope` is the team's scope that was named for it.

        With `new_is_mine`, an agent's new entries are personal even if I do not learn here.
        """
        if self.personal is None or folder is None:
            return Console(self.main, folder)
        from memhelper.together.console import Together

        return Together(self.team, self.personal, folder, default_scope, new_is_mine)


def find_stores(given: str | None, folder: str | None, log: Log, *, for_proposals: bool = False) -> Stores:
    """Load the config that is named or near, and the personal one. Raises NoConfigError if there is neither.

    A fault in the personal config must not switch off the team's memory and its guard, so it is only logged. With
    `for_proposals` it is raised, as an agent's proposals would otherwise go to the team.
    """
    try:
        team = config_for(given, folder, log)
    except NoConfigError:
        personal = load_personal(log)
        if personal is None:
            raise
        return Stores(None, personal)
    if team.is_personal:
        return Stores(None, team)
    try:
        return Stores(team, load_personal(log))
    except ConfigError as error:
        if for_proposals:
            raise
        log.warning(f"Your personal store is left out. {error}")
        return Stores(team, None)
