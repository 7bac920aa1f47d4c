"""A Record's keys: their order, and the near misses that would silently change who is bound."""

from bankbook.markup.frontmatter import Field
from bankbook.model.record import FACET_PATTERN
from bankbook.text.dates import DateError, parse_date
from bankbook.text.words import within_edits

DATE_KEYS = ("date", "effective_from", "effective_to", "last_confirmed", "review_by")
LIST_KEYS = ("supersedes", "applies_to", "owners", "tags", "source_refs", "related")
# In canonical order, any other keys come between these two groups.
LEADING_KEYS = (
    *("schema", "id", "memory_type", "title", "status"),
    *DATE_KEYS,
    *("summary", "supersedes", "superseded_by", "applies_to", "owners"),
)
TRAILING_KEYS = ("promoted_from", "promoted_to", "tags", "source_refs", "related")
KNOWN_KEYS = (*LEADING_KEYS, *TRAILING_KEYS)
LINE_BUDGET = 20

# Each key that decides who is bound or until when, with the typos it allows and the other words that people use.
_BINDING_KEYS = {
    "applies_to": (2, "applies apply apply_to apply_for applies_on applicable_to applies_for facets facet"),
    "effective_to": (
        2,
        "effective_until effective_till effective_through effective_thru effective_end valid_until valid_to "
        "valid_through valid_till expires expires_on expires_at expiry expiry_date expiration expiration_date "
        "end_date ends ends_on until sunset sunset_date",
    ),
    "effective_from": (
        2,
        "effective effective_date effective_since effective_start effective_as_of valid_from start_date starts "
        "starts_on",
    ),
    "superseded_by": (1, "supercededby replaced_by obsoleted_by"),
    "supersedes": (1, "supercede"),
}
_PERIOD_WORDS = {
    "effective_to": "to until till thru through end ends expire expires expiry expiration",
    "effective_from": "from start starts effective",
}
_SCOPE_WORDS = ("scope", "scopes", "affects", "audience")


def likely_binding_key(written: Field, present: set[str]) -> str | None:
    """The key that an unknown one was probably meant as, if that key decides who is bound or when."""
    name = written.name
    for key, (_, synonyms) in _BINDING_KEYS.items():
        is_synonym = any(within_edits(name, word, int(len(word) >= 8)) for word in synonyms.split())
        if is_synonym and (key not in present or name.startswith(key[:5])):
            return key
    for edits in (1, 2):
        for key, (allowed, _) in _BINDING_KEYS.items():
            if edits <= allowed and within_edits(name, key, edits):
                return key
    words = set(name.split("_"))
    if _is_date(written.text):
        for key, telling in _PERIOD_WORDS.items():
            if key not in present and not words.isdisjoint(telling.split()):
                return key
    if name.startswith(("applies_", "applicab")) and "applies_to" not in present:
        return "applies_to"
    holds_facets = written.values and all(FACET_PATTERN.fullmatch(value) for value in written.values)
    return "applies_to" if name in _SCOPE_WORDS and holds_facets and "applies_to" not in present else None


def likely_other_key(written: Field, present: set[str]) -> str | None:
    """The known key that an unknown one may be a slip for, where that deserves only a warning."""
    if written.name == "scope" and "applies_to" not in present:
        return "applies_to"
    candidates = (key for key in KNOWN_KEYS if key not in present and key not in ("id", "date"))
    return next((key for key in candidates if within_edits(written.name, key, 1)), None)


def _is_date(text: str) -> bool:
    try:
        return bool(parse_date(text))
    except DateError as reason:
        return "whole date" not in str(reason)
