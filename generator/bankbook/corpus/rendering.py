"""Renders a set of bodies: all at once for a build, or one by one as questions need them."""

from collections.abc import Mapping
from typing import NamedTuple

from bankbook.markup.render import Heading, anchors_in_prose, render, render_prose
from bankbook.model.body import Body, LazyProse, PackedText, Prose, packed
from bankbook.model.stored_clauses import StoredProse, prose_json
from bankbook.system.workers import Workers


class FinishedBody(NamedTuple):
    """A rendered body, in the form that takes the least memory and passes most quickly between processes."""

    html: PackedText
    contents: tuple[Heading, ...]
    prose: bytes  # its blocks, as JSON
    anchors: list[str]  # on the page, of each heading in its prose


def render_all(bodies: Mapping[str, Body], workers: Workers) -> dict[str, FinishedBody]:
    """Each body's HTML, contents and prose, by its key."""
    return dict(zip(bodies, workers.cached_map(_finished, list(bodies.values())), strict=True))


def _finished(body: Body) -> FinishedBody:
    html, contents, blocks = render(body)
    return FinishedBody(packed(html), contents, prose_json(blocks), anchors_in_prose(blocks, contents))


def prose_of(rendered: Mapping[str, FinishedBody]) -> Prose:
    """Takes the prose of each rendered body, by id."""
    return StoredProse({record_id: one.prose for record_id, one in rendered.items()})


def anchors_of(rendered: Mapping[str, FinishedBody]) -> dict[str, list[str]]:
    """Gives the anchor on the page of each heading in each body's prose, by id."""
    return {record_id: one.anchors for record_id, one in rendered.items()}


def prose_on_demand(bodies: Mapping[str, Body]) -> Prose:
    """Gives the prose by id, and renders each body only when it is first asked for."""
    return LazyProse(bodies.keys(), lambda record_id: render_prose(bodies[record_id]))
