"""A request, a reply and a way to ask, for the providers' tests."""

from memhelper.config import Ai, Config
from memhelper.llm.model import ModelRequest
from memhelper.llm.providers import open_model


def strict(**fields):
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


ACTION = strict(action={"type": "string"}, slug={"type": "string"}, kind={"type": ["string", "null"]})
SCHEMA = strict(actions={"type": "array", "items": ACTION})
REQUEST = ModelRequest("distill", "Keep durable facts.", "Der Hund heißt Roger.", SCHEMA)
REPLY = {"actions": [{"action": "add", "slug": "pet-röger", "kind": None}]}
KEY = "opaque" + "Value-without-a-shape"


def model(provider, folder="", **settings):
    return open_model(Config("memory", Ai(provider, **settings), file=f"{folder or '.'}/memhelper.yaml"))


def ask(provider, folder="", request=REQUEST, **settings):
    return model(provider, folder, **settings).ask(request)
