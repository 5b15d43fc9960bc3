"""Reads what follows a name: the syntax that binds a value to it, and where that value starts and ends."""

import re
from typing import NamedTuple

from memhelper.redact.names import Name, strength_of
from memhelper.redact.values import Look, is_coined, is_passphrase, look_of


class BoundValue(NamedTuple):
    """The text that a name is given, which may be a secret."""

    text: str
    start: int
    is_quoted: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Binding(NamedTuple):
    """How a text gives a value to a name."""

    syntax: str  # a key of _SYNTAXES
    link: str  # all that stands between the name and the value
    sign: str | None  # of an assignment
    value: BoundValue


_CLOSE = r"""(?:\\?["'`])?(?:\]|\*\*?)?"""  # what ends a name that is quoted, a subscript or bold
_PREPOSITION = "for|of|to|on|für|zum|zur|vom|von|de|du|del|di|do|da|voor|van|от|для"
_ASIDE = rf"(?: \d| \([^()\n]{{1,40}}\)| (?:{_PREPOSITION})(?: [\w.@'-]{{1,40}}){{1,5}}?)?"  # "password for the NAS"
_TYPE = r"(?::[ ]?[\w.&\[\]|?' ]{1,30}?(?= = )|\[\d*\]|(?: As)? [Ss]tring(?= = ))?"
_SIGN = r"[ \t]{0,40}(?P<sign>[:?]=|\|\|=|=>|=(?!=)|<-|[:：](?![:?]))(?:\*\*(?= ))?[ \t]{0,40}"
_VERB = (
    r"(?:'s| (?:(?:is|was|has been) )?(?:changed|set|reset|rotated|updated) to"
    r"| (?:is|was|ist|war|lautet|est|es|è|é|är|er|là|to|auf|(?:will|should) be))"
    r"(?: (?:now|still|just|currently|jetzt|nun))?:? |\s?(?:是|为|は)\s?"
)
_OPENS_QUOTE = r"""(?=[bruN@]?["'])"""
_ATTRIBUTES = r"""(?: [\w:]{1,30}="[^"<>]{0,80}"){0,4}"""

# What may stand between a name and its value. The first syntax that matches counts.
_SYNTAXES = {
    # {"name": "DB_PASSWORD", "value": "…"} and its like in YAML and XML
    "pair": r"""(?i:\\?["']?,?\s{0,40}\\?["']?(?:parameter|default)?(?:value|content)\\?["']? ?[:=] ?"""
    rf"""|"{_ATTRIBUTES}>\s{{0,40}}<value>"""
    r"|</(?:key|name)>\s{0,40}<(?:string|value)>)",
    # <password>…</password>
    "element": rf"""{_ATTRIBUTES}["']?>(?:<!\[CDATA\[|\s{{0,40}})(?=[^<>]{{1,400}}(?:</|\]\]>))""",
    # ${PASSWORD:-…}
    "default": r":[-=](?=[^\s}]{1,200}\})",
    # env.PASSWORD || "…", password == "…"
    "fallback": rf"""{_CLOSE}\)? (?:\|\||\?\?|\?:|or|===?|!==?) {_OPENS_QUOTE}""",
    # "Password:", and one word on the line below
    "next_line": rf"{_CLOSE}{_ASIDE}:(?:\*\*)? ?\r?\n\s{{0,40}}(?:- |```\w*\n)?(?=\S{{1,400}}(?<!:)[ \t\r]*(?:\n|$))",
    # variable "password" { default = "…" }
    "block": r"""" \{[^{}]{0,200}?\bdefault {1,20}= """,
    # password: …, password: str = "…"
    "assignment": rf"{_CLOSE}{_ASIDE}{_TYPE}{_SIGN}(?:[|>][-+]?\r?\n[ \t]{{1,40}})?",
    # put("password", "…")
    "argument": rf"""["'], ?{_OPENS_QUOTE}""",
    # setPassword("…")
    "call": rf"\({_OPENS_QUOTE}",
    # the password is …
    "sentence": rf"{_CLOSE}{_ASIDE}(?:{_VERB})",
    # --password …, | password | … |
    "space": rf"{_CLOSE}(?:{_ASIDE}(?<!['\"]) {{1,40}}(?:[|–—→-]|->))?[ \t]{{1,40}}",
}
_LINK = re.compile("|".join(f"(?P<{syntax}>{pattern})" for syntax, pattern in _SYNTAXES.items()))
_QUOTED = re.compile(
    r"""(?:(?:[bruN@]|\*\*)?(?P<quote>\"\"\"|\\"|["'`])|[“„‘])"""
    r"""(?P<text>(?:(?!(?P=quote))(?:\\.|[^\n“”’\\])){0,4000}+)(?(quote)(?P=quote)|[“”’])"""
)
_BARE = re.compile(
    r"""(?x) ["'`]? (?P<text>(?:
        [^\s"'`\\&;,\]<{，\u3000-\u9fff]                    # Chinese and Japanese go on without a space
        | \{(?!%)
        | [&;,]++(?=[^\s"'\\])(?![\w ]{1,30}=|\w{1,30}:)   # unless the next setting starts here
        | ["'`](?=\w) | \](?![(\]]) | <(?!/|br) | \\(?![nrt"\s])
    )++)"""
)
_WRAPPER = re.compile(rf"(?:new )?[\w.:\[\]]{{1,40}}\({_OPENS_QUOTE}")  # SecretStr("…"), []byte("…")
_DEFAULT = re.compile(r"""["']?\$\{[\w.]{1,80}:[-=]?(?![?+])(?P<text>[^\s}]{1,200})\}""")  # ${OTHER:-…}
_BRACED = re.compile(r"q?\{(?P<text>[^\s{}]{1,200})\}(?=;|$)")  # the quotes of ODBC and Perl
_PASSPHRASE = re.compile(r"(?m)[a-z]{2,20}(?: [a-z]{2,20}){3,11}(?=\r?$)")


def binding_of(name: Name, text: str) -> Binding | None:
    """The value that some syntax sets after the name, whether or not it is a secret."""
    link = _LINK.match(text, name.end)
    if not link or not link.lastgroup:
        return None
    wrapper = _WRAPPER.match(text, link.end())
    if wrapper:
        value = _wrapped_value(text, wrapper.end())
    else:
        value = _quoted_value(text, link.end()) or _bare_value(text, link, name)
    if not value:
        return None
    return Binding(link.lastgroup, link[0], link["sign"], value)


def is_exported(name: Name, text: str) -> bool:
    """Whether this is NAME=value as in a shell, where the value is never code."""
    return name.text.isupper() and bool(re.match(r"=\S", text[name.end : name.end + 2]))


def _wrapped_value(text: str, place: int) -> BoundValue | None:
    """The argument of a call, unless it is the name of what the call looks up, as in getenv("DB_PASSWORD")."""
    found = _QUOTED.match(text, place)
    if not found or look_of(found["text"]) < Look.MIXED:
        return None
    if strength_of(found["text"]) and not is_coined(found["text"]):
        return None
    return BoundValue(found["text"], found.start("text"), is_quoted=True)


def _quoted_value(text: str, place: int) -> BoundValue | None:
    braced = _BRACED.match(text, place)
    if braced and look_of(braced["text"]) < Look.MIXED:
        return None  # a template's variable
    found = braced or _DEFAULT.match(text, place) or _QUOTED.match(text, place)
    if not found:
        return None
    return BoundValue(found["text"], found.start("text"), is_quoted=True)


def _bare_value(text: str, link: re.Match[str], name: Name) -> BoundValue | None:
    words = _PASSPHRASE.match(text, link.end())
    if words and link.lastgroup == "assignment" and is_passphrase(words[0]):
        return BoundValue(words[0], words.start(), is_quoted=False)
    found = _BARE.match(text, link.end())
    if not found:
        return None
    bare = found["text"]
    if name.before.endswith("?"):  # a URL's query
        bare = bare.partition("&")[0]
    if not is_exported(name, text):
        bare = bare.rstrip(".:)]}").removesuffix("**")
    return BoundValue(bare, found.start("text"), is_quoted=False)
