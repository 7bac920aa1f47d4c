"""Finds the document that a Record was promoted from, even after it has moved."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from os.path import isfile
from pathlib import PurePosixPath

from bankbook.markup.blocks import blocks_of
from bankbook.markup.outline import elements_of, parse_body
from bankbook.model.body import Block, BlockKind
from bankbook.model.catalog import grouped
from bankbook.model.record import Record, Status, alias_key, derive_id
from bankbook.model.source import Source, SourceRecord

PROMOTED_HASH = "promoted_hash"  # the key that holds the original's fingerprint, as `promote` or `confirm` saw it
_NO_REPO = "local/"  # how a reference starts when its Source has no repo
_STAMP = re.compile(r"^\W{0,4}promoted[_ -]to\W{0,2}:.*\n?", re.IGNORECASE | re.MULTILINE)
_NEVER_NESTED = (BlockKind.HEADING, BlockKind.CODE)
_HASH_OF_WORDS = 12  # characters


def fingerprint(document: SourceRecord) -> str:
    """A short hash of what a document says: its title, words, web links and period, and whether it was withdrawn.

    Being accepted or superseded is left out, since promotion itself does that to an original. Any nesting of its lists
    and its code is hashed apart and comes last, so a stored hash that ends before that still fits.
    """
    record, blocks = document.record, blocks_without_stamp(document.body.markdown)
    is_withdrawn = record.status in (Status.DEPRECATED, Status.REJECTED)
    facts = map(str, (record.title, record.effective_from, record.effective_to, is_withdrawn))
    words = (word for block in blocks for word in block.text.split())
    links = (span.href for block in blocks for span in block.spans if span.href)
    nested = (f"{one.level} {one.text}" for one in blocks if one.level and one.kind not in _NEVER_NESTED)
    code = (one.text for one in blocks if one.kind is BlockKind.CODE)
    return derive_id(*facts, *words, *links, length=_HASH_OF_WORDS) + derive_id(*nested, *code, length=4)


def blocks_without_stamp(markdown: str) -> list[Block]:
    """A document's blocks, less the `promoted_to` line that ltm adds."""
    return list(blocks_of(elements_of(parse_body(_STAMP.sub("", markdown)).html)))


class Originals:
    """The documents that Records may have been promoted from."""

    def __init__(self, entries: Iterable[SourceRecord], sources: Mapping[str, Source]) -> None:
        self._sources = sources
        listed = list(entries)
        taken = {one.record.promoted_from.lower() for one in listed if one.record.promoted_from}
        documents = [one for one in listed if taken and sources[one.record.source].traits.can_be_promoted]
        self._by_reference = grouped(documents, lambda one: [self.reference(one).lower()])
        unclaimed = [one for one in documents if self.reference(one).lower() not in taken]
        self._unclaimed_by_home = grouped(unclaimed, lambda one: [_home(self.reference(one))])
        self._unclaimed_by_path = grouped(unclaimed, lambda one: [_path(self.reference(one))])
        self._one_per_source = {one.record.source: one for one in documents}
        self._by_stamp = grouped(unclaimed, lambda one: stamped_ids(one.record))
        self._fingerprints: dict[str, str] = {}

    def reference(self, document: SourceRecord) -> str:
        """A document as `promoted_from` would name it."""
        return self._sources[document.record.source].reference(document.record.path)

    def original_of(self, copy: Record) -> SourceRecord | None:
        """The only document at the place that a Record names, or else the one that has moved from there."""
        if in_place := self._by_reference.get((copy.promoted_from or "").lower()):
            return in_place[0] if len(in_place) == 1 else None
        return self._moved(copy) if self._is_missing(copy) else None

    def new_place(self, copy: Record, original: SourceRecord) -> str | None:
        """What a Record's `promoted_from` should say, if that is out of date."""
        place, named = self.reference(original), copy.promoted_from or ""
        lacks_only_its_remote = _home(place) == _NO_REPO != _home(named) and _path(place) == _path(named)
        return None if place.lower() == named.lower() or lacks_only_its_remote else place

    def is_gone(self, copy: Record) -> bool:
        """Whether a Record names a file of one of the Sources, and none is there."""
        folders = tuple(self._sources[name].reference("").lower() for name in self._one_per_source)
        return self._is_missing(copy) and (copy.promoted_from or "").lower().startswith(folders)

    def has_hash_of(self, copy: Record, document: SourceRecord) -> bool:
        """Whether a Record holds the fingerprint that a document has now."""
        hashes = tuple(one for one in copy.extra.get(PROMOTED_HASH, ()) if len(one) >= _HASH_OF_WORDS)
        if hashes and document.record.id not in self._fingerprints:
            self._fingerprints[document.record.id] = fingerprint(document)
        return bool(hashes) and self._fingerprints[document.record.id].startswith(hashes)

    def _is_missing(self, copy: Record) -> bool:
        """Whether it names a file that is not in place. A Memory or a log's entry is no file."""
        reference = copy.promoted_from or ""
        if "#" in reference or ":" not in reference or reference.lower() in self._by_reference:
            return False
        return not self._is_there_unread(reference)

    def _is_there_unread(self, reference: str) -> bool:
        """Whether its file is still in place, though the settings exclude it or name another folder."""
        repo, _, path = reference.partition(":")
        for document in self._one_per_source.values():
            home, _, own_path = self.reference(document).partition(":")
            root = document.file.parents[own_path.count("/")]
            # Unlike Path.is_file, this takes a name that no file could have.
            if home.lower() == repo.lower() and isfile(root / path):  # noqa: PTH113
                return True
        return False

    def _moved(self, copy: Record) -> SourceRecord | None:
        """The only document that shows a sign of being the original. The surest signs come first."""
        reference, near = copy.promoted_from or "", self._candidates(copy)
        aliases, name = set(map(alias_key, copy.aliases)), PurePosixPath(reference.partition(":")[2]).stem
        signs: tuple[Callable[[SourceRecord], bool], ...] = (
            lambda one: self.has_hash_of(copy, one),
            lambda one: not aliases.isdisjoint(map(alias_key, one.record.aliases)),
            lambda one: one.record.title == copy.title,
            lambda one: one.file.stem == name and name.lower() not in ("readme", "index"),
        )
        matches = chain([self._by_stamp.get(copy.id, [])], (list(filter(sign, near)) for sign in signs))
        return next((found[0] for found in matches if len(found) == 1), None)

    def _candidates(self, copy: Record) -> list[SourceRecord]:
        """The documents of the repo that a Record names. If no Source has that repo, it may have had another name."""
        named = copy.promoted_from or ""
        if any(_home(self.reference(one)) == _home(named) for one in self._one_per_source.values()):
            return self._unclaimed_by_home.get(_home(named), [])
        # Other teams' repos are left out, since many have a file of the same name.
        homes = (_NO_REPO, _home(self._sources[copy.source].reference("")))
        return [one for one in self._unclaimed_by_path.get(_path(named), []) if _home(self.reference(one)) in homes]


def _path(reference: str) -> str:
    return reference.partition(":")[2].lower()


def _home(reference: str) -> str:
    """The repo in a reference. All Sources without one count as one, since their names change with their folders."""
    return _NO_REPO if reference.startswith(_NO_REPO) else reference.partition(":")[0].lower()


def stamped_ids(document: Record) -> list[str]:
    """The ids in its `promoted_to`, which ltm writes as bank:id."""
    stamps = (document.promoted_to or "", *document.extra.get("promoted_to", ()))
    return [stamp.rpartition(":")[2] for stamp in stamps if stamp]
