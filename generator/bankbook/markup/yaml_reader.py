"""The one YAML reader, for front matter, memory-bank.yaml and mkdocs.yml.

PyYAML's loaders retype `No` and `1.10`, hide a repeated key, drop lines and expand aliases without limit. So this
builds PyYAML's nodes from its events, and each caller takes from them what it needs.
"""

from collections.abc import Callable, Iterator
from copy import copy
from typing import Any, NamedTuple

import yaml
from yaml.constructor import BaseConstructor, SafeConstructor
from yaml.resolver import Resolver

from bankbook.model import limits
from bankbook.text.printable import one_line

_FAST_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_RESOLVER: Any = Resolver()
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_NODE_SIZE = 20  # counted as characters, so that many empty nodes reach the limit too


class YamlError(Exception):
    """The text can't be read as YAML. Lines count from 1."""

    def __init__(self, reason: str, line: int, start_line: int | None = None) -> None:
        super().__init__(reason)
        self.reason, self.line = reason, line
        self.start_line = start_line or line  # where the bracket, quote or mapping that holds the fault opens


class YamlLimitError(YamlError):
    """The YAML is too deep, or its aliases expand too far."""


class YamlTree(NamedTuple):
    """A YAML text as nodes. An alias is a copy of the node that it names."""

    root: yaml.Node | None
    repeated_keys: list[yaml.ScalarNode]
    has_tags: bool


def read_yaml(
    text: str,
    *,
    fast: bool = False,
    max_depth: int = limits.YAML_DEPTH,
    max_aliases: int | None = None,
    forgiving: bool = False,
) -> YamlTree:
    """Parses YAML, and runs nothing that it names. Raises YamlError.

    `fast` uses libyaml, whose errors say less, and gives nodes that are good only for text, not for `typed_value`.
    `forgiving` reads a * that names no anchor as text, and passes over any document after the first.
    """
    composer = _Composer(text, fast, max_depth, max_aliases, forgiving)
    try:
        return composer.tree()
    except yaml.YAMLError as cause:
        raise _as_our_error(cause) from cause
    except (ValueError, OverflowError) as cause:
        raise YamlError("an escape that starts with \\U names no character", composer.line) from cause


def line_of(node: yaml.Node) -> int:
    """The line that a node starts on, counted from 1."""
    return int(node.start_mark.line) + 1


def last_line_of(node: yaml.Node) -> int:
    """The last line that holds a part of a node, or 0 if it is an empty value."""
    if isinstance(node, yaml.ScalarNode):
        # A block of text ends at the start of the line below it.
        return int(node.end_mark.line) + int(node.end_mark.column > 0) if node.value else 0
    if isinstance(node, yaml.CollectionNode) and node.flow_style:
        return int(node.end_mark.line) + 1
    # An indented collection ends where the next key starts, which may be below some comments.
    return max(map(last_line_of, _children(node)))


def text_of(node: yaml.ScalarNode, tidy: Callable[[str], str] = one_line) -> str | None:
    """A value as it was written, on one line, or None if it is null."""
    return None if not node.style and node.value in _NULLS else tidy(node.value)


class _WithoutTags(SafeConstructor):
    """Gives None for a value with a tag such as !ENV or !!python/object."""


_WithoutTags.add_constructor(None, lambda constructor, node: None)


def typed_value(node: yaml.Node, constructor: BaseConstructor | None = None) -> Any:
    """A node as numbers, dates, lists and so on. Only a given constructor can run a tag. Raises YamlError."""
    try:
        return (constructor or _WithoutTags()).construct_document(node)
    except yaml.YAMLError as cause:
        raise _as_our_error(cause) from cause
    except (ValueError, LookupError, AttributeError) as cause:  # as for 2020-01-45, or `!!bool maybe`
        raise YamlError(f"a date, number or tagged value can't be read: {one_line(str(cause))}", 0) from cause


def _as_our_error(cause: yaml.YAMLError) -> YamlError:
    problem, context = getattr(cause, "problem_mark", None), getattr(cause, "context_mark", None)
    reason = one_line(getattr(cause, "problem", None) or "an unreadable character")
    # libyaml looks ahead, and so may meet its own limit before an event shows that ours is passed.
    if "nesting depth" in reason:
        return YamlLimitError("it nests past the limit", context.line + 1 if context else 1)
    return YamlError(reason, problem.line + 1 if problem else 1, context.line + 1 if context else None)


def _children(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        return [one for pair in node.value for one in pair]
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


class _Composer:
    def __init__(self, text: str, fast: bool, max_depth: int, max_aliases: int | None, forgiving: bool) -> None:
        self.events: Iterator[Any] = yaml.parse(text, Loader=_FAST_PARSER if fast else yaml.BaseLoader)
        self.fast, self.max_depth, self.max_aliases, self.forgiving = fast, max_depth, max_aliases, forgiving
        self.anchors: dict[str, yaml.Node] = {}
        self.repeated_keys: list[yaml.ScalarNode] = []
        self.has_tags = False
        self.line = 1
        self.aliases = self.aliased_size = 0

    def tree(self) -> YamlTree:
        roots = [self._node(event, 0) for event in self.events if isinstance(event, yaml.NodeEvent)]
        if later := [root for root in roots[1:] if root.value and not self.forgiving]:
            raise YamlError("a second document follows a line of ---", line_of(later[0]))
        return YamlTree(roots[0] if roots else None, self.repeated_keys, self.has_tags)

    def _node(self, event: Any, depth: int) -> yaml.Node:
        self.line = event.start_mark.line + 1
        if depth > self.max_depth:
            raise self._too_deep()
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        is_scalar = isinstance(event, yaml.ScalarEvent)
        node = (
            yaml.ScalarNode("", event.value, event.start_mark, event.end_mark, event.style)
            if is_scalar
            else self._collection(event, depth)
        )
        if event.tag and event.tag != "!":
            node.tag, self.has_tags = event.tag, True
        elif not self.fast:
            node.tag = _RESOLVER.resolve(type(node), node.value, event.implicit)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _collection(self, start: Any, depth: int) -> yaml.Node:
        items = []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            items.append(self._node(event, depth + 1))
        marks: dict[str, Any] = {"start_mark": start.start_mark, "end_mark": event.end_mark}
        if isinstance(start, yaml.SequenceStartEvent):
            return yaml.SequenceNode("", items, flow_style=start.flow_style, **marks)
        keys, seen = items[::2], set()
        for key in keys:
            if isinstance(key, yaml.ScalarNode):
                if (name := key.value.strip()) in seen:
                    self.repeated_keys.append(key)
                seen.add(name)
        return yaml.MappingNode("", list(zip(keys, items[1::2], strict=True)), flow_style=start.flow_style, **marks)

    def _alias(self, event: Any, depth: int) -> yaml.Node:
        if event.anchor not in self.anchors:
            if self.forgiving:
                return yaml.ScalarNode("", f"*{event.anchor}", event.start_mark, event.end_mark)
            raise YamlError(f"no anchor is named {event.anchor}; text that starts with * needs quotes", self.line)
        self.aliases += 1
        if self.max_aliases is not None and self.aliases > self.max_aliases:
            raise YamlLimitError(f"it is past the limit of {self.max_aliases} aliases", self.line)
        node = copy(self.anchors[event.anchor])
        self._count_expansion(node, depth)
        node.start_mark, node.end_mark = event.start_mark, event.end_mark
        if isinstance(node, yaml.CollectionNode):
            # A list of its own, since PyYAML edits that in place to apply a `<<` key.
            node.value, node.flow_style = list(node.value), True
        return node

    def _count_expansion(self, node: yaml.Node, depth: int) -> None:
        self.aliased_size += _NODE_SIZE + len(node.value)
        if self.aliased_size > limits.FILE_BYTES:
            raise YamlLimitError("its aliases expand past the limit", self.line)
        if depth > self.max_depth:
            raise self._too_deep()
        for child in _children(node):
            self._count_expansion(child, depth + 1)

    def _too_deep(self) -> YamlLimitError:
        return YamlLimitError(f"it nests past the limit of {self.max_depth} levels", self.line)
