"""What an input offers that may hold conversations with a coding agent."""

from typing import Protocol, runtime_checkable

from memhelper.sources.model import Input


@runtime_checkable
class ConversationInput(Input, Protocol):
    """An item of `input_files`."""

    @property
    def captures(self) -> bool:
        """Whether it has `capture: true`. It then lists the latest conversation first."""

    def is_coding_conversation(self, source_id: str) -> bool:
        """Whether the source is one of this input's, and a conversation with a coding agent."""


def is_capturing(source_input: Input) -> bool:
    return isinstance(source_input, ConversationInput) and source_input.captures
