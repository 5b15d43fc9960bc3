"""Reads a whole chat, which is stored as a list of messages or as a tree of which one branch counts."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from memhelper.model import clock, dates
from memhelper.sources.conversations.messages import Fields, is_bookkeeping, object_at, read_message, time_in
from memhelper.sources.conversations.messengers import messenger_turns
from memhelper.sources.identity import digest
from memhelper.sources.model import Turn

_LIST_KEYS = ("messages", "conversation", "conversations", "history", "chat_history", "turns", "contents", "input")
_ID_KEYS = ("conversation_id", "id", "uuid", "chat_id", "session_id", "thread_id")


def turns_in(value: object) -> list[Turn] | None:
    """Return what was said in a decoded JSON value: one message, a list of them, or a whole chat.

    The list is empty if no one says anything, as in a tool call. None means that the value is no conversation.
    """
    if isinstance(value, list):
        return _read_list(value)
    if not isinstance(value, dict):
        return None
    turns = read_exported_chat(value)
    if turns is None:
        turns = _read_listed_chat(value)
    if turns is None:
        turns = read_message(value)
    return turns


def read_exported_chat(chat: Fields) -> list[Turn] | None:
    """Read a chat of ChatGPT, Claude.ai, Open WebUI or a messenger. Its other fields are the client's own."""
    between_people = messenger_turns(chat)
    if between_people is not None:
        return _of_chat(chat, list(by_time(between_people).values()))
    if object_at(object_at(chat, "chat"), "history"):  # Open WebUI exports its rows
        chat = chat["chat"] | {key: value for key, value in chat.items() if value}
    if _is_chatgpt(chat):
        messages = [node.get("message") for node in _branch(chat["mapping"], chat.get("current_node"), "parent")]
    elif isinstance(object_at(chat, "history").get("messages"), dict):
        history = chat["history"]
        messages = _branch(history["messages"], history.get("currentId"), "parentId")
    elif _is_claude(chat):
        messages = _claude_branch(chat)
    else:
        return None
    turns = [turn for message in messages for turn in read_message(message) or ()]
    return _of_chat(chat, turns)


def fields_beside_chat(value: object) -> Fields:
    """Return what an application keeps beside a plain list of messages, such as the customer of a ticket."""
    if not isinstance(value, dict):
        return {}
    key = next((key for key in _LIST_KEYS if isinstance(value.get(key), list) and _read_list(value[key])), None)
    if key is None or read_exported_chat(value) is not None:
        return {}
    return {name: item for name, item in value.items() if name != key and not is_bookkeeping(name)}


def _read_listed_chat(chat: Fields) -> list[Turn] | None:
    """Read a chat that has a plain list of messages under one of its keys."""
    for key in _LIST_KEYS:
        if isinstance(chat.get(key), list):
            turns = _read_list(chat[key])
            if turns is not None:
                return _of_chat(chat, turns)
    return None


def with_own_name(turns: list[Turn], name: str) -> list[Turn]:
    """Keep a chat that has no name apart from the others in its file."""
    if all(turn.conversation for turn in turns):
        return turns
    return in_order(replace(turn, conversation=turn.conversation or f"#{name}") for turn in turns)


def in_order(turns: Iterable[Turn], began: str | None = None) -> list[Turn]:
    """Number turns that are in the order in which they were said, and give each a time and an id.

    A turn without a time has that of the one before it. So has one whose clock would put it before that one.
    """
    ordered = []
    latest: dict[str, Turn] = {}  # by conversation
    for turn in turns:
        before = latest.get(turn.conversation)
        if before is None:
            turn = replace(turn, time=turn.time or began, order=0)
            turn = replace(turn, id=digest((turn.conversation, turn.time)))
        else:
            turn = replace(turn, time=_not_before(turn.time, before.time), order=before.order + 1)
            turn = replace(turn, id=digest((turn.conversation, turn.time, before.text)))
        latest[turn.conversation] = turn
        ordered.append(turn)
    return ordered


def by_time(turns: list[Turn]) -> dict[int, Turn]:
    """Put the turns of a list in order, each under its place in the list. `order` divides a second.

    Many services list the newest first, which also tells the order of turns with the same time.
    """
    places = list(range(len(turns)))
    moments = [_moment(turn) for turn in turns if turn.time]
    if not moments:
        return dict(enumerate(in_order(turns)))
    if moments[0] > moments[-1] and not clock.is_far_future(moments[0][0]):
        places.reverse()
    dated = {}
    latest = next(turns[place] for place in places if turns[place].time)
    for place in places:
        if turns[place].time:
            latest = turns[place]
        dated[place] = replace(turns[place], time=latest.time, order=latest.order)
    places.sort(key=lambda place: _moment(dated[place]))
    return dict(zip(places, in_order(dated[place] for place in places), strict=True))


def name_of(chat: Fields, first_text: str) -> str:
    """Return a name that a later export of the chat has too, or none if it has neither an id nor a time."""
    began = time_in(chat)
    chat_id = next(filter(None, map(chat.get, _ID_KEYS)), None)
    if chat_id or began:
        return digest((str(chat_id), began, first_text))  # an id such as 1 is not enough
    return ""


def _read_list(items: list[Any]) -> list[Turn] | None:
    """Read a list of messages. Beside a turn, an item of a type that we do not know is a step of the agent."""
    messages = [read_message(item) for item in items]
    turns = [turn for message in messages for turn in message or ()]
    unknown = [item for item, message in zip(items, messages, strict=True) if message is None]
    has_assistant = any(turn.speaker == "assistant" for turn in turns)
    if not items or (unknown and not (has_assistant and all(map(_is_step, unknown)))):
        return None
    return list(by_time(turns).values())


def _is_step(item: object) -> bool:
    return isinstance(item, dict) and "type" in item and "role" not in item


def _of_chat(chat: Fields, turns: list[Turn]) -> list[Turn]:
    """Make one conversation of the turns."""
    if not turns:
        return []
    name = name_of(chat, turns[0].text)
    return in_order((replace(turn, conversation=name) for turn in turns), time_in(chat))


def _is_chatgpt(chat: Fields) -> bool:
    nodes = object_at(chat, "mapping").values()
    if not nodes:
        return "mapping" in chat and "current_node" in chat and isinstance(chat["mapping"], dict)
    return any(isinstance(node, dict) and "message" in node and node.keys() & {"parent", "children"} for node in nodes)


def _is_claude(chat: Fields) -> bool:
    messages = chat.get("chat_messages")
    if not isinstance(messages, list):
        return False
    if not messages:
        return "uuid" in chat
    return any(isinstance(message, dict) and message.get("sender") in ("human", "assistant") for message in messages)


def _claude_branch(chat: Fields) -> list[Any]:
    """Older exports name no parents. Newer ones do, and hold the branches that an edit or a retry left behind."""
    messages = [message for message in chat["chat_messages"] if isinstance(message, dict)]
    nodes = {str(message.get("uuid")): message for message in messages}
    if not any(str(message.get("parent_message_uuid")) in nodes for message in messages if message.get("uuid")):
        return messages
    return _branch(nodes, chat.get("current_leaf_message_uuid"), "parent_message_uuid")


def _branch(tree: Fields, leaf: object, parent_key: str) -> list[Any]:
    """Return the nodes from the root to the current leaf, or else to the leaf that was written last."""
    nodes = {key: node for key, node in tree.items() if isinstance(node, dict)}
    key = str(leaf)
    if key not in nodes:
        parents = {str(node.get(parent_key)) for node in nodes.values()}
        leaves = [each for each in reversed(nodes) if each not in parents]
        key = max(leaves, key=lambda each: _written_at(nodes[each]), default="")
    branch = []
    while key in nodes:
        node = nodes.pop(key)  # so that a cycle ends
        branch.append(node)
        key = str(node.get(parent_key))
    return branch[::-1]


def _written_at(node: Fields) -> float:
    return _seconds(time_in(object_at(node, "message") or node))


def _not_before(time: str | None, earlier: str | None) -> str | None:
    if time is None:
        return earlier
    if _seconds(time) < _seconds(earlier) and not clock.is_far_future(_seconds(earlier)):
        return earlier
    return time


def _moment(turn: Turn) -> tuple[float, float]:
    return _seconds(turn.time), turn.order


def _seconds(time: str | None) -> float:
    return dates.seconds(time) or 0
