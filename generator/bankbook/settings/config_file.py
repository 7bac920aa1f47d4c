"""Reads mkdocs.yml. A slip that would leave a setting unread is an error, since the setting may hold something back."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from pydantic import ValidationError

from bankbook.markup.decoding import NotTextError, decode
from bankbook.markup.yaml_reader import YamlError, line_of, read_yaml, typed_value
from bankbook.model.finding import BankbookError, Finding
from bankbook.settings.schema import AzureSettings, FileSettings, Settings, SourceSettings, complaints, web_address
from bankbook.system.files import read_bytes, shown

PLUGIN = "bankbook"
# For a repo whose mkdocs.yml already belongs to another site.
_OWN_NAME = "bankbook.yml"
CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", _OWN_NAME)
_PLACE = f"`plugins:`, `  - {PLUGIN}:`"
_MOST_INHERITED = 10
_DEEPEST = 100  # each level of a site's `nav` takes two
_OUR_KEYS = {key for model in (Settings, SourceSettings, FileSettings, AzureSettings) for key in model.model_fields}


class Config(NamedTuple):
    """A folder's settings file, if it has one, with all of its keys and with Bankbook's own settings."""

    file: Path | None
    mkdocs: dict[str, Any]
    settings: Settings


class _Loaded(NamedTuple):
    keys: dict[str, Any]
    findings: tuple[Finding, ...] = ()
    is_guess: bool = False  # whether its encoding, or that of a file that it inherits, is a guess


def read_config(
    folder: Path,
    names: Sequence[str] = CONFIG_NAMES,
    *,
    is_trusted: bool = True,
    findings: list[Finding] | None = None,
) -> Config:
    """Reads a folder's settings, and adds any warnings about them to `findings`.

    A mkdocs.yml that doesn't list the plugin belongs to some other site. An untrusted file's tags are ignored.
    """
    files = [folder / name for name in names]
    loaded = {file: _load(file, is_trusted) for file in files if file.is_file()}
    ours = [file for file, one in loaded.items() if PLUGIN in plugin_table(one.keys) or file.name == _OWN_NAME]
    if not ours:
        return Config(None, {}, Settings())
    file, *others = ours
    mkdocs, warnings, is_guess = loaded[file]
    problems = [f"{other.name} has settings too, which would not be read; keep one file" for other in others]
    if problems := [*problems, *_misplaced(mkdocs), *_unusable_site_keys(mkdocs)]:
        raise BankbookError("\n".join(f"{shown(file)}: {problem}" for problem in problems))
    config = Config(file, mkdocs, _parse_settings(plugin_table(mkdocs)[PLUGIN], file))
    if is_guess and not all(pattern.isascii() for pattern in _excluded(config)):
        message = "a name that it excludes may be misread, which would publish that file; save it as UTF-8"
        raise BankbookError("\n".join([*map(str, warnings), f"{shown(file)}: {message}"]))
    if findings is not None:
        findings += warnings
    return config


def _excluded(config: Config) -> Iterator[str]:
    yield from (str(config.mkdocs.get(key)) for key in ("exclude_docs", "draft_docs"))
    yield from (pattern for source in config.settings.sources for pattern in source.exclude)


def _misplaced(mkdocs: Mapping[str, Any]) -> Iterator[str]:
    names = [name for entry in _plugin_entries(mkdocs) for name in entry]
    if names.count(PLUGIN) != 1:
        yield f"list {PLUGIN} once, as {_PLACE}, with its settings indented below"
    for key in (*mkdocs, *names):
        if str(key).replace("-", "_") in Settings.model_fields:
            yield f"{key} has no effect where it is; indent it under {_PLACE}"


def _unusable_site_keys(mkdocs: Mapping[str, Any]) -> Iterator[str]:
    """The keys of MkDocs' own that are read before MkDocs can check them."""
    for key, kind in (("extra", dict), ("validation", dict), ("extra_css", list), ("extra_javascript", list)):
        if not isinstance(mkdocs.get(key) or kind(), kind):
            yield f"{key} must be a {'list' if kind is list else 'mapping'}"
    try:
        web_address(str(mkdocs.get("site_url") or "https://unset"))
    except ValueError as reason:
        yield f"site_url: {reason}"


def read_keys(file: Path) -> dict[str, Any]:
    """The keys of another tool's YAML file, whose tags are ignored."""
    return _load(file, is_trusted=False, depth=1).keys


def _load(file: Path, is_trusted: bool, depth: int = 0) -> _Loaded:
    """A file's keys, over those of the file that its INHERIT names."""
    try:
        decoded = decode(read_bytes(file))
        if not (depth or PLUGIN in decoded.text or "INHERIT" in decoded.text or file.name == _OWN_NAME):
            return _Loaded({})
        keys = _keys_in(decoded.text, file, is_trusted)
    except NotTextError as reason:
        raise BankbookError(f"{shown(file)}: this is not a text file: {reason}; save it as UTF-8") from reason
    except YamlError as cause:
        place = f"{shown(file)}:{cause.line}" if cause.line else shown(file)
        raise BankbookError(f"{place}: not valid YAML ({cause.reason}); mend it") from cause
    own = _Loaded(keys, tuple(problem.at(shown(file)) for problem in decoded.problems), decoded.codec is None)
    if "INHERIT" not in keys:
        return own
    parent = _parent_of(file, keys.pop("INHERIT"))
    if parent.is_file() and depth < _MOST_INHERITED:
        base = _load(parent, is_trusted, depth + 1)
        return _Loaded(_merged(base.keys, keys), own.findings + base.findings, own.is_guess or base.is_guess)
    if is_trusted:
        problem = f"is in a loop, or over {_MOST_INHERITED} files deep" if parent.is_file() else "does not exist"
        raise BankbookError(f"{shown(file)}: INHERIT names {shown(parent)}, which {problem}; correct it")
    return own


def inherited_files(file: Path) -> list[Path]:
    """The chain of files that a settings file's INHERIT names, up to one that is missing or can't be read."""
    chain = [file]
    with suppress(BankbookError, NotTextError, YamlError):
        while len(chain) <= _MOST_INHERITED:
            text = decode(read_bytes(chain[-1])).text
            named = _keys_in(text, chain[-1], is_trusted=False).get("INHERIT") if "INHERIT" in text else None
            if named is None:
                break
            chain.append(_parent_of(chain[-1], named))
    return chain[1:]


def _parent_of(file: Path, named: object) -> Path:
    return Path(os.path.normpath(file.parent / str(named)))


def _keys_in(text: str, file: Path, is_trusted: bool) -> dict[str, Any]:
    tree = read_yaml(text, max_depth=_DEEPEST)
    if not isinstance(tree.root, yaml.MappingNode):
        return {}
    keys = typed_value(tree.root, _mkdocs_constructor(file) if is_trusted and tree.has_tags else None)
    if not isinstance(keys, dict):
        return {}
    ours = {"plugins", PLUGIN, *_keys_within(plugin_table(keys).get(PLUGIN))}
    for key in tree.repeated_keys:
        if key.value in ours or "banks" in keys:  # ltm refuses any repeated key in its files
            raise YamlError(f"{key.value} is given twice", line_of(key))
    return keys


def _keys_within(value: object) -> Iterator[str]:
    """The keys of a mapping, at any depth."""
    if isinstance(value, dict):
        yield from map(str, value)
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from _keys_within(inner)


def _merged(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    both = (key for key in child if isinstance(child[key], dict) and isinstance(parent.get(key), dict))
    return parent | child | {key: _merged(parent[key], child[key]) for key in both}


def _mkdocs_constructor(file: Path) -> Any:
    """What MkDocs makes values with, for tags such as !ENV. Importing MkDocs is slow, so plain files do without."""
    from mkdocs.config.defaults import MkDocsConfig
    from mkdocs.utils.yaml import get_yaml_loader

    return get_yaml_loader(config=MkDocsConfig(str(file)))("")


def _plugin_entries(mkdocs: Mapping[str, Any]) -> list[dict[str, Any]]:
    """MkDocs takes its plugins as a mapping, or as a list of names and one-key mappings."""
    plugins = mkdocs.get("plugins")
    entries = plugins if isinstance(plugins, list) else [plugins]
    return [{entry: {}} if isinstance(entry, str) else entry for entry in entries if isinstance(entry, str | dict)]


def plugin_table(mkdocs: Mapping[str, Any]) -> dict[str, Any]:
    """Each plugin's options, by its name."""
    return {name: options or {} for entry in _plugin_entries(mkdocs) for name, options in entry.items()}


def _parse_settings(options: Any, file: Path) -> Settings:
    try:
        return Settings.model_validate(options)
    except ValidationError as invalid:
        lines = (f"{shown(file)}: under {PLUGIN}, {message}" for _, message in complaints(invalid, _OUR_KEYS))
        raise BankbookError("\n".join(lines)) from invalid
