"""Tells from a heading's words what it is about, where the whole phrase is not a usual one."""

import re
from functools import lru_cache

from bankbook.settings.schema import RegisterColumn
from bankbook.text.words import fold, spaced

# Only hints on how to fill a column in. "Reason (confidential)" is not the Reason.
_HINT = re.compile(r"[(\[](?:s|required|optional|if any|utc|[dmy]{1,4}[-/. ][dmy]{1,4}[-/. ][dmy]{1,4})[)\]]")
_WORD = re.compile(r"[^\W_]+")
_LONGEST = 200


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_STARTS = _words("start starts starting begin begins beginning commence commences commencing commencement from")
_ENDS = _words("end ends ending expiry expire expires expiring expiration until till through thru")
_IN_FORCE = _words("effective effect force")
_BESIDE_A_DAY = _IN_FORCE | _words("""date day on at of the in takes exception waiver exemption dispensation deviation
    valid validity approved approval granted applies applicable active period""")
_MAY_START = _STARTS | _IN_FORCE | _words("since before live activation inception period valid validity term")

_TEAMS = _words("team teams")
_THINGS = _words("""repo repos repository repositories service services system systems application applications app apps
    component components asset assets workload workloads""")
_BESIDE_A_THING = _words("affected impacted covered target in scope name names or and")

_APPROVES = _words("approved approval signoff sign signed granted accepted agreed authorised authorized active")
_JUDGES = _words("status state stage decision outcome verdict")
_CANCELS = _words("revoked withdrawn rejected declined closed cancelled canceled expired")
_PARTS = _words("""requirement requirements clause clauses section sections subsection paragraph paragraphs para article
    articles provision provisions""")
_BESIDE_A_PART = _words("""policy policies standard rule control id ids no number numbers ref refs reference name title
    text waived excepted exempted exempt affected impacted covered specific relevant applicable related breached not met
    being to be of the or and in sub if any which exception waiver exemption from""")
_CONDITIONS = _words("condition conditions terms restriction restrictions limitation limitations caveats provisos")
# With one of these, a heading is about something other than the Exception itself.
_OTHER_MATTERS = _words("ticket jira remediation mitigation plan extension renewal required needed")


@lru_cache(maxsize=2_000)
def heading_key(heading: str) -> str:
    """A heading as it is compared: without case, spaces, punctuation or a hint such as (dd/mm/yyyy)."""
    folded = fold(heading[:_LONGEST])
    return "".join(filter(str.isalnum, _HINT.sub("", folded).replace("#", "no"))) or folded.strip()


@lru_cache(maxsize=2_000)
def _words_in(heading: str) -> frozenset[str]:
    return frozenset(_WORD.findall(_HINT.sub("", fold(spaced(heading[:_LONGEST])))))


def day_named(heading: str) -> RegisterColumn | None:
    """Which of an Exception's days a heading names. "Waiver start" names the first, and "Project start" neither."""
    words = _words_in(heading)
    telling = words - _BESIDE_A_DAY
    if not telling:
        return "effective_from" if words & _IN_FORCE and words & {"date", "on"} else None
    if telling <= _STARTS:
        return "effective_from"
    # "Granted to" names no day.
    is_to_a_day = telling == {"to"} and words & {"date", "valid", "validity", *_IN_FORCE}
    return "effective_to" if telling <= _ENDS or is_to_a_day else None


def scope_named(heading: str) -> RegisterColumn | None:
    """`applies_to` for a heading such as "Affected asset" or "Team", but not for "Asset owner"."""
    telling = _words_in(heading) - _BESIDE_A_THING
    return "applies_to" if telling and telling <= _THINGS | _TEAMS else None


def names_a_team(heading: str) -> bool:
    """Whether a heading is for a team alone, which may be who asked rather than who is relieved."""
    return _words_in(heading) - _BESIDE_A_THING <= _TEAMS


def names_part_of_a_rule(heading: str) -> bool:
    """Whether a heading is one such as "Clause" or "Policy section waived". "Business requirement" is not."""
    telling = _words_in(heading) - _BESIDE_A_PART
    return bool(telling) and telling <= _PARTS


def suggests_conditions(heading: str) -> bool:
    """Whether what stands under a heading might limit the relief."""
    return not _CONDITIONS.isdisjoint(_words_in(heading))


def suggests_first_day(heading: str) -> bool:
    """Whether dates under a heading might be first days."""
    words = _words_in(heading)
    is_a_last_day = words & _ENDS and not words & _STARTS
    return bool(words & _MAY_START) and not is_a_last_day and not words & {"review", *_OTHER_MATTERS}


def asks_if_approved(heading: str) -> bool:
    """Whether "Yes" under a heading would mean that the Exception is granted."""
    words = _words_in(heading)
    return bool(words & _APPROVES) and not words & {"not", "pending", "awaiting", *_CANCELS, *_OTHER_MATTERS}


def asks_if_cancelled(heading: str) -> bool:
    """Whether "Yes" under a heading would mean that the Exception doesn't hold."""
    words = _words_in(heading)
    return bool(words & _CANCELS) and not words & _OTHER_MATTERS


def suggests_status(heading: str) -> bool:
    """Whether a heading might be that of the Exception's status."""
    words = _words_in(heading)
    return bool(words & (_APPROVES | _JUDGES | _CANCELS)) and not words & _OTHER_MATTERS
