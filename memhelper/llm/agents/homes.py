"""Sets up where an agent keeps its settings and finds its login."""

from contextlib import suppress
from pathlib import Path

from memhelper.config import Ai, Config
from memhelper.errors import ConfigError
from memhelper.llm.agents.call import Agent


def prepare_home(agent: Agent, config: Config, ai: Ai) -> dict[str, str]:
    """Return the variables that point the agent at its home. With neither setting given, it uses the user's own."""
    shared = None
    if ai.cli_auth_home:
        shared = config.path(ai.cli_auth_home, "ai.cli_auth_home")
    if shared and not shared.is_dir():
        raise ConfigError(f"ai.cli_auth_home is {shared}, which is no folder. Name the one that holds the login.")
    if not ai.cli_session_home:
        return {name: str(shared) for name, folder in agent.home_variables.items() if shared and not folder}
    home = config.path(ai.cli_session_home, "ai.cli_session_home")
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    variables = {name: str(home / folder) for name, folder in agent.home_variables.items()}
    if shared and not shared.samefile(home):
        _link(home / agent.login_file, shared / agent.login_file)
        if agent.login_variable:
            variables[agent.login_variable] = str(shared)
    return variables


def _link(link: Path, login: Path) -> None:
    """A link, because a copy would go stale when the token is renewed. A login made in the private home stays."""
    link.parent.mkdir(exist_ok=True)
    if link.is_symlink() and link.readlink() != login:
        link.unlink(missing_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(login)
