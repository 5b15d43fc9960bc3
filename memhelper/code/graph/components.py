"""The scripts within files that are not scripts: components, pages and MDX."""

import re

from memhelper.code.facts import FileFacts, ImportSite
from memhelper.code.graph.reading import facts_of
from memhelper.code.source import CodeFile

_SCRIPT = r"<script\b(?:\"[^\"]*\"|'[^']*'|[^>\"'])*+>(?P<code>.*?)(?:</script|\Z)"
_CODE = {
    "vue": _SCRIPT,
    "svelte": _SCRIPT,
    "astro": rf"\A\s*---(?P<head>.*?)^---|{_SCRIPT}",
    "html": r"<script\b(?=[^>]{0,500}\bmodule\b)[^>]*>(?P<code>.*?)(?:</script|\Z)",
    "mdx": r"^```.*?^```|^(?P<code>(?:import|export) .*?)(?:\n\n|\Z)",
}
_LINKED = re.compile(r"""<script\b[^>]{0,500}?\ssrc=["']([^"':]+)["']""")


def component_facts(source: CodeFile) -> FileFacts | None:
    """Its imports and calls, or None for a file of another kind. Raises MissingExtraError."""
    if not (pattern := _CODE.get(source.path.rpartition(".")[2].lower())):
        return None
    script, done = "", 0
    for found in re.finditer(pattern, source.text, re.DOTALL | re.MULTILINE):
        if part := found.lastgroup:
            script += (
                ";" + "\n" * source.text.count("\n", done, found.start(part)) + found[part]
            )  # lines keep their place
            done = found.end(part)
    facts = facts_of(CodeFile(source.path + ".ts", script.encode())) if script else FileFacts()
    linked = [ImportSite(name) for src in _LINKED.findall(source.text) for name in (src, "./" + src.lstrip("/"))]
    return FileFacts(imports=facts.imports + linked, calls=facts.calls)
