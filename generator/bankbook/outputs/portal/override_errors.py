"""Traces a template's failure to the line of the site's own override, though the engine ran a staged copy."""

import re
import traceback
from collections.abc import Iterator
from pathlib import Path

import jinja2

from bankbook.model.finding import BankbookError
from bankbook.outputs.portal.own_pages import OwnPages
from bankbook.system.files import relative_name, shown
from bankbook.text.printable import one_line

# Zensical gives a step for each template that led to the failure, as "reason (in name:line)".
_ZENSICAL_STEP = re.compile(r"(?:^RuntimeError|): (?P<reason>.+?) \(in (?P<name>[^()]+):(?P<line>\d+)\)", re.MULTILINE)


def override_error(cause: BaseException, own: OwnPages, loaded_from: Path | None) -> BankbookError | None:
    """The error to show if a failure arose in an override, which Jinja loaded from the given folder."""
    if not (own.overrides_folder and loaded_from):
        return None
    if isinstance(cause, UnicodeDecodeError):
        for name in (name for name, data in own.overrides.items() if data == cause.object):
            return _error(own, name, cause.object.count(b"\n", 0, cause.start) + 1, "it is not saved as UTF-8")
    for file, line in _innermost_first(cause):
        if file.is_relative_to(loaded_from) and (name := relative_name(file, loaded_from)) in own.overrides:
            return _error(own, name, line, _reason(cause))
    return None


def zensical_override_error(output: str, own: OwnPages) -> BankbookError | None:
    """The error to show if Zensical's output says that an override failed."""
    steps = list(_ZENSICAL_STEP.finditer(output))
    ours = next((step for step in reversed(steps) if step["name"] in own.overrides), None)
    return _error(own, ours["name"], int(ours["line"]), steps[-1]["reason"]) if ours else None


def _innermost_first(cause: BaseException) -> Iterator[tuple[Path, int]]:
    """Each file and line that led to a failure. Jinja puts a template's own lines into the traceback."""
    if isinstance(cause, jinja2.TemplateSyntaxError) and cause.filename:
        yield Path(cause.filename), cause.lineno
    for frame, line in reversed(list(traceback.walk_tb(cause.__traceback__))):
        yield Path(frame.f_code.co_filename), line


def _reason(cause: BaseException) -> str:
    if isinstance(cause, jinja2.TemplateNotFound):  # its own message lists the scratch folders
        return f"there is no template {' or '.join(map(str, cause.templates))}"
    if isinstance(cause, jinja2.TemplateError):
        return str(cause.message)
    return f"{type(cause).__name__}: {cause}"


def _error(own: OwnPages, name: str, line: int, reason: str) -> BankbookError:
    place = f"{shown(Path(own.overrides_folder or '', name))}:{line}"
    return BankbookError(f"{place}: this override is broken ({one_line(reason).rstrip('.')}); mend it, or remove it")
