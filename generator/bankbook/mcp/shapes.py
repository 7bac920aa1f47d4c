"""What the tools return. These are their output schemas.

The classes have no docstrings, since pydantic would publish each one to clients as part of a schema.
"""

from typing import Any

from pydantic import BaseModel, Field


def _optional(description: str) -> Any:
    return Field(default=None, description=description, exclude_if=lambda value: value is None)


def _if_any(description: str) -> Any:
    return Field(default=[], description=description, exclude_if=lambda value: not value)


def _aliases() -> Any:
    return _if_any("Other ids for it, such as POL-7.")


def _terms() -> Any:
    return _optional("From applies, what an Exception allows. All else in its rule still binds.")


def _relieves() -> Any:
    return _optional("If it is limited to some Clauses, which.")


def _checks() -> Any:
    return _if_any("Its Checks, which `bankbook check` runs. An Exception excuses only the findings of its own.")


def _checks_left_out() -> Any:
    description = "True if some are withheld or unreadable. None is then run, and an Exception excuses no finding."
    return Field(default=False, description=description, exclude_if=lambda value: not value)


class Reply(BaseModel):
    as_of: str = Field(description="The day on which standing was judged.")
    notes: list[str] = Field(description="Caveats about this answer. Pass them on.")


class Paged(Reply):
    total: int
    next_offset: int | None = Field(description="Set when more exist: call again with this offset.")


class Hit(BaseModel):
    id: str
    title: str
    url: str
    standing: str = Field(description="Only in_force binds.")
    type: str
    applies_to: list[str] = Field(description="A Record's Facets. None means org-wide.")
    snippet: str
    aliases: list[str] = _aliases()
    controls: list[str] = _if_any("The Controls in the query that it says it meets.")
    binds_repo: bool | None = _optional("Whether it binds the reply's repo on that day.")


class SearchReply(Paged):
    results: list[Hit]
    repo: str | None = _optional("The repo that binds_repo is about, where one is known.")


class Relieving(BaseModel):
    id: str
    title: str
    applies_to: list[str]
    effective_to: str | None
    relieves: str | None = _relieves()
    paths: list[str] = _if_any("Globs of the files that it is meant for.")
    checks: list[str] = _checks()
    checks_left_out: bool = _checks_left_out()
    terms: str | None = _terms()


class RuleStanding(BaseModel):
    id: str
    standing: str


class Header(BaseModel):
    id: str
    type: str
    title: str
    summary: str
    status: str | None
    standing: str = Field(description="Only in_force binds.")
    date: str | None
    effective_from: str | None
    effective_to: str | None
    applies_to: list[str] = Field(description="A Record's Facets. None means org-wide.")
    superseded_by: str | None
    successors: list[str] = Field(description="All that replace it. There may be more than superseded_by.")
    source: str
    path: str
    url: str = Field(description="Relative to the site.")
    aliases: list[str] = _aliases()
    paths: list[str] = _if_any("Globs of the files that it governs.")
    checks: list[str] = _checks()
    checks_left_out: bool = _checks_left_out()
    controls: list[str] = _if_any("Ids of the Controls that it says it meets. applies leaves them out.")
    for_agents: bool | None = _optional("False if it binds, but is not about an agent's work.")
    exceptions: list[Relieving] | None = _optional("A PolicyRule's Exceptions in force; from applies, only yours.")
    policy_rules: list[RuleStanding] | None = _optional("The rules that an Exception departs from.")
    clauses: list[str] = _if_any("The ids of the Clauses that an Exception relieves. None means the whole rule.")
    relieves: str | None = _relieves()
    relieves_nothing: bool | None = _optional(
        "True for an Exception whose rule is not in force, or whose Clause is gone; from applies, or does not bind you."
    )
    kind: str | None = _optional("A Memory's kind.")
    project: str | None = _optional("A Memory's project.")
    importance: float | None = _optional("A Memory's importance, from 0 to 1.")


class HeadersReply(Paged):
    records: list[Header]


class OwnException(BaseModel):
    id: str
    title: str
    effective_to: str | None
    relieves: str | None = _relieves()
    paths: list[str] = _if_any("Globs of the files that it is meant for.")
    checks: list[str] = _checks()
    checks_left_out: bool = _checks_left_out()
    summary: str | None = _optional("Its own summary.")
    terms: str | None = _terms()


class Picked(BaseModel):
    id: str
    type: str
    title: str
    standing: str
    aliases: list[str] = _aliases()
    why: str = Field(description="Why it was picked.")
    summary: str | None = _optional("Left out where it only repeats the opening of the text.")
    requirements: list[str] = Field(description="Its best Clauses, after their headings and lead-ins. All of it binds.")
    more_requirements: int | None = _optional("How many more Clauses the full text has; fetch gives it.")
    effective_to: str | None = Field(description="Its last day, if it has one.")
    exceptions: list[OwnException] = Field(description="Those that relieve you of it.")
    more_exceptions: int | None = _optional("How many more relieve you; applies without a task gives them.")
    url: str


class Named(BaseModel):
    id: str
    title: str


class Tried(Named):
    status: str
    reason: str | None = _optional("Why it was rejected.")
    rule: str | None = _optional("The PolicyRule that it asked relief from. It gives none.")
    replaced_by: str | None = _optional("The id of its last successor, if that binds you.")
    also_replaced_by: list[str] = _if_any("The others that bind you, if it was split.")


class RecordCheck(BaseModel):
    record: str
    check: str


class AppliesReply(Paged):
    records: list[Header] | list[Picked] = Field(description="With a task or paths: those that matter, best first.")
    already_tried: list[Tried] = _if_any("Rejected or superseded Records that match the task. They don't bind.")
    checks: list[RecordCheck] = _if_any("What `bankbook check` runs on the paths, or else those of records.")
    more_checks: int | None = _optional("How many more Checks there are; applies without a task or paths gives all.")
    other_rules: list[Named] | None = _optional("With a task or paths: the other PolicyRules that bind.")
    others: int | None = _optional("How many more Records bind, beyond records and other_rules.")
    repo: str | None
    facets: list[str]
    unknown_status: int = Field(description="Records in this scope whose status is unknown. They are not listed.")


class TimelineReply(Paged):
    records: list[Header] = Field(description="Oldest first.")


class Fetched(BaseModel):
    id: str
    title: str
    text: str
    url: str
    metadata: dict[str, Any]


class ReadReply(Reply):
    documents: list[Fetched]
    unread: list[str] = Field(description="Ids that didn't fit in this reply: ask for them again.")


class FacetCount(BaseModel):
    facet: str
    in_force: int
    repos: list[str]


class FacetsReply(Paged):
    facets: list[FacetCount]
    org_wide_in_force: int
