"""Finds the entries whose text names a file. The hooks, `grab` and `check` all find them here."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from memhelper.index.catalog import Catalog
from memhelper.model.entry import Entry
from memhelper.text import normalize

_MAX_FILES = 50
_MAX_TRIED = 40  # for each file, of the entries that match its name best
_IN_EVERY_FOLDER = re.compile(r"__init__\.py|index\.[jt]sx?|mod\.rs")  # such a name means no one file


def entries_naming(catalog: Catalog, scope: str | None, files: Sequence[str]) -> Iterator[Entry]:
    """Yield the entries that name one of the files, by its name or the end of its path. Hidden ones come too."""
    named = [normalize(spec).partition("::")[0].replace("\\", "/") for spec in files[:_MAX_FILES]]
    catalog.look_ahead.expect_related(scope, map(posixpath.basename, named), _MAX_TRIED)
    for file in named:
        whole_paths = [posixpath.normpath(f"/{file}")]
        whole_paths += [posixpath.normpath((root / file).as_posix()) for root in catalog.config.project_roots(scope)]
        for entry in catalog.related(scope, posixpath.basename(file), _MAX_TRIED):
            endings = _path_endings(f"{entry.description} {entry.body}")
            if any(path.endswith(endings) for path in whole_paths):
                yield entry


def _path_endings(text: str) -> tuple[str, ...]:
    """Return each word that may be a path, with one slash before it."""
    words = [word.rstrip(".") for word in re.findall(r"[\w./-]+", text)]
    paths = [word for word in words if ("." in word or "/" in word) and not _IN_EVERY_FOLDER.fullmatch(word)]
    return tuple("/" + path.lstrip("/").removeprefix("./") for path in paths)
