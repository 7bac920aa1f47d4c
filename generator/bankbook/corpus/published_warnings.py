"""What a site may say of the build's warnings.

A warning's own message may quote a private path, a withheld Record's file or a part of a secret. So only its rule and
its line are taken, and the words come from here.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bankbook.corpus.load import Corpus
from bankbook.model.catalog import Catalog, grouped
from bankbook.model.finding import Finding
from bankbook.model.record import Record
from bankbook.model.source import SourceRecord
from bankbook.text.words import first_few

CREDENTIAL = "credential"
_MOST_LINES = 5
_FORMAT = "its front matter is not in the usual form ({}); run `bankbook fmt`"
_ADVICE = {
    CREDENTIAL: "a credential was redacted from it ({}); revoke that, and take it out of the file and its history",
    "broken-link": "it has a broken link or image ({}); correct or remove each. `bankbook validate` says why",
    "home-folder": "a person's home folder was shortened to ~ ({}); write ~ or a placeholder instead",
    "merge-conflict": "it has the markers of a merge conflict ({}); keep one side, and delete them",
    "body-sections": "it lacks a Context, Decision or Consequences heading; add what is missing",
    "adr-date": "a date in it is unclear ({}); write it as YYYY-MM-DD. `bankbook validate` says which",
    "canonical-form": _FORMAT,
    "canonical-list": _FORMAT,
}
_ANY_OTHER = "the build warns of its file ({}); run `bankbook validate`, which says what to mend"


class PublishedWarning(NamedTuple):
    """All the warnings of one rule about one Record."""

    record: Record
    rule: str
    message: str


def published_warnings(corpus: Corpus, published: Catalog) -> Iterator[PublishedWarning]:
    """Yields the warnings about the Records that are published whole."""
    by_file = grouped(corpus.findings, lambda finding: [finding.file])
    for entry in corpus.entries.values():
        record = published.by_id.get(entry.record.id)
        if record is None or record.withheld:
            continue
        own = _about(entry, by_file.get(entry.shown, ()))
        for rule, findings in grouped(own, lambda finding: [finding.rule]).items():
            lines = sorted({finding.line for finding in findings})
            where = f"{'lines' if len(lines) > 1 else 'line'} {first_few(lines, _MOST_LINES)}"
            yield PublishedWarning(record, rule, _ADVICE.get(rule, _ANY_OTHER).format(where))


def _about(entry: SourceRecord, in_its_file: Sequence[Finding]) -> Sequence[Finding]:
    """A register's row shares its file with others, and has only the warnings of its own line."""
    if entry.first_line == 1:
        return in_its_file
    return [finding for finding in in_its_file if finding.line == entry.first_line]
