"""Tells from a heading's words what it is about, where the whole phrase is not a usual one."""

import re
from functools import cache, lru_cache

from bankbook.settings.schema import RegisterColumn
from bankbook.text.languages import phrases
from bankbook.text.words import fold, spaced, words_only

# Only hints on how to fill a column in. "Reason (confidential)" is not the Reason.
_HINT = re.compile(r"[(\[](?:s|required|optional|if any|utc|[dmy]{1,4}[-/. ][dmy]{1,4}[-/. ][dmy]{1,4})[)\]]")
_LONGEST = 200
LIMITING: tuple[RegisterColumn, ...] = ("paths", "checks")  # the columns that limit the findings that a row excuses


@lru_cache(maxsize=2_000)
def heading_key(heading: str) -> str:
    """A heading as it is compared: without case, spaces, punctuation or a hint such as (dd/mm/yyyy)."""
    folded = fold(heading[:_LONGEST])
    return "".join(filter(str.isalnum, _HINT.sub("", folded).replace("#", "no"))) or folded.strip()


@lru_cache(maxsize=2_000)
def _words_in(heading: str) -> frozenset[str]:
    return frozenset(words_only(_HINT.sub("", fold(spaced(heading[:_LONGEST])))).split())


@cache
def _listed(*keys: str) -> frozenset[str]:
    return phrases(*(f"register_heading_words.{key}" for key in keys))


def _has(heading: str, *keys: str) -> bool:
    """Whether a heading has a word that is listed under one of these keys."""
    return not _listed(*keys).isdisjoint(_words_in(heading))


def _says_only(heading: str, wanted: frozenset[str], filler: frozenset[str]) -> bool:
    """Whether a heading has some wanted words, and nothing else but filler."""
    telling = _words_in(heading) - filler
    return bool(telling) and telling <= wanted


def day_named(heading: str) -> RegisterColumn | None:
    """Which of an Exception's days a heading names. "Waiver start" names the first, and "Project start" neither."""
    words = _words_in(heading)
    telling = words - _listed("beside_a_day", "in_force")
    if not telling:
        return "effective_from" if _has(heading, "in_force") and words & {"date", "on"} else None
    if telling <= _listed("starts"):
        return "effective_from"
    # "Granted to" names no day.
    is_to_a_day = telling == {"to"} and (_has(heading, "in_force") or words & {"date", "valid", "validity"})
    return "effective_to" if telling <= _listed("ends") or is_to_a_day else None


def scope_named(heading: str) -> RegisterColumn | None:
    """`applies_to` for a heading such as "Affected asset" or "Team", but not for "Asset owner"."""
    return "applies_to" if _says_only(heading, _listed("things", "teams"), _listed("beside_a_thing")) else None


def names_a_team(heading: str) -> bool:
    """Whether a heading is for a team alone, which may be who asked rather than who is relieved."""
    return _says_only(heading, _listed("teams"), _listed("beside_a_thing"))


def names_part_of_a_rule(heading: str) -> bool:
    """Whether a heading is one such as "Clause" or "Policy section waived". "Business requirement" is not."""
    is_usual = "§" in heading or heading_key(heading) in map(heading_key, _listed("part_headings"))
    return is_usual or (_has(heading, "parts") and not _has(heading, "not_of_a_rule"))


def limit_suggested(heading: str) -> RegisterColumn | None:
    """`paths` or `checks` for a heading such as "Affected files", but not for "Compensating checks"."""
    if not _says_only(heading, _listed(*LIMITING), _listed("beside_a_limit", "beside_a_thing")):
        return None
    return "paths" if _has(heading, "paths") else "checks"


def is_a_usual_limit(heading: str) -> bool:
    """Whether a heading is one such as "Paths". Under "Files", there may as well be attachments."""
    return heading_key(heading) in map(heading_key, _listed("limit_headings"))


def suggests_conditions(heading: str) -> bool:
    """Whether what stands under a heading might limit the relief."""
    return _has(heading, "conditions")


def suggests_first_day(heading: str) -> bool:
    """Whether dates under a heading might be first days."""
    if _has(heading, "other_matters") or "review" in _words_in(heading):
        return False
    return _has(heading, "starts") or (_has(heading, "in_force", "may_start") and not _has(heading, "ends"))


def asks_if_approved(heading: str) -> bool:
    """Whether "Yes" under a heading would mean that the Exception is granted."""
    return _has(heading, "approves") and not _has(heading, "undecided", "cancels", "other_matters")


def asks_if_cancelled(heading: str) -> bool:
    """Whether "Yes" under a heading would mean that the Exception doesn't hold."""
    return _has(heading, "cancels") and not _has(heading, "other_matters")


def suggests_status(heading: str) -> bool:
    """Whether a heading might be that of the Exception's status."""
    return _has(heading, "approves", "judges", "cancels") and not _has(heading, "other_matters")
