"""Each Control with its Records and their Exceptions, and what nothing in force covers."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from bankbook.model.controls import Coverage
from bankbook.model.record import Record, Status
from bankbook.model.standing import binding_period, in_force
from bankbook.outputs.index.control_search import why_partial
from bankbook.outputs.portal.dated import dated_count, joined
from bankbook.outputs.portal.page_writer import CONTROLS_PER_PAGE, Page, Portal


class FrameworkSummary(NamedTuple):
    """How much of a framework under `frameworks` is covered."""

    name: str
    controls: list[Coverage]
    covered: Markup  # a count, which stays true on later days


def pages(portal: Portal) -> Iterator[Page]:
    """Yields the list of Controls, if there are any."""
    catalog = portal.catalog
    if not catalog.controls.all:
        return

    def exceptions_of(record: Record, day: dt.date = portal.day) -> list[Record]:
        """Those that are in force on a day, or will be."""
        accepted = (one for one in catalog.exceptions_to(record.id) if one.status is Status.ACCEPTED)
        return [one for one in accepted if (one.effective_to or dt.date.max) >= day]

    summaries = []
    for framework in catalog.frameworks:
        listed = [one for one in catalog.controls.all if one.listed_in is framework]
        summaries.append(FrameworkSummary(framework.name, listed, _count_covered(listed, portal.day)))
    yield from portal.paged(
        "controls.html",
        portal.controls_path,
        "Controls",
        portal.controls_path,
        catalog.controls.all,
        size=CONTROLS_PER_PAGE,
        summaries=summaries,
        caveat=why_partial(catalog),
        is_covered=_is_covered,
        exceptions_of=exceptions_of,
    )


def _is_covered(coverage: Coverage, day: dt.date) -> bool:
    return any(in_force(record, day) for record in coverage.covering)


def _count_covered(controls: Sequence[Coverage], day: dt.date) -> Markup:
    periods = (joined(filter(None, map(binding_period, one.covering))) for one in controls)
    return dated_count(day, (period for of_one in periods for period in of_one))
