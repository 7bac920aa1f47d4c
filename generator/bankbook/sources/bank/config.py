"""memory-bank.yaml."""

from dataclasses import fields
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from bankbook.markup.decoding import NotTextError, decode
from bankbook.markup.frontmatter import BAD_ESCAPE
from bankbook.model import limits
from bankbook.model.finding import Problem, error, warning
from bankbook.model.record import FACET_PREFIX_PATTERN, RecordType
from bankbook.model.source import Thresholds
from bankbook.settings.project import BANK_FILE
from bankbook.settings.schema import Facets, Repo, Texts, complaints
from bankbook.system.files import UnreadableError, read_bytes
from bankbook.text.printable import one_line
from bankbook.text.words import did_you_mean

RULE = "config-schema"
DEFAULT_FOLDERS = {record_type: f"_memory/{record_type.slug}" for record_type in RecordType}
Section = Literal["Context", "Decision", "Consequences", "Status"]
Days = Annotated[int, Field(ge=0)]
KeyPath = tuple[str | int, ...]


def _prefix(value: str) -> str:
    if not FACET_PREFIX_PATTERN.fullmatch(value):
        raise ValueError(f"{value!r} must be lower-case letters, digits and dashes, starting with a letter")
    return value


def _inside_bank(value: str) -> str:
    path = PurePosixPath(value.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or ":" in value:
        raise ValueError("it must be a folder inside the Bank, such as _memory/decisions")
    return str(path)


class _Open(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True, defer_build=True)


class _Doctor(_Open):
    stale_confirmed_days: Days = Thresholds().stale_confirmed_days
    proposal_age_days: Days = Thresholds().proposal_age_days
    max_chain_length: Annotated[int, Field(ge=1)] = Thresholds().max_chain_length
    orphan_days: Days = Thresholds().orphan_days
    near_duplicate_threshold: Annotated[float, Field(ge=0, le=1)] = Thresholds().near_duplicate_threshold


class _Query(_Open):
    org_wide: Literal["include", "exclude"] = "include"
    min_score: Any = None


class BankConfig(_Open):
    version: Literal["1"] = Field(alias="schema")
    name: Annotated[str, Field(min_length=1)]
    facet_prefixes: Annotated[tuple[Annotated[str, AfterValidator(_prefix)], ...], Field(min_length=1)]
    folders: dict[RecordType, Annotated[str, AfterValidator(_inside_bank)]] = {}
    consumers: dict[Repo, Facets | None] = {}
    heading_aliases: dict[Section, Texts] = {}
    doctor: _Doctor = Field(default_factory=_Doctor)
    query: _Query = Field(default_factory=_Query)
    recall: Any = None
    subject: Any = None
    custom_keys: Any = None

    @property
    def type_folders(self) -> dict[RecordType, str]:
        return DEFAULT_FOLDERS | self.folders

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(**{one.name: getattr(self.doctor, one.name) for one in fields(Thresholds)})

    @property
    def custom_key_names(self) -> frozenset[str]:
        """ltm owns the shape of this setting, so a name anywhere in it counts."""
        names, waiting = set(), [self.custom_keys]
        for value in waiting:
            if isinstance(value, dict):
                waiting += [*value, *value.values()]
            elif isinstance(value, list):
                waiting += value
            elif isinstance(value, str):
                names.add(value)
        return frozenset(names)


def read_config(root: Path) -> tuple[BankConfig | None, list[Problem]]:
    """A broken key is reported and left out, so that the Records' findings come in the same run."""
    problems: list[Problem] = []
    lines: dict[KeyPath, int] = {}
    try:
        written = _Loader(decode(read_bytes(root / BANK_FILE)).text, lines, problems).load()
    except UnreadableError as cause:
        return None, [error(1, cause.rule, cause.reason)]
    except (yaml.YAMLError, NotTextError) as cause:
        mark = getattr(cause, "problem_mark", None)
        reason = one_line(str(getattr(cause, "problem", cause)))
        return None, [error(mark.line + 1 if mark else 1, RULE, f"this is not valid YAML ({reason}); mend it")]
    except (ValueError, OverflowError):  # PyYAML's answer to an escape that names no character
        return None, [error(max(lines.values(), default=1), RULE, f"this is not valid YAML ({BAD_ESCAPE}); mend it")]
    if not isinstance(written, dict):
        return None, [error(1, RULE, "it must hold the keys schema, name and facet_prefixes")]
    written = {key: value for key, value in written.items() if value is not None}
    try:
        config = BankConfig.model_validate(written)
    except ValidationError as invalid:
        broken = list(complaints(invalid, set()))
        problems += [error(_line_of(path, lines), RULE, message) for path, message in broken]
        broken_keys = {path[0] for path, _ in broken if path}
        if "folders" in broken_keys:
            return None, problems
        sound = {key: value for key, value in written.items() if key not in broken_keys}
        config = BankConfig.model_validate(
            {"schema": "1", "name": root.name or "bank", "facet_prefixes": ["x"]} | sound
        )
        if "facet_prefixes" in broken_keys:
            config = config.model_copy(update={"facet_prefixes": ()})
    return config, problems + _oddities(config, lines)


def _line_of(path: KeyPath, lines: dict[KeyPath, int]) -> int:
    return next((lines[path[:end]] for end in range(len(path), 0, -1) if path[:end] in lines), 1)


def _oddities(config: BankConfig, lines: dict[KeyPath, int]) -> list[Problem]:
    problems = []
    tables: list[tuple[KeyPath, _Open]] = [((), config), (("doctor",), config.doctor), (("query",), config.query)]
    for path, table in tables:
        for key in table.model_extra or {}:
            if key in ("withhold", "accepted_only"):
                problems.append(error(lines[(*path, key)], RULE, f"{key} has no effect here; move it to mkdocs.yml"))
                continue
            message = f"{key} is not a key of {BANK_FILE}, and ltm refuses it; remove it."
            problems.append(warning(lines[(*path, key)], RULE, message + did_you_mean(key, type(table).model_fields)))
    if len(set(config.type_folders.values())) < len(RecordType):
        message = "two types share a folder, and the folder decides a Record's type; give each its own"
        problems.append(error(_line_of(("folders",), lines), RULE, message))
    for repo, facets in config.consumers.items():
        for facet in facets or ():
            if config.facet_prefixes and facet.partition(":")[0] not in config.facet_prefixes:
                message = (
                    f"{facet} has a prefix that is not under facet_prefixes, so no Record here can name it; add it"
                )
                problems.append(warning(_line_of(("consumers", repo), lines), "facet-prefix", message))
    return problems


class _Loader:
    """YAML as nested text, with each key's line, within the limits on depth and aliases."""

    def __init__(self, text: str, lines: dict[KeyPath, int], problems: list[Problem]) -> None:
        self.events = iter(yaml.parse(text, Loader=yaml.BaseLoader))
        self.lines, self.problems = lines, problems
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.size = 0

    def load(self) -> Any:
        return next((self._node(event, ()) for event in self.events if isinstance(event, yaml.NodeEvent)), None)

    def _node(self, event: Any, path: KeyPath) -> Any:
        size_before = self.size
        self.size += 1
        if isinstance(event, yaml.AliasEvent):
            value, size = self.anchors.get(event.anchor or "", (f"*{event.anchor}", 0))
            self.size += size
        if len(path) > limits.YAML_DEPTH or self.size > limits.FILE_BYTES:
            raise yaml.MarkedYAMLError(problem="it nests or expands past the limit", problem_mark=event.start_mark)
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in ("", "~", "null") else one_line(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._node(item, (*path, place)) for place, item in enumerate(self._until_end())]
        elif isinstance(event, yaml.MappingStartEvent):
            value = self._mapping(path)
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self.anchors[event.anchor] = value, self.size - size_before
        return value

    def _mapping(self, path: KeyPath) -> dict[str, Any]:
        mapping = {}
        for event in self._until_end():
            key, line = str(self._node(event, (*path, ""))), event.start_mark.line + 1
            if key in mapping:
                self.problems.append(error(line, RULE, f"{key} is given twice; keep one"))
            self.lines[(*path, key)] = line
            mapping[key] = self._node(next(self.events), (*path, key))
        return mapping

    def _until_end(self) -> Any:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event
