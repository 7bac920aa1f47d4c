"""Who is asking what binds them, and on which day."""

import datetime as dt
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from bankbook.model.clauses import Clause
from bankbook.model.record import Record, RecordType
from bankbook.model.scope import Relief, binding, binds, extent_of, relief, rules_relieved, unknown_in_scope
from bankbook.model.standing import ENDS_SOON_DAYS
from bankbook.outputs.index import queries
from bankbook.outputs.index.reader import Index, UnavailableError
from bankbook.text.exception_terms import terms_of
from bankbook.text.words import counted

if TYPE_CHECKING:
    from bankbook.outputs.rules.duties import Duty


@dataclass
class Audience:
    """A repo, some Facets or both, with the Records that bind them on a day."""

    index: Index
    day: dt.date
    asked_repo: str | None
    facets: Set[str]
    notes: list[str]  # caveats for whoever asked
    lacks_bodies: bool = False  # whether a site was out of reach when a Record's text was needed

    @classmethod
    def of(cls, index: Index, day: dt.date, repo: str | None, asked: Sequence[str], notes: list[str]) -> "Audience":
        """Looks up a repo's Facets, and adds to `notes` whatever may make the answer incomplete."""
        facets = queries.scope_of_facets(index, asked, notes)
        facets |= queries.facets_of_repos(index.catalog, [repo] if repo else [], notes)
        if not repo and not asked:
            notes.append("No repo or Facets were given, so these are the org-wide Records only.")
        audience = cls(index, day, repo, facets, notes)
        if unknown := audience.unknown_count:
            notes.append(f"Not listed: {counted(unknown, 'Record')} in this scope whose status is unknown.")
        notes += filter(None, [index.catalog.unread_note])
        return audience

    @cached_property
    def repo(self) -> str | None:
        """The repo's name as the Sources spell it, so that the case of a clone's address changes no file."""
        name = queries.repo_named(self.asked_repo or "")
        return self.index.catalog.listed_name(name) or name or None

    @property
    def name(self) -> str:
        """What to call them in a sentence."""
        return self.repo or ", ".join(sorted(self.facets)) or "every repo"

    @cached_property
    def binding(self) -> list[Record]:
        """All that binds them, in the Digest's order."""
        return binding(self.index.catalog, self.facets, self.day)

    @cached_property
    def for_agents(self) -> list[Record]:
        """What binds them, less what says `for_agents: false` and the Exceptions that are only to such rules."""

        def is_given(record: Record) -> bool:
            rules = self.index.catalog.rules_of(record)
            # An Exception goes with its rule, or an agent would be told of a rule that it is relieved of.
            return any(rule.for_agents for rule in rules) if rules else record.for_agents

        return list(filter(is_given, self.binding))

    @property
    def rules_for_agents(self) -> list[Record]:
        """The same, for a list in which each Exception is given under its rule instead."""
        return [record for record in self.for_agents if record.type is not RecordType.EXCEPTION]

    @property
    def left_out_note(self) -> str:
        """What such a list says of the Records that it leaves out, if there are any."""
        count = len(self.binding) - len(self.for_agents)
        return f"Left out as not for agents, though binding: {counted(count, 'Record')}." if count else ""

    @cached_property
    def unknown_count(self) -> int:
        """How many Records might bind them, if their status were known."""
        return unknown_in_scope(self.index.catalog, self.facets, self.day)

    def relief_from(self, record: Record) -> Relief:
        """A rule's Exceptions in force, as they see them."""
        return relief(self.index.catalog, record, self.facets, self.day)

    def exceptions_to(self, record: Record) -> list[Record]:
        """The Exceptions that relieve them of a rule or of some of its Clauses, the longest lasting first."""
        granted = self.relief_from(record).yours
        return sorted(granted, key=lambda one: one.effective_to or dt.date.max, reverse=True)

    def exceptions_ending_soon(self, among: Sequence[Record]) -> list[Record]:
        """The Exceptions among some Records that give relief now and will soon stop, the first to end first."""
        ending = []
        for one in among:
            ends_soon = one.effective_to and (one.effective_to - self.day).days <= ENDS_SOON_DAYS
            if ends_soon and one.type is RecordType.EXCEPTION and not self.relieves_nothing(one):
                ending.append(one)
        return sorted(ending, key=lambda one: one.effective_to or dt.date.max)

    def relieves_nothing(self, record: Record) -> bool:
        """Whether a Record is an Exception that relieves them of nothing in any rule that binds them."""
        if record.type is not RecordType.EXCEPTION:
            return False
        return not any(binds(rule, self.facets, self.day) for rule in rules_relieved(self.index.catalog, record))

    def needs_summary(self, record: Record, *, has_clauses: bool) -> bool:
        """Whether to give a Record's summary beside its Clauses.

        In a Bank, its author wrote it. A document's is only taken from its text, and so would repeat them.
        """
        return bool(record.summary) and (self.index.catalog.traits_of(record).is_strict or not has_clauses)

    def duties_of(self, record: Record) -> "Sequence[Duty]":
        """What a Record asks; or nothing, with a note, if its text can't be loaded."""
        from bankbook.outputs.rules.duties import duties_in  # slow to import, and a server should start quickly

        known: dict[str, Sequence[Duty]] = self.index.duties
        if record.id not in known and (clauses := self._clauses_of(record)):
            known[record.id] = duties_in(record, clauses)
        return known.get(record.id, ())

    def terms_of(self, exception: Record) -> str:
        """What an Exception allows and on which conditions, on one line. It says so if it is cut short.

        Without this, an agent would take it to lift the whole rule.
        """
        return terms_of(exception, self._clauses_of(exception))

    def _clauses_of(self, record: Record) -> Sequence[Clause]:
        try:
            return self.index.clauses[record.id]
        except UnavailableError as cause:
            if not self.lacks_bodies:
                self.notes.append(f"Some requirements or terms are missing from this answer. {cause}")
            self.lacks_bodies = True
            return []


def limit_of(exception: Record, rule: Record | None = None) -> str:
    """A sentence that says what a limited Exception covers. Nothing if it is for the whole rule."""
    extent = extent_of(exception, rule)
    return f"Only from {extent}; every other Clause still binds." if extent else ""
