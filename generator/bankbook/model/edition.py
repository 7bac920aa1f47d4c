"""What every output is written from."""

import datetime as dt
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bankbook.model.body import Body
from bankbook.model.catalog import Catalog
from bankbook.model.changes import Change, Kind
from bankbook.model.clauses import ClausesById
from bankbook.model.history import History, Listings, revision_url
from bankbook.model.record import record_url
from bankbook.model.terms import TermSummary

# What stands in for the title of a Record that is held back.
UNPUBLISHED_WORDS = "an unpublished Record"
WITHHELD_WORDS = "a withheld Record"


@dataclass(frozen=True)
class Site:
    """A portal's name, and where it is published."""

    name: str
    url: str | None = None  # ends in a slash
    digest_link_url: str | None = None
    request_url: str | None = None  # the template of the address at which to ask for an Exception

    def address(self, path: str) -> str:
        """A page's full address, or just its path if the site has none."""
        return (self.url or "") + path

    def digest_address(self, path: str) -> str:
        """A page's address as the Digest gives it, since its readers may need another host."""
        return (self.digest_link_url or self.url or "") + path


@dataclass(frozen=True)
class Edition:
    """The part of a Corpus that may be published, on one day."""

    catalog: Catalog
    clauses: ClausesById
    day: dt.date
    site: Site
    # An Edition that is read back from a built site has neither of these.
    bodies: Mapping[str, Body] = field(default_factory=dict)  # by id
    assets: Mapping[str, Path] = field(default_factory=dict)  # the bodies' files, by their paths in the site
    changes: Sequence[Change] = ()  # past and future, oldest first
    detail_since: dt.date | None = None  # if some changes, before this day, are known only from git's log
    earlier_ids: Mapping[str, str] = field(default_factory=dict)  # of files that moved, with today's id of each
    lasting_ids: Mapping[str, str] = field(default_factory=dict)  # by today's id, where the two differ
    # The Facets that each of today's Consumer repos has had. They are never shown, but decide what it is told.
    listings: Mapping[str, Listings] = field(default_factory=dict)
    terms: Mapping[str, TermSummary] = field(default_factory=dict)  # by id, for each Exception that git has
    history: History | None = None  # only under `history: true`
    commit_time: int = 0  # of the latest commit in any of its repositories, in seconds since 1970
    # If the Records are those of a past day: the commits that they come from, and what they lack.
    past_notes: Sequence[str] = ()

    @property
    def past_changes(self) -> list[Change]:
        """The changes up to the Edition's day, newest first."""
        return [change for change in reversed(self.changes) if change.day <= self.day]

    @cached_property
    def absent_ids(self) -> set[str]:
        """The Records that changes are listed for, and that have since been removed or are no longer published."""
        return {change.subject for change in self.changes if change.scopes} - self.catalog.by_id.keys()

    @cached_property
    def removals(self) -> dict[str, Change]:
        """By id, the change that removed each Record that has not come back."""
        latest = {change.subject: change for change in reversed(self.past_changes) if change.commit}
        gone = {one: change for one, change in latest.items() if Kind.REMOVED in change.kinds}
        return {one: change for one, change in gone.items() if one not in self.catalog.by_id}

    def lasting_id(self, record_id: str) -> str:
        """An id that a Record keeps even when its file moves, for feed readers and calendars to know it by."""
        return self.lasting_ids.get(record_id, record_id)

    def facets_on(self, repo: str, day: dt.date) -> Sequence[str]:
        """A Consumer repo's Facets at the end of a day. Before it was listed, those that it was first given."""
        listings = self.listings.get(repo)
        if not listings:
            return self.catalog.consumers[repo]
        _, facets = listings[max(0, bisect_right(listings, day, key=lambda listing: listing[0]) - 1)]
        return facets or ()

    def facets_ever(self, repo: str) -> set[str]:
        """Every Facet that a Consumer repo has or has had."""
        return set(self.catalog.consumers[repo]).union(*(facets or () for _, facets in self.listings.get(repo, ())))

    def owners_concerned(self, change: Change) -> list[str]:
        """Who owned a change's Record then or owns it now."""
        record = self.catalog.by_id.get(change.subject)
        now = record.owners if record else ()
        # An earlier owner's name is an old word, unless it is an owner or a Facet today.
        spellings = self._names_in_use
        known = (one for one in (*change.owners, *now) if self.history or one.casefold() in spellings)
        return [spellings.get(one.casefold(), one) for one in known]

    @cached_property
    def _names_in_use(self) -> dict[str, str]:
        return {facet.casefold(): facet for facet in self.catalog.facets} | self.catalog.owner_spellings

    def name_of(self, change: Change) -> str:
        """What to call the subject of a change. A removed Record's title is an old word."""
        if not change.scopes:
            return change.subject
        if record := self.catalog.by_id.get(change.subject):
            return record.title
        return self.history.revisions[change.subject][-1].record.title if self.history else f"Record {change.subject}"

    def page_of(self, change: Change) -> str:
        """The path of the page that best shows a change to a Record, or nothing if there is none."""
        if not change.scopes:
            return ""
        has_page = self.history and change.has_wording
        return revision_url(change.subject, change.commit) if has_page else record_url(change.subject)


def as_folder_url(url: str | None) -> str | None:
    """An address that ends in one slash."""
    return url.removesuffix("/index.html").rstrip("/") + "/" if url else None
