"""Carries the ledger over to new rules of redaction, so that they cost no call to the model.

A part's digest is that of its redacted text, so other rules give some parts another digest. A source's signature
therefore ends in the version of the rules. When that alone differs, the source is read once more and the ledger takes
over the new digests.
"""

from difflib import SequenceMatcher

from memhelper.worker.write.ledger import Ledger, Pending

_RULES_VERSION = 2  # raise it whenever redaction gives other results; the first release wrote none


def with_rules_version(signature: str) -> str:
    return f"{signature}/{_RULES_VERSION}"


def adopt_digests(ledger: Ledger, source: str, signature: str, parts: list[Pending]) -> None:
    """Count an unchanged source's parts as known, but for those that still wait. Call it before `Ledger.record`."""
    stored = ledger.signature_of(source)
    if not stored or stored == signature or stored.partition("/")[0] != signature.partition("/")[0]:
        return
    old_keys = ledger.keys_of(source).split()
    new_keys = [part.key for part in parts]
    waiting = ledger.waiting_keys(source)
    known = new_keys
    if waiting - set(new_keys):
        # A waiting part keeps its old key here, so `record` replaces it with the newly redacted text.
        known = []
        for _, old_start, old_end, start, end in SequenceMatcher(None, old_keys, new_keys).get_opcodes():
            replaced = old_keys[old_start:old_end]
            known += new_keys[start:end] if waiting.isdisjoint(replaced) else replaced
    ledger.replace_keys(source, known)
