"""Compares each promoted Record with its original, which may have changed or moved since."""

import datetime as dt
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.load import Corpus
from bankbook.markup.complexity import TooComplexError
from bankbook.markup.document import parse_document
from bankbook.model.body import BlockKind
from bankbook.model.formats import MARKDOWN, format_of
from bankbook.model.record import RETIRED, Record
from bankbook.model.source import SourceRecord
from bankbook.sources.adr.originals import PROMOTED_HASH, Originals, blocks_without_stamp
from bankbook.system import git
from bankbook.text.printable import printable


class Drift(NamedTuple):
    """How a promoted Record's original is no longer what was promoted."""

    copy: Record
    original: SourceRecord | None  # None if it is gone
    moved_to: str | None = None  # as `promoted_from` would name it
    has_changed: bool = False


def drifts(corpus: Corpus) -> Iterator[Drift]:
    """Yields each promoted Record that is not retired, and whose original has changed, moved or gone."""
    originals = Originals(corpus.entries.values(), corpus.catalog.sources)
    for copy in corpus.catalog.records:
        if not copy.promoted_from or copy.status in RETIRED:
            continue
        original = originals.original_of(copy)
        if original is None:
            if originals.is_gone(copy):
                yield Drift(copy, None)
            continue
        if PROMOTED_HASH in copy.extra:
            has_changed = not originals.has_hash_of(copy, original)
        else:
            has_changed = differs_from_copy(original, corpus.entries[copy.id])
        moved_to = originals.new_place(copy, original)
        if has_changed or moved_to:
            yield Drift(copy, original, moved_to, has_changed)


class _Commit(NamedTuple):
    name: str
    time: int  # in seconds since 1970


def differs_from_copy(original: SourceRecord, copy: SourceRecord) -> bool:
    """Whether an original has changed, where its copy kept no fingerprint of it.

    It has if it holds a passage that neither the copy nor its own earlier text does, or has dropped one that both
    hold. Without git there is no earlier text, so a reworded copy looks the same as a changed original.
    """
    now, copied = _passages(original.body.markdown), _passages(copy.body.markdown)
    if now == copied:
        return False
    arrival = _first_commit(copy.file)
    first_copied = _passages_at(arrival.name, copy.file) if arrival else []
    then = _passages_when_promoted(original.file, copy, arrival)
    if _not_among(now, [*copied, *first_copied, *then]):
        return True
    whole = _passages_of_file(original.file.read_text("utf-8", "replace")) if then else []
    dropped = _not_among(then, [*whole, *now])
    return _not_among(dropped, copied) != dropped


def _passages(markdown: str) -> list[str]:
    """Its paragraphs, items and rows. Headings are left out, since `promote` adds some."""
    return [
        " ".join(block.text.split()) for block in blocks_without_stamp(markdown) if block.kind is not BlockKind.HEADING
    ]


def _not_among(passages: list[str], others: Iterable[str]) -> list[str]:
    text = f" {' '.join(others)} "
    return [passage for passage in passages if f" {passage} " not in text]


def _passages_of_file(text: str) -> list[str]:
    try:
        return _passages(parse_document(printable(text), []).body)
    except TooComplexError:
        return []


def _passages_at(commit: str, file: Path) -> list[str]:
    return _passages_of_file(git.ask(file.parent, "show", f"{commit}:./{file.name}") or "")


def _first_commit(file: Path) -> _Commit | None:
    if git.repository_root(file.parent) is None:
        return None
    log = git.ask(file.parent, "--literal-pathspecs", "log", "--diff-filter=A", "--format=%H %ct", "--", file.name)
    name, _, time = (log or "").rpartition("\n")[2].partition(" ")
    return _Commit(name, int(time)) if time.isdigit() else None


def _passages_when_promoted(file: Path, copy: SourceRecord, arrival: _Commit | None) -> list[str]:
    """The original's passages in git at the end of its copy's `date`, and before the copy was added."""
    root, day = git.repository_root(file.parent), copy.record.date
    if root is None or day is None or format_of(file.name) is not MARKDOWN:
        return []
    start, until = "HEAD", int(dt.datetime.combine(day, dt.time.max, dt.UTC).timestamp())
    if arrival and root == git.repository_root(copy.file.parent):
        start = f"{arrival.name}^"
    elif arrival:
        until = min(until, arrival.time - 1)
    commit = git.ask(root, "rev-list", "-1", "--first-parent", f"--min-age={until}", start, "--")
    return _passages_at(commit, file) if commit else []
