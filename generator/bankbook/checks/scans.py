"""Reads scanners' SARIF reports, with each file's path from the repo's root."""

import json
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import unquote
from urllib.request import url2pathname

import msgspec

from bankbook.checks.messages import safe_message
from bankbook.checks.outcomes import CheckHit
from bankbook.checks.repo_files import RepoFiles
from bankbook.checks.sarif_shapes import SarifEntry, SarifFile, SarifLog, SarifRule, SarifRun, SarifText
from bankbook.model import limits
from bankbook.outputs.rules.repo_paths import ABSOLUTE, below
from bankbook.system.files import UnreadableError, read_bytes, shown
from bankbook.text.printable import one_line, printable_name
from bankbook.text.words import shorten

_NOT_FINDINGS = ("pass", "notApplicable", "informational")
_FILE_WAS_NOT_READ = ("ruff:invalid-syntax", "ruff:e902", "ruff:")  # ruff reports its own failures as findings
_rule_name = cache(one_line)
_RUN_IT_AT_THE_ROOT = "run the scanner on this checkout, from its root"


@dataclass
class Scan:
    """All that one scanner reported, in any number of runs."""

    name: str
    hits: dict[str, list[CheckHit]] = field(default_factory=dict)  # by the rule's id
    gaps: list[CheckHit] = field(default_factory=list)


def report_files(paths: Iterable[Path]) -> list[Path]:
    """The reports that --sarif names. A folder stands for the .sarif and .json files in it."""
    reports = []
    for path in paths:
        if path.is_dir():
            reports += sorted(one for one in path.iterdir() if one.suffix.lower() in (".sarif", ".json"))
        else:
            reports.append(path)
    return reports


def read_scans(reports: Iterable[Path], files: RepoFiles) -> dict[str, Scan]:
    """Each scanner's findings, by its name without case. Raises UnreadableError."""
    scans: dict[str, Scan] = {}
    for report in reports:
        for run in _log_in(report).runs or ():
            name = one_line(run.tool.driver.name)
            _RunReader(run, report, files).add_to(scans.setdefault(name.casefold(), Scan(name)))
    return scans


def _log_in(report: Path) -> SarifLog:
    try:
        data = read_bytes(report, limits.SARIF_BYTES)
    except UnreadableError as cause:
        if cause.rule != "limit":
            raise
        limit = limits.SARIF_BYTES // limits.MEGABYTE
        reason = f"it is over the limit of {limit} MB; have the scanner run only the rules that Checks name"
        raise UnreadableError(report, reason) from cause
    if not data.strip():
        raise UnreadableError(report, "it is empty, so its scanner most likely failed; run that again")
    try:
        return msgspec.convert(json.loads(data), SarifLog, strict=False)
    except msgspec.ValidationError as cause:
        reason = f"it is not a SARIF 2.1.0 report ({cause}); have the scanner write that format"
        raise UnreadableError(report, reason) from cause
    except (ValueError, RecursionError) as cause:
        reason = f"it is not valid JSON ({cause}); run the scanner again, with only its report going to this file"
        raise UnreadableError(report, reason) from cause


class _RunReader:
    """Reads one run of a report."""

    def __init__(self, run: SarifRun, report: Path, files: RepoFiles) -> None:
        self._run, self._report, self._files = run, report, files
        self._path_of = cache(self._resolved)
        self._unknown_files: list[str] = []

    def add_to(self, scan: Scan) -> None:
        """Adds the run's findings, and what it failed to scan, to those of the same scanner."""
        # A result's `suppressions` are never read, since only an Exception excuses.
        results = (one for one in self._run.results or () if one.kind not in _NOT_FINDINGS)
        earlier = {hit for hits in scan.hits.values() for hit in hits}  # two runs may scan the same file
        for hit in (self._hit(one) for one in results if one.baseline_state != "absent"):
            if hit not in earlier:
                scan.hits.setdefault(hit.rule, []).append(hit)
            if f"{scan.name}:{hit.rule}".casefold() in _FILE_WAS_NOT_READ:
                scan.gaps.append(hit._replace(message=f"{scan.name} could not read it: {hit.message}"))
        scan.gaps += self._failures(scan.name)
        scan.gaps += self._misplaced()

    def _failures(self, name: str) -> Iterator[CheckHit]:
        invocations = self._run.invocations or ()
        if self._run.results is None or not all(one.execution_successful for one in invocations):
            yield CheckHit(f"{name} says in {shown(self._report)} that it failed; run it again")
        for one in invocations:
            notifications = (*(one.tool_execution_notifications or ()), *(one.tool_configuration_notifications or ()))
            for hit in (self._hit(entry) for entry in notifications if entry.level == "error"):
                yield hit._replace(message=f"{name} reports an error: {hit.message}")

    def _misplaced(self) -> Iterator[CheckHit]:
        """A gap if the scanner ran in a subfolder, since its findings would slip past `paths` and --changed."""
        if not self._unknown_files:
            return
        endings = {name[slash.end() :] for name in self._files.all for slash in re.finditer("/", name)}
        if file := next((one for one in self._unknown_files if one in endings), None):
            yield CheckHit(f"{shown(self._report)} names {file}, which is only in a subfolder; {_RUN_IT_AT_THE_ROOT}")

    def _hit(self, entry: SarifEntry) -> CheckHit:
        rule, place = self._rule_of(entry), entry.place
        line, snippet = None, ""
        if region := place.region:
            line = max(region.start_line or 0, 0) or None
            snippet = (region.snippet and region.snippet.text) or ""
        message = safe_message(self._text_of(entry.message or SarifText(), rule), snippet)
        rule_id = _rule_name(entry.rule_id or rule.id or "")
        return CheckHit(message or rule_id or "no message", self._file_of(place.artifact_location), line, rule_id)

    def _rule_of(self, entry: SarifEntry) -> SarifRule:
        named = entry.rule or SarifRule(entry.rule_id)
        if named.id:
            return self._rules_by_id.get(named.id, named)
        rules, index = self._run.tool.driver.rules or [], max(entry.rule_index, named.index)
        return rules[index] if 0 <= index < len(rules) else named

    @cached_property
    def _rules_by_id(self) -> dict[str | None, SarifRule]:
        return {rule.id: rule for rule in self._run.tool.driver.rules or ()}

    def _text_of(self, message: SarifText, rule: SarifRule) -> str:
        """A message's text, which may be a template of its rule with some arguments."""
        text = message.text or message.markdown
        if not text:
            templates = (self._run.tool.driver.global_message_strings or {}) | (rule.message_strings or {})
            text = templates.get(message.id or "", message).text or ""
        for place, argument in enumerate(message.arguments or ()):
            text = text.replace(f"{{{place}}}", argument)
        return text

    def _file_of(self, file: SarifFile | None) -> str | None:
        artifacts = self._run.artifacts or []
        if file and not file.uri and 0 <= file.index < len(artifacts):
            file = artifacts[file.index].location
        return self._path_of(file.uri, file.uri_base_id) if file and file.uri else None

    def _resolved(self, uri: str, base_id: str | None) -> str | None:
        """The path of a file from the repo's root. None for the root itself, and for a web address."""
        path = _local_path(one_line(uri, collapse=False))
        if path is None:
            return None
        inside = self._from_the_root(posixpath.join(self._base(base_id), path))
        if inside is None:
            reason = f"it names {shorten(printable_name(path), 200)}, which is outside the repo; {_RUN_IT_AT_THE_ROOT}"
            raise UnreadableError(self._report, reason)
        name = printable_name(inside)
        if name not in self._files.on_disk and not os.path.lexists(self._files.root / name):
            self._unknown_files.append(name)
        return None if name == "." else name

    def _base(self, base_id: str | None) -> str:
        """The folder that a `uriBaseId` stands for. One on another machine, as in a container, is the repo's root."""
        bases, path = dict(self._run.original_uri_base_ids or {}), ""
        while base := bases.pop(base_id or "", None):
            path = posixpath.join(_local_path(base.uri or "") or "", path)
            base_id = base.uri_base_id
        return self._from_the_root(path) or ""

    def _from_the_root(self, path: str) -> str | None:
        path = posixpath.normpath(path)
        if ABSOLUTE.match(path):
            return below(self._files.root, path)
        return None if path.split("/")[0] == ".." else path


def _local_path(uri: str) -> str | None:
    """A URI as a path with forward slashes, or None if it is not a file's. Some scanners write plain paths."""
    uri = uri.replace("\\", "/")
    if uri.lower().startswith("file:"):
        return url2pathname(re.sub(r"(?i)^file:(?://(?:localhost)?)?", "", uri)).replace("\\", "/")
    return None if re.match(r"[A-Za-z][\w+.-]+://", uri) else unquote(uri)
