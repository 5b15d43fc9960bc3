"""Has a model distill sources and compact entries, and checks all that it proposes.

A part of a source travels through five modules: `distill` puts it in a batch, `prompting` builds the request,
`actions` reads the reply, `fact_writer` decides what becomes of each action, and `editor` writes the entries.
Compaction goes from `compact` through `clusters`, `prompting` and `merges` to `editor`.
"""
