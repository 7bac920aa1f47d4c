"""Reads `controls`, `checks`, `clauses` and `for_agents` from front matter, a Bank's or a document's."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from bankbook.markup.frontmatter import Field, Shape
from bankbook.model.controls import Control, pieces_of
from bankbook.model.finding import Problem, warning
from bankbook.model.record import NamedClause
from bankbook.sources.control_ids import (
    as_texts,
    controls_as_listed,
    controls_in,
    framework_in,
    is_unmet_status,
    says_not_met,
    without_frameworks,
)
from bankbook.sources.path_keys import PATHS
from bankbook.sources.register.heading_words import names_part_of_a_rule
from bankbook.text.checks import CHECKS, parse_check, split_checks
from bankbook.text.words import bare, fold, shorten, spaced, within_edits

CONTROLS, CLAUSES, FOR_AGENTS = "controls", "clauses", "for_agents"
CHECKS_LEFT_OUT = "checks_left_out"
_LIKE_A_LIMIT = ("path", "file", "files", "check")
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
# A key or a column with one of these words says how far a Control is met, and is not the name of a framework.
_STATUS_WORDS = {
    *("status", "state", "implemented", "implementation", "met", "applicable", "applicability", "covered", "coverage"),
    *("compliant", "satisfied", "addressed", "scope", "full", "partial", "primary", "secondary", "inherited"),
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


def names_a_status(label: str) -> bool:
    """Whether a key or a column's heading is one such as "Status" or "Implemented?"."""
    return not _STATUS_WORDS.isdisjoint(bare(spaced(label[:80])).split())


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
        is_disclaimed = any(is_unmet_status(part) for value in written.values for part in value.split(": "))
        if written.nested and written.name in _ONLY_CONTROLS and not (found or is_disclaimed):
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
            yield from _by_keys(item, framework)
        elif not any(names_a_status(key) and is_unmet_status(value) for key, value in pairs):
            name = next((value for key, value in pairs if key in _FRAMEWORK_KEYS), framework)
            yield from (control for one in ids for control in controls_in(one, framework_in(name) or name))


def _by_keys(values: list[str], framework: str) -> list[Control]:
    """The Controls in flattened values, less those that any of the values disclaims."""
    read = [_under_its_keys(one, framework) for one in values]
    unmet = {one for controls, is_met in read if not is_met for one in controls}
    return [one for controls, _ in read for one in controls if one not in unmet]


def _under_its_keys(flattened: str, framework: str) -> tuple[list[Control], bool]:
    """The Controls in one value with the keys above it, and whether they are met.

    The first id on the way down counts, and the rest describes that.
    """
    parts = flattened.split(": ")
    for place, part in enumerate(parts):
        below = parts[place + 1 :]
        if is_unmet_status(part):
            break
        if below and framework_in(part):  # "soc2" has the shape of an id too
            framework = framework_in(part)
        elif found := controls_in(part, framework):
            is_a_status = len(below) == 1 or any(map(names_a_status, below[:1]))
            return found, not (is_a_status and (is_unmet_status(below[-1]) or says_not_met(below[-1])))
        elif not (part.lower() in _ID_KEYS or control_label(part) or names_a_status(part)):
            framework = framework or part
    return [], True


def checks_in(fields: Iterable[Field]) -> tuple[str, ...]:
    """The Checks that front matter names. An item of a list is never split, since a pattern may hold a comma."""
    checks: list[str] = []
    # With a private part taken out, a Check would test something else.
    for written in (one for one in fields if one.name == CHECKS and not one.scrubbed):
        is_one_text = written.shape is Shape.SCALAR and not written.raw.startswith("[")
        checks += split_checks(written.text) if is_one_text else written.values
    # People write `ruff: S324` too, which YAML takes for a mapping.
    return tuple(dict.fromkeys(re.sub(r" *: *", ":", one, count=1) for one in checks))


def are_checks_left_out(fields: Iterable[Field], *, is_exception: bool = False) -> bool:
    """Whether front matter has Checks, or limits on the findings that an Exception excuses, that can't all be read."""
    by_name = {one.name: one for one in fields if one.values or one.scrubbed}
    checks, paths = by_name.get(CHECKS), by_name.get(PATHS)
    if CHECKS_LEFT_OUT in by_name and _TRUTHS.get(by_name[CHECKS_LEFT_OUT].text.lower(), True):
        return True
    if checks and checks.scrubbed:
        return True
    if paths and (paths.scrubbed or paths.nested):
        return is_exception or bool(checks)
    # Passed over, `path: legacy/**` would leave an Exception excusing every file, or a rule judging them.
    if is_exception:
        return any(name in by_name for name in _LIKE_A_LIMIT)
    misnamed = by_name["check"].values if "check" in by_name else ()
    return bool(checks and "path" in by_name) or any(not parse_check(one).flaw for one in misnamed)


def limits_relief(key: str) -> bool:
    """Whether an Exception's key is `clauses`, a near miss of it, or a register's word for it such as `section`."""
    words = set(bare(spaced(key[:80])).split()) - {"cause", "causes", "classes"}
    is_like = any(within_edits(word, one, 1) for word in words for one in ("clause", CLAUSES))
    return (is_like or names_part_of_a_rule(key)) and control_label(key) is None


def clauses_in(fields: Iterable[Field], problems: list[Problem]) -> tuple[NamedClause, ...]:
    """The Clauses to which front matter limits an Exception. A value is never split, since it may be a sentence."""
    names: list[str] = []
    for written in (one for one in fields if limits_relief(one.key)):
        if written.values and not (written.nested or written.scrubbed):
            names += written.values
        elif not written.raw.startswith("[]"):
            names.append("")
            if "clause" not in written.key.lower():
                continue  # it may be the author's own key, so the build's note must do, which stops no strict build
            message = (
                f'{written.key} is empty, nested or partly private, so it relieves nothing; write `{CLAUSES}: ["4.2"]`'
            )
            problems.append(warning(written.line, CLAUSES, f"{message}, or leave it out for the whole rule"))
    return tuple(map(NamedClause, dict.fromkeys(names)))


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
