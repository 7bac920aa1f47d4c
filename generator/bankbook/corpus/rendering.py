"""Renders a set of bodies: all at once for a build, or one by one as questions need them."""

from collections.abc import Mapping

from bankbook.markup.render import Rendered, anchors_in_prose, render
from bankbook.model.body import Body, LazyProse, Prose
from bankbook.system.workers import Workers


def render_all(bodies: Mapping[str, Body], workers: Workers, group: str = "") -> dict[str, Rendered]:
    """Each body's HTML, contents and prose, by its key."""
    return dict(zip(bodies, workers.map(render, list(bodies.values()), group), strict=True))


def prose_of(rendered: Mapping[str, Rendered]) -> Prose:
    """Takes the prose of each rendered body, by id."""
    return {record_id: one.blocks for record_id, one in rendered.items()}


def anchors_of(rendered: Mapping[str, Rendered]) -> dict[str, list[str]]:
    """Gives the anchor on the page of each heading in each body's prose, by id."""
    return {record_id: anchors_in_prose(one.blocks, one.contents) for record_id, one in rendered.items()}


def prose_on_demand(bodies: Mapping[str, Body]) -> Prose:
    """Gives the prose by id, and renders each body only when it is first asked for."""
    return LazyProse(bodies.keys(), lambda record_id: render(bodies[record_id]).blocks)
