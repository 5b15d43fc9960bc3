"""Describes the JSON routes in OpenAPI's terms, from the tools' schemas and the types of Memhelper's results."""

from collections.abc import Iterable
from typing import Any, TypedDict

import msgspec

from memhelper.api import MAX_DEPTH, MAX_LIMIT, MAX_QUERY_CHARACTERS
from memhelper.client.messages import MAX_MESSAGES, MAX_NAME_CHARACTERS
from memhelper.server.arguments import Schema, Tool, is_list_of_texts

_REFERENCE = "#/components/schemas/{name}"
_ERRORS = {
    400: "An argument is wrong.",
    401: "The token is missing, unknown, expired or revoked.",
    403: "The token lacks the right or does not reach the scope, the server is read-only, or the Origin is foreign.",
    404: "There is no such entry.",
    421: "The Host is not allowed.",
    500: "An unexpected error occurred.",
    503: "The store, the token file or the OAuth issuer cannot be reached.",
}
_TIMES = [{"type": "string", "format": "date"}, {"type": "string", "format": "date-time"}]
_NAMES = [{"type": "string", "maxLength": MAX_NAME_CHARACTERS}, {"type": "integer"}]
_UNIX_SECONDS = {"type": "number", "minimum": -62_135_596_800, "exclusiveMaximum": 253_402_300_800}  # years 1 to 9999
_SPOKEN = {
    "type": "object",
    "description": "A turn. Pictures and tool calls in it are skipped.",
    "properties": {
        "role": {"enum": ["user", "assistant"]},
        "content": {"type": ["string", "array", "object", "null"], "description": "Text, or a list of blocks."},
        "name": {"description": "The name of the user who speaks."},
        "at": {"anyOf": [*_TIMES, _UNIX_SECONDS, {"type": "null"}], "description": "When it was said."},
        "id": {"anyOf": [*_NAMES, {"type": "null"}], "description": "The same id twice counts once."},
    },
    "required": ["role", "content"],
}
_SILENT = {
    "type": "object",
    "description": "It is skipped, as are the items of OpenAI's Responses API that are no messages.",
    "properties": {"role": {"enum": ["system", "developer", "tool", "function"]}},
    "required": ["role"],
}
_DIFF = r"^$|(^|\n)(diff --git a/\w[^\n]* b/\w|--- [^\n]+\n\+\+\+ [^\n]+)"
_TRUE = [True, 1, "1", "true"]
# Rules that span several arguments of a route.
_COMBINATIONS: dict[str, Schema] = {
    "check": {
        "anyOf": [
            {"required": ["paths"], "properties": {"paths": {"type": ["array", "string"], "minItems": 1}}},
            {"required": ["diff"], "properties": {"diff": {"type": "string"}}},
        ]
    },
    "grab": {
        "not": {
            "required": ["as_of", "history"],
            "properties": {"as_of": {"type": "string"}, "history": {"enum": _TRUE}},
        }
    },
}
# MCP's schemas leave these out, as every conversation pays for their length.
_DETAILS: dict[str, Schema] = {
    "scope": {"minLength": 1},
    "query": {"description": f"At most {MAX_QUERY_CHARACTERS:,} characters."},
    "context": {"description": f"At most {MAX_QUERY_CHARACTERS:,} characters."},
    "limit": {"minimum": 0, "maximum": MAX_LIMIT},
    "max_tokens": {"minimum": 0, "description": "Without it, the result has no budget."},
    "as_of": {"anyOf": _TIMES},
    "conversation": {"anyOf": _NAMES},
    "messages": {"items": {"anyOf": [_SPOKEN, _SILENT]}, "description": f"At most {MAX_MESSAGES:,}."},
    "check.diff": {"pattern": _DIFF},
    "show.depth": {"minimum": 0, "maximum": MAX_DEPTH},
}


class Error(TypedDict):
    """The cause and the fix."""

    error: str


def request_body(name: str, tool: Tool) -> Schema:
    properties = {}
    for key, schema in tool.arguments.items():
        details = _DETAILS.get(f"{name}.{key}") or _DETAILS.get(key, {})
        properties[key] = _as_accepted(schema | details, is_required=key in tool.required)
    schema = {"type": "object", "properties": properties, "required": tool.required, "additionalProperties": False}
    schema |= _COMBINATIONS.get(name, {})
    return {"required": bool(tool.required) or name == "check", "content": {"application/json": {"schema": schema}}}


def _as_accepted(schema: Schema, is_required: bool) -> Schema:
    """Add the other spellings that `arguments.checked` takes."""
    plain = {key: value for key, value in schema.items() if key != "description"}
    forms = list(plain.get("anyOf", [plain]))
    if is_list_of_texts(schema):
        forms.append(schema["items"])
    if schema.get("type") == "boolean":
        forms.append({"enum": [0, 1, "0", "1", "true", "false"]})
    if not is_required:
        forms.append({"type": "null"})
    if "description" in schema:
        return {"description": schema["description"], "anyOf": forms}
    return {"anyOf": forms}


def responses(result: type) -> dict[int | str, dict[str, Any]]:
    described: dict[int | str, dict[str, Any]] = {200: _response("The result.", result)}
    for status, description in _ERRORS.items():
        described[status] = _response(description, Error)
    described[413] = {"description": "The request's body is too large. This answer is plain text."}
    return described


def result_schemas(results: Iterable[type]) -> dict[str, Schema]:
    """The schemas that `responses` refers to."""
    _, components = msgspec.json.schema_components([*results, Error], ref_template=_REFERENCE)
    return components


def _response(description: str, body: type) -> dict[str, Any]:
    schema = {"$ref": _REFERENCE.format(name=body.__name__)}
    return {"description": description, "content": {"application/json": {"schema": schema}}}
