"""Finds secrets that have no shape of their own, by the key or the flag that they are given to."""

import re
import string
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bankbook.markup.scrubbing.secret_values import SHORTEST, could_be_secret, is_a_name, looks_random
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import places_of

# Each is looked for in lower case, and the key around it is then read as a whole.
_HINT = lazy_pattern(r"pass|pw|secret|token|key|cred|auth|identified by")
_KEY_CHARACTERS = string.ascii_letters + string.digits + "_.-"
_KEY_END = lazy_pattern(r"[\w.-]{0,60}(?<![.-])")
_WORD = lazy_pattern(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_KINDS_OF_KEY = (
    "access|account|admin|api|app|application|auth|client|consumer|crypto|deploy|encryption|hmac|jwt|licen[cs]e|master"
    "|private|secret|security|service|session|shared|signing|storage|subscription|webhook"
)
_PASSWORD_KEY = lazy_pattern(
    r"pass ?(?:word|wd|phrase|code)s?\b|(?:\b|db|pg|smtp|user|store|key|require)(?:pass|pwd?)\b|identified by"
)
_OTHER_KEY = lazy_pattern(rf"(?:secret|token|credential|(?:{_KINDS_OF_KEY}) ?key)s?\b|\b(?:auth|creds)$")
# A key such as `secretName` or `token_url` says something about a secret, and doesn't hold it.
_ABOUT_A_SECRET = lazy_pattern(
    r"\b(?:address|algorithm|arn|audience|count|date|dir|endpoint|env|expir\w+|field|file|format|header|ids?|issuer"
    r"|label|length|lifetime|limit|method|mode|names?|path|pattern|policy|prefix|provider|ref|size|store|ttl|type|ur[il]|var"
    r"|version|at)$|\b(?:existing|public|page|next|continuation|cancellation)\b"
)
_HOLDS_THE_VALUE = lazy_pattern(rf"(?:{_KINDS_OF_KEY}) ?secret|key$")

_QUOTE = r"""(?:\\?["'`]|[“”‘’]|&quot;)"""
_SIGN = r"(?::=|=>|[?+]?=|[:：])"
_KEY_CLOSE = rf"{_QUOTE}?\]?[*_]{{0,2}}"
_SPACE = r"[ \t\u00a0]{0,200}+"
_NEXT_LINE = r"(?:\\?\n[ \t>]{0,200}+)"
# What may stand between a key and its value. A new way to assign is one row.
_JOINTS = tuple(
    lazy_pattern(joint)
    for joint in (
        # <password>…, <entry key="password">…, <key>Password</key><string>…
        rf"{_QUOTE}?(?:\s[^<>]{{0,200}})?(?:</\w+)?>\s{{0,200}}+(?:<value>|<string>|<!\[CDATA\[)?(?=[^<]{{1,4000}}<[/!])",
        # key="Password" value=…, name: DB_PASSWORD above value: …, variable "password" { default = …
        rf"{_QUOTE}?(?:[\s:]*\{{[^{{}}]{{0,200}}?|[\s,]{{0,200}}+)[\"']?(?i:\w*value|default)[\"']?{_SPACE}[=:]{_SPACE}",
        # password: str = …
        rf"{_SPACE}:{_SPACE}&?[\w\[\]|?. ]{{1,30}}={_SPACE}(?={_QUOTE})",
        # password:, with the value below
        rf"{_KEY_CLOSE}{_SPACE}{_SIGN}{_SPACE}(?:[|>][+-]?{_SPACE})?(?:#.*)?{_NEXT_LINE}(?=\S+[ \t]*(?:\n|$))",
        # password = …, "password": …, **Password:** …, env["PASSWORD"] = …, password: &anchor …
        rf"{_KEY_CLOSE}{_SPACE}{_SIGN}(?:[*_]{{2}}(?=\s))?{_SPACE}(?:(?:&|!!)\w+ +)?"
        r"(?:\*\*|[@bru\[](?=[\"'])|\"\"(?=\")|''(?='))?",
        # define("DB_PASSWORD", "…"), setPassword("…"), PASSWORD '…'
        rf"(?:{_QUOTE}[, ]|\(| ){_SPACE}(?=[\"'])",
    )
)
# A space, the next cell of a table, or the next item of a list of arguments.
_GAP = lazy_pattern(rf"[*`]{{0,2}}{_SPACE}\|{_SPACE}|{_SPACE}{_NEXT_LINE}- +|[ \t]{_SPACE}{_NEXT_LINE}?")
_TAKES_A_VALUE = lazy_pattern(r"(?:\b(?:ENV|setx?|setenv)|\blogin \S+)\s+$|\bset \S+$")
# value="…" key="Password", or value: … above name: DB_PASSWORD
_VALUE_BEFORE = lazy_pattern(
    r"""\bvalue["']?[ \t]*[=:][ \t]*(?=\S+[\s,]+["']?(?:key|name)["']?[ \t]*[=:][ \t]*["']?$)"""
)
# The indented lines below `password: |` or `passwords:`.
_BLOCK = lazy_pattern(
    r"[\"']?:[ \t]*(?P<is_text>[|>][+-]?)?[ \t]*(?P<lines>\n(?P<indent>[ \t]+).*(?:\n(?P=indent).*){0,100})"
)
_VALUE = lazy_pattern(
    r"""\\"(?P<a>[^\n"\\]{1,4000})\\"|"(?P<b>(?:[^\n"\\]|\\.){1,4000}+)"|'(?P<c>[^\n']{1,4000})'|`(?P<d>[^\n`]{1,4000})`"""
    r"|[“‘](?P<e>[^\n”’]{1,4000})[”’]|&quot;(?P<f>[^\n&]{1,4000})&quot;|\{(?P<g>[^\s{}:]{1,4000})\}(?=;)"
    r"""|["'`]?(?P<bare>[^\s"'`]{1,4000})"""
)
# A bare value ends at markup, or where the next setting of a connection string or an address begins.
_BARE_END = lazy_pattern(r'[;&,][\w .-]{1,40}=|</|<br|\]\]>|\\[n"]|\*\*')
_LONGEST_JUDGED = 100
# What comes just before a password in the arguments of certain programs.
_COMMANDS = tuple(
    (programs.split(), lazy_pattern(rf"(?i:\b(?:{programs.replace(' ', '|')}))\w*\b(?:[^\n|]|\\\n){{0,400}}?\s{flag}"))
    for programs, flag in (
        ("curl", r"(?:-[A-Za-z]{0,4}[uU]|--(?:proxy-)?user)[ =]*[\"']?[^\s:\"']{0,100}:"),
        ("mysql mariadb", "-p"),
        ("sshpass login mongo", "-p[ \t]*"),
        ("sqlcmd", "-P[ \t]*"),
        ("redis-cli", "-a[ \t]+"),
        ("ldap", "-w[ \t]+"),
        ("secret", r"(?:--body|--value|--secret-string)[ =]+"),
        ("vault", r"login +(?!-)"),
        ("securestring", r"(?=[\"'])"),
        ("echo printf", r"(?=[^\s|]+ *\|[^\n|]{0,200}-password-stdin)"),
    )
)
_COMMAND_BY_PROGRAM = [(program, pattern) for programs, pattern in _COMMANDS for program in programs]


class _Key(NamedTuple):
    is_password: bool
    names_are_usual: bool  # as after `secret:`, and not after `password:` or `JWT_SECRET=`
    takes_a_value: bool = False  # as a flag does, with only a space between


_PASSWORD_FLAG = _Key(is_password=True, names_are_usual=False, takes_a_value=True)


def assigned_secrets(text: str, lowered: str, *, keep_names: bool) -> Iterator[tuple[int, int]]:
    """Finds each assigned secret's start and end. `lowered` is the text in lower case, at the same length."""
    done = 0
    for hint in _HINT.finditer(lowered):
        if hint.start() < done:
            continue
        key, done = _key_around(text, hint)
        if key is None:
            continue
        yield from _secrets_in_block(key, text, hint.start(), done)
        value = _value_of(key, text, done, keep_names) or _value_before(key, text, hint.start(), keep_names)
        if value:
            start, end = value
            done = max(done, end)
            yield start, end
    for program, pattern in _COMMAND_BY_PROGRAM:
        for place in places_of(program, lowered):
            flag = pattern.match(text, place)
            value = _secret_at(text, flag.end(), _PASSWORD_FLAG, keep_names) if flag else None
            if value:
                yield value


def _key_around(text: str, hint: re.Match[str]) -> tuple[_Key | None, int]:
    """The key that a hint is a part of, if it is one for secrets, and where it ends."""
    before = text[max(0, hint.start() - 80) : hint.start()]
    lead = before.rstrip(_KEY_CHARACTERS)
    after = _KEY_END.match(text, hint.end())
    end = after.end() if after else hint.end()
    written = text[hint.start() - len(before) + len(lead) : end]
    if written.lower() == "key":  # as in "API key: …"
        written = f"{lead.rstrip().rpartition(' ')[2].lower()} key"
    key = _as_key(written)
    if key and (written.startswith("-") or _TAKES_A_VALUE.search(lead)):
        key = key._replace(takes_a_value=True)
    return key, end


@lru_cache(maxsize=1000)
def _as_key(written: str) -> _Key | None:
    words = " ".join(_WORD.findall(written)).lower()
    if _ABOUT_A_SECRET.search(words):
        return None
    is_password = bool(_PASSWORD_KEY.search(words)) and not words.endswith("secret")
    if is_password or _OTHER_KEY.search(words):
        return _Key(is_password, not (is_password or written.isupper() or _HOLDS_THE_VALUE.search(words)))
    # STRIPE_KEY holds a secret, and CACHE_KEY a name.
    return _Key(is_password=False, names_are_usual=True) if written.endswith("_KEY") else None


def _value_of(key: _Key, text: str, end: int, keep_names: bool) -> tuple[int, int] | None:
    for pattern in _JOINTS:
        joint = pattern.match(text, end)
        secret = _secret_at(text, joint.end(), key, keep_names) if joint else None
        if secret:
            return secret
    gap = _GAP.match(text, end)
    if not gap or text.startswith("-", gap.end()):
        return None
    secret = _secret_at(text, gap.end(), key, keep_names)
    # With only a space between, this may be a sentence, so the value must speak for itself.
    return secret if secret and (key.takes_a_value or _is_one_random_word(text[slice(*secret)])) else None


def _value_before(key: _Key, text: str, hint: int, keep_names: bool) -> tuple[int, int] | None:
    start = max(0, hint - 300)
    lead = text[start:hint].rstrip(_KEY_CHARACTERS)
    found = _VALUE_BEFORE.search(lead) if "value" in lead else None
    return _secret_at(text, start + found.end(), key, keep_names) if found else None


def _secrets_in_block(key: _Key, text: str, hint: int, end: int) -> Iterator[tuple[int, int]]:
    """Below a key such as `credentials:` there are ids too, so only a password's or a text's lines count."""
    block = _BLOCK.match(text, end)
    if not block or not (key.is_password or block["is_text"]):
        return
    own_line = text[max(0, hint - 200) : hint].rpartition("\n")[2]
    if len(block["indent"]) > len(own_line) - len(own_line.lstrip(" \t-")):
        start = block.start("lines")
        for word in re.finditer(r"[^\s\"']+", block["lines"]):
            if _is_one_random_word(word[0]):
                yield start + word.start(), start + word.end()


def _is_one_random_word(value: str) -> bool:
    return looks_random(value) and bool(re.fullmatch(r"[\w+/=-]{12,}", value))


def _secret_at(text: str, place: int, key: _Key, keep_names: bool) -> tuple[int, int] | None:
    found = _VALUE.match(text, place)
    if not found or not found.lastgroup:
        return None
    start, end = found.span(found.lastgroup)
    if end - start < SHORTEST:
        return None
    if found.lastgroup == "bare":
        cut = _BARE_END.search(text, start, end + 42)
        end = start + len(text[start : min(end, cut.start()) if cut else end].rstrip(".,;:)]}>|\\"))
    return (start, end) if _is_secret(text[start : min(end, start + _LONGEST_JUDGED)], key, keep_names) else None


def _is_secret(value: str, key: _Key, keep_names: bool) -> bool:
    if " " in value:  # a pass phrase, or else a message such as "must have 12 characters"
        is_phrase = key.is_password and value[0].isalnum()
        return is_phrase and any(could_be_secret(word) for word in value.split())
    if key.is_password and value.isdigit():
        return len(value) >= SHORTEST
    return could_be_secret(value) and not (keep_names and is_a_name(value, where_names_are_usual=key.names_are_usual))
