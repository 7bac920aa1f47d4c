"""The words that people type in a register's cells, and how a cell lists several things."""

import re
from collections.abc import Callable, Mapping

from bankbook.model.record import Status
from bankbook.text.placeholders import names_nobody
from bankbook.text.words import fold

# "Open" is in none of these, since it means granted in some registers and undecided in others.
_STATUS_WORDS = {
    Status.ACCEPTED: """approved, accepted, granted, active, in force, in effect, authorised, authorized, agreed, live,
        current, valid, renewed, extended, signed off, risk accepted""",
    Status.PROPOSED: """requested, proposed, pending, draft, submitted, new, raised, in review, under review,
        pending approval, pending review, awaiting approval, awaiting review, awaiting decision, awaiting sign off""",
    Status.REJECTED: "rejected, declined, denied, refused, not approved, not granted, withdrawn, cancelled, canceled",
    Status.DEPRECATED: """revoked, closed, expired, lapsed, ended, rescinded, terminated, retired, remediated, resolved,
        inactive, archived, deprecated, obsolete, no longer needed, no longer required""",
    Status.SUPERSEDED: "superseded, replaced",
}
# From the surest mark to the least, since a title may hold a comma or an "and".
_SEPARATORS = tuple(map(re.compile, (r"\n", r"[;|]", r",", r"\s(?:and|&|\+)\s")))
SLASH = re.compile(r"\s/\s")


def phrase_key(text: str) -> str:
    """A phrase as it is compared: without case, accents, hyphens or a full stop. A question mark still counts."""
    return " ".join(fold(text).replace("-", " ").replace("_", " ").rstrip(". ").split())


def _keys(listed: str) -> frozenset[str]:
    return frozenset(map(phrase_key, listed.split(",")))


ORG_WIDE_WORDS = _keys("""all, org-wide, orgwide, organisation-wide, organization-wide, company-wide, enterprise-wide,
    whole organisation, whole organization, everyone, global, all repos, all repositories, all teams, all services""")
NO_END_WORDS = _keys("""permanent, permanently, no expiry, no expiry date, no expiration, no end, no end date, never,
    never expires, does not expire, indefinite, indefinitely, open-ended""")
PLACEHOLDERS = _keys("-, \u2013, \u2014, ?, n/a, na, none, tbc, tbd, tba, unknown")
BLANK_WORDS = _keys("-, \u2013, \u2014, n/a, na, none")  # unlike "TBC", these say that there is nothing to add
WHOLE_RULE_WORDS = BLANK_WORDS | _keys("""all, whole, whole policy, entire policy, full policy, all sections,
    all clauses, all requirements""")
YES_WORDS, NO_WORDS = _keys("yes, y, true"), _keys("no, n, false, not yet")
TOTAL_WORDS = _keys("total, totals, subtotal, grand total, count")


def status_words(added: Mapping[Status, tuple[str, ...]]) -> dict[str, Status]:
    """The status that each phrase means, by its `phrase_key`, with the phrases that the settings add."""
    built_in = {key: status for status, listed in _STATUS_WORDS.items() for key in _keys(listed)}
    return built_in | {phrase_key(word): status for status, words in added.items() for word in words if word}


def items_in(cell: str, is_one: Callable[[str], object], *more_separators: re.Pattern[str]) -> list[str]:
    """Splits a cell into the things that it lists. A part for which `is_one` is true is not split further."""
    items = [cell]
    for separator in (*_SEPARATORS, *more_separators):
        parts = (part for item in items for part in ([item] if is_one(item) else separator.split(item)))
        items = [part.strip() for part in parts if part.strip()]
    return [" ".join(item.split()) for item in items]


def names_in(cell: str) -> tuple[str, ...]:
    """The people or teams that a cell lists. "Okafor, Ada" is one name, and "Ada Okafor, Li Wei" is two."""
    names = []
    for listed in cell.replace(";", "\n").split("\n"):
        parts = [" ".join(part.split()) for part in listed.split(",")]
        are_whole = all(any(mark in part for mark in " :@") for part in parts)
        names += parts if are_whole else [" ".join(listed.split())]
    return tuple(dict.fromkeys(name for name in names if not names_nobody(name)))
