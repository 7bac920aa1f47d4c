"""Tells the person who ran a command what was read, what was skipped and why, and what has no clear status."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from bankbook.corpus.load import Corpus
from bankbook.model.catalog import grouped
from bankbook.model.finding import abridged
from bankbook.model.source import Source, SourceRecord
from bankbook.system.files import shown
from bankbook.text.words import counted

_MOST_LISTED = 12


def reading_report(corpus: Corpus, *, in_full: bool = False) -> list[str]:
    """The lines to print. Without `in_full`, a long list is cut to its first few lines and a count."""
    lenient = {name: one.traits.noun for name, one in corpus.catalog.sources.items() if _is_lenient(one)}
    entries = [entry for entry in corpus.entries.values() if entry.record.source in lenient]
    unknown = [entry for entry in entries if entry.record.status is None]
    skipped = counted(len(corpus.skipped), "file")
    lines = [f"Skipped {skipped}."] if corpus.skipped else []
    if lenient:
        counts = Counter(lenient[entry.record.source] for entry in entries)
        *others, last = (counted(counts[noun], noun) for noun in dict.fromkeys(lenient.values()))
        read = f"{', '.join(others)} and {last}" if others else last
        lines = [f"Read {read}, skipped {skipped}, and couldn't classify {len(unknown):,}."]
    command = None if in_full else corpus.validate_command
    return [*lines, *_skipped(corpus, command), *_unknown(unknown), *_notes(corpus, command)]


def _is_lenient(source: Source) -> bool:
    return source.traits.holds_records and not source.traits.is_strict


def _skipped(corpus: Corpus, validate_command: str | None) -> Iterator[str]:
    for reason, paths in grouped(corpus.skipped, lambda path: [corpus.skipped[path]]).items():
        lines = [f"  skipped {shown(path)}: {reason}" for path in paths]
        yield from _first_few(lines, validate_command, " for that reason")


def _notes(corpus: Corpus, validate_command: str | None) -> Iterator[str]:
    yield from _first_few(corpus.notes, validate_command, " like that", _kind_of_note)
    for heading, items in corpus.remarks.items():
        yield f"{heading}:"
        yield from _first_few([f"  {item}" for item in items], validate_command)


def _kind_of_note(note: str) -> str:
    """A note has no rule, so notes count as alike if their first two words are, apart from file names and quotes."""
    words = re.sub(r"^.*?: |“.*?”", "", note)
    return " ".join(words.split()[:2])


def _first_few(
    lines: list[str], validate_command: str | None, which: str = "", kind_of: Callable[[str], str] = lambda line: ""
) -> list[str]:
    """The first lines of each kind, and a count of the rest. Without a command that lists the rest, every line."""

    def count_line(_kind: str, total: int) -> str:
        return f"  and {total - _MOST_LISTED:,} more{which}; `{validate_command}` lists them all"

    return abridged(lines, kind_of, _MOST_LISTED, count_line) if validate_command else lines


def _unknown(entries: list[SourceRecord]) -> Iterator[str]:
    for entry in entries[:_MOST_LISTED]:
        said = f"unclear status: “{entry.record.status_text}”" if entry.record.status_text else "no status"
        yield f"  unknown {entry.shown}: {said}"
    if len(entries) > _MOST_LISTED:
        yield f"  and {len(entries) - _MOST_LISTED:,} more; `bankbook doctor` lists them all"
    if entries:
        yield (
            "A Record of unknown status binds nobody. State a status in the file, or in mkdocs.yml give its folder "
            "`default_status` for files that state none, or `statuses` for single files."
        )
