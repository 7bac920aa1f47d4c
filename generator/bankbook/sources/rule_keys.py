"""Reads `controls`, `checks` and `for_agents` from front matter, a Bank's or a document's."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from bankbook.markup.frontmatter import Field
from bankbook.model.controls import Control, pieces_of
from bankbook.model.finding import Problem, warning
from bankbook.sources.control_ids import (
    as_texts,
    controls_as_listed,
    controls_in,
    framework_in,
    says_not_met,
    without_frameworks,
)
from bankbook.text.words import fold, shorten, spaced

CONTROLS, CHECKS, FOR_AGENTS = "controls", "checks", "for_agents"
_ONLY_CONTROLS = (CONTROLS, "satisfies")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# A label announces Controls if all its words are among these three sets, or name a framework.
_SURE_WORDS = {"control", "controls", "satisfies", "controle", "controles", "kontrollen"}
_LIKELY_WORDS = {
    *("framework", "frameworks", "standard", "standards", "compliance", "mapping", "mappings", "maps", "mapped"),
    *("criteria", "regulatory", "regulations", "alignment", "implements", "covers", "targets"),
}
_OTHER_WORDS = {
    *("applicable", "related", "relevant", "security", "covered", "addressed", "supported", "satisfied", "to", "and"),
    *("id", "ids", "ref", "refs", "reference", "references", "annex", "a", "clause", "clauses", "requirement"),
    *("requirements", "article", "articles", "rule", "s", "v", "r", "rev", "type", "ii", "coverage", "trust"),
    *("from", "the", "common"),
}
_FRAMEWORK_KEYS = ("framework", "standard", "standard_key")
_ID_KEYS = ("id", "ids", "control", "controls", "control_id", "control_key", "ref", "criteria", "requirement", "clause")


class ControlLabel(NamedTuple):
    """A key, a label or a heading that announces Controls."""

    framework: str  # the one that it names, if any
    is_sure: bool  # or else, as with "Compliance", only the ids of a well-known framework count under it

    def controls_in(self, text: str) -> list[Control]:
        """The Controls in a value under this label."""
        return self.kept(controls_in(text, self.framework))

    def kept(self, controls: Iterable[Control]) -> list[Control]:
        """Those of some Controls that count under this label."""
        return [one for one in controls if self.is_sure or framework_in(one.framework)]


@lru_cache(maxsize=1000)
def control_label(label: str) -> ControlLabel | None:
    """What a label such as "Controls", "nist_controls" or "ISO 27001" announces. None if it is about something else."""
    rest = without_frameworks(label[:80])
    words = {word for word in pieces_of(fold(spaced(rest))) if not word.isdigit()}
    if not words <= _SURE_WORDS | _LIKELY_WORDS | _OTHER_WORDS:
        return None
    if rest != label[:80] or words & _SURE_WORDS:
        return ControlLabel(framework_in(label), is_sure=True)
    return ControlLabel("", is_sure=False) if words & _LIKELY_WORDS else None


def controls_in_fields(fields: Iterable[Field], problems: list[Problem]) -> Iterator[Control]:
    """The Controls that front matter gives, nested or flat."""
    for written in fields:
        label = control_label(written.key)
        if label is None:
            continue
        if written.nested:
            found = label.kept(_nested(written, label.framework))
        elif written.name in _ONLY_CONTROLS and not written.scrubbed:
            found = controls_as_listed(written.values)
        else:
            found = [one for value in written.values for one in label.controls_in(value)]
        if written.nested and written.name in _ONLY_CONTROLS and not found:
            message = f"no Control's id was found under {written.key}; write them as `controls: [CC6.1, A.5.15]`"
            problems.append(warning(written.line, CONTROLS, message))
        yield from found


def flat_controls(written: Field) -> tuple[str, ...]:
    """One key's Controls, as the items of a flat list."""
    return as_texts(controls_in_fields([written], []))


def _nested(written: Field, framework: str) -> Iterator[Control]:
    """Reads a mapping, or a list of them, whose values come flattened as in "TSC: CC6.1" or "id: CC6.1"."""
    values = iter(written.values)
    for size in written.item_sizes or [len(written.values)]:
        item = list(islice(values, size))
        pairs = [(key.lower(), value) for key, _, value in (one.partition(": ") for one in item)]
        ids = [value for key, value in pairs if key in _ID_KEYS]
        if not ids:
            yield from (control for one in item for control in _under_its_keys(one, framework))
        elif not any(says_not_met(value) for key, value in pairs if key.endswith("status")):
            name = next((value for key, value in pairs if key in _FRAMEWORK_KEYS), framework)
            yield from (control for one in ids for control in controls_in(one, framework_in(name) or name))


def _under_its_keys(flattened: str, framework: str) -> list[Control]:
    """Reads one value with the keys above it. The first id on the way down counts, and the rest describes that."""
    *keys, value = flattened.split(": ")
    for key in keys:
        # "soc2" has the shape of an id too.
        if well_known := framework_in(key):
            framework = well_known
        elif found := controls_in(key, framework):
            return [] if says_not_met(value) or _TRUTHS.get(value.lower()) is False else found
        elif key.lower() not in _ID_KEYS and not control_label(key):
            framework = framework or key
    return controls_in(value, framework)


def checks_in(fields: Iterable[Field]) -> tuple[str, ...]:
    """The Checks that front matter names. A value is never split, since a pattern may hold a comma."""
    # With a private part taken out, a Check would test something else.
    usable = (one for one in fields if one.name == CHECKS and not one.nested and not one.scrubbed)
    return tuple(dict.fromkeys(value for written in usable for value in written.values))


def is_for_agents(fields: Iterable[Field], problems: list[Problem]) -> bool:
    """False only if the front matter clearly says so."""
    for written in fields:
        if written.name != FOR_AGENTS or not written.values:
            continue
        if written.text.lower() in _TRUTHS:
            return _TRUTHS[written.text.lower()]
        message = f"{written.key} is “{shorten(written.text, 40)}”, so agents are given it; write true or false"
        problems.append(warning(written.line, "for-agents", message))
    return True
