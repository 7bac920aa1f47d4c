"""What hand-written pages and `nav` may say of Records. A link to a hidden one loses its words, as in a body."""

import datetime as dt
import html
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from bankbook.markup.scrubbing.private_spans import Renderer, code_around
from bankbook.model.catalog import Catalog
from bankbook.model.edition import UNPUBLISHED_WORDS, WITHHELD_WORDS
from bankbook.model.record import Record, record_url
from bankbook.model.source import SourceRecord, alone_in_their_files
from bankbook.sources.locator import PAGE_ADDRESS, SCHEME, local_path
from bankbook.system.files import UnreadableError

_INLINE_LINK = re.compile(r"(?<!!)\[(?P<words>[^\[\]]*)\]\(<?(?P<href>[^\s()<>]+)>?(?: \"[^\"\n]*\")?\)")
_HREF = re.compile(r"""<a\s[^<>]*?href=["']?([^"'\s>]+)""", re.IGNORECASE)


@dataclass(frozen=True)
class OwnLinks:
    """Knows which Records a link or a snippet names, and which of those are published."""

    known: Sequence[SourceRecord]  # all that was read, and all that is withheld
    catalog: Catalog
    sources: Sequence[Path]  # every Source's files and folders
    unread: Sequence[Path]  # those that this run leaves out
    day: dt.date

    def in_page(self, text: str, page: Path, depth: int, render: Renderer) -> str:
        """The page with its links to Records pointed at their pages. `depth` counts the folders above it."""
        links = [link for link in _INLINE_LINK.finditer(text) if self.names_a_record(page.parent, link["href"])]
        if not links:
            return text
        code = code_around(text, [link.span() for link in links], render)
        quoted = {link.start() for link, around in zip(links, code, strict=True) if around is not None}

        def rewritten(link: re.Match[str]) -> str:
            # Even in code, a link's words may repeat a hidden title.
            if words := self.hidden_words(page.parent, link["href"]):
                return words + "\n" * link[0].count("\n")
            target = self.page_of(page.parent, link["href"])
            if link.start() in quoted or not target:
                return link[0]
            _, mark, anchor = link["href"].partition("#")
            return f"[{link['words']}]({'../' * depth}{target}{mark}{anchor})"

        return _INLINE_LINK.sub(rewritten, text)

    def refuse_other_links(self, text: str, page: Path, render: Renderer) -> None:
        """Stops at a link to a hidden Record that is written in a way that `in_page` can't reword."""
        if not self._hidden_by_tail and not self.unread:
            return
        for href in map(html.unescape, _HREF.findall(render(text))):
            if self.hidden_words(page.parent, href):
                advice = "remove the link, or write it as [words](file)"
                reason = f"it links to {href}, a Record that is not published, and may give its title away; {advice}"
                raise UnreadableError(page, reason)

    def names_a_record(self, folder: Path, href: str) -> bool:
        """Whether a link from a folder leads to a Record, published or not."""
        return bool(self._record_id(folder, href) or self.hidden_words(folder, href))

    def page_of(self, folder: Path, href: str) -> str | None:
        """The staged page of the published Record that an address names."""
        record_id = self._record_id(folder, href)
        return f"{record_url(record_id)}index.md" if record_id and not self._words_for(record_id) else None

    def hidden_words(self, folder: Path, href: str) -> str | None:
        """What stands in for the words of a link, if it leads to a Record that is not published."""
        if record_id := self._record_id(folder, href):
            return self._words_for(record_id)
        path = local_path(folder, href)
        if not SCHEME.match(href) and any(path.is_relative_to(source) for source in self.unread):
            return UNPUBLISHED_WORDS
        # The address of its file on a git host, or of the page that MkDocs would have made of it.
        return None if os.path.lexists(path) else self._hidden_by_tail.get(_tail(path))

    def is_in_a_source(self, path: Path) -> bool:
        """Whether a file belongs to a Source, read or not."""
        return any(path.is_relative_to(source) for source in self.sources)

    def may_include(self, file: Path) -> bool:
        """Whether a page may include a file. Of a Source's files, it may include only a published Record's own."""
        if record_id := self._ids_by_file.get(file):
            return not self._words_for(record_id)
        return not self.is_in_a_source(file)

    def record_in(self, file: Path) -> Record | None:
        """The published Record that has a file to itself."""
        return self.catalog.by_id.get(self._ids_by_file.get(file, ""))

    def _record_id(self, folder: Path, href: str) -> str | None:
        if (address := PAGE_ADDRESS.search(href)) and address[1] in self._ids:
            return address[1]
        return self._ids_by_file.get(local_path(folder, href))

    def _words_for(self, record_id: str) -> str | None:
        record = self.catalog.by_id.get(record_id)
        if record is None:
            return UNPUBLISHED_WORDS
        return WITHHELD_WORDS if record.withheld else None

    @cached_property
    def _ids(self) -> set[str]:
        return {one.record.id for one in self.known}

    @cached_property
    def _ids_by_file(self) -> dict[Path, str]:
        return {file: one.record.id for file, one in alone_in_their_files(self.known).items()}

    @cached_property
    def _hidden_by_tail(self) -> dict[tuple[str, ...], str]:
        hidden = {}
        for file, record_id in self._ids_by_file.items():
            if words := self._words_for(record_id):
                hidden[_tail(file)] = hidden[_tail(file.with_suffix(""))] = words
        return hidden


def _tail(path: Path) -> tuple[str, ...]:
    """A file's folder and its name, which are the same in every kind of address. A page's has no suffix."""
    return PurePosixPath(re.sub(r"(?:/index|/README)?(?:\.html|\.md|\.markdown)?$", "", path.as_posix())).parts[-2:]
