"""The few lines that end a run."""

import datetime as dt
from collections import Counter

from bankbook.model.catalog import Catalog
from bankbook.model.standing import NOT_HISTORY, Standing, standing
from bankbook.text.words import counted


def contents(catalog: Catalog, day: dt.date, today: dt.date) -> list[str]:
    counts = Counter(standing(record, day) for record in catalog.records)
    standings = ", ".join(f"{counts[one]:,} {one.label.lower()}" for one in Standing if counts[one])
    memories = f" {counted(len(catalog.memories), 'Memory', 'Memories')}, not binding." * bool(catalog.memories)
    return [
        f"{counted(len(catalog.records), 'Record')} on {day}{': ' * bool(standings)}{standings}.{memories}",
        *caveats(day, today),
    ]


def caveats(day: dt.date, today: dt.date) -> list[str]:
    return [NOT_HISTORY] if day < today else []
