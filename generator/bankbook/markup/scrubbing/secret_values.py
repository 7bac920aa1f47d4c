"""Tells a secret from the other things that stand where one could: a name, a variable, a path or a plain word."""

import re
from itertools import pairwise

from bankbook.text.patterns import lazy_pattern

SHORTEST = 8
_MORE_THAN_A_WORD = lazy_pattern(r"[\d!#$%^&*]|.[A-Z]")
_PIECE = lazy_pattern(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
# Their digits are no sign of a secret.
_TERM = lazy_pattern(
    r"(?:sha3?|md|aes|rsa?|hs|es|ps|tls ?v?|base|utf|x|ed|pkcs|fido|oauth|saml|pbkdf|argon|chacha|poly|ipv)"
    r"-?\d+(?:id|url)?(?![a-z\d])|\b(?:s3|k8s|ec2|2fa|b2[bc]|b64\w*|auth0|1password|bcrypt-\d+)\b"
    r"|\b\d+\+?[-_]?(?:char|bit|byte|digit|word|day|hour|min|sec|month|year)[a-z]*\b",
    re.IGNORECASE,
)
_POINTS_ELSEWHERE = lazy_pattern(
    r"%\w+%$|\$env:|\$[A-Z][A-Z\d_]*(?![a-z\d])|@Microsoft\.|![A-Z]\w*$"  # a variable
    r"|[~.]{0,2}/[a-z._-]+/|\./|[A-Za-z]:\\|[a-z][\w+.-]*://|(?:arn|urn|vault|ssm|env|file|ref\+\w+):|ENC[\[(]"
    r"|0x[\da-fA-F]{40}$"  # a blockchain's public address
    r"|.*(?:\*{3}|[xX]{4}|\.\.\.|…)"
)
_CALL = lazy_pattern(r"[$@]?[\w.]+[(\[<]")
_PLACEHOLDER = lazy_pattern(r"[$%#@]?[{(<\[].*")
_DOTTED = lazy_pattern(r"[$@]\w+|[$@]?[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)+!?")
_SLUG = lazy_pattern(r"[a-z\d]+(?:[-_./:#]+[a-z\d]+)+|[A-Z\d]+(?:[-_]+[A-Z\d]+)+")
_SURELY_A_NAME = lazy_pattern(r".*(?:/|cred|[-_.]v\d+$)|(?:your|example|sample|placeholder)[-_]", re.IGNORECASE)


def could_be_secret(value: str) -> bool:
    """Whether it is long enough, mixes kinds of character as words don't, and isn't a pointer to the real value."""
    if len(value) < SHORTEST or not _MORE_THAN_A_WORD.search(value) or _POINTS_ELSEWHERE.match(value):
        return False
    code = _CALL.match(value) or _PLACEHOLDER.match(value) or _DOTTED.fullmatch(value)
    if code and reads_as_words(code[0]):
        return False
    rest = _TERM.sub("", value).rstrip("!?")
    has_letter = any(map(str.isalpha, rest))
    return has_letter and bool(re.search(r"\d|\w[!#$%^&*]+\w", rest) or looks_random(value))


def looks_random(value: str) -> bool:
    """Whether it was made by a generator, so that meeting it anywhere else is no accident."""
    return len(value) >= 12 and len(_PIECE.findall(value)) >= 4 and not reads_as_words(value)


def reads_as_words(value: str) -> bool:
    """Whether it is made of words, like `db-password-v2`. Random text changes case or has a digit every few letters."""
    for part in re.split(r"[\W_]+", _TERM.sub("", value)):
        pieces = _PIECE.findall(part)
        has_inner_digits = any(first.isdigit() and second.isalpha() for first, second in pairwise(pieces))
        is_choppy = len(pieces) >= 4 and len(part) < 2.8 * len(pieces)
        if has_inner_digits or is_choppy or any(len(piece) > (8 if piece.isdigit() else 20) for piece in pieces):
            return False
    return True


def is_a_name(value: str, *, where_names_are_usual: bool) -> bool:
    """Whether it is what a secret is called in a vault or a cluster, such as `postgres-credentials-v2`."""
    if not reads_as_words(value):
        return False
    if where_names_are_usual:
        return True
    return bool(_SLUG.fullmatch(value) and _SURELY_A_NAME.match(value))
