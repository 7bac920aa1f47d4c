"""The tools' answers, from one index on one day."""

import datetime as dt
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from pydantic import BaseModel

from bankbook.mcp import shapes
from bankbook.model.catalog import grouped
from bankbook.model.edition import Edition
from bankbook.model.finding import BankbookError
from bankbook.model.memory import NOT_BINDING, Memory
from bankbook.model.record import Record, RecordType
from bankbook.model.scope import binding, exceptions_in_force, in_scope, unknown_in_scope
from bankbook.model.standing import in_force, standing
from bankbook.outputs.digest.single_item import memory_as_text, record_as_text
from bankbook.outputs.index import queries
from bankbook.outputs.index.queries import Query
from bankbook.outputs.index.reader import BuildReplacedError, Index, UnavailableError
from bankbook.text.words import counted, shorten

# About 20,000 tokens, which coding agents take in one reply.
REPLY_CHARACTERS = 75_000
_TEXT_CHARACTERS = 60_000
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

    def search(self, query: Query, offset: int, limit: int) -> shapes.SearchReply:
        """Gives one page of a query's matches, each with a snippet."""
        results, paging = self._page(self._run(query), self._hit, offset, limit)
        return shapes.SearchReply(results=results, **paging)

    def query(self, query: Query, offset: int, limit: int) -> shapes.HeadersReply:
        """Gives one page of a query's matches, each as a header."""
        records, paging = self._page(self._run(query), self._header, offset, limit)
        return shapes.HeadersReply(records=records, **paging)

    def applies(self, repo: str | None, asked: Sequence[str], offset: int) -> shapes.AppliesReply:
        """Gives one page of the Records that bind a repo and the Facets asked for."""
        catalog = self.index.catalog
        facets = queries.known_facets(catalog, asked, self.notes)
        facets |= queries.facets_of_repos(catalog, [repo] if repo else [], self.notes)
        if not repo and not asked:
            self.notes.append("No repo or Facets were given, so these are the org-wide Records only.")
        if unknown := unknown_in_scope(catalog, facets, self.day):
            self.notes.append(f"Not listed: {counted(unknown, 'Record')} in this scope whose status is unknown.")
        found = binding(catalog, facets, self.day)
        records, paging = self._page(found, lambda record: self._header(record, facets), offset, len(found))
        return shapes.AppliesReply(records=records, repo=repo, facets=sorted(facets), unknown_status=unknown, **paging)

    def fetch(self, wanted: str, offset: int = 0) -> shapes.Fetched:
        """Gives the text of one Record or Memory from `offset` on, as far as it fits."""
        item = queries.find(self.index, wanted)
        metadata = queries.header(item, self.index, self.day) | {"as_of": str(self.day), "notes": self.notes}
        lead, text = self._text(item)
        end = offset + _TEXT_CHARACTERS
        more = ""
        if end < len(text):
            metadata["next_offset"] = end
            more = f"\n\n[Cut here. The rest comes from fetch with offset {end}.]"
        url = self.index.site.address(item.url)
        return shapes.Fetched(
            id=item.id, title=item.title, text=lead + text[offset:end] + more, url=url, metadata=metadata
        )

    def read(self, ids: Sequence[str]) -> shapes.ReadReply:
        """Fetches as many of the ids as fit in one reply, and lists the rest as unread."""
        documents: list[shapes.Fetched] = []
        waiting, size = list(dict.fromkeys(ids)), 0
        while waiting:
            try:
                document = Answers(self.index, self.day).fetch(waiting[0])
                size += len(document.model_dump_json())
                if documents and size > REPLY_CHARACTERS:
                    self.notes.append(f"{counted(len(waiting), 'id')} didn't fit in this reply; they are under unread.")
                    break
                documents.append(document)
            except BuildReplacedError:
                raise
            except BankbookError as trouble:
                self.notes.append(str(trouble))
            waiting.pop(0)
        return shapes.ReadReply(documents=documents, unread=waiting, as_of=str(self.day), notes=self.notes)

    def timeline(self, wanted: str, depth: int) -> shapes.TimelineReply:
        """Gives a Record's chain of supersession, or a Memory's neighbours in its project."""
        item, catalog = queries.find(self.index, wanted), self.index.catalog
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
            if (end := catalog.chain_end(item)) and end not in chain:
                self.notes.append(f"Records between {chain[-1].id} and the last, {end.id}, are left out.")
                chain.append(end)
            items = list(chain)
        return shapes.TimelineReply(records=list(map(self._header, items)), as_of=str(self.day), notes=self.notes)

    def facets(self, offset: int) -> shapes.FacetsReply:
        """Gives one page of the Facets, each with its repos and its count of Records in force."""
        catalog = self.index.catalog
        repos = grouped(catalog.consumers, catalog.consumers.__getitem__)

        def count(facet: str) -> shapes.FacetCount:
            binds = sum(in_force(record, self.day) for record in catalog.by_facet.get(facet, ()))
            return shapes.FacetCount(facet=facet, in_force=binds, repos=repos.get(facet, []))

        facets, paging = self._page(catalog.facets, count, offset, len(catalog.facets))
        return shapes.FacetsReply(facets=facets, org_wide_in_force=len(binding(catalog, set(), self.day)), **paging)

    def _run(self, query: Query) -> list[Record | Memory]:
        answer = queries.run(self.index, query)
        self.notes += answer.notes
        if answer.held_back:
            self.notes.append(
                f"{counted(len(answer.held_back), 'match', 'matches')} not in force, left out; all=true shows them."
            )
        catalog = self.index.catalog
        if answer.best and (successors := catalog.successors(answer.best)):
            ends = (catalog.chain_end(one) or one for one in successors)
            names = " and ".join(dict.fromkeys(f"{end.id} ({standing(end, self.day)})" for end in ends))
            self.notes.append(f"The best match, {answer.best.id}, was superseded by {names}.")
        if any(isinstance(item, Memory) for item in answer.items):
            self.notes.append(NOT_BINDING)
        if not answer.items:
            self.notes.append("Finding nothing is not permission. Try other words, or applies.")
        return answer.items

    def _page(
        self, items: Sequence[Item], shaped: Callable[[Item], Shape], offset: int, limit: int
    ) -> tuple[list[Shape], dict[str, Any]]:
        page: list[Shape] = []
        size = 0
        for shape in map(shaped, items[offset : offset + limit]):
            size += len(shape.model_dump_json())
            if page and size > REPLY_CHARACTERS:
                break
            page.append(shape)
        end = offset + len(page)
        if end < len(items):
            self.notes.append(f"This list is not complete: {len(items) - end:,} more. Call again with offset={end}.")
        paging = {"total": len(items), "next_offset": end if end < len(items) else None}
        return page, paging | {"as_of": str(self.day), "notes": self.notes}

    def _hit(self, item: Record | Memory) -> shapes.Hit:
        header = queries.header(item, self.index, self.day)
        snippet = shorten(header["summary"], 300)
        if header.get("relieves_nothing"):
            snippet = f"It relieves nothing, since its PolicyRule is not in force. {snippet}"
        return shapes.Hit.model_validate(header | {"url": self.index.site.address(item.url), "snippet": snippet})

    def _header(self, item: Record | Memory, reader: Set[str] | None = None) -> shapes.Header:
        header = queries.header(item, self.index, self.day)
        header["summary"] = shorten(header["summary"], 400)
        if isinstance(item, Record) and item.type is RecordType.POLICY_RULE:
            granted = exceptions_in_force(self.index.catalog, item, self.day)
            granted = [one for one in granted if reader is None or in_scope(one, reader)]
            header["exceptions"] = [queries.header(one, self.index, self.day) for one in granted[:_MOST_EXCEPTIONS]]
            if len(granted) > _MOST_EXCEPTIONS:
                self.notes.append(f"{item.id} has {len(granted):,} Exceptions; fetch it for all of them.")
        return shapes.Header.model_validate(header)

    def _text(self, item: Record | Memory) -> tuple[str, str]:
        if isinstance(item, Memory):
            return memory_as_text(item)
        try:
            return record_as_text(item, self.edition)
        except BuildReplacedError:
            raise
        except UnavailableError as trouble:
            lead, text = record_as_text(item, replace(self.edition, prose={item.id: ()}))
            return lead, f"{text}\n[The body is missing from this answer. {trouble}]"
