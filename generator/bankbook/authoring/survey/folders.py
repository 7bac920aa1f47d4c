"""Finds Banks, ADR folders and policy folders."""

import glob
import re
from collections import Counter
from collections.abc import Iterator, Set
from pathlib import Path

from bankbook.authoring.survey.find import FoundKind, FoundSource, setting_path
from bankbook.authoring.survey.policy_folders import holders, homes_of, outermost, policy_folders
from bankbook.authoring.survey.policy_signs import is_named_for_policies, is_part_of_a_site, looks_like_a_policy
from bankbook.authoring.survey.trial import are_rules
from bankbook.model.formats import FORMATS, HTML, PDF, WORD, DocumentFormat, format_of, is_an_index, stem_of
from bankbook.settings.schema import SourceSettings
from bankbook.settings.source_specs import BANK_FILE, overlap
from bankbook.sources.adr.listing import FolderListing
from bankbook.sources.bank.folder import Bank
from bankbook.system.files import relative_name
from bankbook.text.words import bare

_ADR_FOLDER = re.compile(r"(?i)adrs?|decisions|(?:architecture|architectural)?[-_]?decision[-_]?(?:records|log)")
_NUMBERED = re.compile(r"(?i)(?:adr-)?\d{3}")
_ABOUT_THE_REPO = {"security", "code of conduct", "support", "governance", "maintainers", "authors", "agents", "claude"}
_ONLY_WORD = "it holds only Word files, which are read only with `word_files: true`"
_EVERY_FORMAT = SourceSettings.model_validate({"path": ".", **{one.setting: True for one in FORMATS if one.setting}})
_FEWEST_FOR_A_GUESS = 3


def folders_in(root: Path, files: list[Path], registers: Set[Path]) -> Iterator[FoundSource]:
    """The folders that are Sources. Where there is a Bank, decisions are kept in it, so ADR folders are left out."""
    banks = outermost({path.parent for path in files if path.name == BANK_FILE})
    # Word's lock files start with ~$.
    documents = [path for path in files if format_of(path.name) and not path.name.startswith("~$")]
    adrs = _adr_folders(root, [path for path in documents if format_of(path.name) not in (HTML, PDF)])
    kept_by_banks = [*root.glob("_memory"), *(part for bank in banks for part in Bank.inputs(bank))]
    yield from (FoundSource(FoundKind.BANK, setting_path(bank, root)) for bank in banks)
    if not kept_by_banks:
        yield from (_adr_folder(one, root, documents) for one in adrs)

    taken = {*adrs, *kept_by_banks}
    documents = [path for path in documents if taken.isdisjoint(path.parents)]
    pages = {path for path in documents if format_of(path.name) is HTML and is_part_of_a_site(path, root)}
    unwanted = pages | (registers & set(documents))
    candidates = _candidates([path for path in documents if path not in unwanted], root)
    folders, why_off = policy_folders(root, candidates), ""
    if not (folders or taken):
        folders, why_off = _best_guess(root, candidates)
    outside = (path for path in candidates if set(folders).isdisjoint(path.parents))
    strays = tuple(setting_path(path, root) for path in outside if folders and looks_like_a_policy(path))
    for folder in folders:
        if not any(overlap(folder, part) for part in kept_by_banks):
            exclude = [f"{glob.escape(relative_name(adr, folder))}/*" for adr in adrs if folder in adr.parents]
            exclude += _globs_for(unwanted, documents, folder)
            formats = _formats_with_a_setting(folder, candidates)
            path = setting_path(folder, root)
            yield FoundSource(FoundKind.POLICIES, path, tuple(exclude), formats, strays, why_off=why_off)


def _adr_folders(root: Path, documents: list[Path]) -> list[Path]:
    found = {one for one in holders(root, (path.parent for path in documents)) if _ADR_FOLDER.fullmatch(one.name)}
    loose = [path for path in documents if path.parent == root and format_of(path.name) is not WORD]
    if any(_NUMBERED.match(path.name) for path in loose) and not is_named_for_policies(root):
        found.add(root)
    elif len(found) > 1:
        found.discard(root)
    return outermost(found)


def _adr_folder(folder: Path, root: Path, documents: list[Path]) -> FoundSource:
    formats = [format_of(path.name) for path in documents if path.is_relative_to(folder)]
    find = FoundSource(FoundKind.ADRS, setting_path(folder, root))
    if WORD in formats:
        find.formats[WORD] = formats.count(WORD)
    if set(formats) <= {WORD, HTML, PDF}:
        find.why_off = _ONLY_WORD
    return find


def _candidates(documents: list[Path], root: Path) -> list[Path]:
    """The documents that a policy folder would open with every format on, less those that only describe a folder."""
    listing = FolderListing(documents, _EVERY_FORMAT, ())
    with_others = holders(root, (path.parent for path in documents if not is_an_index(path.name)))
    with_others |= holders(root, (path.parent.parent for path in documents))
    candidates = []
    for path in documents:
        is_about_the_repo = path.parent == root and bare(stem_of(path.name)) in _ABOUT_THE_REPO
        is_a_page = is_an_index(path.name) and path.parent != root and path.parent not in with_others
        # A Source may lie below templates/, and then its files are not taken for forms.
        name = relative_name(path, root).removeprefix("templates/")
        if not (is_about_the_repo or listing.why_not_opened(path, name, despite_its_name=is_a_page)):
            candidates.append(path)
    # A README is about a program's files, unless the folders beside it have the same layout.
    homes = Counter(homes_of(candidates, root).values())
    return [
        path for path in candidates if not (path.name.lower().startswith("readme") and homes[path.parent.parent] < 2)
    ]


def _best_guess(root: Path, candidates: list[Path]) -> tuple[list[Path], str]:
    """At most one folder, and why it is left off if it is.

    Where no name gives a set away, as in a book's chapters or a folder of PDFs, some of the largest folder is read.
    """
    homes = homes_of(candidates, root)
    for folder, count in Counter(homes.values()).most_common(1):
        within = [path for path in homes if path.is_relative_to(folder)]
        # A program's own notes are seldom in these formats.
        is_worth_it = count >= _FEWEST_FOR_A_GUESS or all(format_of(path.name) in (WORD, PDF) for path in within)
        if is_worth_it and are_rules(folder, within):
            return [folder], ""
    with_a_policy = Counter(homes[path] for path in candidates if looks_like_a_policy(path))
    return [folder for folder, _ in with_a_policy.most_common(1)], "only a few of its documents look like policies"


def _formats_with_a_setting(folder: Path, candidates: list[Path]) -> dict[DocumentFormat, int]:
    counts = Counter(format_of(path.name) for path in candidates if path.is_relative_to(folder))
    return {one: counts[one] for one in FORMATS if one.setting and counts[one]}


def _globs_for(unwanted: Set[Path], documents: list[Path], folder: Path) -> list[str]:
    """Entries for `exclude`: each unwanted file, or the highest folder that has no other documents."""
    in_use = holders(folder, (path.parent for path in documents if path not in unwanted))
    globs = set()
    for path in (one for one in unwanted if one.is_relative_to(folder)):
        whole = next((one for one in reversed(path.parents) if folder in one.parents and one not in in_use), None)
        name = glob.escape(relative_name(whole or path, folder))
        globs.add(f"{name}/*" if whole else name)
    return sorted(globs)
