"""Tells which files are tests, and what they are named after."""

import posixpath
import re

_TEST_NAME = re.compile(
    r"test_(.*)\.py|(.*)_test\.(?:py|go|rs)|(.*)[._-](?:test|spec)\.[cm]?[jt]sx?|(.*?)Tests?\.(?:java|php)|tests?()\.py"
)
_TEST_FOLDER = re.compile(r"(^|/)__tests__/.*\.[cm]?[jt]sx?$|(^|/)tests?/[^/]*\.([cm]?[jt]sx?|rs)$")


def is_test(path: str) -> bool:
    return bool(_TEST_NAME.fullmatch(posixpath.basename(path)) or _TEST_FOLDER.search(path))


def subject_of(path: str) -> str | None:
    """Return `pay` for `test_pay.py`, `pay.test.ts` and `pay_test.go`."""
    found = _TEST_NAME.fullmatch(posixpath.basename(path))
    if not found:
        return None
    return next((name for name in found.groups() if name), None)
