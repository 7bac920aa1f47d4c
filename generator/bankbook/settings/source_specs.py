"""Where each Source is: what the paths and globs in the settings name."""

import glob
import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from bankbook.model.finding import BankbookError
from bankbook.settings.config_file import CONFIG_NAMES
from bankbook.settings.schema import Settings, SourceSettings
from bankbook.system.files import relative_name
from bankbook.text.words import slug

BANK_FILE = "memory-bank.yaml"
CHECKOUTS = ".bankbook/checkouts"


class NothingToReadError(BankbookError):
    """No Sources are named, and none are around the working folder."""


@dataclass(frozen=True)
class SourceSpec:
    """Where one Source is, and the settings that it is read with."""

    path: Path
    settings: SourceSettings = field(default_factory=lambda: SourceSettings(path="."))
    configured: bool = False
    checkout: str | None = None  # the folder that a glob matched, or that `fetch` makes
    accepted_only: bool = False  # by the settings of its own portal

    @property
    def is_from_glob(self) -> bool:
        """Whether a glob matched it. Its settings then serve other folders or files too."""
        return self.checkout is not None and not self.settings.git

    @property
    def is_lost(self) -> bool:
        """Whether its folder is missing, though it is not one that `fetch` makes."""
        return not (self.settings.git or self.path.exists())


def configured_specs(settings: Settings, folder: Path) -> tuple[SourceSpec, ...]:
    """The Sources that the settings name, or else the Bank that holds the folder."""
    if settings.sources:
        # The first entry to name a folder wins, so one checkout of a glob can have settings of its own.
        specs: dict[Path, SourceSpec] = {}
        for source in sorted(settings.sources, key=lambda source: _is_glob(source, folder)):
            for spec in specs_named_by(source, folder):
                specs.setdefault(spec.path, spec)
        return tuple(specs.values())
    if bank := bank_around(folder):
        return (SourceSpec(bank),)
    raise NothingToReadError(
        f"there is nothing to read: no Sources in {CONFIG_NAMES[0]} here, and no {BANK_FILE} here or above. "
        "Name a Bank or an ADR folder, or start one with `bankbook init`"
    )


def bank_around(path: Path) -> Path | None:
    """The root of the nearest Bank at or above a path."""
    return next((step for step in (path, *path.parents) if (step / BANK_FILE).is_file()), None)


def checkout_folder(source: SourceSettings, root: Path) -> Path:
    """Where `fetch` keeps its checkout of a git Source."""
    address = f"{source.git}\0{source.branch}"
    return root / CHECKOUTS / f"{_checkout_name(source)}-{hashlib.sha256(address.encode()).hexdigest()[:8]}"


def _checkout_name(source: SourceSettings) -> str:
    return slug(str(source.git).rstrip("/").rpartition("/")[2].removesuffix(".git"))


def _is_glob(source: SourceSettings, root: Path) -> bool:
    return is_wild(source.path) and not (root / source.path).exists()


def is_wild(path: str) -> bool:
    """Whether a path, or one step of it, holds a glob's wildcard."""
    return any(mark in path for mark in "*?[")


def _base_of(source: SourceSettings, root: Path) -> Path:
    return checkout_folder(source, root) if source.git else root


def specs_named_by(source: SourceSettings, root: Path) -> Iterator[SourceSpec]:
    """The Sources that one entry of the settings names: several if it is a glob, and otherwise one."""
    base = _base_of(source, root)
    matches = sorted(glob.glob(source.path, root_dir=base, recursive=True)) if _is_glob(source, base) else []  # noqa: PTH207
    if not matches:
        checkout = _checkout_name(source) if source.git else None
        # Path.expanduser would fail on a folder whose own name starts with ~.
        yield SourceSpec((base / os.path.expanduser(source.path)).resolve(), source, True, checkout)  # noqa: PTH111
        return
    parts = Path(source.path).parts
    last_wild = max(place for place, part in enumerate(parts) if is_wild(part))
    suffixes = {".jsonl", Path(source.path).suffix} - {""}
    found = [base / match for match in matches if (base / match).is_dir() or Path(match).suffix in suffixes]
    # A repository without the folder may be a failed checkout, so it is reported rather than passed over.
    tail = parts[last_wild + 1 :]
    for repository in glob.glob(str(Path(*parts[: last_wild + 1], ".git")), root_dir=base) if tail else []:  # noqa: PTH207
        expected = (base / repository).parent.joinpath(*tail)
        if expected not in found:
            found.append(expected)
    yield from filter(None, (_matched(source, base, path) for path in sorted(found) or [base / source.path]))


def _matched(source: SourceSettings, base: Path, path: Path) -> SourceSpec | None:
    """The Source at a path that its glob matches, unless its entry excludes that checkout."""
    parts = Path(source.path).parts
    wild = [place for place, part in enumerate(parts) if is_wild(part)]
    fixed = base.joinpath(*parts[: wild[0]])
    tail = parts[wild[-1] + 1 :]
    matched = path.parents[len(tail) - 1] if tail else path
    checkout = relative_name(Path(os.path.normpath(matched)), Path(os.path.normpath(fixed)))
    return None if checkout in source.exclude else SourceSpec(path.resolve(), source, True, checkout)


def globs_in(settings: Settings, folder: Path) -> dict[Path, SourceSettings]:
    """The entries whose path is a glob, by that glob as an absolute path."""
    bases = ((source, _base_of(source, folder)) for source in reversed(settings.sources))  # the first one wins
    return {Path(os.path.normpath(base / source.path)): source for source, base in bases if _is_glob(source, base)}


def matching_glob(settings: Settings, folder: Path, path: Path) -> SourceSpec | None:
    """The Source that a glob in the settings would make of a path, whether or not anything is there."""
    fitting = (source for pattern, source in globs_in(settings, folder).items() if _fits(path.parts, pattern.parts))
    return next(filter(None, (_matched(source, _base_of(source, folder), path) for source in fitting)), None)


def _fits(steps: tuple[str, ...], pattern: tuple[str, ...]) -> bool:
    """Whether the parts of a path match those of a glob. It doesn't look at the disk."""
    if pattern[:1] == ("**",):
        return any(_fits(steps[skipped:], pattern[1:]) for skipped in range(len(steps) + 1))
    if not (steps and pattern):
        return steps == pattern
    is_hidden = steps[0].startswith(".") and not pattern[0].startswith(".")
    first_fits = steps[0] == pattern[0] or (fnmatch(steps[0], pattern[0]) and not is_hidden)
    return first_fits and _fits(steps[1:], pattern[1:])


def overlap(first: Path, second: Path) -> bool:
    """Whether either path is the other or lies inside it."""
    return first.is_relative_to(second) or second.is_relative_to(first)
