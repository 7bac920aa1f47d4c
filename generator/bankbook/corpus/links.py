"""Resolves each body's links to Records, files and addresses. A link that leads nowhere is a warning."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

from bankbook.corpus.assets import ASSET_SUFFIXES, asset_name
from bankbook.markup.markdown import heading_anchors
from bankbook.model.body import Body, Target, TargetKind
from bankbook.model.finding import Finding, warning
from bankbook.model.source import Source, SourceRecord
from bankbook.sources.locator import SCHEME, Locator
from bankbook.system.files import UnreadableError, passes_through_link, relative_name

# The top, GitHub's line numbers, a browser's text search and footnotes.
_NEEDS_NO_HEADING = re.compile(r"top|readme|l\d+(?:-l\d+)?|:~:.*|fn(?:ref)?-.*")
_NAMED_ANCHOR = re.compile(r"""\b(?:id|name)\s*=\s*["']?([^\s"'<>]+)""", re.IGNORECASE)


class _BrokenLinkError(Exception):
    pass


class LinkResolver:
    def __init__(self, documents: list[SourceRecord], sources: list[Source]) -> None:
        self.locator = Locator(documents, sources)
        self.assets: dict[str, Path] = {}
        self.findings: list[Finding] = []
        self.asset_names: dict[Path, str] = {}
        self._anchors: dict[Path, set[str]] = {}

    def body(self, document: SourceRecord) -> Body:
        targets = {}
        for href, line, _ in document.outline.references:
            try:
                if target := self._target(document, href):
                    targets[href] = target
                if heading := self._missing_heading(document, href):
                    self.findings.append(warning(line, "broken-link", heading).at(document.shown))
            except _BrokenLinkError as broken:
                self.findings.append(warning(line, "broken-link", f"{unquote(href)}: {broken}").at(document.shown))
                if not href.lower().endswith(ASSET_SUFFIXES) and (moved := self.locator.by_name(document, href)):
                    targets[href] = Target(TargetKind.RECORD, moved.record.id)
        return Body(document.markdown, tuple(targets.items()))

    def _target(self, document: SourceRecord, href: str) -> Target | None:
        if not href or href.startswith("#"):
            return None
        anchor = quote(unquote(href.partition("#")[2]), safe="/=&,")
        if other := self.locator.exactly(document, href):
            return Target(TargetKind.RECORD, other.record.id, anchor)
        if SCHEME.match(href):
            return None
        path = self.locator.local_path(document, href)
        if not path.is_relative_to(document.boundary):
            raise _BrokenLinkError("it leads outside the Source's repository; move the file in, or use an address")
        if not os.path.lexists(path):
            was_for_a_site = href.startswith("/") or path.suffix.lower() != ".md"
            if was_for_a_site and (other := self.locator.by_name(document, href)):
                return Target(TargetKind.RECORD, other.record.id, anchor)
            raise _BrokenLinkError("there is no such file; correct the path")
        if passes_through_link(path, document.boundary):
            raise _BrokenLinkError("it passes through a symbolic link, which is never followed; link to the real file")
        if path.suffix.lower() in ASSET_SUFFIXES:
            return Target(TargetKind.ASSET, self._asset(path), anchor)
        source = self.locator.sources[document.record.source]
        address = source.web_url(relative_name(path, document.boundary))
        return Target(TargetKind.WEB, address, anchor) if address else None

    def _missing_heading(self, document: SourceRecord, href: str) -> str | None:
        path, _, fragment = href.partition("#")
        wanted = unquote(fragment).lower().removeprefix("user-content-")
        if not wanted or _NEEDS_NO_HEADING.fullmatch(wanted):
            return None
        if not (other := self.locator.exactly(document, href) if path else document):
            return None
        if other.file not in self._anchors:
            named = (name.lower() for name in _NAMED_ANCHOR.findall(other.markdown))
            self._anchors[other.file] = {*heading_anchors(other.outline.headings), *named}
        if wanted.lstrip("_") in self._anchors[other.file]:
            return None
        return f"{unquote(href)}: there is no such heading; correct what follows the #"

    def _asset(self, path: Path) -> str:
        if path not in self.asset_names:
            try:
                self.asset_names[path] = asset_name(path)
            except UnreadableError as refusal:
                raise _BrokenLinkError(f"it is not published, since {refusal.reason}") from refusal
            self.assets[self.asset_names[path]] = path
        return self.asset_names[path]
