"""Which edits make a memory suspect."""

from textwrap import dedent

import pytest

from memhelper.code.doubt.excerpts import excerpt_of
from memhelper.code.doubt.verdict import doubt_about
from memhelper.code.source import CodeFile

PYTHON = """\
MAX_ATTEMPTS = 3


def charge(order, gateway):
    log.info("starting")
    verify_signature(order.token)
    total = order.price * order.count
    if total > 500:
        require_approval(order)
    for attempt in range(MAX_ATTEMPTS):
        if gateway.send(total, total=total):
            return True
    return False
"""
SCRIPT = """\
export function charge(order, gateway) {
  const total = order.price * order.count;
  if (total > 500) requireApproval(order);
  return gateway.send({total});
}
"""
SIGNED = "The signature is verified for every order."
APPROVED = "A total over 500 needs approval."
RETRIED = "There are three attempts."


def doubt(memory, path, text, *replacements, symbol="charge"):
    edited = text
    for old, new in replacements:
        assert old in edited
        edited = edited.replace(old, new)
    before, after = (excerpt_of(CodeFile(path, dedent(each).encode()), symbol) for each in (text, edited))
    return doubt_about(memory, before, after)


@pytest.mark.parametrize("memory", [SIGNED, APPROVED, RETRIED, "Ana wanted it so."])
@pytest.mark.parametrize(
    "replacements",
    [
        [("(order, gateway):", "(order: Order, gateway: 'Gateway | None') -> bool:"), ("total = ", "total: int = ")],
        [("MAX_ATTEMPTS = ", "MAX_ATTEMPTS: Final[int] = ")],
        [("    log.info", '    """Charge an order."""\n    log.info')],
        [("total = ", "amount = "), ("total > ", "amount > "), ("(total, total=total)", "(amount, total=amount)")],
        [("gateway", "provider")],
        [("order.token", "cast(str, order.token)")],
    ],
)
def test_annotations_docstrings_and_renames_are_no_doubt(memory, replacements):
    assert doubt(memory, "pay.py", PYTHON, *replacements) is None


@pytest.mark.parametrize(
    "replacements",
    [
        [("(order, gateway)", "<T>(order: Order<T>, gateway?: Gateway): Promise<void>"), ("gateway.", "gateway!.")],
        [("order.count", "(order.count as number)"), ("total =", "total: number =")],
        [("total ", "amount "), ("{total}", "{total: amount}")],
    ],
)
def test_the_same_holds_in_typescript(replacements):
    assert doubt(APPROVED, "pay.ts", SCRIPT, *replacements) is None


def test_in_an_interface_the_types_count():
    text = "interface Order { price: number; note: string }"
    assert doubt("A price is a number.", "a.ts", text, ("number", "Money"), symbol="Order")


@pytest.mark.parametrize(
    ("memory", "old", "new"),
    [
        (SIGNED, "    verify_signature(order.token)\n", ""),
        (SIGNED, "    verify_signature(", "    if order.is_live:\n        verify_signature("),
        (SIGNED, "    verify_signature(", "    if order.is_test:\n        return True\n    verify_signature("),
        (APPROVED, "500", "900"),
        (APPROVED, "total > ", "total < "),
        (APPROVED, "total > 500", "total > 500 and not order.is_trusted"),
        (RETRIED, "= 3", "= 5"),
        ("Ana wanted it so.", "order.price * ", "order.price + "),
    ],
)
def test_an_edit_to_what_the_memory_says_is_a_doubt(memory, old, new):
    assert doubt(memory, "pay.py", PYTHON, (old, new))


@pytest.mark.parametrize(
    ("memory", "old", "new"),
    [
        (SIGNED, "500", "900"),
        (SIGNED, "= 3", "= 5"),
        (APPROVED, '"starting"', '"charging"'),
        (APPROVED, "    return False", "    log.warning('failed')\n    return False"),
        (RETRIED, "    verify_signature(order.token)\n", ""),
        (RETRIED, "MAX_ATTEMPTS = 3", "from limits import MAX_ATTEMPTS"),
    ],
)
def test_an_edit_to_another_part_is_none(memory, old, new):
    assert doubt(memory, "pay.py", PYTHON, (old, new)) is None


def test_a_statement_that_is_split_up_is_the_same():
    split = ("verify_signature(order.token)", "token = order.token\n    verify_signature(token)")
    assert doubt(SIGNED, "pay.py", PYTHON, split) is None


def test_of_a_message_only_the_words_of_the_memory_count():
    text = 'def charge(order):\n    if order.total > 500:\n        raise Denied("That needs approval")\n'
    assert doubt(APPROVED, "pay.py", text, ("That needs", "Sorry, this order needs")) is None
    assert doubt(APPROVED, "pay.py", text, ("needs approval", "is not allowed"))


def test_a_new_condition_is_seen_in_go():
    text = "package pay\nfunc charge(o Order) {\n\tverifySignature(o)\n\tsend(o)\n}\n"
    assert doubt(SIGNED, "pay.go", text, ("verifySignature(o)", "if o.Live {\nverifySignature(o)\n}"))


def test_code_that_is_moved_into_a_helper_is_still_there():
    call = ("    verify_signature(order.token)\n", "    _check(order)\n")
    helper = ("def charge", "def _check(order):\n    verify_signature(order.token)\n\n\ndef charge")
    assert doubt(SIGNED, "pay.py", PYTHON, call, helper) is None


def test_a_new_item_is_a_doubt_for_a_memory_that_lists_the_items():
    text = '[project]\nversion = "1.0"\ndependencies = [\n  "flask",\n  "redis",\n]\n'
    memory = "We depend on flask and redis alone."
    assert doubt(memory, "p.toml", text, ('  "redis",\n', '  "redis",\n  "celery",\n'), symbol=None)
    assert doubt(memory, "p.toml", text, ("1.0", "1.1"), symbol=None) is None
