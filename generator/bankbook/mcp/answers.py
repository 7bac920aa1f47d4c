"""The tools' answers, from one index on one day."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from pydantic import BaseModel

from bankbook.mcp import shapes
from bankbook.mcp.sizes import ITEMS_ROOM, ONE_ITEM_ROOM, fitting_notes, size_as_json, trimmed, trimmed_shape
from bankbook.model.catalog import grouped
from bankbook.model.edition import Edition
from bankbook.model.finding import BankbookError, UsageError
from bankbook.model.memory import NOT_BINDING, Memory
from bankbook.model.record import Record, RecordType
from bankbook.model.scope import binding, binds, exceptions_in_force, in_scope, why_no_relief
from bankbook.model.standing import in_force
from bankbook.outputs.digest.single_clause import clause_as_text
from bankbook.outputs.digest.single_item import memory_as_text, record_as_text
from bankbook.outputs.index import queries
from bankbook.outputs.index.queries import Query
from bankbook.outputs.index.reader import BuildReplacedError, Index, UnavailableError
from bankbook.outputs.rules.audience import Audience, limit_of
from bankbook.outputs.rules.fitting import most_that_fits
from bankbook.text.words import counted, shorten

_LEAD_ROOM, _IDS_ROOM = 5_000, 10_000
_LONGEST_TITLE = 1_000
_MOST_EXCEPTIONS = 50
Item = TypeVar("Item")
Shape = TypeVar("Shape", bound=BaseModel)


@dataclass
class Answers:
    """Answers one MCP call, and collects the notes that go with the reply."""

    index: Index
    day: dt.date
    notes: list[str] = field(default_factory=list)

    @property
    def edition(self) -> Edition:
        """The index as an Edition for the day asked about."""
        return self.index.edition_on(self.day)

    def search(self, query: Query, offset: int, limit: int, repo: str | None = None) -> shapes.SearchReply:
        """Gives one page of a query's matches, each with a snippet, and with whether it binds `repo`."""
        facets = queries.facets_of_repos(self.index.catalog, [repo], self.notes) if repo else None
        answer = self._run(query)
        results, paging = self._page(answer.items, lambda item: self._hit(item, facets, answer), offset, limit)
        return shapes.SearchReply(results=results, repo=repo and shorten(queries.repo_named(repo), 200), **paging)

    def query(self, query: Query, offset: int, limit: int) -> shapes.HeadersReply:
        """Gives one page of a query's matches, each as a header."""
        records, paging = self._page(self._run(query).items, self._header, offset, limit)
        return shapes.HeadersReply(records=records, **paging)

    def applies(self, audience: Audience, offset: int) -> shapes.AppliesReply:
        """Gives one page of the Records that bind a repo and the Facets asked for."""
        found, facets = audience.binding, audience.facets
        reader = trimmed({"repo": audience.asked_repo, "facets": sorted(facets)}, ONE_ITEM_ROOM)
        if len(reader["facets"]) < len(facets):
            self.notes.append(f"Only the first of {len(facets):,} Facets are named here, but all of them count.")
        room = ITEMS_ROOM - size_as_json(reader)
        records, paging = self._page(found, lambda record: self._header(record, audience), offset, len(found), room)
        return shapes.AppliesReply(records=records, unknown_status=audience.unknown_count, **reader, **paging)

    def audience(self, repo: str | None, facets: Sequence[str] = ()) -> Audience:
        """Who is asking. Its caveats join this reply's notes."""
        return Audience.of(self.index, self.day, repo, facets, self.notes)

    def fetch(self, wanted: str, offset: int = 0, room: int = ITEMS_ROOM) -> shapes.Fetched:
        """Gives the text of one Record, Clause or Memory from `offset` on, as far as it fits."""
        record, clause = queries.find_clause(self.index, wanted, self.day, self.notes) or (None, None)
        item = record or queries.find(self.index, wanted)
        header = queries.header(item, self.index, self.day)
        metadata = trimmed(header, ONE_ITEM_ROOM)
        if metadata is not header:
            self.notes.append("Some long values in metadata are cut short.")
        metadata |= {"as_of": str(self.day), "notes": fitting_notes(self.notes)}
        lead, text = clause_as_text(clause, record, self.edition) if record and clause else self._text(item)
        lead = trimmed(lead, _LEAD_ROOM)
        url = self.index.site.address(f"{item.url}#{clause.id}" if clause else item.url)

        def fetched(length: int) -> shapes.Fetched:
            end = offset + length
            is_cut = end < len(text)
            more = f"\n\n[Cut here. The rest comes from fetch with offset {end}.]" if is_cut else ""
            return shapes.Fetched(
                id=clause.id if clause else item.id,
                title=shorten(item.title, _LONGEST_TITLE),
                text=lead + text[offset:end] + more,
                url=url,
                metadata=metadata | ({"next_offset": end} if is_cut else {}),
            )

        return fetched(most_that_fits(room, lambda length: size_as_json(fetched(length)) <= room))

    def read(self, ids: Sequence[str]) -> shapes.ReadReply:
        """Fetches as many of the ids as fit in one reply, and lists the rest as unread."""
        documents: list[shapes.Fetched] = []
        waiting = list(dict.fromkeys(ids))
        asked = len(waiting)
        size_of_ids = size_as_json(waiting)
        if size_of_ids > _IDS_ROOM:
            raise UsageError(f"the ids are over {_IDS_ROOM:,} characters in all; ask for fewer at a time")
        room = ITEMS_ROOM - size_of_ids  # they may all come back as unread
        size = size_as_json(self.notes)
        while waiting:
            found: shapes.Fetched | str
            try:
                found = Answers(self.index, self.day).fetch(waiting[0], room=room)
            except BuildReplacedError:
                raise
            except BankbookError as cause:
                found = shorten(str(cause), _LONGEST_TITLE)
            size += size_as_json(found) + 2
            if size > room and len(waiting) < asked:  # the first is always answered
                self.notes.append(f"{counted(len(waiting), 'id')} didn't fit in this reply; they are under unread.")
                break
            if isinstance(found, str):
                self.notes.append(found)
            else:
                documents.append(found)
            waiting.pop(0)
        return shapes.ReadReply(documents=documents, unread=waiting, as_of=str(self.day), notes=self.notes)

    def timeline(self, wanted: str, depth: int, offset: int = 0) -> shapes.TimelineReply:
        """Gives a Record's chain of supersession, or a Memory's neighbours in its project."""
        item = queries.find(self.index, wanted)
        catalog = self.index.catalog
        items: list[Record | Memory]
        if isinstance(item, Memory):
            same = [memory for memory in reversed(self.index.memories()) if item.project in memory.projects]
            at = same.index(item)
            items = list(same[max(0, at - depth) : at + depth + 1])
            self.notes.append(NOT_BINDING)
        else:
            chain = catalog.chain(item, depth)
            if catalog.predecessors(chain[0]):
                self.notes.append(f"Older Records come before {chain[0].id}; ask for its timeline.")
            if beyond := [end for end in catalog.chain_ends(item) if end not in chain]:
                last = " and ".join(end.id for end in beyond)
                self.notes.append(f"Records between {chain[-1].id} and the last, {last}, are left out.")
                chain += beyond
            items = list(chain)
        records, paging = self._page(items, self._header, offset, len(items))
        return shapes.TimelineReply(records=records, **paging)

    def facets(self, offset: int) -> shapes.FacetsReply:
        """Gives one page of the Facets, each with its repos and its count of Records in force."""
        catalog = self.index.catalog
        repos = grouped(catalog.consumers, catalog.consumers.__getitem__)
        rows = [(facet, some) for facet in catalog.facets for some in _in_rows(repos.get(facet, []))]
        if len(rows) > len(catalog.facets):
            self.notes.append("A Facet with very many repos is given several times, each with some of them.")

        def count(row: tuple[str, Sequence[str]]) -> shapes.FacetCount:
            how_many = sum(in_force(record, self.day) for record in catalog.by_facet.get(row[0], ()))
            return shapes.FacetCount(facet=row[0], in_force=how_many, repos=list(row[1]))

        facets, paging = self._page(rows, count, offset, len(rows))
        return shapes.FacetsReply(facets=facets, org_wide_in_force=len(binding(catalog, set(), self.day)), **paging)

    def _run(self, query: Query) -> queries.Answer:
        answer = queries.run(self.index, query)
        self.notes += answer.notes
        if answer.not_in_force:
            self.notes.append(
                f"{counted(len(answer.not_in_force), 'match', 'matches')} not in force, left out; all=true shows them."
            )
        if any(isinstance(item, Memory) for item in answer.items):
            self.notes.append(NOT_BINDING)
        if not answer.items:
            self.notes.append("Finding nothing is not permission. Try other words, or applies.")
        return answer

    def _page(
        self, items: Sequence[Item], shaped: Callable[[Item], Shape], offset: int, limit: int, room: int = ITEMS_ROOM
    ) -> tuple[list[Shape], dict[str, Any]]:
        page: list[Shape] = []
        size = 0
        for shape in map(shaped, items[offset : offset + limit]):
            size += size_as_json(shape) + 2
            if size > room and page:
                break
            page.append(trimmed_shape(shape, room, self.notes) if size > room else shape)
        end = offset + len(page)
        if end < len(items):
            self.notes.append(f"This list is not complete: {len(items) - end:,} more. Call again with offset={end}.")
        paging = {"total": len(items), "next_offset": end if end < len(items) else None}
        return page, paging | {"as_of": str(self.day), "notes": fitting_notes(self.notes)}

    def _hit(self, item: Record | Memory, facets: Set[str] | None, answer: queries.Answer) -> shapes.Hit:
        header = queries.header(item, self.index, self.day)
        header["controls"] = answer.controls_met.get(item.id, [])
        snippet = shorten(header["summary"], 300)
        if isinstance(item, Record) and header.get("relieves_nothing"):
            snippet = f"It relieves nothing, since {why_no_relief(self.index.catalog, item)}. {snippet}"
        elif isinstance(item, Record):
            snippet = f"{limit_of(item)} {snippet}".strip()
        if facets is not None:
            header["binds_repo"] = isinstance(item, Record) and binds(item, facets, self.day)
        return shapes.Hit.model_validate(header | {"url": self.index.site.address(item.url), "snippet": snippet})

    def _header(self, item: Record | Memory, reader: Audience | None = None) -> shapes.Header:
        header = queries.header(item, self.index, self.day)
        header["summary"] = shorten(header["summary"], 400)
        if header.get("for_agents"):
            del header["for_agents"]
        if reader:
            del header["controls"]
        if isinstance(item, Record) and item.type is RecordType.POLICY_RULE:
            granted = exceptions_in_force(self.index.catalog, item, self.day)
            granted = [one for one in granted if reader is None or in_scope(one, reader.facets)]
            header["exceptions"] = [self._relieving(one, item, reader) for one in granted[:_MOST_EXCEPTIONS]]
            if len(granted) > _MOST_EXCEPTIONS:
                self.notes.append(f"{item.id} has {len(granted):,} Exceptions; fetch it for all of them.")
        elif isinstance(item, Record) and item.type is RecordType.EXCEPTION:
            if reader:
                header["relieves_nothing"] = reader.relieves_nothing(item)
            if not header["relieves_nothing"]:  # or it would say that the rest of a dead rule still binds
                header["relieves"] = limit_of(item) or None
        return shapes.Header.model_validate(header)

    def _relieving(self, exception: Record, rule: Record, reader: Audience | None) -> dict[str, Any]:
        terms = reader.terms_of(exception) if reader else ""
        return queries.header(exception, self.index, self.day) | {
            "terms": terms or None,
            "relieves": limit_of(exception, rule) or None,
        }

    def _text(self, item: Record | Memory) -> tuple[str, str]:
        if isinstance(item, Memory):
            return memory_as_text(item)
        try:
            return record_as_text(item, self.edition)
        except UnavailableError as cause:
            no_bodies = dict.fromkeys(self.index.catalog.by_id, ())  # a rule's text quotes its Exceptions' too
            lead, text = record_as_text(item, replace(self.edition, clauses=no_bodies))
            return lead, f"{text}\n[The body is missing from this answer. {cause}]"


def for_tools(message: str) -> str:
    """A message with the tools' names for the command's options."""
    return message.replace("use --at", "use the argument at").replace("--as-of", "as_of")


def _in_rows(repos: Sequence[str]) -> Iterator[Sequence[str]]:
    """A Facet's repos, in halves and so on until each part fits in a reply."""
    if len(repos) < 2 or size_as_json(repos) < ITEMS_ROOM - 1_000:
        yield repos
    else:
        yield from (*_in_rows(repos[: len(repos) // 2]), *_in_rows(repos[len(repos) // 2 :]))
