"""Reads the scripts within files that are not scripts: components, pages and MDX."""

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
    """Return a component's imports and calls, or None for a file of another kind. Raises MissingExtraError."""
    ending = source.path.rpartition(".")[2].lower()
    if ending not in _CODE:
        return None
    facts = FileFacts()
    script = _script_in(source.text, _CODE[ending])
    if script:
        facts = facts_of(CodeFile(source.path + ".ts", script.encode()))
    imports = list(facts.imports)
    for address in _LINKED.findall(source.text):
        imports.append(ImportSite(address))
        imports.append(ImportSite("./" + address.lstrip("/")))
    return FileFacts(imports=imports, calls=facts.calls)


def _script_in(text: str, pattern: str) -> str:
    """Join a file's pieces of script, with blank lines between them so that each line keeps its number."""
    script = ""
    position = 0
    for found in re.finditer(pattern, text, re.DOTALL | re.MULTILINE):
        group = found.lastgroup
        if group:
            skipped_lines = text.count("\n", position, found.start(group))
            script += ";" + "\n" * skipped_lines + found[group]
            position = found.end(group)
    return script
