"""Has conversations captured as they go on and end, and tells a new one where the last one left off."""

from memhelper.config import Config, load_config
from memhelper.errors import MemhelperError
from memhelper.integrations.hooks.event import HookEvent
from memhelper.integrations.hooks.told import already_told, digest
from memhelper.log import Log
from memhelper.personal.scopes import learns_in, load_personal

ENDINGS = ("Stop", "SessionEnd")  # of a turn and of a conversation; they get no answer
_NEW_CONVERSATION = (None, "startup", "clear")  # a resumed, forked or compacted one has its own past


def learn(event: HookEvent, folder: str, log: Log) -> str:
    """Have the personal store read what was said, and return the block for a new conversation, if there is one."""
    if event.hook_event_name not in ("SessionStart", *ENDINGS) or event.agent_id:
        return ""
    try:
        personal = load_personal(log)
        if personal and any(each.capture for each in personal.input_files):
            return _learn(personal, event, folder)
    except (MemhelperError, OSError) as error:  # the team's memory is still worth telling
        log.warning(f"Conversations are not captured. {error}")
    return ""


def _learn(config: Config, event: HookEvent, folder: str) -> str:
    # A prompt needs none of these, and would wait for them to load.
    from memhelper.client.background import tick_in_background
    from memhelper.sources.capture.checkouts import remember_checkouts
    from memhelper.sources.capture.owners import Owners
    from memhelper.sources.model import Workplace

    workplace = Workplace(event.cwd or folder)
    owners = Owners(config)
    if owners.project_of(workplace) is None and learns_in(config, folder):
        config = _with_moved_clone(config, folder)
        owners = Owners(config)
    project = owners.project_of(workplace)
    remember_checkouts(config.folder, owners.seen_checkouts)  # a worktree may be gone before the worker looks
    if project is None:
        return ""

    if event.hook_event_name == "SessionEnd":
        tick_in_background(config, patient=False)
        return ""
    if event.hook_event_name == "Stop" or event.source == "compact":
        tick_in_background(config, patient=True)
        return ""

    from memhelper.client.conversations import catch_up

    left_off = catch_up(config, project, str(event.session_id or ""))
    if event.source not in _NEW_CONVERSATION:
        return ""
    with already_told(event) as told:
        told.update(map(digest, left_off.slugs))
    return left_off.text


def _with_moved_clone(personal: Config, folder: str) -> Config:
    """Correct the path of a repository that is listed under the place where it was before."""
    from memhelper.personal.settings import register

    register(folder)
    return load_config(personal.file, personal.log)
