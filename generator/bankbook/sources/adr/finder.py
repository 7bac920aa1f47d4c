"""Finds the ADR that a claim names. A number alone counts only where nothing else in the name speaks against it."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from bankbook.model.catalog import grouped
from bankbook.model.source import Claim, SourceRecord
from bankbook.sources.adr.words.vocabulary import PROPOSALS
from bankbook.sources.locator import Locator
from bankbook.text.analyser import stem, words

# Words that every ADR's name may have.
_COMMON = frozenset(map(stem, ("adr", "dr", "decision", "record", "use", "adopt", "see", "here", "link", "new", "old")))
_PLAIN_NUMBER = re.compile(r"(?i)(?:adr)?[ _#-]*\d+")
_IN_A_SERIES = re.compile(r"\W*(?P<series>[A-Za-z]+(?:-[A-Za-z]+)*)[ _#-]{0,2}0*(?P<number>\d+)")
_SERIAL_ALONE = re.compile(r"[A-Za-z]+[ _#-]{1,2}\d+")
_USUAL_SERIES = re.compile(r"(?i)(?:^|-)(?:adr|dr|decision)(?:-|$)")
_PUBLIC_SERIES = re.compile(rf"(?:rfc|{PROPOSALS}) \d+")


def serial_of(name: str) -> str:
    """`POL-018: Receipts` gives `pol 18`. A name in no series gives nothing."""
    found = _IN_A_SERIES.match(name[:80])
    return f"{found['series'].lower()} {found['number']}" if found else ""


class AdrFinder:
    """Looks ADRs up by link, number, series and the words of their names."""

    def __init__(self, adrs: list[SourceRecord], locator: Locator) -> None:
        self._locator = locator
        numbered = [one for one in adrs if one.record.number]  # without its zeros, 0000 would look like no number
        self._by_number = grouped(numbered, lambda one: [f"{one.record.source}\0{one.record.number.lstrip('0')}"])
        self._by_serial = grouped(adrs, lambda one: (f"{one.record.source}\0{name}" for name in one.serials))
        self._by_words = grouped(adrs, lambda one: [_words_key(one.record.source, one.file.stem)])

    def find(self, entry: SourceRecord, claim: Claim) -> SourceRecord | None:
        """The one ADR that a claim in `entry` names, if just one fits."""
        if claim.href:
            found = self._locator.exactly(entry, claim.href)
            return found if found or "://" in claim.href else self._for_stale_link(entry, claim)
        series = _IN_A_SERIES.match(claim.name)
        if series and not _USUAL_SERIES.search(series["series"]):
            return self._in_own_series(entry, claim.name)
        same = self._numbered(entry, claim.name)
        near = [other for other in same if other.file.parent == entry.file.parent]
        if len(near) == 1 and _PLAIN_NUMBER.fullmatch(claim.name):
            return near[0]  # a bare number means this folder's, however another folder names its files
        named = self._locator.by_name(entry, claim.name.replace(" ", "-"))
        return named or self._fitting(entry, same, re.split(r"\d+", claim.name, maxsplit=1)[-1])

    def is_outside(self, entry: SourceRecord, claim: Claim) -> bool:
        """Whether a claim names a document elsewhere: a web page, or one such as RFC 2616 that no ADR here is."""
        if claim.href:
            return "://" in claim.href
        serial = serial_of(claim.name)
        return bool(_PUBLIC_SERIES.fullmatch(serial)) and f"{entry.record.source}\0{serial}" not in self._by_serial

    def _for_stale_link(self, entry: SourceRecord, claim: Claim) -> SourceRecord | None:
        """Finds the ADR that a broken link meant.

        The file may have moved, been renumbered or been renamed, and another may have its number now.
        """
        name = re.sub(r"\.[a-z]+$", "", PurePosixPath(unquote(re.split("[?#]", claim.href)[0])).name)
        if _telling_words(name) and (moved := self._locator.by_name(entry, claim.href)):
            return moved
        same_words = self._by_words.get(_words_key(entry.record.source, name), []) if words_in_name(name) else []
        renumbered = [other for other in same_words if other is not entry]
        same_number = self._numbered(entry, claim.name) or self._numbered(entry, name)
        description = name if _telling_words(name) else claim.name
        return self._fitting(entry, same_number, description) or _only(renumbered)

    def _in_own_series(self, entry: SourceRecord, name: str) -> SourceRecord | None:
        """Finds the ADR with a name such as `POL-18`. `RFC-18` is ADR 18 only if `entry` is itself an RFC."""
        serial = serial_of(name)
        named = [one for one in self._by_serial.get(f"{entry.record.source}\0{serial}", []) if one is not entry]
        own_series = {own.partition(" ")[0] for own in entry.serials}
        if not named and serial.partition(" ")[0] in own_series:
            named = self._numbered(entry, name)
        return _only(named) or self._locator.by_name(entry, name)

    def _numbered(self, entry: SourceRecord, name: str) -> list[SourceRecord]:
        number = re.search(r"\d+", name)
        same = self._by_number.get(f"{entry.record.source}\0{number[0].lstrip('0')}", []) if number else []
        return [other for other in same if other is not entry]

    def _fitting(self, entry: SourceRecord, candidates: list[SourceRecord], description: str) -> SourceRecord | None:
        """The one whose name or title has most of the description's words, the nearer folder first."""
        wanted = _telling_words(description)

        def fits(other: SourceRecord) -> bool:
            own = _telling_words(f"{other.file.stem} {other.record.title}")
            return not wanted or not own or 2 * len(wanted & own) > min(len(wanted), len(own))

        fitting = list(filter(fits, candidates))
        return _only([other for other in fitting if other.file.parent == entry.file.parent]) or _only(fitting)


def _only(entries: list[SourceRecord]) -> SourceRecord | None:
    return entries[0] if len(entries) == 1 else None


def _telling_words(name: str) -> set[str]:
    """The stems of a name's words, less its numbers and the words that any ADR's name may have."""
    return {stem(word) for word in words(name.lower()) if not word.isdigit()} - _COMMON


def words_in_name(name: str) -> str:
    """The words that tell a file's name from others, in a fixed order. `pol-18` has only its number for that."""
    if _SERIAL_ALONE.fullmatch(name):
        return ""
    return "\0".join(sorted(_telling_words(name)))


def _words_key(source: str, name: str) -> str:
    return f"{source}\0{words_in_name(name)}"
