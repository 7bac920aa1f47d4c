"""The few lines that end a run."""

import datetime as dt
from collections import Counter

from bankbook.model.catalog import Catalog
from bankbook.model.standing import NOT_HISTORY, Standing, standing
from bankbook.text.words import counted


def contents(catalog: Catalog, day: dt.date, today: dt.date) -> list[str]:
    """Gives the lines that count a Catalog's Records by standing, and its Memories."""
    counts = Counter(standing(record, day) for record in catalog.records)
    standings = ", ".join(f"{counts[one]:,} {one.label.lower()}" for one in Standing if counts[one])
    line = f"{counted(len(catalog.records), 'Record')} on {day}" + (f": {standings}." if standings else ".")
    if catalog.memories:
        line += f" {counted(len(catalog.memories), 'Memory', 'Memories')}, not binding."
    return [line, *caveats(day, today)]


def caveats(day: dt.date, today: dt.date) -> list[str]:
    """Gives the warning that an answer for a past day needs, or nothing for any other day."""
    return [NOT_HISTORY] if day < today else []
