"""The knowledge graph of the reference MCP memory server: an entity or a relation on each line."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from memhelper.config import explain
from memhelper.exchange.batch import ImportBatch
from memhelper.model.exchange import Label, Note
from memhelper.store.layout import slugify
from memhelper.text import one_line


class _Entity(Struct, tag="entity", rename="camel"):
    name: str
    entity_type: str | None = None
    observations: list[str] | None = None


class _Relation(Struct, tag="relation", rename={"origin": "from", "type_name": "relationType"}):
    origin: str
    to: str
    type_name: str = "related"


def is_graph(start: str) -> bool:
    return re.search(r'(?m)^[ \t]*+\{(?:[^{\n]*?,)?\s*+"type"\s*+:\s*+"(?:entity|relation)"', start) is not None


def read_graph(batch: ImportBatch, file: Path, text: str) -> None:
    source = batch.source_of(file)
    items = list(_items(batch, file, text))
    entities: dict[str, list[_Entity]] = {}
    for _, item in items:
        if isinstance(item, _Entity):
            entities.setdefault(item.name, []).append(item)
    labels = {name: _label(batch, source, same[0]) for name, same in entities.items()}
    links: dict[str, dict[str, list[Label]]] = {}
    for where, item in items:
        if not isinstance(item, _Relation):
            continue
        missing = [name for name in (item.origin, item.to) if name not in labels]
        if missing:
            batch.problem(where, f"the relation is left out, as the file has no entity '{one_line(missing[0], 80)}'.")
            continue
        link_type = slugify(batch.clean(item.type_name.strip() or "related")).replace("-", "_")
        links.setdefault(item.origin, {}).setdefault(link_type, []).append(labels[item.to])
    for name, same in entities.items():
        title = one_line(batch.clean(name), 300)
        kind = one_line(batch.clean(same[0].entity_type or "")).lower()
        said = dict.fromkeys(batch.clean(each).strip() for entity in same for each in entity.observations or ())
        body = "\n".join("- " + each.replace("\n", "\n  ") for each in said if each) or title
        note = Note(labels[name], source, body, kind or None, aliases=(title,), links=links.get(name, {}))
        batch.add(note, f"{file}, entity '{title}'")


def _items(batch: ImportBatch, file: Path, text: str) -> Iterator[tuple[str, _Entity | _Relation]]:
    decoder = msgspec.json.Decoder(_Entity | _Relation)
    for number, line in enumerate(text.split("\n"), 1):
        where = f"{file}, line {number}"
        try:
            if line.strip():
                yield where, decoder.decode(line)
        except msgspec.ValidationError as error:
            batch.problem(where, f"it is no entity or relation ({explain(error)}).")
        except (msgspec.DecodeError, RecursionError) as error:
            batch.problem(where, f"{error}.")


def _label(batch: ImportBatch, source: str, entity: _Entity) -> Label:
    name = batch.clean(entity.name)
    kind = batch.clean(entity.entity_type or "")
    return batch.label(source, entity.name, slugify(name), f"{name} ({kind})" if kind else name)
