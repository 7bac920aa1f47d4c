"""Finds the Record that a link means."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path, PurePath, PurePosixPath
from urllib.parse import unquote

from bankbook.model.catalog import grouped
from bankbook.model.formats import MARKDOWN, stem_of
from bankbook.model.source import Source, SourceRecord, alone_in_their_files
from bankbook.text.printable import printable_name

SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
PAGE_ADDRESS = re.compile(r"(?:^|/)records/([\w-]{10})(?:/(?:index\.(?:html|md))?)?(?:$|[?#])")

Twins = Sequence[tuple[Path, Path]]  # each a file that is not read, and the one that is read in its place


class Locator:
    """Finds Records by their pages' addresses and by their files. A file that holds several names none of them."""

    def __init__(self, records: list[SourceRecord], sources: Iterable[Source], twins: Twins = ()) -> None:
        self.sources = {source.name: source for source in sources}
        alone = alone_in_their_files(records).values()
        self.suffixes = {*MARKDOWN.suffixes, *(one.file.suffix.lower() for one in alone)} - {""}
        self._by_id = {one.record.id: one for one in records}
        self._by_name = grouped(alone, lambda one: _names(one.record.source, _served_at(one.file)[-1]))
        # Site generators drop a file's suffix, and serve a README or an index at its folder. Later rows win.
        by_path: dict[str, SourceRecord] = {}
        for stem in ("index", "README"):
            by_path |= {str(one.file.parent): one for one in alone if stem_of(one.file.name) == stem}
        by_path |= {stem_of(str(one.file)): one for one in alone}
        by_path |= {str(one.file).partition(".html.")[0] + ".html": one for one in alone if ".html." in one.file.name}
        by_path |= {str(one.file): one for one in alone}
        for copy, original in reversed(twins):  # that one may in turn have been found to be a copy
            if str(original) in by_path:
                by_path[str(copy)] = by_path[str(original)]
        self._by_path = {printable_name(path): one for path, one in by_path.items()}
        self._by_last_step = grouped(alone, lambda one: [_served_at(one.file)[-1]])
        self._by_address: dict[str, SourceRecord] = {}
        for one in alone:
            source = self.sources[one.record.source]
            if source.repo_url:
                self._by_address[f"{source.repo_url}/{source.repo_path(one.record.path)}".lower()] = one

    def exactly(self, origin: SourceRecord, href: str) -> SourceRecord | None:
        """The Record whose page, file or address on a git host a link in `origin` gives."""
        if (page := PAGE_ADDRESS.search(href)) and page[1] in self._by_id:
            return self._by_id[page[1]]
        if SCHEME.match(href):
            return self._by_address.get(re.sub(r"(?:/-)?/(?:blob|tree)/[^/]+/", "/", _path_in(href), count=1).lower())
        return self._by_path.get(printable_name(str(linked_path(origin, href))))

    def on_site(self, origin: SourceRecord, href: str) -> SourceRecord | None:
        """The Record that a site serves at an address such as /standards/x/, which is how its file's path ends."""
        steps = _served_at(PurePosixPath(_path_in(href).strip("/")), self.suffixes) if href.startswith("/") else ()
        if len(steps) < 2:  # one name alone says too little outside its own Source
            return None
        fitting = [one for one in self._by_last_step.get(steps[-1], []) if _served_at(one.file)[-len(steps) :] == steps]
        nearest = (
            [one for one in fitting if one.record.source == origin.record.source]
            or [one for one in fitting if one.boundary == origin.boundary]
            or fitting
        )
        return nearest[0] if len(nearest) == 1 else None

    def by_name(self, origin: SourceRecord, href: str) -> SourceRecord | None:
        """The only Record of that file name in the Source, for a file that moved or a link meant for another site."""
        path = linked_path(origin, href)
        name = path.stem if path.suffix.lower() in (*self.suffixes, ".html") else path.name
        matches = self._by_name.get(f"{origin.record.source}\0{name}".lower(), [])
        return matches[0] if len(matches) == 1 else None


def linked_path(origin: SourceRecord, href: str) -> Path:
    """The file that a link in a Record names. One that starts with a slash starts at the repository's root."""
    return local_path(origin.boundary if _path_in(href).startswith(("/", "\\")) else origin.file.parent, href)


def local_path(folder: Path, href: str) -> Path:
    """The file that a link names from a folder, whether or not it exists."""
    written = _path_in(href).replace("\\", "/").replace("\0", "")
    # Encoded as the system lists names, which under the C locale is not as text.
    return Path(os.path.normpath(f"{folder}/{os.fsdecode(written.encode())}"))


def _served_at(file: PurePath, suffixes: Collection[str] | None = None) -> tuple[str, ...]:
    """The steps of a page's address. Given `suffixes`, any other ending is part of the name, as in /tls-1.3/."""
    has_suffix = suffixes is None or file.suffix.lower() in (*suffixes, ".html")
    name = (stem_of(file.name) if has_suffix else file.name).lower()
    folders = tuple(part.lower() for part in file.parts[:-1])
    return folders if name in ("index", "_index", "readme") else (*folders, name)


def _path_in(href: str) -> str:
    return unquote(href.partition("#")[0].partition("?")[0])


def _names(source: str, stem: str) -> list[str]:
    """The keys under which a file is found: its name, and its numbered start.

    Sites serve ADR-45-entities.md at /adr/ADR-45.
    """
    numbered = re.match(r"\D{0,40}\d+", stem)
    return [f"{source}\0{name}".lower() for name in (stem, numbered[0] if numbered else stem)]
