"""Finds Banks, ADR folders and policy folders."""

import glob
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from pathlib import Path

from bankbook.authoring.survey.find import FoundKind, FoundSource, setting_path
from bankbook.model.source import CONVERTED_SUFFIXES, MARKDOWN_SUFFIXES, WORD_SUFFIX
from bankbook.settings.source_specs import BANK_FILE, overlap
from bankbook.sources.adr.header.fields.naming import why_not_a_record
from bankbook.sources.bank.folder import Bank
from bankbook.system.files import relative_name
from bankbook.text.words import bare

_ADR_FOLDER = re.compile(r"(?i)adrs?|decisions|(?:architecture|architectural)?[-_]?decision[-_]?(?:records|log)")
_NUMBERED = re.compile(r"(?i)(?:adr-)?\d{3}")
_POLICY_WORDS = {"policy", "policies", "standard", "standards"}
_COLLECTION_WORDS = {"docs", "documents", "library", "set", "manual", "and", "procedures", "guidelines", "guidance"}
_ABOUT_THE_REPO = {"security", "code of conduct", "support", "governance", "maintainers", "authors", "agents", "claude"}
_ONLY_WORD = "it holds only Word files, which are read only with `word_files: true`"


def folders_in(folder: Path, files: list[Path]) -> Iterator[FoundSource]:
    """The folders that are Sources. Where there is a Bank, decisions are kept in it, so ADR folders are left out."""
    banks = _outermost({path.parent for path in files if path.name == BANK_FILE})
    # Word's lock files start with ~$.
    documents = [
        path
        for path in files
        if path.suffix.lower() in (*MARKDOWN_SUFFIXES, *CONVERTED_SUFFIXES) and not path.name.startswith("~$")
    ]
    adrs = _adr_folders(folder, documents)
    kept_by_banks = [*folder.glob("_memory"), *(part for bank in banks for part in Bank.inputs(bank))]
    taken = {*adrs, *kept_by_banks}
    records = [path for path in documents if taken.isdisjoint(path.parents) and _may_be_a_policy(path, folder)]
    yield from (FoundSource(FoundKind.BANK, setting_path(bank, folder)) for bank in banks)
    if not kept_by_banks:
        yield from (_described(FoundKind.ADRS, one, folder, documents) for one in adrs)
    for one in _policy_folders(folder, records):
        if not any(overlap(one, part) for part in kept_by_banks):
            find = _described(FoundKind.POLICIES, one, folder, records)
            find.exclude = tuple(f"{glob.escape(relative_name(adr, one))}/*" for adr in adrs if one in adr.parents)
            yield find


def _described(sort: FoundKind, path: Path, folder: Path, documents: list[Path]) -> FoundSource:
    suffixes = [one.suffix.lower() for one in documents if one.is_relative_to(path)]
    word_files = suffixes.count(WORD_SUFFIX)
    why_off = _ONLY_WORD if word_files == len(suffixes) else ""
    return FoundSource(sort, setting_path(path, folder), word_files=word_files, why_off=why_off)


def _adr_folders(folder: Path, documents: list[Path]) -> list[Path]:
    holders = {one for one in _holders(folder, documents) if _ADR_FOLDER.fullmatch(one.name)}
    loose = [path for path in documents if path.parent == folder and path.suffix.lower() != WORD_SUFFIX]
    if any(_NUMBERED.match(path.name) for path in loose) and not _is_named_for_policies(folder):
        holders.add(folder)
    elif len(holders) > 1:
        holders.discard(folder)
    return _outermost(holders)


def _may_be_a_policy(path: Path, folder: Path) -> bool:
    is_about_the_repo = path.parent == folder and bare(path.stem) in _ABOUT_THE_REPO
    return not (is_about_the_repo or why_not_a_record(relative_name(path, folder)))


def _policy_folders(folder: Path, documents: list[Path]) -> list[Path]:
    """The folders whose name says that they hold policies, or in which most documents' names do."""
    holders = set(filter(_is_named_for_policies, _holders(folder, documents)))
    by_folder = defaultdict(list)
    for path in documents:
        by_folder[path.parent].append(not _POLICY_WORDS.isdisjoint(bare(path.stem).split()))
    # A repository's root often holds a privacy policy and a security policy, among files of every other kind.
    holders |= {one for one, named in by_folder.items() if sum(named) > max(len(named) / 2, 1) and one != folder}
    if len(holders) > 1 and len(by_folder[folder]) <= 1:
        holders.discard(folder)
    return _outermost(holders)


def _is_named_for_policies(folder: Path) -> bool:
    """Whether its name is like "security-policies" or "Policy documents". "policy-engine" doesn't count."""
    words = [word for word in bare(folder.name).split() if word not in _COLLECTION_WORDS]
    return bool(words) and words[-1] in _POLICY_WORDS


def _holders(folder: Path, documents: Iterable[Path]) -> set[Path]:
    """Every folder, from `folder` down, that has one of the documents in or below it."""
    parents = {path.parent for path in documents}
    return {step for parent in parents for step in (parent, *parent.parents) if step.is_relative_to(folder)}


def _outermost(folders: Set[Path]) -> list[Path]:
    return [one for one in sorted(folders) if folders.isdisjoint(one.parents)]
