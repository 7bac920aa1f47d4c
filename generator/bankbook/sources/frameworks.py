"""Reads the files under `frameworks`: a CSV of Controls' ids and titles, or an OSCAL catalogue."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from bankbook.markup.scrubbing.scrub import scrub
from bankbook.model import limits
from bankbook.model.controls import Control, Framework
from bankbook.model.finding import Finding, Problem, blocks, error, warning
from bankbook.settings.project import Project
from bankbook.sources.control_ids import controls_in, framework_in, without_frameworks
from bankbook.sources.oscal import OSCAL_SUFFIXES, read_catalogue
from bankbook.sources.reading import decode_file
from bankbook.sources.register.delimited import read_delimited
from bankbook.sources.register.grid import TEXT_SUFFIXES
from bankbook.sources.register.headings import ROWS_SEARCHED
from bankbook.system.files import UnreadableError, read_bytes, shown
from bankbook.system.workers import Workers
from bankbook.text.printable import one_line
from bankbook.text.words import bare, first_few, shorten, spaced

_RULE = "framework"
# The last word of a column's heading, the likeliest first: "Control ID" goes before "Control".
_ID_WORDS = ("id", "identifier", "ref", "reference", "number", "no", "nr", "code", "citation")
_THING_WORDS = ("control", "criterion", "criteria", "requirement", "safeguard", "subcategory", "clause", "controls")
_TITLE_WORDS = ("title", "name", "titel", "titre", "titulo", "summary", *_THING_WORDS, "description")
_FRAMEWORK_WORDS = ("framework", "standard")
_OWN_WORDS = {*_ID_WORDS, *_TITLE_WORDS, "annex", "a", "enhancement", "or"}
_ID = re.compile(r"(?=.*[\d.-])\w[\w&.()-]{0,39}")
_DECIMAL_COMMA = re.compile(r"\d+,\d+")
_LONGEST_TITLE, _LONGEST_NAME = 200, 80


class FrameworkFile(NamedTuple):
    """All that reading one file depends on."""

    name: str
    data: bytes


class ListedControl(NamedTuple):
    """One Control in a file."""

    framework: str
    id: str
    title: str
    line: int


class ParsedFramework(NamedTuple):
    """What one file holds."""

    controls: list[ListedControl]
    problems: list[Problem]


def framework_paths(project: Project) -> list[Path]:
    """The files that the settings name, whether or not they are there."""
    return [project.root / name for name in project.settings.frameworks] if project.config_file else []


def read_frameworks(project: Project, workers: Workers) -> tuple[list[Framework], list[Finding]]:
    """Reads each file. Those that name the same framework are joined."""
    findings, files = [], {}
    for path in framework_paths(project):
        try:
            files[path] = FrameworkFile(path.name, read_bytes(path, limits.FRAMEWORK_BYTES))
        except UnreadableError as cause:
            findings.append(error(1, _RULE, f"it is named under `frameworks`, but {cause.reason}").at(shown(path)))
    by_name: dict[str, dict[str, ListedControl]] = {}
    for path, parsed in zip(files, workers.cached_map(parse_framework, list(files.values())), strict=True):
        findings += (problem.at(shown(path)) for problem in parsed.problems)
        for one in parsed.controls:
            by_name.setdefault(one.framework, {}).setdefault(Control(one.id).key, one)
    frameworks = [
        Framework(name, {one.id: one.title for one in listed.values()}, is_well_known=bool(framework_in(name)))
        for name, listed in by_name.items()
    ]
    return frameworks, findings


def parse_framework(file: FrameworkFile) -> ParsedFramework:
    """Takes only each Control's id and title, so that no other text of a framework is ever published."""
    path = Path(file.name)
    problems: list[Problem] = []
    try:
        controls = _controls_in_file(path, file.data, problems)
    except UnreadableError as cause:
        return ParsedFramework([], [error(1, _RULE, cause.reason)])

    if not controls:
        problems.append(error(1, _RULE, "it lists no Control; give each one a row with its id, as in `CC6.1,Access`"))
    if len(controls) > limits.FRAMEWORK_CONTROLS:
        message = f"it is over the limit of {limits.FRAMEWORK_CONTROLS:,} Controls; list only those of your audit"
        return ParsedFramework([], [error(1, "limit", message)])
    problems += _repeated_ids(controls)
    return ParsedFramework([] if blocks(problems) else controls, problems)


def _controls_in_file(path: Path, data: bytes, problems: list[Problem]) -> list[ListedControl]:
    if path.suffix.lower() not in (*TEXT_SUFFIXES, *OSCAL_SUFFIXES):
        raise UnreadableError(path, "it is not a CSV file or an OSCAL catalogue; save it as CSV, with ids and titles")
    decoded = decode_file(path, data, "save it as CSV in UTF-8")
    problems += decoded.problems
    if path.suffix.lower() in TEXT_SUFFIXES:
        return list(_in_csv(path, decoded.text, problems))
    name, controls = read_catalogue(path, decoded.text)
    return [_listed(name, control_id, title) for control_id, title in controls]


def _listed(framework: str, control_id: str, title: str, line: int = 1) -> ListedControl:
    name = framework_in(framework) or _cleaned(framework, _LONGEST_NAME)
    return ListedControl(name, _cleaned(control_id, 60), "" if title == control_id else _cleaned(title), line)


def _cleaned(text: str, longest: int = _LONGEST_TITLE) -> str:
    return shorten(one_line(scrub(text, is_record=True).text), longest)


def _repeated_ids(controls: Iterable[ListedControl]) -> Iterator[Problem]:
    first: dict[tuple[str, str], ListedControl] = {}
    for one in controls:
        earlier = first.setdefault((one.framework, Control(one.id).key), one)
        if earlier.title != one.title:
            message = (
                f"{one.id} is listed twice with different titles, and only the first counts; "
                "a spreadsheet makes 5.1 of 5.10 unless the column's format is Text"
            )
            yield warning(one.line, _RULE, message)


def _in_csv(path: Path, text: str, problems: list[Problem]) -> Iterator[ListedControl]:
    rows = read_delimited(path, text, _count_known_cells).rows
    start, ids, titles, names = _columns(path, rows)
    name = path.stem
    without_ids = []
    for number, row in enumerate(rows[start:], start + 1):
        cells = dict(enumerate(row))
        name = cells.get(names) or name  # a merged cell is saved in its first row alone
        control_id = _id_in(cells.get(ids, ""))
        if control_id:
            yield _listed(name, control_id, cells.get(titles, ""), number)
        elif cells.get(titles) and row != rows[start - 1]:
            without_ids.append(number)
    if without_ids:
        message = f"these rows have a title but no Control's id, and are left out: {first_few(without_ids, 10)}"
        problems.append(warning(without_ids[0], _RULE, f"{message}; give each an id, or delete it"))


def _id_in(cell: str) -> str:
    if _DECIMAL_COMMA.fullmatch(cell):  # as a spreadsheet saves 5.15 in much of the world
        return cell.replace(",", ".")
    if _ID.fullmatch(cell):
        return cell
    found = controls_in(cell)
    return found[0].id if len(found) == 1 else ""


def _count_known_cells(row: list[str]) -> int:
    """How well a row was cut into cells."""
    return sum(bool(_last_word(cell) or _ID.fullmatch(cell.strip())) for cell in row) * 2 + (len(row) > 1)


def _last_word(heading: str) -> str:
    """The last word of a heading such as "SOC 2 control ID", or nothing if it is about something else."""
    words = bare(spaced(without_frameworks(heading[:100]))).split()
    if words and words[0] in _FRAMEWORK_WORDS and set(words[1:]) <= {"name"}:
        return words[0]
    return words[-1] if words and _OWN_WORDS.issuperset(words) else ""


def _columns(path: Path, rows: list[list[str]]) -> tuple[int, int, int, int]:
    """The first row of Controls, and the columns of their ids, titles and frameworks. A missing column is -1."""
    filled = [place for place, row in enumerate(rows) if any(row)][:ROWS_SEARCHED]
    for place in filled:
        words = list(map(_last_word, rows[place]))
        candidates = [at for word in (*_ID_WORDS, *_THING_WORDS) for at, own in enumerate(words) if own == word]
        below = rows[place + 1 : place + 1 + ROWS_SEARCHED]
        cells = {at: [row[at] for row in below if at < len(row) and row[at]] for at in candidates}
        with_ids = [at for at in candidates if any(map(_id_in, cells[at]))]
        if with_ids:
            # A column that only counts the rows may be called "No." too.
            ids = min(with_ids, key=lambda at: all(map(str.isdigit, cells[at])))
            words[ids] = ""
            titles = next((words.index(word) for word in _TITLE_WORDS if word in words), -1)
            names = next((words.index(word) for word in _FRAMEWORK_WORDS if word in words), -1)
            return place + 1, ids, titles, names
    # Without headings, it is a plain list. A third column could be anything, so it must have no more than two.
    if all(not any(row[2:]) for row in rows) and (not filled or controls_in(rows[filled[0]][0])):
        return 0, 0, 1, -1
    raise UnreadableError(path, "no Controls' ids were found under a known heading; head two columns “ID” and “Title”")
