"""The Exceptions in force by their last day, with one list for each month."""

from collections.abc import Iterator

from bankbook.model.catalog import grouped
from bankbook.model.edition import Edition
from bankbook.model.record import Record, RecordType
from bankbook.model.scope import scope_label
from bankbook.model.standing import in_force
from bankbook.outputs.digest.entries import as_paragraph, effect_of, last_day_of, name_of
from bankbook.outputs.digest.packing import Fragment, Part, Piece, fit_in_one, key_of, list_pieces, packed
from bankbook.text.dates import ENGLISH_MONTHS
from bankbook.text.words import shorten

_NAME, _SUBJECT = "exceptions-register", "Exceptions register, by last day"
_NO_LAST_DAY = "no-last-day"  # sorts after every year
_LONGEST_VALUE = 200


def register_parts(edition: Edition) -> Iterator[Part[Fragment]]:
    """The register in one part, or else in parts for each year."""
    exceptions = [
        one for one in edition.catalog.records if one.type is RecordType.EXCEPTION and in_force(one, edition.day)
    ]
    years = {
        year: [piece for same in grouped(of_year, _month).values() for piece in _list(same, edition)]
        for year, of_year in grouped(exceptions, _year).items()
    }
    everything = [piece for pieces in years.values() for piece in pieces]
    if fit_in_one(everything):
        yield from packed(_NAME, _SUBJECT, everything, edition)
        return
    for year, pieces in years.items():
        yield from packed(f"{_NAME}--{year}", f"{_SUBJECT} ({year.replace('-', ' ')})", pieces, edition)


def _year(exception: Record) -> list[str]:
    return [str(exception.effective_to)[:4] if exception.effective_to else _NO_LAST_DAY]


def _month(exception: Record) -> list[str]:
    return [str(exception.effective_to or "")[:7]]


def _list(exceptions: list[Record], edition: Edition) -> Iterator[Piece[Fragment]]:
    """The list of one month's Exceptions, or of those that have no last day."""
    if last := exceptions[0].effective_to:
        month = f"{ENGLISH_MONTHS[last.month - 1]} {last.year}"
        heading = f"Exceptions that end in {month}"
        words = f"These Exceptions in force expire in {month}. Each gives no relief after its last day."
    else:
        heading = "Exceptions with no last day"
        words = "These Exceptions in force have no date on which they expire."
    lead = as_paragraph(f"{words} Those that have ended or not yet started are not listed.")
    lines = {one.id: _line(one, edition) for one in sorted(exceptions, key=lambda one: str(one.effective_to))}
    return list_pieces(key_of(heading), heading, [lead], lines)


def _line(exception: Record, edition: Edition) -> str:
    def people(names: tuple[str, ...]) -> str:
        return "withheld" if exception.withheld else shorten(", ".join(names), _LONGEST_VALUE) or "none named"

    return (
        f"Exception with {last_day_of(exception)}: {name_of(exception, edition)}; "
        f"applies to {shorten(scope_label(exception), _LONGEST_VALUE)}; "
        f"{effect_of(exception, edition)}; "
        f"owners: {people(exception.owners)}; approved by: {people(exception.approvers)}"
    )
