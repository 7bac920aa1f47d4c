"""Works out which Records the `withhold` settings name. An entry that can't be applied stops the build."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from bankbook.model.finding import Finding, error
from bankbook.model.source import SourceRecord
from bankbook.settings.project import PortalSettings, Project, overlap
from bankbook.sources.gather import gather
from bankbook.system.files import shown
from bankbook.system.workers import Workers
from bankbook.text.words import did_you_mean


@dataclass
class Withheld:
    documents: list[SourceRecord] = field(default_factory=list)  # those in Sources that this run doesn't read, too
    findings: list[Finding] = field(default_factory=list)

    def ids_among(self, documents: list[SourceRecord]) -> set[str]:
        """By file too, since an ADR has another id when it is read through another folder."""
        ids, files = {one.record.id for one in self.documents}, {one.file for one in self.documents}
        return {one.record.id for one in documents if one.record.id in ids or one.file in files}


def find_withheld(project: Project, documents: list[SourceRecord], workers: Workers) -> Withheld:
    """`documents` are those of this run. A portal's entries are matched in its own Sources, read its own way."""
    withheld = Withheld()
    matched_here = {name: _named(name, project.root, documents) for name in project.settings.withhold}
    withheld.documents += (one for matches in matched_here.values() for one in matches)
    for portal in (portal for portal in project.portals if portal.settings.withhold):
        is_own = portal.file not in project.borrowed
        is_this_run = is_own and [one.path for one in portal.specs] == [one.path for one in project.specs]
        theirs = documents if is_this_run else gather(Project(portal.specs, portal.settings), workers).documents
        for name in portal.settings.withhold:
            withheld.documents += (matches := _named(name, portal.file.parent, theirs))
            if not (matches or (is_own and matched_here[name])) and _may_be_read(name, portal, project, documents):
                withheld.findings.append(_unmatched(name, portal, theirs))
    return withheld


def _named(name: str, folder: Path, documents: list[SourceRecord]) -> list[SourceRecord]:
    file = Path(os.path.normpath(folder / name))
    return [one for one in documents if name in (one.record.id, one.record.path) or one.file == file]


def _may_be_read(name: str, portal: PortalSettings, project: Project, documents: list[SourceRecord]) -> bool:
    """Whether the Record that an unmatched entry meant may be among those of this run."""
    file = Path(os.path.normpath(portal.file.parent / name))
    # An id says nothing of its Source, even where a Bank is the portal's own folder.
    holders = [spec for spec in portal.specs if file.is_relative_to(spec.path) and file.suffix] or portal.specs
    is_in_reach = not holders or any(overlap(holder.path, spec.path) for holder in holders for spec in project.specs)
    named = {spec.path for spec in portal.specs}
    has_unnamed = any(spec.path not in named and spec.path.is_relative_to(portal.file.parent) for spec in project.specs)
    may_be_renamed = has_unnamed and any(holder.is_lost for holder in holders)
    return is_in_reach or may_be_renamed or any(one.file.name == file.name for one in documents)


def _unmatched(name: str, portal: PortalSettings, documents: list[SourceRecord]) -> Finding:
    """A mistyped or outdated name would publish the very Record that was meant to be held back."""
    known = (one.record.path if "." in name else one.record.id for one in documents)
    message = f"withhold names {name}, and no Record has that id or path; correct it, in quotes, or remove it."
    if missing := [shown(spec.path) for spec in portal.specs if not spec.path.exists()]:
        message += f" If it is in {missing[0]}, which is missing, check that Source out or name the Record by its path."
    return error(1, "settings", message + did_you_mean(name, known)).at(shown(portal.file))
