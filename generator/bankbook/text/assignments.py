"""Finds secrets that have no shape of their own, by the key or the flag that they are given to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bankbook.text.secret_values import SHORTEST, could_be_secret, is_a_name, looks_random

# Each is looked for in lower case, and the key around it is then read as a whole.
_HINT = re.compile(r"pass|pw|secret|token|key|cred|auth|identified by")
_KEY_START = re.compile(r"[\w.-]{0,60}$")
_KEY_END = re.compile(r"[\w.-]{0,60}(?<![.-])")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_KINDS_OF_KEY = (
    "access|account|admin|api|app|application|auth|client|consumer|crypto|deploy|encryption|hmac|jwt|licen[cs]e|master"
    "|private|secret|security|service|session|shared|signing|storage|subscription|webhook"
)
_PASSWORD_KEY = re.compile(r"pass ?(?:word|wd|phrase|code)s?\b|(?:\b|db|pg|smtp|user)(?:pass|pwd?)\b|identified by")
_OTHER_KEY = re.compile(rf"(?:secret|token|credential|(?:{_KINDS_OF_KEY}) ?key)s?\b|\b(?:auth|creds)$")
# A key such as `secretName` or `token_url` says something about a secret, and doesn't hold it.
_ABOUT_A_SECRET = re.compile(
    r"\b(?:address|algorithm|arn|audience|count|date|dir|endpoint|env|expir\w+|field|file|format|header|ids?|issuer"
    r"|label|length|lifetime|limit|method|mode|names?|path|pattern|policy|prefix|provider|ref|size|store|ttl|type|ur[il]|var"
    r"|version|at)$|\b(?:existing|public|page|next|continuation|cancellation)\b"
)
_HOLDS_THE_VALUE = re.compile(rf"(?:{_KINDS_OF_KEY}) ?secret|key$")

_QUOTE = r"""(?:\\?["'`]|[“”‘’]|&quot;)"""
_SIGN = r"(?::=|=>|[?+]?=|[:：])"
_KEY_CLOSE = rf"{_QUOTE}?\]?[*_]{{0,2}}"
_SPACE = r"[ \t\u00a0]{0,200}+"
_NEXT_LINE = r"(?:\\?\n[ \t>]{0,200}+)"
# What may stand between a key and its value. A new way to assign is one row.
_JOINTS = tuple(
    re.compile(joint)
    for joint in (
        # <password>…, perhaps with attributes
        r"(?:\s[^<>]{0,200})?>\s{0,200}(?:<value>|<!\[CDATA\[)?(?=[^<]{1,4000}<[/!])",
        # key="Password" value=…, or Kubernetes' name: DB_PASSWORD above value: …
        rf"{_QUOTE}?(?:</\w+>)?[\s,]{{0,200}}+[<\"']?(?i:value)(?:>|[\"']?{_SPACE}[=:]){_SPACE}",
        # password: str = …
        rf"{_SPACE}:{_SPACE}&?[\w\[\]|?. ]{{1,30}}={_SPACE}(?={_QUOTE})",
        # password: |, with the value below
        rf"{_KEY_CLOSE}{_SPACE}{_SIGN}{_SPACE}(?:[|>][+-]?)?{_NEXT_LINE}(?=\S+[ \t]*(?:\n|$))",
        # password = …, "password": …, **Password:** …, env["PASSWORD"] = …
        rf"{_KEY_CLOSE}{_SPACE}{_SIGN}(?:[*_]{{2}}(?=\s))?{_SPACE}(?:[*]{{2}}|[@bru\[](?=[\"']))?",
        # define("DB_PASSWORD", "…"), setPassword("…"), PASSWORD '…'
        rf"(?:{_QUOTE},|\(| ){_SPACE}(?=[\"'])",
    )
)
_GAP = re.compile(rf"[ \t]{_SPACE}{_NEXT_LINE}?")
_TAKES_A_VALUE = re.compile(r"(?:\b(?:ENV|setx?|setenv)|\blogin \S+)\s+$")
_VALUE = re.compile(
    r"""\\"(?P<a>[^\n"\\]{1,4000})\\"|"(?P<b>(?:[^\n"\\]|\\.){1,4000}+)"|'(?P<c>[^\n']{1,4000})'|`(?P<d>[^\n`]{1,4000})`"""
    r"|[“‘](?P<e>[^\n”’]{1,4000})[”’]|&quot;(?P<f>[^\n&]{1,4000})&quot;|\{(?P<g>[^\s{}:]{1,4000})\}(?=;)"
    # A bare value ends where the next setting of a connection string or an address begins.
    r"""|["'`]?(?P<bare>(?:(?![;&,][\w .-]{1,40}=|</|<br|\]\]>|\\[n"]|\*\*)[^\s"'`]){1,4000})"""
)
# Flags of one letter mean a password only to certain programs.
_COMMANDS = tuple(
    (programs.split(), re.compile(rf"\b(?:{programs.replace(' ', '|')})\w*\b(?:[^\n|]|\\\n){{0,400}}?\s{flag}"))
    for programs, flag in (
        ("curl", r"(?:-[A-Za-z]{0,4}[uU]|--(?:proxy-)?user)[ =]*[\"']?[^\s:\"']{0,100}:"),
        ("mysql mariadb", "-p"),
        ("sshpass login mongo", "-p[ \t]*"),
        ("sqlcmd", "-P[ \t]*"),
        ("redis-cli", "-a[ \t]+"),
        ("ldap", "-w[ \t]+"),
    )
)


class _Key(NamedTuple):
    end: int
    is_password: bool
    names_are_usual: bool  # as after `secret:`, and not after `password:` or `JWT_SECRET=`
    takes_a_value: bool  # as a flag does, with only a space between


def assigned_secrets(text: str, lowered: str, *, keep_names: bool) -> Iterator[tuple[int, int]]:
    """The start and end of each. `lowered` is the text in lower case, with every character in its place."""
    done = 0
    for hint in _HINT.finditer(lowered):
        if hint.start() >= done and (key := _key_at(text, hint)):
            value = _value_of(key, text, keep_names)
            done = value[1] if value else key.end
            yield from filter(None, [value])
    password_flag = _Key(0, is_password=True, names_are_usual=False, takes_a_value=True)
    for programs, pattern in _COMMANDS:
        for flag in pattern.finditer(text) if any(program in lowered for program in programs) else ():
            yield from filter(None, [_secret_at(text, flag.end(), password_flag, keep_names)])


def _key_at(text: str, hint: re.Match[str]) -> _Key | None:
    before, after = _KEY_START.search(text, max(0, hint.start() - 60), hint.start()), _KEY_END.match(text, hint.end())
    if not before or not after:
        return None
    written = text[before.start() : after.end()]
    words = " ".join(_WORD.findall(written)).lower()
    lead = text[max(0, before.start() - 40) : before.start()]
    if words == "key":  # as in "API key: …"
        words = f"{lead.rstrip().rpartition(' ')[2].lower()} key"
    is_password = bool(_PASSWORD_KEY.search(words))
    is_variable = written.isupper() and "_" in written
    is_other = _OTHER_KEY.search(words) or (is_variable and words.endswith(" key"))
    if not (is_password or is_other) or _ABOUT_A_SECRET.search(words):
        return None
    if words.endswith(" key") and not (is_password or _OTHER_KEY.search(words)):  # STRIPE_KEY, but CACHE_KEY too
        return _Key(after.end(), is_password=False, names_are_usual=True, takes_a_value=False)
    is_password = is_password and not words.endswith("secret")
    names_are_usual = not (is_password or written.isupper() or _HOLDS_THE_VALUE.search(words))
    return _Key(after.end(), is_password, names_are_usual, written[0] == "-" or bool(_TAKES_A_VALUE.search(lead)))


def _value_of(key: _Key, text: str, keep_names: bool) -> tuple[int, int] | None:
    for pattern in _JOINTS:
        if (joint := pattern.match(text, key.end)) and (secret := _secret_at(text, joint.end(), key, keep_names)):
            return secret
    gap = _GAP.match(text, key.end)
    secret = _secret_at(text, gap.end(), key, keep_names) if gap and not text.startswith("-", gap.end()) else None
    # With only a space between, this may be a sentence, so the value must speak for itself.
    return secret if secret and (key.takes_a_value or _is_one_random_word(text[slice(*secret)])) else None


def _is_one_random_word(value: str) -> bool:
    return looks_random(value) and bool(re.fullmatch(r"[\w+/=-]{16,}", value))


def _secret_at(text: str, place: int, key: _Key, keep_names: bool) -> tuple[int, int] | None:
    found = _VALUE.match(text, place)
    if not found or not found.lastgroup:
        return None
    value = found[found.lastgroup]
    if found.lastgroup == "bare":
        value = value.rstrip(".,;:)]}>|\\")
    start = found.start(found.lastgroup)
    return (start, start + len(value)) if _is_secret(value, key, keep_names) else None


def _is_secret(value: str, key: _Key, keep_names: bool) -> bool:
    if " " in value:  # a pass phrase, or else a message such as "must have 12 characters"
        is_phrase = key.is_password and value[0].isalnum()
        return is_phrase and any(could_be_secret(word) for word in value.split())
    if keep_names and is_a_name(value, where_names_are_usual=key.names_are_usual):
        return False
    return could_be_secret(value) or (key.is_password and value.isdigit() and len(value) >= SHORTEST)
