"""Works out what each of a register's columns means, from its heading and the settings."""

from collections.abc import Callable, Iterator, Set
from functools import lru_cache
from typing import NamedTuple, cast

from bankbook.model.catalog import grouped
from bankbook.settings.schema import RegisterColumn, SourceSettings
from bankbook.sources.register.grid import column_letters
from bankbook.sources.register.heading_words import (
    LIMITING,
    day_named,
    heading_key,
    is_a_usual_limit,
    limit_suggested,
    names_part_of_a_rule,
    scope_named,
)
from bankbook.text.languages import meanings
from bankbook.text.words import did_you_mean

FEWEST_HEADINGS = 3  # a row with fewer known headings is not a row of headings
ROWS_SEARCHED = 50  # for the headings, not counting empty rows
# The columns that decide who is relieved of what, and when.
DECIDING: tuple[RegisterColumn, ...] = ("policy", "applies_to", "status", "effective_from", "effective_to")

# What a register can't do without, each with a heading to suggest.
_NEEDED: dict[RegisterColumn, str] = {
    "ref": "Ref",
    "policy": "Policy",
    "applies_to": "Applies to",
    "effective_to": "Expiry date",
}


def _by_key(table: str) -> dict[str, RegisterColumn]:
    return {heading_key(heading): cast(RegisterColumn, meaning) for heading, meaning in meanings(table).items()}


_USUAL_BY_KEY, _LOOSE_BY_KEY = _by_key("register_headings"), _by_key("register_loose_headings")
_TIERS: tuple[Callable[[str], RegisterColumn | None], ...] = (
    lambda heading: _USUAL_BY_KEY.get(heading_key(heading)) or day_named(heading),
    lambda heading: _LOOSE_BY_KEY.get(heading_key(heading)) or scope_named(heading),
)


class Column(NamedTuple):
    """One column of a sheet."""

    place: int  # from 0
    heading: str

    def __str__(self) -> str:
        return f"column {column_letters(self.place)} ({self.heading})"


class LimitColumn(NamedTuple):
    """A column that may limit the findings that a row excuses."""

    meaning: RegisterColumn  # `paths` or `checks`
    column: Column
    is_public: bool  # whether its cells may be published


class Columns(NamedTuple):
    """The columns that are read. Every other stays private."""

    known: dict[RegisterColumn, Column]
    published: dict[str, Column]  # by their names in `publish_columns`
    faults: list[str]  # why the sheet can't be read by them
    parts: list[Column]  # those that name Clauses of the rule
    limits: list[LimitColumn]

    @property
    def places(self) -> set[int]:
        """The place of each column that is read."""
        limits = (one.column for one in self.limits if one.is_public)
        return {column.place for column in (*self.known.values(), *self.published.values(), *self.parts, *limits)}


def meanings_in(row: list[str], settings: SourceSettings) -> set[RegisterColumn]:
    """What a row's cells would mean as headings."""
    found: set[RegisterColumn] = set().union(*map(_usual_meanings, row))
    if settings.columns:
        keys = {heading_key(cell) for cell in row if cell}
        found |= {meaning for meaning, heading in settings.columns.items() if heading_key(heading) in keys}
    return found


@lru_cache(maxsize=2_000)  # the first rows are tried with each delimiter, and in each version of the file
def _usual_meanings(cell: str) -> list[RegisterColumn]:
    return list(filter(None, (tier(cell) for tier in _TIERS))) if cell else []


def filled_columns(row: list[str]) -> list[Column]:
    """The columns that have a heading in this row."""
    return [Column(place, " ".join(cell.split())) for place, cell in enumerate(row) if cell]


def columns_of(row: list[str], settings: SourceSettings, hidden: Set[int]) -> Columns:
    """Gives each meaning its column. Where two fit one meaning equally, neither is picked."""
    filled = filled_columns(row)
    by_key = grouped(filled, lambda column: [heading_key(column.heading)])
    columns = Columns({}, {}, [], [], [])

    def named(setting: str, heading: str) -> Column | None:
        matches = by_key.get(heading_key(heading), [])
        if not matches:
            hint = did_you_mean(heading, (column.heading for column in filled))
            columns.faults.append(f"{setting} names “{heading}”, and no column has that heading; correct it.{hint}")
        elif len(matches) > 1:
            columns.faults.append(f"{setting} names “{heading}”, which fits {_listed(matches)}; rename one of them")
        return matches[0] if matches else None

    for meaning, heading in settings.columns.items():
        if column := named("columns", heading):
            columns.known[meaning] = column
    free = [column for column in filled if column not in columns.known.values()]
    for meaning, equals in _recognised(free, hidden):
        if meaning not in columns.known and meaning not in settings.columns:
            # "Requirement" names the rule only where nothing else does.
            fitting = [one for one in equals if not names_part_of_a_rule(one.heading)] or equals
            columns.known[meaning] = fitting[0]
            if len(fitting) > 1:
                fix = f"say which in the Source's settings, as in `columns: {{{meaning}: {fitting[0].heading}}}`"
                columns.faults.append(f"{_listed(fitting)} could each be {meaning}; {fix}")
    if "clauses" in columns.known:
        columns.parts.append(columns.known["clauses"])
    else:
        unread = (column for column in filled if column not in columns.known.values())
        columns.parts.extend(column for column in unread if names_part_of_a_rule(column.heading))
        # A Clause's number may count from its section's, so that goes first.
        columns.parts.sort(key=lambda column: not heading_key(column.heading).startswith(("section", "article")))
    columns.limits.extend(_limit_columns(filled, columns.known, hidden))
    for heading in settings.publish_columns:
        # A known column is published in its own way. The Policy's wording never is, since its rule may be withheld.
        if (column := named("publish_columns", heading)) and column not in (*columns.known.values(), *columns.parts):
            columns.published[heading] = column
    needed = (meaning for meaning in _NEEDED if not (meaning == "applies_to" and settings.facets))
    columns.faults.extend(_missing(one) for one in needed if one not in columns.known and one not in settings.columns)
    return columns


def _recognised(columns: list[Column], hidden: Set[int]) -> Iterator[tuple[RegisterColumn, list[Column]]]:
    """Each meaning with the columns that fit it, by the usual headings and then by the loose ones."""
    for tier in _TIERS:
        for meaning in dict.fromkeys(_USUAL_BY_KEY.values()):
            # Someone may have hidden a column to keep it private. Only those that a row's effect depends on are read.
            readable = (one for one in columns if one.place not in hidden or meaning in ("ref", *DECIDING))
            if fitting := [column for column in readable if tier(column.heading) == meaning]:
                yield meaning, fitting


def _limit_columns(
    filled: list[Column], known: dict[RegisterColumn, Column], hidden: Set[int]
) -> Iterator[LimitColumn]:
    """For Paths and for Checks, the column that the settings name, or else each that may be meant."""
    for meaning in LIMITING:
        if meaning in known:
            yield LimitColumn(meaning, known[meaning], is_public=True)
            continue
        for column in filled:
            if column not in known.values() and limit_suggested(column.heading) == meaning:
                yield LimitColumn(meaning, column, is_a_usual_limit(column.heading) and column.place not in hidden)


def _listed(columns: list[Column]) -> str:
    return " and ".join(map(str, columns))


def _missing(meaning: RegisterColumn) -> str:
    return (
        f"no column has a heading such as “{_NEEDED[meaning]}”; add one, or name yours in the Source's settings, "
        f"as in `columns: {{{meaning}: Your heading}}`"
    )
