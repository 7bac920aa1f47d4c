"""Reads what was found as a build would, so that the settings start with only what builds."""

import glob
from pathlib import Path

from bankbook.authoring.survey.find import FoundKind, FoundSource
from bankbook.authoring.survey.policy_signs import reads_as_rules
from bankbook.corpus.load import Corpus
from bankbook.corpus.opening import open_corpus
from bankbook.model.finding import Finding, errors_among
from bankbook.model.formats import FORMATS, format_of
from bankbook.settings.config_file import CONFIG_NAMES
from bankbook.settings.project import Catalogue, Project
from bankbook.settings.schema import Settings, SourceSettings
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.backstage.patterns import files_of
from bankbook.system.files import relative_name, walk
from bankbook.system.workers import Workers
from bankbook.text.words import counted

_SAMPLE = 10


def try_out(finds: list[FoundSource], folder: Path) -> None:
    """Switches off each find that has errors, and counts the documents that have no clear status.

    Banks and ADR folders are what the portal is for, so errors in their files are to be mended and don't switch them
    off. If nothing else was found, nothing is read.
    """
    workers = Workers()
    while any(not one.holds_decisions for one in _switched_on(finds)):
        on = _switched_on(finds)
        corpus = open_corpus(_project(on, folder), workers)
        errors = errors_among(corpus.findings)
        for find, own in zip(on, _errors_of_each(on, errors, corpus, folder), strict=True):
            find.unknown = _unknown_in((folder / find.path).resolve(), corpus)
            if own := [one for one in own if not find.holds_decisions or one.rule == "source"]:
                find.why_off = f"it has {counted(len(own), 'error')} to mend"
                # A folder may seem empty only because its files can't be converted.
                causes = [one for one in corpus.findings if _is_unconverted(one, own[0].file)]
                find.errors = (*causes, *own)
        # A register may have needed what is now switched off.
        if _switched_on(finds) == on:
            return


def are_rules(folder: Path, documents: list[Path]) -> bool:
    """Whether most of a sample of a folder's documents, when they are read, state rules."""
    sample = set(documents[:: max(1, len(documents) // _SAMPLE)])
    others = (
        glob.escape(relative_name(file.path, folder))
        for file in walk(folder)
        if file.path not in sample and format_of(file.path.name)
    )
    formats = {one: 1 for one in FORMATS if one.setting}
    corpus = open_corpus(_project([FoundSource(FoundKind.POLICIES, ".", tuple(others), formats)], folder))
    count = sum(reads_as_rules(one.record.title, one.body.markdown) for one in corpus.entries.values())
    return count > len(sample) / 2


def _is_unconverted(finding: Finding, folder: str) -> bool:
    return finding.rule in ("pandoc", "conversion") and Path(finding.file).is_relative_to(folder)


def _switched_on(finds: list[FoundSource]) -> list[FoundSource]:
    return [one for one in finds if not one.why_off]


def _project(finds: list[FoundSource], folder: Path) -> Project:
    sources = [SourceSettings.model_validate(one.settings) for one in finds if one.sort is not FoundKind.CATALOGUE]
    patterns = tuple(one.path for one in finds if one.sort is FoundKind.CATALOGUE)
    specs = tuple(SourceSpec((folder / one.path).resolve(), one, configured=True) for one in sources)
    file = folder / CONFIG_NAMES[0]
    return Project(specs, Settings(), file, catalogues=(Catalogue(file, patterns),))


def _errors_of_each(
    finds: list[FoundSource], errors: list[Finding], corpus: Corpus, folder: Path
) -> list[list[Finding]]:
    """An error belongs to the innermost Source that holds its file. One in a catalogue counts against all of it."""
    catalogue = {*files_of(corpus.catalogue_patterns), folder / CONFIG_NAMES[0]}
    sources = {(folder / one.path).resolve() for one in finds if one.sort is not FoundKind.CATALOGUE}
    by_holder: dict[Path | FoundKind | None, list[Finding]] = {}
    for error in errors:
        file = Path(error.file).resolve()
        source = next((step for step in (file, *file.parents) if step in sources), None)
        by_holder.setdefault(FoundKind.CATALOGUE if file in catalogue else source, []).append(error)
    holders = (one.sort if one.sort is FoundKind.CATALOGUE else (folder / one.path).resolve() for one in finds)
    return [by_holder.get(holder, []) for holder in holders]


def _unknown_in(path: Path, corpus: Corpus) -> int:
    return sum(one.record.status is None and one.file.is_relative_to(path) for one in corpus.entries.values())
