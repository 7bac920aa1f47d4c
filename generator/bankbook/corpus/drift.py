"""Compares each promoted Record with its original, which may have changed or moved since."""

from collections.abc import Callable, Iterator
from itertools import chain
from os.path import isfile
from pathlib import PurePosixPath
from typing import NamedTuple

from bankbook.corpus.load import Corpus
from bankbook.corpus.wording import differs_from_copy, fingerprint
from bankbook.model.catalog import grouped
from bankbook.model.record import RETIRED, Record, alias_key
from bankbook.model.source import SourceRecord

PROMOTED_HASH = "promoted_hash"  # the key that holds the original's fingerprint, as `promote` or `confirm` saw it
_NO_REPO = "local/"  # how a reference starts when its Source has no repo


class Drift(NamedTuple):
    """How a promoted Record's original is no longer what was promoted."""

    copy: Record
    original: SourceRecord | None  # None if it is gone
    moved_to: str | None = None  # as `promoted_from` would name it
    has_changed: bool = False


def drifts(corpus: Corpus) -> Iterator[Drift]:
    """Yields each promoted Record that is not retired, and whose original has changed, moved or gone."""
    originals = Originals(corpus)
    return filter(None, map(originals.drift_of, originals.copies))


class Originals:
    """The documents that Records may have been promoted from."""

    def __init__(self, corpus: Corpus) -> None:
        self._catalog, self._entries = corpus.catalog, corpus.entries
        promoted = [record for record in self._catalog.records if record.promoted_from]
        self.copies = [record for record in promoted if record.status not in RETIRED]
        entries = corpus.entries.values() if self.copies else ()
        documents = [one for one in entries if self._catalog.traits_of(one.record).can_be_promoted]
        self._by_reference = grouped(documents, lambda one: [self._reference(one).lower()])
        taken = {str(record.promoted_from).lower() for record in promoted}
        unclaimed = [one for one in documents if self._reference(one).lower() not in taken]
        self._unclaimed_by_home = grouped(unclaimed, lambda one: [_home(self._reference(one))])
        self._one_per_source = {one.record.source: one for one in documents}
        self._by_stamp = grouped(unclaimed, lambda one: _stamped_ids(one.record))
        self._fingerprints: dict[str, str] = {}

    def drift_of(self, copy: Record) -> Drift | None:
        """Says how a promoted Record's original has changed, moved or gone.

        It gives None if the original is as it was, or is not among the Sources, as a Memory or a log's entry never is.
        """
        reference = copy.promoted_from or ""
        in_place = self._by_reference.get(reference.lower(), [])
        if len(in_place) == 1:
            return Drift(copy, in_place[0], has_changed=True) if self._has_changed(copy, in_place[0]) else None
        if in_place or "#" in reference or ":" not in reference or self._is_there_unread(reference):
            return None
        if moved := self._moved(copy, reference):
            return Drift(copy, moved, self._reference(moved), self._has_changed(copy, moved))
        folders = (self._catalog.sources[name].reference("").lower() for name in self._one_per_source)
        return Drift(copy, None) if reference.lower().startswith(tuple(folders)) else None

    def _reference(self, document: SourceRecord) -> str:
        return self._catalog.sources[document.record.source].reference(document.record.path)

    def _fingerprint(self, document: SourceRecord) -> str:
        if document.record.id not in self._fingerprints:
            self._fingerprints[document.record.id] = fingerprint(document)
        return self._fingerprints[document.record.id]

    def _has_changed(self, copy: Record, original: SourceRecord) -> bool:
        if PROMOTED_HASH in copy.extra:
            return self._fingerprint(original) not in copy.extra[PROMOTED_HASH]
        return differs_from_copy(original, self._entries[copy.id])

    def _is_there_unread(self, reference: str) -> bool:
        """Whether its file is still in place, though the settings exclude it or name another folder."""
        repo, _, path = reference.partition(":")
        for document in self._one_per_source.values():
            home, _, own_path = self._reference(document).partition(":")
            root = document.file.parents[own_path.count("/")]
            # Unlike Path.is_file, this takes a name that no file could have.
            if home.lower() == repo.lower() and isfile(root / path):  # noqa: PTH113
                return True
        return False

    def _moved(self, copy: Record, reference: str) -> SourceRecord | None:
        """The only document that shows a sign of being the original. The surest signs come first."""
        near = self._unclaimed_by_home.get(_home(reference), [])
        aliases, name = set(map(alias_key, copy.aliases)), PurePosixPath(reference.partition(":")[2]).stem
        hashes = copy.extra.get(PROMOTED_HASH, ())
        signs: tuple[Callable[[SourceRecord], bool], ...] = (
            lambda one: bool(hashes) and self._fingerprint(one) in hashes,
            lambda one: not aliases.isdisjoint(map(alias_key, one.record.aliases)),
            lambda one: one.record.title == copy.title,
            lambda one: one.file.stem == name and name.lower() not in ("readme", "index"),
        )
        matches = chain([self._by_stamp.get(copy.id, [])], (list(filter(sign, near)) for sign in signs))
        return next((found[0] for found in matches if len(found) == 1), None)


def _home(reference: str) -> str:
    """The repo in a reference. All Sources without one count as one, since their names change with their folders."""
    return _NO_REPO if reference.startswith(_NO_REPO) else reference.partition(":")[0].lower()


def _stamped_ids(document: Record) -> list[str]:
    """The ids in its `promoted_to`, which ltm writes as bank:id."""
    stamps = (document.promoted_to or "", *document.extra.get("promoted_to", ()))
    return [stamp.rpartition(":")[2] for stamp in stamps]
