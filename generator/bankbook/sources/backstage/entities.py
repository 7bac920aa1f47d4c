"""Reads one catalogue file into entities. Only names and references are taken; all else stays in the file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from bankbook.markup.decoding import NotTextError, decode
from bankbook.markup.yaml_reader import YamlError, line_of, read_yaml, text_of
from bankbook.model.finding import Problem, error, warning
from bankbook.sources.backstage.names import DEFAULT_NAMESPACE, EntityReference, reference_in, repo_in
from bankbook.system.files import shown
from bankbook.text.words import fold, within_edits

RULE = "backstage"
COMPONENT, SYSTEM, DOMAIN, GROUP, LOCATION = "component", "system", "domain", "group", "location"
_AZURE_REPO = "dev.azure.com/project-repo"
# The first of these that a Component has names its repo.
REPO_ANNOTATIONS = (
    "github.com/project-slug",
    "gitlab.com/project-slug",
    "bitbucket.org/project-slug",
    "backstage.io/source-location",
    _AZURE_REPO,
)
# For each kind, the key under `spec` that names what it is a part of, and the kind of that.
_PART_OF = {COMPONENT: ("system", SYSTEM), SYSTEM: ("domain", DOMAIN), DOMAIN: ("subdomainOf", DOMAIN)}
_WITHOUT_FACETS = frozenset({"api", "resource", GROUP, "user", "template", "airesource"})
_DEEPEST = 100  # an API's definition may be written out in place
_DOCUMENT_START = re.compile(r"^(?=---(?:\s|$))", re.MULTILINE)
_DIRECTIVE = re.compile(r"^%YAML .*", re.MULTILINE)
_TEMPLATE = "a scaffolder's template, with placeholders"


@dataclass(frozen=True, slots=True)
class Entity:
    """A Component, a System or a Domain."""

    reference: EntityReference
    line: int
    part_of: EntityReference | None = None
    owner: EntityReference | None = None
    repo: str | None = None
    file: Path = Path()  # empty until it is known which file was read

    @property
    def place(self) -> str:
        """Its file and line, for a message."""
        return f"{shown(self.file)}:{self.line}"


@dataclass
class EntityFile:
    """What one file holds."""

    entities: list[Entity] = field(default_factory=list)
    targets: list[tuple[int, str]] = field(default_factory=list)  # what its Locations name, each with its line
    unknown_lines: list[int] = field(default_factory=list)  # where each document starts that is of no known kind
    problems: list[Problem] = field(default_factory=list)
    why_skipped: str | None = None


class _PlaceholderError(Exception):
    """A value is one for a scaffolder to fill in, so the file describes no real software."""


def read_entities(data: bytes) -> EntityFile:
    """Reads a file's documents. One that can't be read is an error, since its repo would lose its rules."""
    try:
        decoded = decode(data)
    except NotTextError as reason:
        return EntityFile(problems=[error(1, RULE, f"this is not a text file: {reason}; save it as UTF-8")])
    found = EntityFile(problems=decoded.problems)
    is_empty = True
    for lines_above, text in _documents(decoded.text):
        try:
            root = _root_of(text)
            if root and root.value:
                is_empty = False
                _Document(lines_above, found).read(root)
        except _PlaceholderError:
            return EntityFile(why_skipped=_TEMPLATE)
        except YamlError as cause:
            if _is_template(text, cause.line):
                return EntityFile(why_skipped=_TEMPLATE)
            is_empty = False
            found.problems.append(_not_yaml(cause, lines_above))
    if is_empty:
        found.problems.append(warning(1, RULE, "it is empty, so it gives no repo its Facets; restore it, or delete it"))
    return found


def _documents(text: str) -> Iterator[tuple[int, str]]:
    """Each YAML document, with the number of lines above it. A line of --- always starts one."""
    lines_above = 0
    for document in _DOCUMENT_START.split(_DIRECTIVE.sub("", text)):
        yield lines_above, document
        lines_above += document.count("\n")


def _root_of(document: str) -> yaml.Node | None:
    try:
        return read_yaml(document, fast=True, max_depth=_DEEPEST).root
    except YamlError:  # the slow parser's error says more, such as that a character is a tab
        return read_yaml(document, max_depth=_DEEPEST).root


def _not_yaml(cause: YamlError, lines_above: int) -> Problem:
    within = f", in what starts at line {lines_above + cause.start_line}" if cause.start_line != cause.line else ""
    message = f"this is not valid YAML ({cause.reason}{within}), so its repo would lose its rules; mend it"
    return error(lines_above + cause.line, RULE, message)


def _is_template(text: str, broken_line: int) -> bool:
    """Whether a document is invalid YAML because it is a template.

    It then breaks at a {% tag, or its name is a placeholder.
    """
    lines = [line.strip() for line in text.split("\n")]
    name = next((line for line in lines if line.startswith("name:")), "")
    return "{{" in name or any(line.startswith("{%") for line in lines[max(broken_line - 2, 0) : broken_line])


class _Document:
    """Reads one YAML document, and adds what it holds to its file's findings."""

    def __init__(self, lines_above: int, found: EntityFile) -> None:
        self._lines_above, self._found = lines_above, found

    def read(self, root: yaml.Node) -> None:
        """Reads the document as an entity or a Location, or notes why it is neither."""
        kind = _text(_at(root, "kind")).lower()
        version = _text(_at(root, "apiVersion")).lower()
        # Kubernetes and Dapr have a kind named Component too.
        if version and "backstage" not in version:
            self._found.unknown_lines.append(self._line(root))
        elif version and not kind:
            self._found.problems.append(error(self._line(root), RULE, "this entity has no kind; add one"))
        elif kind in _PART_OF:
            self._read_entity(root, kind)
        elif kind == LOCATION:
            self._read_targets(root)
        elif meant := next((one for one in _PART_OF if within_edits(fold(kind), one, 1)), None):
            self._found.problems.append(error(self._line(root), RULE, f"its kind is misspelt; write {meant.title()}"))
        elif kind not in _WITHOUT_FACETS:
            self._found.unknown_lines.append(self._line(root))

    def _read_entity(self, root: yaml.Node, kind: str) -> None:
        name = _at(root, "metadata", "name")
        namespace = _text(_at(root, "metadata", "namespace")) or DEFAULT_NAMESPACE
        own = reference_in(f"{kind}:{namespace}/{_text(name)}", kind, namespace)
        if not own:
            message = (
                "metadata.name is missing, or it or the namespace is not one that Backstage takes; "
                "write letters and digits, with only - _ or . between them"
            )
            self._found.problems.append(error(self._line(name or root), RULE, message))
            return
        key, whole_kind = _PART_OF[kind]
        part_of = self._reference(root, key, (whole_kind,), own)
        owner = self._reference(root, "owner", (GROUP, "user"), own) if kind == COMPONENT else None
        repo = self._repo(root) if kind == COMPONENT else None
        self._found.entities.append(Entity(own, self._line(name or root), part_of, owner, repo))

    def _reference(
        self, root: yaml.Node, key: str, kinds: tuple[str, ...], own: EntityReference
    ) -> EntityReference | None:
        """What a key under `spec` refers to. It must be of one of these kinds, and the first is the default."""
        node = _at(root, "spec", key)
        if node is None:
            return None
        reference = reference_in(_text(node), kinds[0], own.namespace)
        if reference and reference.kind in kinds:
            return reference
        self._warn(node, f"spec.{key} gives no Facet, since it is not the name of a {kinds[0].title()}; write one here")
        return None

    def _repo(self, root: yaml.Node) -> str | None:
        for annotation in REPO_ANNOTATIONS:
            if node := _at(root, "metadata", "annotations", annotation):
                # An Azure project's name may hold spaces, which its remotes spell so.
                name = _text(node).strip().replace(" ", "%20") if annotation == _AZURE_REPO else _text(node)
                if repo := repo_in(name):
                    return repo
                if not _text(node).startswith(("dir:", "file:")):  # Backstage's own forms for a local folder
                    self._warn(node, f"{annotation} names no repo; write org/repo, or the repo's address")
        return None

    def _read_targets(self, root: yaml.Node) -> None:
        for node in filter(None, (_at(root, "spec", "target"), _at(root, "spec", "targets"))):
            for target in node.value if isinstance(node, yaml.SequenceNode) else [node]:
                self._found.targets.append((self._line(target), _text(target)))

    def _warn(self, node: yaml.Node, message: str) -> None:
        self._found.problems.append(warning(self._line(node), RULE, message))

    def _line(self, node: yaml.Node) -> int:
        return self._lines_above + line_of(node)


def _at(node: yaml.Node | None, *keys: str) -> yaml.Node | None:
    """The value at a path of keys, or None if it is missing or null."""
    for key in keys:
        node = _value_of(node, key)
    return None if isinstance(node, yaml.ScalarNode) and not text_of(node) else node


def _value_of(mapping: yaml.Node | None, key: str) -> yaml.Node | None:
    if not isinstance(mapping, yaml.MappingNode):
        return None
    pairs = [(name, value) for name, value in mapping.value if name.value == key]
    if len(pairs) > 1:
        raise YamlError(f"{key} is given twice; two entities need a line of --- between them", line_of(pairs[1][0]))
    if pairs:
        return pairs[0][1]  # type: ignore[no-any-return]
    merged = [value for name, value in mapping.value if name.value == "<<"]
    bases = [base for value in merged for base in (value.value if isinstance(value, yaml.SequenceNode) else [value])]
    return next(filter(None, (_value_of(base, key) for base in bases)), None)


def _text(node: yaml.Node | None) -> str:
    """A value's text. Anything else gives none, so a substitution such as `$text: ./file` is never followed."""
    text = (text_of(node) or "") if isinstance(node, yaml.ScalarNode) else ""
    # YAML reads a bare {{ name }} as a mapping whose key is a mapping.
    is_in_braces = isinstance(node, yaml.MappingNode) and any(isinstance(k, yaml.MappingNode) for k, _ in node.value)
    if is_in_braces or "{{" in text or "{%" in text:
        raise _PlaceholderError
    return text
