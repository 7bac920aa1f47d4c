"""Finds the settings and the Sources for one run."""

import glob
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from bankbook.model.finding import BankbookError
from bankbook.settings.schema import Settings, SourceSettings, complaints, web_address
from bankbook.system.files import read_bytes, relative_name, shown
from bankbook.text.decoding import NotTextError, decode
from bankbook.text.words import slug

BANK_FILE = "memory-bank.yaml"
# The last is for a repo whose mkdocs.yml already belongs to another site.
CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", "bankbook.yml")
CHECKOUTS = ".bankbook/checkouts"
PLUGIN = "bankbook"


@dataclass(frozen=True)
class SourceSpec:
    path: Path
    settings: SourceSettings = field(default_factory=lambda: SourceSettings(path="."))
    configured: bool = False
    checkout: str | None = None  # the folder that a glob matched, or that `fetch` makes


@dataclass(frozen=True)
class Project:
    specs: tuple[SourceSpec, ...]
    settings: Settings = field(default_factory=Settings)
    config_file: Path | None = None
    mkdocs: Mapping[str, Any] = field(default_factory=dict)
    unread: tuple[SourceSpec, ...] = ()  # configured Sources that the command line left out

    @property
    def root(self) -> Path:
        return self.config_file.parent if self.config_file else Path.cwd()

    def overridden(self, *, site_url: str | None = None, accepted_only: bool = False) -> "Project":
        """With what the command line says."""
        settings = self.settings.model_copy(update={"accepted_only": True}) if accepted_only else self.settings
        return replace(self, settings=settings, mkdocs={**self.mkdocs, **({"site_url": site_url} if site_url else {})})


def find_project(paths: Sequence[Path] = (), folder: Path | None = None) -> Project:
    folder = (folder or Path.cwd()).resolve()
    config_file, mkdocs, settings = read_config(folder)
    if not paths:
        return Project(configured_specs(settings, folder), settings, config_file, mkdocs)
    known = [spec for source in settings.sources for spec in _expand(source, folder)]
    wanted = dict.fromkeys(path.resolve().parent if path.name == BANK_FILE else path.resolve() for path in paths)
    specs = tuple(next((spec for spec in known if spec.path == path), SourceSpec(path)) for path in wanted)
    project = Project(specs, settings, config_file, mkdocs, tuple(spec for spec in known if spec.path not in wanted))
    if known and not any(spec.configured for spec in specs):
        # Another project's Sources don't get this portal's name and pages. What it withholds stays withheld.
        return replace(project, config_file=None, mkdocs={})
    return project


def project_of(config_file: Path) -> Project:
    _, mkdocs, settings = read_config(config_file.parent, (config_file.name,))
    return Project(configured_specs(settings, config_file.parent), settings, config_file, mkdocs)


def read_config(folder: Path, names: Sequence[str] = CONFIG_NAMES) -> tuple[Path | None, dict[str, Any], Settings]:
    """A mkdocs.yml that doesn't list the plugin belongs to some other site."""
    for name in names:
        if (file := folder / name).is_file() and (mkdocs := _load_yaml(file)):
            plugins = plugin_table(mkdocs)
            if PLUGIN in plugins:
                _check_site_keys(mkdocs, file)
                return file, mkdocs, parse_settings(plugins[PLUGIN], file)
    return None, {}, Settings()


def _check_site_keys(mkdocs: Mapping[str, Any], file: Path) -> None:
    """The keys of MkDocs' own that are read before MkDocs can check them."""
    for key, kind in (("extra", dict), ("validation", dict), ("extra_css", list), ("extra_javascript", list)):
        if not isinstance(mkdocs.get(key) or kind(), kind):
            raise BankbookError(f"{shown(file)}: {key} must be a {'list' if kind is list else 'mapping'}")
    try:
        web_address(str(mkdocs.get("site_url") or "https://unset"))
    except ValueError as reason:
        raise BankbookError(f"{shown(file)}: site_url: {reason}") from reason


def _load_yaml(file: Path) -> dict[str, Any]:
    try:
        text = decode(read_bytes(file)).text
        if PLUGIN not in text and "INHERIT" not in text:
            return {}
        try:
            loaded = yaml.safe_load(text)
        except yaml.constructor.ConstructorError:
            loaded = {"INHERIT": None}
        if isinstance(loaded, dict) and "INHERIT" in loaded:
            loaded = _load_as_mkdocs_does(file)
    except (yaml.YAMLError, NotTextError, ValueError, RecursionError) as cause:
        mark = getattr(cause, "problem_mark", None)
        place = f"{shown(file)}:{mark.line + 1}" if mark else shown(file)
        raise BankbookError(f"{place}: not valid YAML ({getattr(cause, 'problem', cause)}); mend it") from cause
    return loaded if isinstance(loaded, dict) else {}


def _load_as_mkdocs_does(file: Path) -> dict[str, Any]:
    """For INHERIT and tags such as !ENV. Importing MkDocs is slow, so plain files do without."""
    from mkdocs.config.defaults import MkDocsConfig
    from mkdocs.exceptions import ConfigurationError
    from mkdocs.utils.yaml import get_yaml_loader, yaml_load

    try:
        with file.open("rb") as stream:
            return yaml_load(stream, get_yaml_loader(config=MkDocsConfig(str(file))))
    except ConfigurationError as cause:
        raise BankbookError(f"{shown(file)}: {cause}") from cause


def plugin_table(mkdocs: Mapping[str, Any]) -> dict[str, Any]:
    """MkDocs takes its plugins as a mapping, or as a list of names and one-key mappings."""
    plugins = mkdocs.get("plugins")
    table: dict[str, Any] = {}
    for entry in plugins if isinstance(plugins, list) else [plugins]:
        table.update(entry if isinstance(entry, dict) else {entry: {}} if isinstance(entry, str) else {})
    return {name: options or {} for name, options in table.items()}


def parse_settings(options: Any, file: Path) -> Settings:
    try:
        return Settings.model_validate(options)
    except ValidationError as invalid:
        known = {*Settings.model_fields, *SourceSettings.model_fields}
        lines = (f"{shown(file)}: under {PLUGIN}, {message}" for _, message in complaints(invalid, known))
        raise BankbookError("\n".join(lines)) from invalid


def configured_specs(settings: Settings, folder: Path) -> tuple[SourceSpec, ...]:
    if settings.sources:
        # The first entry to name a folder wins, so one checkout of a glob can have settings of its own.
        specs: dict[Path, SourceSpec] = {}
        for source in sorted(settings.sources, key=lambda source: _is_glob(source, folder)):
            for spec in _expand(source, folder):
                specs.setdefault(spec.path, spec)
        return tuple(specs.values())
    if bank := bank_around(folder):
        return (SourceSpec(bank),)
    raise BankbookError(
        f"there is nothing to read: no Sources in {CONFIG_NAMES[0]} here, and no {BANK_FILE} here or above. "
        "Name a Bank or an ADR folder, or start one with `bankbook init`"
    )


def bank_around(path: Path) -> Path | None:
    return next((step for step in (path, *path.parents) if (step / BANK_FILE).is_file()), None)


def checkout_folder(source: SourceSettings, root: Path) -> Path:
    address = f"{source.git}\0{source.branch}"
    return root / CHECKOUTS / f"{_checkout_name(source)}-{hashlib.sha256(address.encode()).hexdigest()[:8]}"


def _checkout_name(source: SourceSettings) -> str:
    return slug(str(source.git).rstrip("/").rpartition("/")[2].removesuffix(".git"))


def _is_glob(source: SourceSettings, root: Path) -> bool:
    return any(mark in source.path for mark in "*?[") and not (root / source.path).exists()


def _expand(source: SourceSettings, root: Path) -> Iterator[SourceSpec]:
    base = checkout_folder(source, root) if source.git else root
    matches = sorted(glob.glob(source.path, root_dir=base, recursive=True)) if _is_glob(source, base) else []  # noqa: PTH207
    if not matches:
        checkout = _checkout_name(source) if source.git else None
        yield SourceSpec((base / Path(source.path).expanduser()).resolve(), source, True, checkout)
        return
    parts = Path(source.path).parts
    wild = [place for place, part in enumerate(parts) if any(mark in part for mark in "*?[")]
    fixed, tail = base.joinpath(*parts[: wild[0]]), parts[wild[-1] + 1 :]
    found = [base / match for match in matches if (base / match).is_dir() or match.endswith(".jsonl")]
    # A repository without the folder may be a failed checkout, so it is reported rather than passed over.
    for repository in glob.glob(str(Path(*parts[: wild[-1] + 1], ".git")), root_dir=base) if tail else []:  # noqa: PTH207
        if (expected := (base / repository).parent.joinpath(*tail)) not in found:
            found.append(expected)
    for path in sorted(found) or [base / source.path]:
        checkout = relative_name(path.parents[len(tail) - 1] if tail else path, fixed)
        if checkout not in source.exclude:
            yield SourceSpec(path.resolve(), source, True, checkout)
