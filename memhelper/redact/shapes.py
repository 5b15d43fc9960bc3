"""Secrets that need no name, because they have a shape or a place of their own."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from memhelper.redact.values import Look, Secret, is_coined, is_like_password, look_of


class Shape(NamedTuple):
    type: str
    hints: str  # words in lower case; the pattern is compiled and run only on text that holds one
    pattern: str  # the secret is its last group that matched, or else all of it
    accept: Callable[[str], bool] = bool


def _is_given(value: str) -> bool:
    return look_of(value) > Look.NOTHING


def _is_no_word(value: str) -> bool:
    return look_of(value) > Look.WORD


def _is_no_slug(value: str) -> bool:
    """Tells a key from a slug or a name that starts like one."""
    return bool(re.search("[A-Za-z0-9]{16}", value)) or all(re.search(f"[{c}]", value) for c in ("a-z", "A-Z", "0-9"))


def _is_argument(value: str) -> bool:
    """Tells a password from the next option, a port mapping or a manual's PLACEHOLDER."""
    return _is_given(value) and not re.fullmatch(r"-.*|[\d.:]+:\d+(?:/\w+)?|[A-Z_]+", value)


def _is_made_up_argument(value: str) -> bool:
    return _is_argument(value) and _is_no_word(value)


def _is_unmistakable(value: str) -> bool:
    is_key = (
        look_of(value) == Look.RANDOM and not re.search("[/.:=]", value) and not value.islower() and not value.isupper()
    )
    return is_key or is_coined(value)


def _is_usual_password(value: str) -> bool:
    return is_like_password(value) and _is_no_word(value)


def _is_more_than_letters(value: str) -> bool:
    return len(value) >= 6 and not value.isalpha() and _is_given(value)


def _is_header_value(value: str) -> bool:
    return _is_given(value) and not re.fullmatch(r"[A-Z_]+|[A-Z]?[a-z]{1,14}\.?", value)


def _key(type: str, hints: str, pattern: str) -> Shape:
    """A provider's key, which starts a word or follows an escaped line end."""
    return Shape(type, hints, rf"(?a)(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))(?:{pattern})", _is_no_slug)


def _option(programs: str, option: str, accept: Callable[[str], bool] = _is_argument) -> Shape:
    """A password after one of these programs' options, also on a continued line."""
    program = "|".join(programs.split())
    arguments = r"(?:[^\n|;&]|(?<=\\)\n|(?<=\\\r)\n){0,300}?"
    value = r"""(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'`]{1,200}+))"""
    return Shape("password", programs, rf"\b(?:{program})\w{{0,8}}(?= ){arguments}\s{option}{value}", accept)


_PRIVATE_KEY = (
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[^-]|-(?!----))*+-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"|(?:(?:[\s>\"']|\\[nr])*+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*+))++"
    r"(?:(?:\r?\n|\\n)[A-Za-z0-9+/=]++(?![^\r\n\\\"]))?)"
)
_IN_URL = (
    r"://(?!user(?:name)?:pass(?:word)?@)"  # as manuals write it
    r"[^\s:/?#\"'<>\[]{0,200}+:(?!\d{1,5}[/?#])([^\s\"'<>@]{1,200}+(?:@[^\s/\"'<>@,;]{0,99}+(?=@)){0,5})@"
)
_PHONE = (
    r"(?<![\w.+/#-])(?<!\d:)(?:\+[1-9]\d{0,2}(?:[ ./-]?\(?\d\)?){7,13}"
    r"|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}"
    r"|(?!\d\d[/-]\d\d[/-]\d)\(?0[1-9]\d{0,4}\)?(?:[ /-]| / )\d(?:[ -]?\d){5,9}|0[1-9]\d{8,10})(?!\w|[.:-]\w)"
)
_AUTHORIZATION = (
    r"(?i)authorization[\\\"'\]]{0,3} ?[:=,]? ?[\\\"']{0,2}(?:bearer|basic|token|bot|api-?key|key|ssws) {1,4}"
    r"([\w.~+/=:-]{4,}+)(?!\()"
)
# Many programs take "-u USER -p PASSWORD".
_AFTER_USER = r""" (?:-[uU] |--user(?:name)? |/u:)\S{1,80} (?:-[pP] |/p:)["']?([^\s"'`]{1,200}+)"""
# The letters that programs of all kinds choose for a password or a key.
_AFTER_OPTION = r""" (?:-[pPwaAkNxX]|/[pP])[ :]["']?([^\s"'`]{7,200}+)"""
# The end of a call whose arguments are a user and a password, perhaps with a host before and a database after them.
_USER_AND_PASSWORD = r"""["'][^"'\n]{1,80}["'], ?["']([^"'\n]{1,200})["']"""
_LOGIN_CALL = rf"(?i)(?:basic_?auth\w{{0,10}}|auth=|login|credentials?)\({_USER_AND_PASSWORD}\)"
_CONNECT_CALL = (
    r"(?i)(?:auth\w{0,10}|login|credentials?|connect(?:ion)?)=?\((?:[^()\n,]{1,200}, ?)?"
    rf"{_USER_AND_PASSWORD}(?:, ?[^()\n,]{{1,40}})?\)"
)
# "Login: ann / …" and "the credentials are ann:…"
_LOGIN_PAIR = (
    r"(?i)\b(?:cred(?:ential)?s|login|account|auth|zugang\w*|identifiants|credenciales)\b"
    r"[^\n/]{0,40}? `?[\w.@-]{1,60}`?"
    r"(?: / |:)`?([^\s\"'`/:()\[\]]{6,80}(?<![.,;]))(?=[.,;]?(?:[\s`]|$))"
)
# "Use … as the password"
_BEFORE_NAME = (
    r"""(?i)(?<![^\s"'`])([^\s"'`]{6,80}+)["'`]? (?:is|as) (?:(?:the|my|your|our) )?(?:\w{1,20} )?"""
    r"pass(?:word|phrase)(?! (?!for|of|to|on|and)\w)"
)
_SHAPES = (
    Shape("private-key", "-----begin", _PRIVATE_KEY),
    _key("anthropic-key", "sk-ant-", r"sk-ant-[\w-]{16,}+"),
    _key("openrouter-key", "sk-or-", r"sk-or-[\w-]{16,}+"),
    _key("openai-key", "sk-", r"sk-[\w-]{16,}+"),
    _key("google-key", "aiza ya29. gocspx-", r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}+"),
    _key("xai-key", "xai-", r"xai-\w{20,}+"),
    _key("nvidia-key", "nvapi-", r"nvapi-[\w-]{20,}+"),
    _key("aws-key", "akia asia", r"A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])"),
    _key("github-token", "ghp_ gho_ ghu_ ghs_ ghr_ _pat_", r"(?:gh[pousr]|github_pat)_\w{20,}+"),
    _key("gitlab-token", "glpat- glrt- gldt- glptt-", r"gl(?:pat|rt|dt|ptt)-[\w-]{20,}+(?:\.\w\w\.\w++)?"),
    _key("stripe-key", "k_live_ k_test_ whsec_", r"(?:[sr]k_(?:live|test)|whsec)_\w{16,}+"),
    _key("huggingface-token", "hf_", r"hf_[A-Za-z0-9]{30,}+"),
    _key("npm-token", "npm_", r"npm_[A-Za-z0-9]{30,}+"),
    _key("pypi-token", "pypi-", r"pypi-Ag[\w-]{30,}+"),
    _key("sendgrid-key", "sg.", r"SG\.[\w-]{16,32}+\.[\w-]{30,}+"),
    _key("token", "gsk_ pplx- _v1_ shpat_", r"(?:gsk_|pplx-|do[opr]_v1_|shpat_)[A-Za-z0-9]{30,}+"),
    _key("token", "hvs. dckr_pat_ lin_api_ glsa_", r"(?:hvs\.|dckr_pat_|lin_api_|glsa_)[\w-]{24,}+"),
    _key("token", "age-secret-key-", r"AGE-SECRET-KEY-1[A-Z\d]{50,}+"),
    Shape("slack-token", "xox xapp-", r"(?a)(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))(?:xox[abceoprs]-|xapp-\d)[\w-]{9,}+"),
    Shape("jwt", "eyj", r"(?a)(?:(?<![\w-])|(?<=\\n))eyJ[\w-]{8,}+\.[\w-]*+\.[\w-]*+(?:\.[\w-]++){0,2}"),
    Shape("password", "$2a$ $2b$ $2y$", r"\$2[aby]\$\d\d\$[\w./]{53}"),
    # In headers.
    Shape("token", "bearer", r"(?i)\bbearer {1,4}([\w~+/=-]{12,}+(?:\.[\w~+/=-]++)*+)", _is_no_word),
    Shape("token", "authorization", _AUTHORIZATION, _is_header_value),
    Shape("token", "cookie", r"(?i)cookie: .{0,200}?(?:sess|sid)\w{0,12}=([\w%.+/=-]{12,}+)", _is_no_word),
    # In addresses.
    Shape("slack-token", "hooks.slack", r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,}+)"),
    Shape("token", "/webhooks/", r"discord(?:app)?\.com/api/webhooks/\d++/([\w-]{20,}+)"),
    Shape("token", "telegram.org/bot", r"telegram\.org/bot(\d++:[\w-]{20,}+)"),
    Shape("password", "://", _IN_URL, _is_given),
    Shape("token", "://", r"://([\w-]{20,200}+):?@", _is_no_slug),
    Shape("token", "sig= signature=", r"(?i)[?&](?:sig|x-(?:amz|goog)-signature)=([\w%+/=-]{16,}+)"),
    Shape("password", "@tcp( @unix(", r"\w:([^\s:]{1,200}?)@(?:tcp|unix)\(", _is_given),
    Shape("password", "jdbc:oracle sqlplus", r"(?:jdbc:oracle:\w+:|sqlplus (?:-\w )?)\w+/([^\s@]{1,200}+)", _is_given),
    Shape("password", ":5432:", r"(?m)^[\w.*-]++:5432:[\w*-]++:[\w*-]++:(\S++)", _is_given),  # .pgpass
    # In commands.
    _option("curl", r"""(?:-[A-Za-z]{0,3}[uU] ?|--(?:proxy-)?user[ =])["']?[\w.@${}-]{0,80}:"""),
    _option("http", r"""(?:-a|--auth) ["']?[\w.@-]{1,80}:"""),
    _option("mysql mariadb 7z", "-p"),
    Shape("password", "-u /u:", _AFTER_USER, _is_made_up_argument),
    Shape("password", "-p -w -a -k -n -x /p", _AFTER_OPTION, _is_unmistakable),
    Shape("password", "-p", r""" (?<!mkdir )-[pP] ["']?([\w!#$%&*@^+.-]{8,40}+)(?![/:=])""", _is_usual_password),
    Shape("password", "--user", r"""--user(?:name)?[ =]["']?[\w.@-]{1,80}:([^\s"'`]{1,200}+)""", _is_made_up_argument),
    _option("ssh-keygen", "-[NP] "),
    _option("lftp", r"-u [\w.@-]{1,80},"),
    _option("net", r"user [\w.-]{1,80} (?!/)", _is_no_word),
    _option("vault", "login ", _is_no_word),
    _option("sshpass", "-p ?"),
    _option("login mongo", "-p "),
    _option("redis-cli valkey-cli", "-a "),
    _option("sqlcmd bcp zip unzip mosquitto_ ipmitool", "-P ?"),
    _option("ldap", "-w "),
    _option("smbclient rpcclient", r"""-U ["']?[\w\\/.-]{1,80}%"""),
    _option("openssl", r"(?:-k |-pass\w{0,4} pass:)"),
    _option("htpasswd", r"-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S{1,200} \S{1,80} "),
    _option("rabbitmqctl", r"(?:add_user|change_password) \S{1,80} "),
    Shape("password", "chpasswd", r"""\w:([^\s"':]{1,200}+)["']? ?\| ?(?:sudo )?chpasswd""", _is_given),
    Shape("password", "-stdin sudo", r"""echo ["']?([^\s"']{1,200}+)["']? ?\|(?: ?sudo -S|.{0,99}-stdin)""", _is_given),
    Shape("password", "securestring", r"""ConvertTo-SecureString (?:-String )?["']([^"'\n]{1,200})["']""", _is_given),
    # In code.
    Shape("password", "identified", r"""(?i)identified (?:with \w{1,40} )?by ["']([^"'\n]{1,200})["']""", _is_given),
    Shape("password", "password", r"(?i)(?:with|encrypted|login) password '([^'\n]{1,200})'", _is_given),
    Shape("password", "identified", r"(?i)identified by (\w{1,80}+)", _is_no_word),
    Shape("password", "password", r"(?i)set password for \S{1,99} ?= ?(?:\w+\()?'([^'\n]{1,200})'", _is_given),
    Shape("password", "auth login credential", _LOGIN_CALL, _is_more_than_letters),
    Shape("password", "auth login credential connect", _CONNECT_CALL, _is_no_word),
    # In prose.
    Shape("password", "cred login account auth zugang identifiants", _LOGIN_PAIR, _is_no_word),
    Shape("password", "password passphrase", _BEFORE_NAME, _is_no_word),
)
_ON_REQUEST = {
    "email": Shape(
        "email", "@", r"(?<![\w.%+-])(?!git@)[\w.%+-]{1,64}+@(?!\dx\.)(?:[\w-]{1,63}+\.){1,8}[^\W\d_]{2,24}\b"
    ),
    "phone": Shape("phone", "0 1 2 3 4 5 6 7 8 9", _PHONE),
}
_HINTED = tuple((hint, shape) for shape in _SHAPES for hint in shape.hints.split())


def shaped_secrets(text: str, also: Iterable[str] = ()) -> Iterator[Secret]:
    """The secrets of a known shape. `also` may hold "email" and "phone"."""
    lower = text.lower()
    shapes = [shape for hint, shape in _HINTED if hint in lower]
    shapes += [_ON_REQUEST[name] for name in also]
    for shape in dict.fromkeys(shapes):
        for found in re.finditer(shape.pattern, text):
            group = found.lastindex or 0
            if shape.accept(found[group]):
                yield Secret(shape.type, *found.span(group))
