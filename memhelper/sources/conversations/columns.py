"""Finds by their names the columns that make a table a chat: who speaks, what is said, and in which conversation."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from memhelper.sources.conversations.messages import is_bookkeeping
from memhelper.sources.fields import words_of

# Each pattern is for a name in lower case without its separators. Where there are several, the best comes first.
_TEXT = (r"(message|msg)?(content|text|body)|message|msg|utterance|parts|textdata|message(data|json)|attributedbody",)
_ROLE = (r"(message|sender|author|speaker)?role|(sender|author|speaker)type",)
_TYPE = (r"(message|msg)?(type|kind)",)
_SPEAKER = (r"(speaker|sender)(display)?(name)?|from(name|user|username)?|pushname",)
_AUTHOR = (r"(author|user)(display)?(name)?|displayname|nick(name)?|who", r"direction")
_SENDER_ID = (r"(speaker|sender|from)(user)?id|handleid",)
_AUTHOR_ID = (r"(author|user)id",)
_RECIPIENT = (r"(recipient|receiver|to)(user)?(id|name)?",)
_CONVERSATION = (
    r"(conversation|conv|dialog(ue)?)(id|uuid|key)?",
    r"(chat|chatsession|session|thread)(id|uuid|key|rowid)?",
    r"(channel|room|chatroom)(id|uuid|name)?|cacheroomnames|(key)?remotejid",
)
_COUNTERPART = (r"(handle|contact|peer)id|address", r"(user|customer|visitor)id")
_QUESTION = (r"(user|human)(message|msg|input|text|prompt|query|question)",)
_ANSWER = (r"(ai|bot|assistant|model|llm)(message|msg|output|text|response|reply|answer)",)
_PLAIN_QUESTION = (r"prompt|query|question|input|message",)
_PLAIN_ANSWER = (r"response|answer|reply|completion|output",)
_SUBJECT = (r"subject|title",)
_LABEL = (r"name|title",)
_CHAT_TABLE = re.compile(r"message|chat|conversation|dialog|utterance|transcript|^(sms|msgs?|turns?)$")

SOMEONE_ELSE = "other person"
# Who speaks when a flag is set, and who when it is not.
_FLAGS = (
    (r"is(user|human)(message)?|(is)?(from|by|sentby|createdby)(user|human)", ("user", "assistant")),
    (r"(is|(is)?(from|by|sentby|createdby))(bot|ai|assistant|model)(message|response)?", ("assistant", "user")),
    (r"(is|key)?(from|by|sentby)me|is(me|mine|self|sender)", ("user", SOMEONE_ELSE)),
    # On a phone the user sends what goes out, but on a server the assistant does.
    (r"(is)?(outgoing|outbound)", ("outgoing", "incoming")),
    (r"(is)?(incoming|inbound)", ("incoming", "outgoing")),
)


@dataclass(frozen=True, slots=True)
class Flag:
    """A column of true and false that says who speaks."""

    column: str
    if_set: str
    if_not: str


@dataclass(frozen=True, slots=True)
class ChatColumns:
    """The columns of a table by what they tell of a message. Of each kind, the best comes first."""

    texts: tuple[str, ...] = ()
    exchange: tuple[str, ...] = ()  # the user's words and the reply, where one row holds both
    roles: tuple[str, ...] = ()  # these count where they hold a role, such as "assistant"
    flag: Flag | None = None
    names: tuple[str, ...] = ()  # these may also hold a person's name
    person_ids: tuple[str, ...] = ()
    conversations: tuple[str, ...] = ()
    partners: tuple[str, ...] = ()  # sender and recipient, who together make a conversation
    subjects: tuple[str, ...] = ()
    is_certain: bool = False  # more than the speaker's column shows that it is a chat
    has_system_text: bool = True  # a role such as "system" marks a prompt or a tool, and not a job or a sender

    @property
    def speakers(self) -> tuple[str, ...]:
        """All the columns that tell who speaks."""
        flags = (self.flag.column,) if self.flag else ()
        return tuple(dict.fromkeys((*self.roles, *flags, *self.names, *self.person_ids)))

    @property
    def grouping(self) -> tuple[str, ...]:
        """All the columns that tell the conversation."""
        return (*self.conversations, *self.partners)


def plain_names(columns: Sequence[str]) -> dict[str, str]:
    """Return each column's name in lower case without separators, and without the Z that Core Data puts before it."""
    names = {column: "".join(words_of(column)) for column in columns}
    if is_core_data(columns):
        return {column: name.removeprefix("z") for column, name in names.items()}
    return names


def is_core_data(columns: Sequence[str]) -> bool:
    return "Z_PK" in columns


def named(names: Mapping[str, str], patterns: Sequence[str]) -> tuple[str, ...]:
    """Return the columns whose plain names match, in the order of the patterns."""
    return tuple(column for pattern in patterns for column, name in names.items() if re.fullmatch(pattern, name))


def find_chat_columns(columns: Sequence[str], readable: Sequence[str], table: str = "") -> ChatColumns:
    """Guess what the columns tell. Only the `readable` ones may hold what is said.

    A name such as `author` or `type` is common in any table, so it counts only where something else shows a chat.
    """
    names = plain_names(columns)
    readable_names = {column: names[column] for column in readable}
    conversations = named(names, _CONVERSATION)
    flag = _find_flag(names)
    texts = named(readable_names, _TEXT)
    has_chat_name = bool(_CHAT_TABLE.search(table.lower()))
    holds_conversations = bool(conversations) or has_chat_name
    role_columns = named(names, _ROLE)
    is_from_phone = flag is not None and flag.if_not == SOMEONE_ELSE
    is_certain = bool(conversations) or is_from_phone or (has_chat_name and bool(role_columns or flag))

    speakers = named(names, _SPEAKER)
    person_ids = named(names, _SENDER_ID)
    roles = role_columns + speakers
    if holds_conversations or flag or "message" in readable_names.values():
        speakers += named(names, _AUTHOR)
        roles += named(names, _AUTHOR)
    holds_only_messages = not _further_content(readable_names, (*texts, *roles, *named(names, _TYPE)))
    if is_certain or (has_chat_name and holds_only_messages):
        roles += named(names, _TYPE)
    if conversations:
        person_ids += named(names, _AUTHOR_ID)

    exchange: tuple[str, ...] = ()
    unexplained = tuple(column for column in readable if column not in roles + conversations)
    if not (role_columns or flag):
        exchange = _find_exchange(readable_names, is_chat=holds_conversations)
        if not has_chat_name and _is_questionnaire(names, exchange, conversations):
            exchange = ()
    elif not texts and holds_conversations and len(unexplained) == 1:
        texts = unexplained
    partners = (speakers + person_ids)[:1] + named(names, _RECIPIENT)[:1]
    if conversations or len(partners) < 2:
        partners = ()
    if not partners and (role_columns or flag or exchange):  # each user has a conversation of their own
        conversations += named(names, _COUNTERPART)
    return ChatColumns(
        texts=texts,
        exchange=exchange,
        roles=roles,
        flag=flag,
        names=speakers + role_columns,
        person_ids=person_ids,
        conversations=conversations,
        partners=partners,
        subjects=named(readable_names, _SUBJECT),
        is_certain=is_certain,
        has_system_text=is_certain or (holds_only_messages and bool(has_chat_name or role_columns or flag)),
    )


def _further_content(names: Mapping[str, str], explained: Sequence[str]) -> list[str]:
    """Return the columns that tell more than who said what, as those of a list of staff or of alerts do."""
    labels = named(names, _LABEL)
    return [column for column in names if column not in explained and (column in labels or not is_bookkeeping(column))]


def _is_questionnaire(names: Mapping[str, str], exchange: Sequence[str], conversations: Sequence[str]) -> bool:
    """Whether it may be the person who answers. Surveys and quizzes have sessions too."""
    is_question = bool(exchange) and names[exchange[0]] == "question"
    return is_question and all(names[column].startswith("session") for column in conversations)


def _find_flag(names: Mapping[str, str]) -> Flag | None:
    for pattern, (if_set, if_not) in _FLAGS:
        for column in named(names, [pattern]):
            return Flag(column, if_set, if_not)
    return None


def _find_exchange(names: Mapping[str, str], is_chat: bool) -> tuple[str, ...]:
    questions = named(names, _QUESTION)
    answers = named(names, _ANSWER)
    # Without that, it may be a list of frequent questions. With a type, its rows may be steps of any kind.
    if (is_chat and not named(names, _TYPE)) or questions or answers:
        questions += named(names, _PLAIN_QUESTION)
        answers += named(names, _PLAIN_ANSWER)
    if questions and answers:
        return (questions[0], answers[0])
    return ()
