"""The shapes of credentials. A new kind is one row."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bankbook.markup.scrubbing.assignments import assigned_secrets
from bankbook.markup.scrubbing.secret_values import looks_random
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import ascii_lower

REDACTED = "[redacted]"
_MOST_LOOKED_FOR = 100


class _Shape(NamedTuple):
    """One kind of credential, and how to find it."""

    what: str
    hints: tuple[str, ...]  # in lower case; the pattern runs only on text that holds one
    pattern: re.Pattern[str]  # its group `secret`, if it has one, is the part to redact


def _shape(what: str, hints: str, pattern: str) -> _Shape:
    return _Shape(what, tuple(hints.split()), lazy_pattern(pattern))


def _token(what: str, hints: str, pattern: str) -> _Shape:
    return _shape(what, hints, rf"(?<![A-Za-z0-9])(?:{pattern})")


_KEY_BLOCK = "[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
# Letters and digits together: prose and placeholders such as YOUR_TOKEN_HERE have no digit.
_MIXED = r"(?=[\w+/=.~-]{0,80}\d)(?=[\w+/=.~-]{0,80}[A-Za-z])"
# A digit between letters, which a name such as OAuth2 or token-v2 lacks.
_RANDOM = r"(?=[\w+/=~-]{0,80}[A-Za-z]\d+[A-Za-z])(?=[\w+/=~-]{12})"

_SHAPES = (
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
    _shape("a signed address", "sig= signature=", r"[?&](?:sig|X-Amz-Signature)=(?P<secret>[\w%+/=-]{12,})"),
    _shape("a JSON Web Token", "eyj", r"(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*"),
    _shape(
        "a password in an address",
        "@",
        r"://[^\s/:\[\]]{0,200}:(?!(?i:pass(?:word)?|secret|token)@)"
        r"(?![<{\[]|\$[{(A-Z]|%\w+%@|\*+@|\d+[/?#)\]>,\"'])(?P<secret>[^\s/]{1,200}|[^\s@]{1,200})@(?=[\w\[])",
    ),
    _shape(
        "a password in a connection string",
        "@tcp( @unix(",
        r":(?![$<{%]|pass(?:word)?@)(?P<secret>[^\s:@]{1,200})@(?:tcp|unix)\(",
    ),
    _shape(
        "a password in a connection string",
        "oracle sqlplus",
        r"(?:oracle:\w+:|sqlplus (?:-\w+ )*)\w+/(?![$<{%]|password@)(?P<secret>[^\s@]{1,200})@",
    ),
    _shape("a token in an address", "@", rf"https?://(?P<secret>{_MIXED}[\w-]{{20,200}})@"),
    _shape("a bearer token", "bearer", rf"(?i:bearer) +(?P<secret>{_MIXED}[\w+/=.~-]{{20,}})"),
    _shape(
        "an Authorization header's secret",
        "authorization",
        # A word such as "authentication" has neither a digit nor a capital inside it.
        r"(?i:authorization)\W{1,8}(?:Basic +(?=[A-Za-z0-9+/]{1,80}[A-Z\d=])"
        rf"|(?:[A-Za-z-]{{3,20}} +(?:token=\W?)?)?{_RANDOM})(?P<secret>[\w+/=~-]{{12,}}(?:\.[\w+/=~-]+)*)",
    ),
)
_BY_HINT = [(hint, shape) for shape in _SHAPES for hint in shape.hints]


def credentials_in(text: str, *, keep_names: bool) -> Iterator[tuple[int, int, str]]:
    """Finds each credential's start, end and kind. With `keep_names`, the name of a secret is not taken for one."""
    found = list(_recognised(text, keep_names))
    yield from found
    # A generated value is as secret where the text repeats it with nothing to announce it.
    values = {text[start:end]: what for start, end, what in found if looks_random(text[start:end][:100])}
    for value, what in list(values.items())[:_MOST_LOOKED_FOR]:
        yield from ((*again.span(), what) for again in re.finditer(re.escape(value), text))


def _recognised(text: str, keep_names: bool) -> Iterator[tuple[int, int, str]]:
    lowered = ascii_lower(text)
    for shape in dict.fromkeys([shape for hint, shape in _BY_HINT if hint in lowered]):
        for found in shape.pattern.finditer(text):
            yield *found.span("secret" if "secret" in shape.pattern.groupindex else 0), shape.what
    for start, end in assigned_secrets(text, lowered, keep_names=keep_names):
        yield start, end, "an assigned secret"
