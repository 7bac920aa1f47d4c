"""The feeds: one for the site, and one for each Consumer repo and each owner."""

import datetime as dt
import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote, urlencode

from bankbook.model.catalog import grouped
from bankbook.model.changes import Change, Kind
from bankbook.model.edition import Edition
from bankbook.model.record import RecordType
from bankbook.model.scope import in_scope, scopes_of, scopes_reaching, unfound_names
from bankbook.model.standing import binding_period
from bankbook.outputs.notices import atom
from bankbook.outputs.notices.due import warnings_for
from bankbook.outputs.notices.entries import CHANGES_PAGE, Entries, Transfer
from bankbook.outputs.notices.file_names import FEED_FILE
from bankbook.text.words import counted, path_under

_MOST_FOR_THE_SITE = 50
# A repo's or an owner's feed goes back day by day until it has this many changes. It is also the most for one day.
_ENOUGH_CHANGES = 30
_NEWS = frozenset(Kind) - {Kind.ADDED, Kind.MOVED, Kind.OWNERS, Kind.OTHER}
_ENDINGS = frozenset({Kind.STOPPED, Kind.RETIRED})
_RULES = (RecordType.POLICY_RULE, RecordType.EXCEPTION)


class _Warning(NamedTuple):
    entry: atom.FeedEntry
    last_day: dt.date
    scopes: tuple[str, ...]
    owners: tuple[str, ...]


def site_feed(edition: Edition) -> bytes:
    """Writes the feed of the latest changes of all kinds."""
    entries = list(map(Entries(edition, "").of_change, edition.past_changes[:_MOST_FOR_THE_SITE]))
    return atom.feed(edition.site, "", "what changed", CHANGES_PAGE, entries, edition.day)


def readers_feeds(edition: Edition) -> dict[str, bytes]:
    """Writes each Consumer repo's feed and each owner's, by their paths in the site."""
    feeds = _Feeds(edition)
    return dict([*map(feeds.for_repo, edition.catalog.consumers), *map(feeds.for_owner, feeds.owners)])


class _Feeds:
    """The changes and warnings of an Edition, sorted once by whom they concern."""

    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._entries = Entries(edition, path_under("repos", "any"))
        # Newest day first, and within a day the rules, so that a busy day doesn't crowd them out.
        news = (change for change in edition.past_changes if _is_news(change) or Kind.OWNERS in change.kinds)
        self._news = sorted(news, key=self._rank)
        places = range(len(self._news))
        for_repos = [place for place in places if _is_news(self._news[place])]
        self._by_scope = grouped(for_repos, lambda place: self._news[place].scopes)
        self._by_subject = grouped(places, lambda place: [self._news[place].subject.casefold()])
        self._by_owner = grouped(places, lambda place: self._owners_to_tell(self._news[place]))
        warnings = list(self._lost_clauses())
        for record in edition.catalog.records:
            for one in warnings_for(record):
                if one.day <= edition.day:
                    warnings.append(
                        _Warning(self._entries.of_warning(one), one.last_day, scopes_of(record), record.owners)
                    )
        self._warnings_by_scope = grouped(warnings, lambda warning: warning.scopes)
        self._warnings_by_owner = grouped(warnings, lambda warning: warning.owners)

    @property
    def owners(self) -> list[str]:
        """Today's owners, and those who handed over their last Record, if the site may name them."""
        edition = self._edition
        names: dict[str, str] = {}
        for change in self._news:
            former = (one for one in edition.owners_concerned(change) if one.casefold() in change.former_owners)
            names |= {one.casefold(): one for one in former}
        return list((names | edition.catalog.owner_spellings).values())

    def _lost_clauses(self) -> Iterator[_Warning]:
        """A warning for each accepted Exception with a name that fits nothing, dated by the latest change."""
        edition = self._edition
        changed_on = {change.subject: change.day for change in reversed(edition.past_changes)}
        for record in filter(unfound_names, edition.catalog.records):
            period = binding_period(record)
            if period and edition.catalog.rules_of(record):
                days = (changed_on[one] for one in (record.id, *record.rule_ids) if one in changed_on)
                entry = self._entries.of_lost_clause(record, max(days, default=edition.day))
                yield _Warning(entry, period.last, scopes_of(record), record.owners)

    def for_repo(self, repo: str) -> tuple[str, bytes]:
        """A repo's feed and its path. A change is judged by the repo's Facets of that day, and a warning by today's."""
        edition = self._edition
        facets = frozenset(self._edition.catalog.consumers[repo])
        lists = [self._by_scope.get(scope, []) for scope in scopes_reaching(edition.facets_ever(repo))]
        places = (place for place, _ in groupby(heapq.merge(*lists, self._by_subject.get(repo.casefold(), []))))

        def sides(change: Change) -> tuple[bool, bool]:
            """Whether the Record was for the repo before the change, and after it."""
            reach = set(scopes_reaching(edition.facets_on(repo, change.day)))
            return not reach.isdisjoint(change.bound_before), not reach.isdisjoint(change.bound_after)

        def concerns_it(change: Change) -> bool:
            before, after = sides(change)
            only_others_come_or_go = _NEWS.intersection(change.kinds) == {Kind.RESCOPED} and _has_new_scopes(change)
            return not change.scopes or before != after or (after and not only_others_come_or_go)

        def written(change: Change) -> atom.FeedEntry:
            before, after = sides(change)
            transfer = None
            if before != after and _has_new_scopes(change):
                transfer = Transfer.GAINED if after else Transfer.LOST
            record = edition.catalog.by_id.get(change.subject)
            return self._entries.of_change(
                change, transfer, is_for_others=bool(record and not in_scope(record, facets))
            )

        changes = filter(concerns_it, (self._news[place] for place in places))
        warnings = (one for scope in scopes_reaching(sorted(facets)) for one in self._warnings_by_scope.get(scope, ()))
        return self._feed("repo", repo, changes, written, dict.fromkeys(warnings))

    def for_owner(self, owner: str) -> tuple[str, bytes]:
        """An owner's feed and its path."""

        def written(change: Change) -> atom.FeedEntry:
            if owner.casefold() in change.new_owners:
                return self._entries.of_change(change, Transfer.TAKEN_OVER)
            if owner.casefold() in change.former_owners:
                return self._entries.of_change(change, Transfer.HANDED_OVER)
            return self._entries.of_change(change)

        changes = (self._news[place] for place in self._by_owner.get(owner, ()))
        return self._feed("owner", owner, changes, written, self._warnings_by_owner.get(owner, ()))

    def _feed(
        self,
        kind: str,
        name: str,
        changes: Iterable[Change],
        written: Callable[[Change], atom.FeedEntry],
        warnings: Iterable[_Warning],
    ) -> tuple[str, bytes]:
        edition = self._edition
        folder = path_under(f"{kind}s", name)
        changes_page = f"{CHANGES_PAGE}?{urlencode({kind: name})}"
        all_changes = atom.link_from(edition.site, folder, changes_page)
        entries: list[atom.FeedEntry] = []
        for day, same in _latest_days(changes):
            entries += map(written, same[:_ENOUGH_CHANGES])
            if more := len(same[_ENOUGH_CHANGES:]):
                title = f"And {counted(more, 'more change')} on {day}"
                summary = "The Changes page has them all."
                entries.append(atom.entry(f"{kind}:{quote(name)}:{day}:more", day, title, all_changes, summary))
        # No run of changes pushes out a warning that still holds.
        newest_first = sorted(warnings, key=lambda warning: warning.entry.day, reverse=True)
        oldest = entries[-1].day if len(entries) >= _ENOUGH_CHANGES else dt.date.min
        current = [one.entry for one in newest_first if one.last_day >= edition.day]
        expired = [one.entry for one in newest_first if one.last_day < edition.day and one.entry.day >= oldest]
        entries = sorted([*current, *expired[:_ENOUGH_CHANGES], *entries], key=lambda one: one.day, reverse=True)
        title = f"what changed for {name}"
        has_page = kind == "repo" or name in edition.catalog.by_owner
        page = folder if has_page else changes_page
        return folder + FEED_FILE, atom.feed(edition.site, folder, title, page, entries, edition.day)

    def _owners_to_tell(self, change: Change) -> Iterator[str]:
        """A Record's owners. When a rule stops, so does the relief from it, so its Exceptions' owners are told too.

        They are also told of a rewording if they named some of its Clauses.
        """
        yield from self._edition.owners_concerned(change)
        for exception in self._edition.catalog.exceptions_to(change.subject):
            period = binding_period(exception)
            matters = not _ENDINGS.isdisjoint(change.kinds) or (exception.clauses and Kind.REWORDED in change.kinds)
            if matters and period and period.last >= change.day:
                yield from exception.owners

    def _rank(self, change: Change) -> tuple[int, bool]:
        record = self._edition.catalog.by_id.get(change.subject)
        return -change.day.toordinal(), bool(record and record.type not in _RULES)


def _is_news(change: Change) -> bool:
    """Whether a change bears on what binds anyone. Edits to Proposals and to retired Records don't."""
    is_of_a_repo = not change.scopes
    may_have_been_accepted = change.is_logged and Kind.ADDED in change.kinds
    matters = may_have_been_accepted or not _NEWS.isdisjoint(change.kinds)
    return is_of_a_repo or (matters and bool(change.bound_before or change.bound_after))


def _has_new_scopes(change: Change) -> bool:
    """Whether the Record stayed accepted, but for other scopes."""
    before, after = set(change.bound_before), set(change.bound_after)
    return bool(before and after) and before != after


def _latest_days(changes: Iterable[Change]) -> Iterator[tuple[dt.date, Sequence[Change]]]:
    count = 0
    for day, same in groupby(changes, key=lambda change: change.day):
        of_the_day = list(same)
        yield day, of_the_day
        count += len(of_the_day)
        if count >= _ENOUGH_CHANGES:
            return
