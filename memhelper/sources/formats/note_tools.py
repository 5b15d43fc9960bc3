"""Takes the note out of a Markdown file in which Joplin or Excalidraw keeps its own data too."""

import re

_JOPLIN_END = re.compile(r"\ntype_: (\d+)\s*\Z")
_JOPLIN_NOTE = "1"  # other types are notebooks, tags, attachments and old revisions
_DRAWING = re.compile(r"(?m)^(?:%%\n)?#{1,2} (?:Drawing\n+```|Embedded [Ff]iles$|Element Links$)")
_EXCALIDRAW_MARKUP = re.compile(r"(?m)^==⚠.*|^#{1,2} (?:Excalidraw Data|Text Elements)$|^%%$| \^[\w-]{8}$")


def joplin_note(text: str) -> tuple[dict[str, str], str] | None:
    """Return the header and body of a file from Joplin's sync folder or raw export, or None for any other file."""
    end = _JOPLIN_END.search(text[-100:])
    if not end:
        return None
    note, _, trailer = text.rstrip().rpartition("\n\n")
    fields = dict(re.findall(r"(?m)^(\w+): ?(.*)", trailer))
    if "id" not in fields:
        return None
    is_discarded = fields.get("deleted_time", "0") != "0" or fields.get("is_conflict") == "1"
    if end[1] != _JOPLIN_NOTE or is_discarded:
        return {}, ""
    title, _, body = note.partition("\n")
    return {"title": title, "updated": fields.get("user_updated_time", "")}, body


def without_drawing(body: str) -> str:
    """Return the words of a note that Obsidian's Excalidraw plugin wrote."""
    words = _DRAWING.split(body, maxsplit=1)[0]
    return _EXCALIDRAW_MARKUP.sub("", words)
