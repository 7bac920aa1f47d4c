"""Tells GitHub Actions of findings: annotations on lines, and the step's summary."""

import os
from collections.abc import Iterable
from pathlib import Path

_SUMMARY_BYTES = 900_000  # GitHub drops a summary of over 1 MiB


def annotation(level: str, message: str, file: str | None, line: int | None, title: str) -> str:
    """The line that makes an annotation when it is printed. `level` is error, warning or notice."""
    properties = {"file": file, "line": line, "title": title}
    given = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
    return f"::{level} {given}::{_data(message)}"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def add_to_summary(heading: str, lines: Iterable[str]) -> None:
    """Adds Markdown to the step's summary, if it has one. A step shows only ten annotations of a kind."""
    summary = os.environ.get("GITHUB_STEP_SUMMARY")
    if not summary:
        return
    kept, room = [f"## {heading}", ""], _SUMMARY_BYTES
    for line in lines:
        room -= len(line.encode(errors="replace")) + 1
        if room < 0:
            kept.append("- The rest are in the log.")
            break
        kept.append(line)
    with Path(summary).open("a", encoding="utf-8", errors="replace") as stream:
        stream.write("\n".join([*kept, "", ""]))
