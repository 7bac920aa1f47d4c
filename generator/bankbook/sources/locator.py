"""Finds the Record that a link means."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from bankbook.model.catalog import grouped
from bankbook.model.source import Source, SourceRecord

SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
PAGE_ADDRESS = re.compile(r"(?:^|/)records/([\w-]{10})(?:/(?:index\.(?:html|md))?)?(?:$|[?#])")


class Locator:
    def __init__(self, documents: list[SourceRecord], sources: Iterable[Source]) -> None:
        self.sources = {source.name: source for source in sources}
        self._by_file = {str(document.file): document for document in documents}
        self._by_id = {document.record.id: document for document in documents}
        self._by_name = grouped(self._by_file.values(), lambda one: self._names(one.record.source, one.file.stem))
        self._by_address = {
            f"{source.repo_url}/{source.repo_path(one.record.path)}".lower(): one
            for one in self._by_file.values()
            if (source := self.sources[one.record.source]).repo_url
        }

    @staticmethod
    def _names(source: str, stem: str) -> list[str]:
        """The whole name, and its numbered start: sites serve ADR-45-entities.md at /adr/ADR-45."""
        numbered = re.match(r"\D{0,40}\d+", stem)
        return [f"{source}\0{name}".lower() for name in (stem, numbered[0] if numbered else stem)]

    def local_path(self, document: SourceRecord, href: str) -> Path:
        return Path(self._local_name(document, href))

    def _local_name(self, document: SourceRecord, href: str) -> str:
        written = unquote(re.split("[?#]", href)[0]).replace("\\", "/").replace("\0", "")
        base = str(document.boundary) if written.startswith("/") else f"{document.file}/.."
        # Encoded as the system lists names, which under the C locale is not as text.
        return os.path.normpath(f"{base}/{os.fsdecode(written.encode())}")

    def exactly(self, document: SourceRecord, href: str) -> SourceRecord | None:
        if (page := PAGE_ADDRESS.search(href)) and page[1] in self._by_id:
            return self._by_id[page[1]]
        if SCHEME.match(href):
            address = re.sub(r"(?:/-)?/(?:blob|tree)/[^/]+/", "/", unquote(re.split("[?#]", href)[0]), count=1)
            return self._by_address.get(address.lower())
        path = self._local_name(document, href)
        spellings = (path, f"{path}.md", f"{path}{os.sep}README.md", f"{path}{os.sep}index.md")
        return next((self._by_file[name] for name in spellings if name in self._by_file), None)

    def by_name(self, document: SourceRecord, href: str) -> SourceRecord | None:
        """For a file that moved, or a link written for another site. Only a unique name counts."""
        name = re.sub(r"\.(?:md|html)$", "", self.local_path(document, href).name, flags=re.IGNORECASE)
        matches = self._by_name.get(f"{document.record.source}\0{name}".lower(), [])
        return matches[0] if len(matches) == 1 else None
