"""Compares two texts word by word. The depth of an item and the indentation of code count as words."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from bankbook.model.body import RECORD_SCHEME, Added, Block, BlockKind, Removed, Span, text_block
from bankbook.text.patterns import lazy_pattern

GAP = text_block(BlockKind.PARAGRAPH, "…")
_TAGS: dict[type[Span], str] = {Removed: "del", Added: "ins"}
# A word with the space after it. Punctuation stands alone, and so does each letter of a script without spaces.
# A tick stays with the word after it, or two that were swapped would look unchanged.
_TOKEN = lazy_pattern(
    r"(?:\[[ x]\] )?(?:[\u3000-\u9fff\uac00-\ud7af]|[^\W\u3000-\u9fff]+(?:[.,'’-][^\W\u3000-\u9fff]+)*|\S)\s*"
)
# Matching takes time with the product of the two lengths. Past this, a passage is shown as replaced whole.
_MOST_PAIRS = 4_000_000
_INDENTATION = re.compile(r"^[ \t]+", re.MULTILINE)
_LONGEST_COINCIDENCE = 2  # so few shared words between two long changes are chance, and would break both up


class _Word(NamedTuple):
    text: str
    block: int  # its block's place in its own text


class _Edit(NamedTuple):
    """A run of old words and a run of new ones, by their places. They are the same, or the new replace the old."""

    is_same: bool
    old: range
    new: range


def changed_passages(old: Sequence[Block], new: Sequence[Block]) -> list[Block]:
    """The blocks that differ, with Removed and Added spans, each under its heading. GAP stands for what is the same."""
    old_texts, new_texts = list(map(_text_of, old)), list(map(_text_of, new))
    passages: list[Block] = []
    shown_until = 0  # in the new text
    matcher = SequenceMatcher(None, old_texts, new_texts, autojunk=False)
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        if tag == "equal":
            continue
        blocks = _compared_once(tuple(old[old_start:old_end]), tuple(new[start:end]))
        if not any(map(is_comparison, blocks)):
            continue
        headings = [at for at in range(shown_until, start) if new[at].kind is BlockKind.HEADING]
        if headings and blocks[0].kind is not BlockKind.HEADING:
            passages.append(text_block(BlockKind.HEADING, new[headings[-1]].text, new[headings[-1]].level))
            shown_until = headings[-1] + 1
        passages += [GAP, *blocks] if passages and shown_until < start else blocks
        shown_until = end
    return passages


def is_comparison(block: Block) -> bool:
    """Whether a block has removed or added words."""
    return any(type(span) is not Span for span in block.spans)


def marked(block: Block) -> str:
    """A compared block as plain text, with its changes in brackets."""
    return "".join(map(bracketed, block.spans)).strip()


def tagged(block: Block, escaped: Callable[[str], str]) -> str:
    """A compared block with <del> and <ins> around its changes, for HTML or for GitHub's Markdown."""
    pieces = []
    for span in block.spans:
        words = span.text.rstrip()
        tag = _TAGS.get(type(span))
        pieces += [f"<{tag}>{escaped(words)}</{tag}>" if tag else escaped(words), span.text[len(words) :]]
    return "".join(pieces)


def bracketed(span: Span) -> str:
    """A span's words, which say that they were removed or added where colour can't."""
    if type(span) is Span:
        return span.text
    words = span.text.rstrip()
    return f"[{'removed' if isinstance(span, Removed) else 'added'}: {words}]{span.text[len(words) :]}"


def _text_of(block: Block) -> str:
    """A block's words with all else that can change a rule: its links' addresses, its depth and its indentation."""
    text = "".join(
        [words if not href or href.endswith(words) else f"{words} ({_named(href)})" for words, href in block.spans]
    )
    if block.kind is BlockKind.CODE:
        return _INDENTATION.sub(lambda found: found[0].replace(" ", "·").replace("\t", "→"), text)
    return text if block.kind is BlockKind.HEADING else "› " * block.level + text


def _named(href: str) -> str:
    return f"Record {href.removeprefix(RECORD_SCHEME)}" if href.startswith(RECORD_SCHEME) else href


def _words_in(blocks: Sequence[Block]) -> list[_Word]:
    return [_Word(text, place) for place, block in enumerate(blocks) for text in _TOKEN.findall(f"{_text_of(block)} ")]


@lru_cache(maxsize=256)
def _compared_once(old: tuple[Block, ...], new: tuple[Block, ...]) -> tuple[Block, ...]:
    """As `_compared`, but remembered: neighbouring Revisions differ from today's text in mostly the same passages."""
    return tuple(_compared(old, new))


def _compared(old: Sequence[Block], new: Sequence[Block]) -> Iterator[Block]:
    """The new blocks with the removed words put back. A block that went whole stands alone."""
    old_words, new_words = _words_in(old), _words_in(new)
    edits = _edits([word.text.rstrip() for word in old_words], [word.text.rstrip() for word in new_words])
    # For each old block that has words left, the new blocks that they are in.
    successors: dict[int, int] = {}
    for is_same, removed, added in edits:
        for at, other in zip(removed, added, strict=False) if is_same else ():
            successors.setdefault(old_words[at].block, new_words[other].block)
    placed: list[tuple[tuple[bool, int], type[Span], str]] = []  # by whether its block is an old one, and which
    latest = 0
    for is_same, removed, added in edits:
        if removed and not (is_same or added) and placed and old_words[removed[0] - 1].text == placed[-1][2].rstrip():
            placed[-1] = (*placed[-1][:2], old_words[removed[0] - 1].text)  # no space before a removed comma
        for word in () if is_same else (old_words[at] for at in removed):
            home = (False, max(latest, successors[word.block])) if word.block in successors else (True, word.block)
            placed.append((home, Removed, word.text))
        for word in (new_words[at] for at in added):
            latest = word.block
            placed.append(((False, latest), Span if is_same else Added, word.text))
    for (is_old, place), in_block in groupby(placed, lambda one: one[0]):
        runs = groupby(in_block, lambda one: one[1])
        *spans, last = (mark("".join(text for _, _, text in run)) for mark, run in runs)
        yield replace((old if is_old else new)[place], spans=(*spans, last._replace(text=last.text.rstrip())))


def _edits(old: list[str], new: list[str]) -> list[_Edit]:
    """Runs of old and new words, each pair either the same or replaced."""
    if len(old) * len(new) > _MOST_PAIRS:
        return [_Edit(False, range(len(old)), range(len(new)))]
    edits: list[_Edit] = []
    for tag, old_start, old_end, start, end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        edit = _Edit(tag == "equal", range(old_start, old_end), range(start, end))
        if len(edits) > 1 and len(edits[-1].old) <= _LONGEST_COINCIDENCE and _is_long(edits[-2]) and _is_long(edit):
            earlier = edits[-2]
            edits[-2:] = [_Edit(False, range(earlier.old.start, old_end), range(earlier.new.start, end))]
        else:
            edits.append(edit)
    return edits


def _is_long(edit: _Edit) -> bool:
    return not edit.is_same and len(edit.old) + len(edit.new) > 2 * _LONGEST_COINCIDENCE
