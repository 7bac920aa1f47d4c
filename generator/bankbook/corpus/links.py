"""Resolves each body's links to Records, files and addresses. A link that leads nowhere is a warning."""

import os
import re
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from bankbook.corpus.assets import ASSET_SUFFIXES, asset_name, is_a_sources_document
from bankbook.markup.outline import heading_anchors
from bankbook.model.body import Body, ParsedBody, Target, TargetKind
from bankbook.model.finding import Finding, warning
from bankbook.model.source import Source, SourceRecord
from bankbook.settings.project import Project
from bankbook.sources.locator import SCHEME, Locator, Twins, linked_path
from bankbook.sources.reading import Reading
from bankbook.system.files import UnreadableError, passes_through_link, relative_name
from bankbook.system.workers import Workers

_TOP = "top"  # every browser takes it for the top of the page
# The top, GitHub's line numbers, a PDF's page and a browser's text search.
_NEEDS_NO_ANCHOR = re.compile(r"top|readme|l\d+(?:-l\d+)?|page=\d+.*|:~:.*", re.IGNORECASE)


class _BrokenLinkError(Exception):
    pass


class _Anchors(NamedTuple):
    exact: frozenset[str]
    by_lower_case: dict[str, str]


class _Destination(NamedTuple):
    """What a link names, going by the Records' places alone. A Record is given by its place among those read."""

    record: int | None = None  # the Record that it names exactly
    path: Path | None = None  # or else the file, unless it is an address
    is_inside: bool = False  # whether that file is in the Source's repository
    guess: int | None = None  # the Record that it most likely means, if it is broken


class _LinkFollower:
    """Follows links, and remembers where each led. That holds until a Record is added, moved or removed."""

    def __init__(self, entries: list[SourceRecord], sources: list[Source], twins: Twins) -> None:
        self._entries, self._locator = entries, Locator(entries, sources, twins)
        self._places = {id(entry): place for place, entry in enumerate(entries)}
        self.suffixes = self._locator.suffixes
        self.follow = cache(self._follow)

    def _follow(self, origin: int, href: str) -> _Destination:
        entry, locator = self._entries[origin], self._locator
        if other := locator.exactly(entry, href):
            return _Destination(self._places[id(other)], guess=self._places[id(other)])
        if SCHEME.match(href):
            return _ELSEWHERE
        path, other = linked_path(entry, href), locator.on_site(entry, href) or locator.by_name(entry, href)
        return _Destination(None, path, path.is_relative_to(entry.boundary), self._places[id(other)] if other else None)


_ELSEWHERE = _Destination()


class LinkResolver:
    """Resolves the Records' bodies, and collects their findings and the files that they bring into the site."""

    def __init__(self, entries: list[SourceRecord], reading: Reading, project: Project, workers: Workers) -> None:
        sources, twins = reading.sources, list(reading.twins.items())
        self.assets: dict[Path, str] = {}  # each file's path in the site
        self.findings: list[Finding] = []
        self._entries, self._sources = entries, {source.name: source for source in sources}
        places = [
            (one.record.id, one.record.source, one.record.path, str(one.file), one.first_line, str(one.boundary))
            for one in entries
        ]
        self._anchors: dict[str, _Anchors] = {}  # by a Record's id
        self._twins = reading.twins
        self._specs = [*project.specs, *(spec for portal in project.portals for spec in portal.specs)]
        follower = partial(_LinkFollower, entries, sources, twins)
        self._follower = workers.memoize_last("links", (places, sources, twins), follower)

    def bodies(self) -> dict[str, Body]:
        """Each Record's body by its id, with where each of its links leads."""
        return {entry.record.id: self._body(place, entry) for place, entry in enumerate(self._entries)}

    def _body(self, place: int, entry: SourceRecord) -> Body:
        targets = {}
        for href, line, _ in entry.body.references:
            destination = _ELSEWHERE if href.startswith("#") else self._follower.follow(place, href)
            try:
                target = self._target(entry, href, destination)
            except _BrokenLinkError as broken:
                self.findings.append(warning(line, "broken-link", f"{unquote(href)}: {broken}").at(entry.shown))
                target = self._best_guess(href, destination)
            if target:
                targets[href] = target
        return Body(entry.body.packed_html, tuple(targets.items()), self._original(entry))

    def _original(self, entry: SourceRecord) -> str:
        try:
            return self._asset(entry.file) if entry.offers_original else ""
        except _BrokenLinkError as refusal:
            self.findings.append(warning(1, "broken-link", f"its original: {refusal}").at(entry.shown))
            return ""

    def _target(self, entry: SourceRecord, href: str, destination: _Destination) -> Target | None:
        fragment = unquote(href.partition("#")[2])
        if href.startswith("#"):
            return Target(TargetKind.WEB, "", self._anchor(entry, fragment)) if fragment else None
        if destination.record is not None:
            return self._in_record(destination.record, fragment)
        if (path := destination.path) is None:
            return None
        if not destination.is_inside:
            raise _BrokenLinkError("it leads outside the Source's repository; move the file in, or use an address")
        if not os.path.lexists(path):
            was_for_a_site = href.startswith("/") or path.suffix.lower() not in self._follower.suffixes
            if was_for_a_site and destination.guess is not None:
                return self._in_record(destination.guess, fragment)
            raise _BrokenLinkError("there is no such file; correct the path")
        if passes_through_link(path, entry.boundary):
            raise _BrokenLinkError("it passes through a symbolic link, which is never followed; link to the real file")
        is_asset = path.suffix.lower() in ASSET_SUFFIXES
        if is_asset and not (path in self._twins or is_a_sources_document(path, self._specs)):
            return Target(TargetKind.ASSET, self._asset(path), _encoded(fragment))
        address = self._sources[entry.record.source].web_url(relative_name(path, entry.boundary))
        if is_asset and not address:
            reason = "it is one of a Source's documents and not a Record here, so it is not copied"
            raise _BrokenLinkError(f"{reason}; to publish it as it is, move it out of that Source's folder")
        return Target(TargetKind.WEB, address, _encoded(fragment)) if address else None

    def _in_record(self, place: int, fragment: str) -> Target:
        other = self._entries[place]
        return Target(TargetKind.RECORD, other.record.id, self._anchor(other, fragment) if fragment else "")

    def _best_guess(self, href: str, destination: _Destination) -> Target | None:
        """The top of the Record that a broken link most likely meant."""
        if destination.guess is None or href.lower().endswith(ASSET_SUFFIXES):
            return None
        return self._in_record(destination.guess, "")

    def _anchor(self, entry: SourceRecord, fragment: str) -> str:
        """The anchor on a Record's page that a fragment means. GitHub forgives its case, and a browser doesn't."""
        if entry.record.id not in self._anchors:
            self._anchors[entry.record.id] = _anchors_of(entry.body)
        exact, known = self._anchors[entry.record.id]
        if fragment in exact:
            return _encoded(fragment)
        # Other site generators keep a heading's punctuation in its anchor.
        spellings = (fragment.lower().lstrip("_"), *heading_anchors([fragment]))
        meant = next(filter(None, (known.get(one.removeprefix("user-content-")) for one in spellings)), None)
        if meant is None and not _NEEDS_NO_ANCHOR.fullmatch(fragment):
            raise _BrokenLinkError("there is no such heading on its page; correct what follows the #")
        return _encoded(meant or fragment)

    def _asset(self, path: Path) -> str:
        if path not in self.assets:
            try:
                self.assets[path] = asset_name(path)
            except UnreadableError as refusal:
                raise _BrokenLinkError(f"it is not published, since {refusal.reason}") from refusal
        return self.assets[path]


def _anchors_of(body: ParsedBody) -> _Anchors:
    # A table of contents may list the title or Status, which are now at the top of the page.
    at_top = {anchor.lower(): _TOP for anchor in body.header_anchors}
    return _Anchors(frozenset(body.anchors), at_top | {anchor.lower(): anchor for anchor in body.anchors})


def _encoded(fragment: str) -> str:
    return quote(fragment, safe="/=&,:")
