"""A Record's header."""

import datetime as dt
import hashlib
import re
import string
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

ID_PATTERN = re.compile(r"[A-Za-z0-9_-]{10}")
FACET_PREFIX_PATTERN = re.compile(r"[a-z][a-z0-9-]*")
FACET_PATTERN = re.compile(rf"{FACET_PREFIX_PATTERN.pattern}:.+")
REPO_FACET_PREFIX = "repo:"  # begins the Facet that a folder of documents gives its repo
REPO_PATTERN = re.compile(r"[^\s/:]+(?:/[^\s/:]+)+")
_GAP_IN_ALIAS = re.compile(r"[\s_\u2010-\u2015\u2212-]+")
CONSTRAINED_BY = "constrained_by"
RENEWS = "renews"  # the relation to a register's row, since ltm refuses `supersedes` with an id that it lacks
CONDITIONS_LABEL = "Conditions: "  # starts the paragraph that a register's column of them becomes
WITHIN = " › "  # in the name of a Clause, between a section and what it holds
APPROVED_BY, REQUESTED_BY = "approved_by", "requested_by"  # the keys in `extra`, where a Bank has them too
REJECTION_REASON, REJECTED_BY, REJECTED_ON = "rejection_reason", "rejected_by", "rejected_on"  # likewise
# Stands in for the id of a Record that was filtered out. No real id has eleven characters.
UNPUBLISHED = "unpublished"


class RecordType(StrEnum):
    """The four types of Record, in the Digest's order."""

    POLICY_RULE = "PolicyRule"
    EXCEPTION = "Exception"
    DECISION = "Decision"
    CONTEXT = "Context"

    @property
    def plural(self) -> str:
        """The word for several of them."""
        return self.value if self is RecordType.CONTEXT else f"{self.value}s"

    @property
    def slug(self) -> str:
        """The name of its folder in a Bank, and of its list in the portal."""
        return "policy-rules" if self is RecordType.POLICY_RULE else self.plural.lower()


class Status(StrEnum):
    """What a Record's author says it is. Whether it binds also depends on its dates: see `standing`."""

    PROPOSED = "proposed"
    ACCEPTED = "accepted"
    SUPERSEDED = "superseded"
    DEPRECATED = "deprecated"
    REJECTED = "rejected"


RETIRED = frozenset({Status.SUPERSEDED, Status.DEPRECATED, Status.REJECTED})
ONCE_ACCEPTED = frozenset({Status.ACCEPTED, Status.SUPERSEDED, Status.DEPRECATED})


@dataclass(frozen=True, slots=True)
class Relation:
    """A named link to another Record, written name::id."""

    name: str
    target: str

    def __str__(self) -> str:
        return f"{self.name}::{self.target}"


@dataclass(frozen=True, slots=True)
class NamedClause:
    """A Clause or a section to which an Exception is limited. Until it is found in a rule, it relieves nothing."""

    name: str  # as it was written: an id, a number, a heading or quoted words
    rule_id: str = field(default="", compare=False)  # of the rule in which it was found
    ids: tuple[str, ...] = field(default=(), compare=False)  # its own, and those under it; none if that is withheld
    words: str = field(default="", compare=False)  # what to call it, such as: Clause 4.2 “Keys are rotated.”


@dataclass(frozen=True, slots=True)
class Record:
    """One decision, policy, exception or piece of context, without its body."""

    id: str
    type: RecordType
    title: str
    status: Status | None
    source: str
    path: str
    summary: str = ""
    status_text: str = ""  # where the status is unknown: the author's own words, or else the reason
    number: str = ""  # an ADR's
    aliases: tuple[str, ...] = ()  # the organisation's own ids, such as POL-7
    date: dt.date | None = None
    effective_from: dt.date | None = None
    effective_to: dt.date | None = None
    last_confirmed: dt.date | None = None
    revised_on: tuple[dt.date, ...] = field(default=(), compare=False)  # its versions' days, which count as reviews
    review_by: dt.date | None = None
    review_months: int | None = None  # the time between reviews that it states
    supersedes: tuple[str, ...] = ()
    superseded_by: str | None = None
    also_superseded_by: tuple[str, ...] = ()  # an ADR may be split into several
    applies_to: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()  # globs of the files that it governs. They never change whom it binds
    controls: tuple[str, ...] = ()  # the items of outside frameworks that it says it meets, such as CC6.1
    checks: tuple[str, ...] = ()  # tests of a repo's files, such as ruff:S324
    # Some of its `checks`, or of the `paths` that limit them, are private or can't be read. So no Check of it is run,
    # and as an Exception it relieves no finding.
    checks_left_out: bool = False
    clauses: tuple[NamedClause, ...] = ()  # those that an Exception relieves; none means its whole rule
    for_agents: bool = True  # False keeps it out of rule files and tasks' replies. It binds all the same
    owners: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    source_refs: tuple[str, ...] = ()
    related: tuple[Relation, ...] = ()
    promoted_from: str | None = None
    promoted_to: str | None = None
    extra: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    from_settings: tuple[str, ...] = ()  # the keys under `files` that gave it a fact, such as title
    withheld: bool = False

    @property
    def url(self) -> str:
        """Its page's path in the site."""
        return record_url(self.id)

    @property
    def successors(self) -> tuple[str, ...]:
        """The ids of all that replace it. `superseded_by` is the last of them."""
        return (*self.also_superseded_by, self.superseded_by) if self.superseded_by else ()

    @property
    def approvers(self) -> tuple[str, ...]:
        """Who approved it, as its Source says."""
        return self.extra.get(APPROVED_BY, ())

    @property
    def rejection_reason(self) -> str:
        """Why it was rejected, if it was. A register may publish that in a column of the same name."""
        found = (" ".join(texts) for key, texts in self.extra.items() if alias_key(key) == alias_key(REJECTION_REASON))
        return next(found, "") if self.status is Status.REJECTED else ""

    @property
    def rule_ids(self) -> tuple[str, ...]:
        """The ids that an Exception says it departs from."""
        if self.type is not RecordType.EXCEPTION:
            return ()
        return tuple(link.target for link in self.related if link.name == CONSTRAINED_BY)

    @property
    def limits_findings(self) -> bool:
        """Whether it says which findings it forbids, or as an Exception, which it excuses."""
        return bool(self.checks or self.checks_left_out or (self.paths and self.type is RecordType.EXCEPTION))

    @property
    def renewed_ids(self) -> tuple[str, ...]:
        """The ids that an Exception takes over from: those that it supersedes, and any row of a register."""
        if self.type is not RecordType.EXCEPTION:
            return ()
        return (*self.supersedes, *(link.target for link in self.related if link.name == RENEWS))


def record_url(record_id: str) -> str:
    """The path of a Record's page in the site."""
    return f"records/{record_id}/"


def minding_lost_checks(changed: Record, original: Record) -> Record:
    """Gives `changed`, with `checks_left_out` set if taking private words out has altered its `checks` or `paths`."""
    is_same = (changed.checks, changed.paths) == (original.checks, original.paths)
    return changed if is_same else replace(changed, checks_left_out=original.limits_findings)


def alias_key(alias: str) -> str:
    """An alias as it is compared. People type POL-7 in either case, and Word changes its hyphen.

    The portal's naming.js must do the same.
    """
    return _GAP_IN_ALIAS.sub("-", alias.strip().lower())


def derive_id(*parts: str, length: int = 10) -> str:
    """Letters and digits that depend on `parts` alone. Addresses are built on these, so the recipe is fixed."""
    alphabet = string.digits + string.ascii_letters
    number = int.from_bytes(hashlib.sha256("\0".join(parts).encode("utf-8", "replace")).digest())
    return "".join(alphabet[number // len(alphabet) ** place % len(alphabet)] for place in range(length))
