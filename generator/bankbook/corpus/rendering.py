"""Renders a set of bodies: all at once for a build, or one by one as questions need them."""

from collections.abc import Mapping
from typing import NamedTuple

from bankbook.markup.render import Heading, render, render_clauses
from bankbook.model.body import Body, PackedText, packed
from bankbook.model.clauses import ClausesById, LazyClauses
from bankbook.model.stored_clauses import StoredClauses, clauses_json
from bankbook.system.workers import Workers


class FinishedBody(NamedTuple):
    """A rendered body, in the form that takes the least memory and passes most quickly between processes."""

    html: PackedText
    contents: tuple[Heading, ...]
    clauses: bytes  # as JSON


def render_all(bodies: Mapping[str, Body], workers: Workers) -> dict[str, FinishedBody]:
    """Each body's HTML, contents and Clauses, by its key."""
    return dict(zip(bodies, workers.cached_map(_finished, list(bodies.values())), strict=True))


def _finished(body: Body) -> FinishedBody:
    html, contents, clauses = render(body)
    return FinishedBody(packed(html), contents, clauses_json(clauses))


def clauses_of(rendered: Mapping[str, FinishedBody]) -> ClausesById:
    """Takes the Clauses of each rendered body, by id."""
    return StoredClauses({record_id: one.clauses for record_id, one in rendered.items()})


def clauses_on_demand(bodies: Mapping[str, Body]) -> ClausesById:
    """Gives the Clauses by id, and renders each body only when it is first asked for."""
    return LazyClauses(bodies.keys(), lambda record_id: render_clauses(bodies[record_id]))
