"""Works out which Records the settings hold back. A name under `withhold` that can't be applied stops the build."""

import os
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bankbook.model.edition import UNPUBLISHED_WORDS, WITHHELD_WORDS
from bankbook.model.finding import Finding, error, warning
from bankbook.model.record import ONCE_ACCEPTED, alias_key
from bankbook.model.source import Marking, SourceRecord
from bankbook.settings.project import PortalSettings, Project
from bankbook.settings.source_specs import overlap
from bankbook.sources.gather import gather
from bankbook.sources.reading import Reading
from bankbook.system.files import shown
from bankbook.system.workers import Workers
from bankbook.text.printable import printable_name
from bankbook.text.words import bare, did_you_mean


class UnmatchedName(NamedTuple):
    """A name under `withhold` that fits none of today's Records."""

    name: str
    portal: PortalSettings
    error: Finding


@dataclass(frozen=True)
class Restrictions:
    """What the settings hold back. `edition_of` applies them."""

    withheld: list[SourceRecord]  # those in Sources that this run doesn't read, too
    withheld_ids: set[str]  # in this run
    accepted_only_ids: set[str]  # the Records that are published only if they were once accepted
    unpublished_ids: set[str]  # those of them that never were
    accepted_only_sources: set[str]  # by name; their Memories are not published
    findings: list[Finding]
    unmatched: list[UnmatchedName]


def find_restrictions(project: Project, reading: Reading, workers: Workers) -> Restrictions:
    """Applies `withhold`, `publish_marked` and `accepted_only`, of this portal and of each Source's own."""
    entries = reading.records
    withheld, findings, unmatched = _find_withheld(project, reading, workers)
    named = {one.record.id for one in withheld}
    for entry in (one for one in entries if one.record.id not in named):
        if marking := unlisted_marking(entry.markings, entry.file, project):
            withheld.append(entry)
            findings.append(_marked(entry, marking))
    # By place too, since an ADR has another id when it is read through another folder.
    ids, places = {one.record.id for one in withheld}, {(one.file, one.first_line) for one in withheld}
    strict = {
        name: spec.path for name, spec in reading.specs.items() if project.settings.accepted_only or spec.accepted_only
    }
    folders = set(strict.values())
    restricted = [one.record for one in entries if any(map(one.file.is_relative_to, folders))]
    return Restrictions(
        withheld,
        {one.record.id for one in entries if one.record.id in ids or (one.file, one.first_line) in places},
        {record.id for record in restricted},
        {record.id for record in restricted if record.status not in ONCE_ACCEPTED},
        set(strict),
        findings,
        unmatched,
    )


def link_words(withheld: Set[str], unpublished: Set[str]) -> dict[str, str]:
    """What replaces the words of a link to each hidden Record, by its id."""
    return dict.fromkeys(withheld, WITHHELD_WORDS) | dict.fromkeys(unpublished, UNPUBLISHED_WORDS)


def unlisted_marking(markings: Sequence[Marking], file: Path, project: Project) -> Marking | None:
    """The first of a file's markings that `publish_marked` lacks, in any portal whose Sources hold that file."""
    if not markings:
        return None
    holders = [one.settings for one in project.portals if any(file.is_relative_to(spec.path) for spec in one.specs)]
    listed = [set(map(bare, settings.publish_marked)) for settings in holders or [project.settings]]
    return next((one for one in markings if not all(bare(one.name) in names for names in listed)), None)


def _marked(entry: SourceRecord, marking: Marking) -> Finding:
    message = (
        f"it is marked {marking.name}, so only a stub is published; if every reader of the portal may see it, write "
        f"`publish_marked: [{marking.name}]` in the settings, and otherwise name it under `withhold`"
    )
    return warning(marking.line, "marking", message).at(entry.shown)


def _find_withheld(
    project: Project, reading: Reading, workers: Workers
) -> tuple[list[SourceRecord], list[Finding], list[UnmatchedName]]:
    """The Records that `withhold` names, and an error for each name that fits none or is ambiguous.

    Each portal's names are matched among its own Sources, as that portal reads them.
    """
    entries, findings, unmatched = reading.records, [], []
    matched_here = {name: records_named(name, project.root, entries) for name in project.settings.withhold}
    withheld = [one for matches in matched_here.values() for one in matches]
    for portal in (portal for portal in project.portals if portal.settings.withhold):
        is_own = portal.file not in project.borrowed
        is_this_run = is_own and [one.path for one in portal.specs] == [one.path for one in project.specs]
        its_project = Project(portal.specs, portal.settings, catalogues=(portal.catalogue,))
        theirs = entries if is_this_run else gather(its_project, workers).records
        for name in portal.settings.withhold:
            matches = records_named(name, portal.file.parent, theirs)
            withheld += matches
            if len(matches) > 1 and matches == _with_alias(name, theirs):
                findings.append(_shared(name, portal, matches))
            if matches or (is_own and matched_here[name]) or not _may_be_read(name, portal, project, entries):
                continue
            unmatched.append(UnmatchedName(name, portal, _unmatched(name, portal, theirs)))
    return withheld, [*findings, *(one.error for one in unmatched)], unmatched


def records_named(name: str, folder: Path, entries: list[SourceRecord]) -> list[SourceRecord]:
    """The Records that a setting in `folder` means by an id, a path or an alias."""
    file = _comparable(folder / name)
    named = [
        one for one in entries if name in (one.record.id, one.record.path, one.shown) or _comparable(one.file) == file
    ]
    return named or _with_alias(name, entries)


@cache  # each name in the settings is compared with every file
def _comparable(path: Path) -> str:
    return printable_name(os.path.normcase(os.path.normpath(path)))


def _with_alias(name: str, entries: list[SourceRecord]) -> list[SourceRecord]:
    return [one for one in entries if alias_key(name) in map(alias_key, one.record.aliases)]


def _shared(name: str, portal: PortalSettings, holders: list[SourceRecord]) -> Finding:
    listed = "; ".join(f"{one.record.id} in {one.shown}" for one in holders[:5])
    message = f"withhold names {name}, an alias that {len(holders)} Records have; name each by its id instead: {listed}"
    return error(1, "settings", message).at(shown(portal.file))


def _may_be_read(name: str, portal: PortalSettings, project: Project, entries: list[SourceRecord]) -> bool:
    """Whether the Record that an unmatched entry meant may be among those of this run."""
    file = Path(os.path.normpath(portal.file.parent / name))
    # An id says nothing of its Source, even where a Bank is the portal's own folder.
    holders = [spec for spec in portal.specs if file.is_relative_to(spec.path) and file.suffix] or portal.specs
    is_in_reach = not holders or any(overlap(holder.path, spec.path) for holder in holders for spec in project.specs)
    named = {spec.path for spec in portal.specs}
    has_unnamed = any(spec.path not in named and spec.path.is_relative_to(portal.file.parent) for spec in project.specs)
    may_be_renamed = has_unnamed and any(holder.is_lost for holder in holders)
    return is_in_reach or may_be_renamed or any(one.file.name == file.name for one in entries)


def _unmatched(name: str, portal: PortalSettings, entries: list[SourceRecord]) -> Finding:
    """The error for a name that fits no Record. Ignoring it would publish the Record that was meant."""
    known = [one.record.path if "." in name else one.record.id for one in entries]
    known += (alias for one in entries for alias in one.record.aliases)
    message = f"withhold names {name}, and no Record has that id, alias or path; correct it, in quotes, or remove it."
    if portal.settings.history:
        message += " If it was deleted, move it under `forget_before`, with a day after that."
    if missing := [shown(spec.path) for spec in portal.specs if not spec.path.exists()]:
        message += f" If it is in {missing[0]}, which is missing, check that Source out or name the Record by its path."
    return error(1, "settings", message + did_you_mean(name, known)).at(shown(portal.file))
