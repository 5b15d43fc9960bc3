"""What a check found."""

from typing import Literal, NamedTuple


class Result(NamedTuple):
    status: Literal["ok", "warning", "failure"]
    message: str
    fix: str | None = None


def ok(message: str) -> Result:
    return Result("ok", message)


def warning(message: str, fix: str) -> Result:
    return Result("warning", message, fix)


def failure(message: str, fix: str) -> Result:
    return Result("failure", message, fix)


def failure_from(error: object, fix: str, subject: str = "") -> Result:
    """Make a failure of an error. Our errors end in a sentence that gives the fix; `fix` is for one that does not."""
    message = str(error)
    cause, _, own_fix = message.rpartition(". ")
    prefix = ""
    if subject and not message.startswith(f"{subject}: "):
        prefix = f"{subject}: "
    if cause:
        return failure(f"{prefix}{cause}.", own_fix)
    return failure(prefix + message, fix)
