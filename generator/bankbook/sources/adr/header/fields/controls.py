"""Finds the Controls that a document says it meets: in its header, its headings, or a section that maps them."""

from collections.abc import Iterator
from itertools import zip_longest

from bankbook.model.controls import Control
from bankbook.model.finding import Problem
from bankbook.sources.adr.header.find.labelled_values import labelled_pairs, plain_words
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.sections import Section
from bankbook.sources.control_ids import as_texts, controls_in, framework_in, is_unmet_status, says_not_met
from bankbook.sources.rule_keys import ControlLabel, control_label, controls_in_fields, names_a_status
from bankbook.text.words import bare, shorten

_FRAMEWORK_COLUMNS = {"framework", "standard", "regulation"}
# Under a heading with none of these, such as "Security controls" or "Compliance", a policy gives its own rules.
_MAPPING_WORDS = {
    *("mapping", "mappings", "mapped", "applicable", "related", "relevant", "alignment", "coverage", "covered"),
    *("addressed", "satisfied", "satisfies", "references", "framework", "frameworks", "standards"),
}


def controls_of(layout: Layout, problems: list[Problem]) -> tuple[str, ...]:
    """Each Control once. An id that the text only mentions is not one."""
    found = list(controls_in_fields(layout.document.fields, problems))
    read = {written.key for written in layout.document.fields}
    for key, value, _ in labelled_pairs(layout):
        label = control_label(key)
        if label and key not in read:
            found += label.controls_in(value)
    for section in layout.opening_sections:
        found += _in_lines(section, None)
    return as_texts([*found, *_in_sections(layout), *_in_headings(layout)])


def _in_sections(layout: Layout) -> Iterator[Control]:
    """Reads each section that maps the document to frameworks, with its subsections, which may each name one."""
    mapping: Section | None = None
    for section in layout.content:
        if mapping is None or section.level <= mapping.level:
            mapping = section if _is_a_mapping(section) else None
        if mapping is None or is_unmet_status(section.heading):
            continue
        label = ControlLabel(framework_in(section.heading) or framework_in(mapping.heading), is_sure=False)
        yield from _in_lines(section, label)
        for rows, _ in section.tables:
            yield from _in_table([list(map(plain_words, row)) for row in rows], label)


def _in_headings(layout: Layout) -> Iterator[Control]:
    """Reads the brackets that end a heading such as "Remote access (NIST CSF: PR.AC-3)"."""
    for section in layout.sections:
        if section.heading.rstrip("*_ ").endswith(")"):
            _, _, in_brackets = plain_words(section.heading).partition(" (")
            yield from ControlLabel("", is_sure=False).controls_in(in_brackets)


def _is_a_mapping(section: Section) -> bool:
    words = set(section.name.split())
    if words.isdisjoint(_MAPPING_WORDS) and words.isdisjoint(("controls", "criteria")):
        return False
    label = control_label(plain_words(section.heading))
    return label is not None and bool(label.framework or words & _MAPPING_WORDS)


def _in_lines(section: Section, of_section: ControlLabel | None) -> Iterator[Control]:
    """A line that is only a label, such as "Controls:" or "ISO 27001", holds for the items under it."""
    if of_section is None and len({line.depth for line in section.lines}) < 2:
        return
    above: list[tuple[int, ControlLabel | None]] = [(-1, of_section)]
    for line, following in zip_longest(section.lines, section.lines[1:]):
        above = [(depth, label) for depth, label in above if depth < line.depth]
        label = above[-1][1]
        if label is None and line.text.startswith("["):  # a table of contents, which may be long
            continue
        text = plain_words(line.text)
        found = label.controls_in(text) if label else []
        if not found and following and following.depth > line.depth:
            own = control_label(text)
            if own or is_unmet_status(text):
                above.append((line.depth, own))
        yield from found


def _in_table(rows: list[list[str]], label: ControlLabel) -> Iterator[Control]:
    """Reads a table with a column for each framework, or one that names each row's framework."""
    if len(rows) < 2:
        return
    head, *body = rows
    columns = {place: control_label(heading) or _column_of(heading) for place, heading in enumerate(head)}
    naming = next((place for place, heading in enumerate(head) if _names_frameworks(heading)), None)
    framework = label.framework
    for row in body:
        if len(row) != len(head):
            continue
        if naming is not None and row[naming]:  # an empty cell repeats the one above it
            framework = framework_in(row[naming]) or shorten(row[naming], 80)
        if any(map(_disclaims, head, row)):
            continue
        for place, cell in enumerate(row):
            column = columns[place]
            if place == naming:
                yield from label.controls_in(cell)
            elif column:
                yield from (one for one in controls_in(cell, column.framework or framework) if one.framework)


def _disclaims(heading: str, cell: str) -> bool:
    """Whether a cell says that its row's Controls are not met. Outside a column of statuses, "N/A" is a blank."""
    if names_a_status(heading) and not framework_in(heading) and is_unmet_status(cell):
        return True
    return says_not_met(cell) and len(cell) > len("n/a")


def _column_of(heading: str) -> ControlLabel | None:
    """A column of ids whose heading would mean something else at the top of a document."""
    framework = framework_in(heading)
    if framework or bare(heading) in ("id", "ref", "reference", "references", "requirement", "requirements", "clause"):
        return ControlLabel(framework, is_sure=True)
    return None


def _names_frameworks(heading: str) -> bool:
    words = {word.removesuffix("s") for word in bare(heading.replace("/", " ")).split()}
    return bool(words) and words <= _FRAMEWORK_COLUMNS
