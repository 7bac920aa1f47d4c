"""The shapes of credentials. A new kind is one row."""

import re
from collections.abc import Iterator
from typing import NamedTuple

REDACTED = "[redacted]"


class Shape(NamedTuple):
    what: str
    hints: tuple[str, ...]  # in lower case; the pattern runs only on text that holds one
    pattern: re.Pattern[str]  # its group `secret`, if it has one, is the part to redact


def _shape(what: str, hints: str, pattern: str) -> Shape:
    return Shape(what, tuple(hints.split()), re.compile(pattern))


def _token(what: str, hints: str, pattern: str) -> Shape:
    return _shape(what, hints, rf"(?<![A-Za-z0-9])(?:{pattern})")


_KEY_BLOCK = "[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
# Letters and digits together: prose and placeholders such as YOUR_TOKEN_HERE have no digit.
_MIXED = r"(?=[\w+/=.~-]{0,80}\d)(?=[\w+/=.~-]{0,80}[A-Za-z])"

SHAPES = (
    _shape(
        "a private key",
        "-----begin",
        # Without its last line, a key runs for as long as its text looks like one.
        rf"-----BEGIN {_KEY_BLOCK}(?:(?:(?!-----BEGIN)[\s\S]){{0,20000}}?-----END {_KEY_BLOCK}"
        r"|(?:(?:[\s>]|\\n){1,20}[A-Za-z0-9+/=]{16,})+)",
    ),
    _token("an AWS key", "akia asia", r"A[KS]IA[A-Z0-9]{16}\b"),
    _token("a GitHub token", "ghp gho ghu ghs ghr _pat", r"(?:gh[pousr]|github\\?_pat)\\?_[\w\\]{20,}"),
    _token("a GitLab token", "glpat- gldt- glrt-", r"gl(?:pat|dt|rt)-[\w.-]{19,}\w"),
    _token("a Slack token", "xox xapp-", r"(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}"),
    _shape("a Slack webhook", "hooks.slack.com", r"hooks\.slack\.com/\w+/(?P<secret>[\w/]{20,})"),
    _token("an API key", "sk-", rf"sk-(?:ant-|proj-|svcacct-)[\w-]{{20,}}|sk-{_MIXED}[A-Za-z0-9]{{20}}[\w-]*"),
    _token("a Stripe key", "k_live_ k_test_ whsec_", r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    _token("a Google key", "aiza gocspx- ya29.", r"AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{20,}"),
    _token("a package token", "npm_ pypi-", r"npm_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}"),
    _token("a Hugging Face token", "hf_", r"hf_[A-Za-z0-9]{30,}"),
    _token("a SendGrid key", "sg.", r"SG\.[\w-]{16,}\.[\w-]{16,}"),
    _token("a Vault token", "hvs.", r"hvs\.[\w-]{20,}"),
    _shape("an Entra client secret", "q~", r"(?<![\w.~-])[\w.~-]{3}\dQ~[\w.~-]{31,34}"),
    _shape("an Azure key", "accountkey= accesskey=", r"(?:Account|SharedAccess)Key=(?P<secret>[A-Za-z0-9+/=]{20,})"),
    _shape("a signed address", "sig= signature=", r"[?&](?:sig|X-Amz-Signature)=(?P<secret>[\w%+/=-]{20,})"),
    _shape("a JSON Web Token", "eyj", r"(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*"),
    _shape(
        "a password in an address",
        "://",
        r"://[^\s/:\[\]]{0,200}:(?![<{\[]|\$[{(A-Z]|%\w+%@|\*+@|\d+[/?#)\]>,\"'])(?P<secret>[^\s/]{1,200}|[^\s@]{1,200})@(?=[\w\[])",
    ),
    _shape(
        "a password in a connection string",
        "password= pwd=",
        r"(?:[?&;](?i:password|pwd)|(?-i:(?<![\w$])[A-Z_]{0,30}PASSWORD))=[\"']?"
        r"(?P<secret>(?=[^\s&;]{0,80}\d)(?=[^\s&;]{0,80}[A-Za-z])(?![$%<{\[])[^\s&;\"'`()<>]{8,200})",
    ),
    _shape("a token in an address", "://", rf"https?://(?P<secret>{_MIXED}[\w-]{{20,200}})@"),
    _shape("a bearer token", "bearer", rf"(?i:bearer) +(?P<secret>{_MIXED}[\w+/=.~-]{{20,}})"),
    _shape("a Basic password", "authorization", r"(?i:authorization)\W{1,5}Basic +(?P<secret>[A-Za-z0-9+/=]{12,})"),
    _shape(
        "an assigned secret",
        "passw secret api_key apikey api-key token access_key",
        r"(?i:passw(?:or)?d|secret(?:_key)?|api[_-]?key|access_key|(?:access|auth|api|refresh|(?-i:[A-Z]_))[_-]?token)"
        rf"[\"'*]{{0,2}} ?[:=]\**[ \t]{{0,8}}[\"'`]?(?P<secret>{_MIXED}[\w+/=~!@#%^*-]{{12,}})(?![\w(]|\.\w)",
    ),
)
_BY_HINT = [(hint, shape) for shape in SHAPES for hint in shape.hints]


def credentials_in(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each."""
    lowered = text.lower()
    for shape in dict.fromkeys([shape for hint, shape in _BY_HINT if hint in lowered]):
        for found in shape.pattern.finditer(text):
            yield *found.span("secret" if "secret" in shape.pattern.groupindex else 0), shape.what
