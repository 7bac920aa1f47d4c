"""Reads the Facets that a document says it applies to, and fits them into those of its Source."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bankbook.model.finding import Problem, warning
from bankbook.settings.schema import SourceSettings
from bankbook.sources.adr.header.find.labelled_values import LabelledValue
from bankbook.sources.adr.header.layout import Layout
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_FACET = lazy_pattern(r"(?P<prefix>[A-Za-z][A-Za-z0-9-]*): ?(?!//)(?P<value>\S+)")
_EVERYONE = lazy_pattern(r"(?:all|any|every\w*|global|whole|entire|(?:org\w*|company|enterprise) ?wide)\b.*|")


class OwnScope(NamedTuple):
    """What a document gives under a label such as "Applies to"."""

    facets: tuple[str, ...]
    has_other_names: bool  # which are not Facets, and don't mean everyone
    file_line: int


def own_scope(layout: Layout, stated: Sequence[LabelledValue]) -> OwnScope | None:
    """None if it names no Facet and only describes its readers in the text, as "Applies to: staff in Leeds" does."""
    names = [name.strip(" [].'\"") for one in stated for name in re.split(r"[,;]| and ", one.text)]
    facets = [f"{found['prefix'].lower()}:{found['value']}" for found in map(_FACET.fullmatch, names) if found]
    has_key = any(field.name == "applies_to" and field.values for field in layout.document.fields)
    if not facets and (not has_key or not names or _EVERYONE.fullmatch(bare(names[0]))):
        return None
    return OwnScope(tuple(dict.fromkeys(facets)), len(facets) < len(list(filter(None, names))), stated[0].file_line)


def narrowed(
    of_source: tuple[str, ...], own: OwnScope, settings: SourceSettings
) -> tuple[tuple[str, ...] | None, Problem | None]:
    """The document's Facets, or None if they are unclear, and any warning. It never reaches past its Source's."""
    is_adr_folder = settings.type is None
    if is_adr_folder and not own.facets:  # an ADR's key often names parts of its own repo
        return of_source, None
    if own.has_other_names:
        message = "applies_to holds something that is not a Facet, so it binds nobody; write each as in team:payments"
        return None, warning(own.file_line, "document-scope", message)
    # Policies are for other repos, so the Facet that their own repo is given by default is no limit.
    if not of_source or (settings.facets is None and not is_adr_folder):
        return own.facets, None
    shared = tuple(facet for facet in own.facets if facet in of_source)
    if shared == own.facets:
        return shared, None
    if is_adr_folder and settings.facets is None:
        shared = of_source
    outside = ", ".join(facet for facet in own.facets if facet not in of_source)
    effect = f"binds only {', '.join(shared)}" if shared else "binds nobody"
    message = (
        f"it applies to {outside}, but its Source is only for {', '.join(of_source)}, so it {effect}; "
        "add that to the Source's `facets`, or write `facets: []` there"
    )
    return shared or None, warning(own.file_line, "document-scope", message)
