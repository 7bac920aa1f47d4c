"""Makes links of the addresses in running text, as GitHub does. The parser leaves them as words."""

from collections.abc import Iterator

from bankbook.markup.tree import Node
from bankbook.text.patterns import lazy_pattern

_WEB = r"(?:(?<![A-Za-z])(?:https?|ftp)://(?=[\w:@-]{1,300}\.\w)|(?<![^\s*_~(\[])www\.(?=\w))[^\s<]+"
_MAIL = (
    r"(?<![A-Za-z0-9.+_-])(?:mailto:)?[A-Za-z0-9.+_-]++@[A-Za-z0-9_-]++(?:\.[A-Za-z0-9][A-Za-z0-9_-]*+)++(?<=[A-Za-z])"
)
_ADDRESS = lazy_pattern(rf"(?P<web>{_WEB})|{_MAIL}(?!@)")
_ENDS_A_SENTENCE = "?!.,:;*_~'\""
_MARKS = ("Emphasis", "Strong", "Strikethrough")


def may_hold_an_address(text: str) -> bool:
    """A quick test that spares most text the search."""
    return "://" in text or "@" in text or "www." in text


def with_links(nodes: list[Node], source: bytes) -> list[Node]:
    """A run of inline nodes, with each address in its text made a Link."""
    linked: list[Node] = []
    for node in _rejoined(nodes, source):
        if node.kind == "Text" and may_hold_an_address(node.value):
            linked += _split(node)
        else:
            linked.append(node)
    return linked


def _rejoined(nodes: list[Node], source: bytes) -> list[Node]:
    """Undoes emphasis inside an address, such as the underscores of /__init__.py."""
    joined: list[Node] = []
    is_in_address = False
    for node in nodes:
        text = source[node.start : node.end].decode() if node.kind in _MARKS else node.value
        if is_in_address and (node.kind == "Text" or (node.kind in _MARKS and len(text.split()) == 1)):
            joined[-1].value += text
            is_in_address = not any(map(str.isspace, text)) or _ends_in_an_address(text)
        else:
            joined.append(node)
            is_in_address = node.kind == "Text" and _ends_in_an_address(text)
    return joined


def _ends_in_an_address(text: str) -> bool:
    last_word = text.rpartition(" ")[2]
    return "://" in last_word or last_word.startswith("www.")


def _split(text: Node) -> Iterator[Node]:
    def words(value: str) -> Node:
        return Node("Text", value, text.start, text.end)

    done = 0
    for found in _ADDRESS.finditer(text.value):
        before = text.value[done : found.start()]
        if found["web"] and before.rfind("[") > before.rfind("]"):  # as in [https://…], a link that was never finished
            continue
        written = _trimmed(found[0])
        yield words(before)
        yield Node("Link", {"dest_url": _with_scheme(written), "title": ""}, text.start, text.end, [words(written)])
        done = found.start() + len(written)
    yield words(text.value[done:])


def _with_scheme(address: str) -> str:
    if address.startswith("www."):
        return f"http://{address}"
    return address if ":" in address else f"mailto:{address}"


def _trimmed(address: str) -> str:
    """Without the punctuation, and the closing brackets, of the sentence around it."""
    end, unopened = len(address), address.count(")") - address.count("(")
    while address[end - 1] in _ENDS_A_SENTENCE or (address[end - 1] == ")" and unopened > 0):
        end -= 1
        unopened -= address.startswith(")", end)
    return address[:end]
