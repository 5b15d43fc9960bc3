"""Describes the JSON routes in OpenAPI's terms, from the tools' schemas and the types of Memhelper's results."""

from collections.abc import Iterable
from typing import Any, TypedDict

import msgspec

from memhelper.api import MAX_DEPTH, MAX_LIMIT, MAX_QUERY_CHARACTERS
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
# MCP's schemas leave these out, as every conversation pays for their length.
_DETAILS: dict[str, Schema] = {
    "scope": {"minLength": 1},
    "query": {"maxLength": MAX_QUERY_CHARACTERS},
    "context": {"maxLength": MAX_QUERY_CHARACTERS},
    "limit": {"minimum": 0, "maximum": MAX_LIMIT},
    "max_tokens": {"minimum": 0, "description": "Without it, the result has no budget."},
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
    return {"required": bool(tool.required), "content": {"application/json": {"schema": schema}}}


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
    described[413] = {"description": "The request's body is too large.", "content": {"text/plain": {}}}
    return described


def result_schemas(results: Iterable[type]) -> dict[str, Schema]:
    """The schemas that `responses` refers to."""
    _, components = msgspec.json.schema_components([*results, Error], ref_template=_REFERENCE)
    return components


def _response(description: str, body: type) -> dict[str, Any]:
    schema = {"$ref": _REFERENCE.format(name=body.__name__)}
    return {"description": description, "content": {"application/json": {"schema": schema}}}
