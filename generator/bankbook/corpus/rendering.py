"""Renders a set of bodies: all at once for a build, or one by one as questions need them."""

from collections.abc import Mapping

from bankbook.markup.render import Rendered, render
from bankbook.model.body import BlockKind, Body, LazyProse, Prose
from bankbook.system.workers import Workers


def render_all(bodies: Mapping[str, Body], workers: Workers, group: str = "") -> dict[str, Rendered]:
    """Each body's HTML, contents and prose, by its key."""
    return dict(zip(bodies, workers.map(render, list(bodies.values()), group), strict=True))


def prose_of(rendered: Mapping[str, Rendered]) -> Prose:
    """Takes the prose of each rendered body, by id."""
    return {record_id: one.blocks for record_id, one in rendered.items()}


def anchors_of(rendered: Mapping[str, Rendered]) -> dict[str, list[str]]:
    """Gives the anchor on the page of each heading in each body's prose, by id."""
    return {record_id: _anchors_of_prose(one) for record_id, one in rendered.items()}


def _anchors_of_prose(rendered: Rendered) -> list[str]:
    headings = [block.text for block in rendered.blocks if block.kind is BlockKind.HEADING]
    if len(headings) == len(rendered.contents):
        return [heading.anchor for heading in rendered.contents]
    # Prose has no heading for one within a table, and the contents have none for a picture alone. So go by the words.
    anchors, waiting = [], list(rendered.contents)
    for text in headings:
        place = next((place for place, heading in enumerate(waiting) if heading.text == text), None)
        anchors.append("" if place is None else waiting[place].anchor)
        waiting = waiting if place is None else waiting[place + 1 :]
    return anchors


def prose_on_demand(bodies: Mapping[str, Body]) -> Prose:
    """Gives the prose by id, and renders each body only when it is first asked for."""
    return LazyProse(bodies.keys(), lambda record_id: render(bodies[record_id]).blocks)
