"""Links from hand-written pages and `nav` to Records. One to a hidden Record loses its words, as in a body."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bankbook.model.catalog import Catalog
from bankbook.model.finding import BankbookError
from bankbook.model.publication import UNPUBLISHED_WORDS, WITHHELD_WORDS
from bankbook.model.record import record_url
from bankbook.sources.locator import PAGE_ADDRESS
from bankbook.system.files import shown
from bankbook.text.markdown import code_lines, outline

_INLINE_LINK = re.compile(r"\[(?P<words>[^\[\]]*)\]\(<?(?P<href>[^\s()<>]+)>?(?: \"[^\"\n]*\")?\)")


@dataclass(frozen=True)
class OwnLinks:
    folder: Path | None
    ids_by_file: Mapping[Path, str]  # of all that was read
    catalog: Catalog

    def in_page(self, name: str, data: bytes) -> bytes:
        def rewritten(link: re.Match[str]) -> str:
            if not (record_id := self._record_id(name, link["href"])):
                return link[0]
            anchor = "".join(link["href"].partition("#")[1:])
            address = f"{'../' * name.count('/')}{record_url(record_id)}index.md{anchor}"
            return self._hidden_words(record_id) or f"[{link['words']}]({address})"

        code = code_lines(text := data.decode())
        lines = (line if at in code else _INLINE_LINK.sub(rewritten, line) for at, line in enumerate(text.split("\n")))
        page = "\n".join(lines)
        for href, line, _ in outline(page).references:
            if self.folder and (record_id := self._record_id(name, href)) and self._hidden_words(record_id):
                raise BankbookError(
                    f"{shown(self.folder / name)}:{line + 1}: this links to a Record that is not published, and may "
                    "give its title away; remove the link, or write it on one line as [words](file)"
                )
        return page.encode()

    def in_nav(self, entries: list[Any]) -> list[Any]:
        return [kept for entry in entries if (kept := self._nav_entry(entry))]

    def _nav_entry(self, entry: Any) -> Any:
        if isinstance(entry, list):
            return self.in_nav(entry)
        if isinstance(entry, dict):
            return {title: kept for title, inner in entry.items() if (kept := self._nav_entry(inner))}
        if isinstance(entry, str) and (record_id := self._record_id("", entry)):
            return None if self._hidden_words(record_id) else f"{record_url(record_id)}index.md"
        return entry

    def _record_id(self, page: str, href: str) -> str | None:
        if (address := PAGE_ADDRESS.search(href)) and address[1] in self.ids_by_file.values():
            return address[1]
        path = os.path.normpath(f"{self.folder}/{page.rpartition('/')[0]}/{unquote(href.partition('#')[0])}")
        return self.ids_by_file.get(Path(path))

    def _hidden_words(self, record_id: str) -> str | None:
        record = self.catalog.by_id.get(record_id)
        return UNPUBLISHED_WORDS if record is None else WITHHELD_WORDS if record.withheld else None
