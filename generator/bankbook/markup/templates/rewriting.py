"""Markdown without its template tags, line for line.

A placeholder stays as text. Comments go, and so does text under a condition, since nothing here can settle it.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import accumulate

from bankbook.markup import frontmatter
from bankbook.markup.conversion.prepared import GAP, Prepared
from bankbook.markup.markdown import code_lines, parse
from bankbook.markup.scrubbing.private_spans import private_tags_in
from bankbook.markup.templates.tags import Role, Tag, tags_in
from bankbook.model import limits
from bankbook.model.finding import warning
from bankbook.model.formats import MARKDOWN
from bankbook.text.patterns import lazy_pattern

_QUOTED = lazy_pattern(
    r"""(?:\b(?P<key>[\w-]{1,40})\s*[=:]\s*)?(?P<quote>["'])(?P<words>(?:\\.|(?!(?P=quote)).)*+)["']""", re.DOTALL
)
_TITLES = ("title", "label", "summary", "heading", "caption")
_WORDS = ("content", "text", "message", "description", "body")
_ADDRESS = lazy_pattern(
    r"(?:link|(?:rel)?ref(?: path=)?) *[\"']?(?P<path>[^\s\"']+)[\"']?"
    r"|[\"'](?P<quoted>[^\s\"']+)[\"'] *\| *(?:\w*url|prepend: .*)|site\.(?:base)?url|\.Site\.BaseURL"
)
_CONTENTS = lazy_pattern(r"(?i)(?<![a-z])toc(?![a-z])|table.?of.?contents")
_NAME_GAP = lazy_pattern(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_BLOCK_TAG = "\0"  # marks the line of a component's tag, for the while. No text that is read has this character
_MOST_REPORTED = 10
_LONGEST_LEAD = 200  # of the text before and after a tag on its line


def without_template_tags(text: str, name: str, prepared: Prepared, *, may_discuss_tags: bool = False) -> str:
    """The text of the file `name` as plain Markdown. What is left out is reported in `prepared`.

    A plain Markdown file that `may_discuss_tags`, as an ADR may, stays as it is if they are all within sentences.
    """
    is_mdx = name.lower().endswith(".mdx")
    if not (is_mdx or any(opening in text for opening in ("{{", "{%", "<%", "{#", "{/*", "\\pagebreak", "\\newpage"))):
        return text
    is_template = is_mdx or not name.lower().endswith(MARKDOWN.suffixes)
    rewriter = _Rewriter(text, prepared, is_template=is_template)
    tags = list(tags_in(text, len(text) - len(frontmatter.read(text)[0].body), is_mdx=is_mdx))
    if tags and not is_template:  # a template's own blocks are indented too
        code = code_lines(parse(text))
        tags = [tag for tag in tags if rewriter.line_of(tag.start) - 1 not in code]
        if may_discuss_tags and not any(_is_in_use(tag, text) for tag in tags):
            return text
    written = rewriter.rewritten(tags)
    del prepared.problems[_MOST_REPORTED:]
    return (_dedented(written) if is_mdx else written).replace(_BLOCK_TAG, "")


def _is_in_use(tag: Tag, text: str) -> bool:
    """Whether a tag is a link's address, opens text that is never shown, or is more than a value and starts a line."""
    before = text[max(tag.start - _LONGEST_LEAD, 0) : tag.start].rpartition("\n")[2]
    return before.endswith("](") or tag.role is Role.HIDES or (tag.role is not Role.VALUE and not before.strip())


class _Rewriter:
    def __init__(self, text: str, prepared: Prepared, *, is_template: bool) -> None:
        self.text, self.prepared, self.is_template = text, prepared, is_template
        self.line_ends = list(accumulate(len(line) + 1 for line in text.split("\n")))

    def line_of(self, place: int) -> int:
        return bisect(self.line_ends, place) + 1

    def rewritten(self, tags: list[Tag]) -> str:
        pieces: list[str] = []
        done = 0
        for start, end, replacement in self._edits(tags):
            old = self.text[start:end]
            pieces += self.text[done:start], replacement
            if not private_tags_in(replacement):
                pieces += (tag[0] for tag in private_tags_in(old))
            pieces.append("\n" * (old.count("\n") - replacement.count("\n")))
            done = end
        return "".join([*pieces, self.text[done:]])

    def _edits(self, tags: list[Tag]) -> Iterator[tuple[int, int, str]]:
        """Each stretch to replace, in order."""
        ends = _ends_of_blocks(tags)
        closings = set(ends.values())
        done = 0
        for tag in tags:
            end = ends.get(tag)
            if tag.start < done:
                continue
            if tag.role in (Role.CONDITION, Role.HIDES) and (end or self._is_left_open(tag)):
                done = end.end if end else len(self.text)
                yield tag.start, done, self._left_out(tag, done, is_closed=bool(end))
            elif tag.role is Role.CONDITIONAL:
                yield tag.start, tag.end, self._left_out(tag, tag.end, is_closed=True)
            elif tag.role is Role.COMMENT:
                if not self.text.endswith(("%>", "}"), 0, tag.end):
                    self._report_open(tag)
                yield tag.start, tag.end, ""
            elif tag.role is Role.ELEMENT:
                yield tag.start, tag.end, f"<{tag.name}>"
            elif tag.role is Role.SILENT or tag in closings:
                yield tag.start, tag.end, _BLOCK_TAG
            elif end:
                done = end.start if tag.name == "raw" else done
                yield tag.start, tag.end, _BLOCK_TAG + self._caption(tag)
            elif tag.role is not Role.END:
                yield from self._single(tag)

    def _is_left_open(self, tag: Tag) -> bool:
        """In a plain Markdown file, a tag without its end is more likely spoken of than used."""
        return self.is_template and not tag.inner.endswith("/")

    def _left_out(self, tag: Tag, end: int, *, is_closed: bool) -> str:
        if not is_closed:
            self._report_open(tag)
        if tag.role is Role.HIDES:
            return ""
        self.prepared.leave_out_conditional(self.line_of(tag.start), _without_tags(self.text[tag.start : end]))
        return GAP

    def _report_open(self, tag: Tag) -> None:
        message = "this template tag is never closed, so the rest of the file is left out; close it"
        self.prepared.problems.append(warning(self.line_of(tag.start), "template", message))
        self.prepared.lacks_pages = True

    def _single(self, tag: Tag) -> Iterator[tuple[int, int, str]]:
        """What becomes of a tag that stands for something. In a sentence, it stays as it is."""
        line_start = self.text.rfind("\n", max(tag.start - _LONGEST_LEAD, 0), tag.start) + 1
        before = self.text[max(line_start, tag.start - _LONGEST_LEAD) : tag.start]
        after = self.text[tag.end : tag.end + _LONGEST_LEAD].partition("\n")[0]
        address = _ADDRESS.fullmatch(tag.inner)
        if address and before.rstrip().endswith(("](", "]:", "}}", '="')):
            path = address["path"] or address["quoted"] or ""
            yield tag.start, tag.end, f"/{path.lstrip('/')}" if tag.name == "link" else path  # Jekyll's is from the top
        elif before.endswith("]("):  # or it would be a broken link
            yield tag.start - 1, tag.start, "\\("
        elif not after.strip(" #") and _stands_for_the_title(tag, before):
            yield tag.start - len(before), tag.end + len(after), ""
        elif not (before.strip() or after.strip()):
            yield from self._alone(tag)

    def _alone(self, tag: Tag) -> Iterator[tuple[int, int, str]]:
        """A tag on a line of its own may be a banner, as `warning_text("This is withdrawn")` is."""
        words = _words_in(tag.inner)
        if tag.role is Role.VALUE and not (words and tag.name and "|" not in tag.inner.partition('"')[0]):
            return
        self._note_name(tag)
        if words:
            yield tag.start, tag.end, f"{_BLOCK_TAG}> {words}"
        elif _CONTENTS.search(tag.inner):
            yield tag.start, tag.end, _BLOCK_TAG
        else:
            self.prepared.leave_out_include(self.line_of(tag.start), is_in_header=False)
            yield tag.start, tag.end, _BLOCK_TAG + GAP

    def _caption(self, tag: Tag) -> str:
        self._note_name(tag)
        words = _words_in(tag.inner)
        return f"{words} " if words else ""

    def _note_name(self, tag: Tag) -> None:
        """Its name, or that of the file that it includes, may be "deprecated"."""
        short = [one["words"] for one in _QUOTED.finditer(tag.inner) if _names_a_kind(one)]
        bare = _QUOTED.sub("", tag.inner).partition("=")[0]
        self.prepared.unpublished += (_NAME_GAP.sub(" ", one).strip() for one in (bare, *short))


def _ends_of_blocks(tags: Iterable[Tag]) -> dict[Tag, Tag]:
    """Each tag that opens a block, with the one that closes it."""
    ends: dict[Tag, Tag] = {}
    waiting: list[Tag] = []
    for tag in tags:
        if waiting and waiting[-1].name == "raw" and (tag.role, tag.name) != (Role.END, "raw"):
            continue
        if tag.role in (Role.CONDITION, Role.HIDES, Role.WRAPPER) and not tag.inner.endswith("/"):
            waiting.append(tag)
        elif tag.role is Role.END:
            # Tags that need no end are passed over, but only so many, or many stray ends would take quadratic time.
            near = range(len(waiting) - 1, max(len(waiting) - 1 - limits.MARKDOWN_NESTING * 10, -1), -1)
            place = next((at for at in near if _closes(tag, waiting[at])), None)
            if place is not None:
                ends[waiting[place]] = tag
                del waiting[place:]
    return ends


def _closes(end: Tag, opening: Tag) -> bool:
    if not end.name:
        return opening.needs_end
    return end.name == opening.name or (end.name == "if" and opening.name.startswith("if"))


def _words_in(inner: str) -> str:
    """The words that a tag would show, as Markdown."""
    plain = re.sub(r"=\{[^{}]*\}", "", inner)  # without MDX's code
    values = {one["key"] or "": re.sub(r"\\(?=[\"'])", "", one["words"]) for one in _QUOTED.finditer(plain)}
    keys = (*_TITLES, "value", "name", "") if inner.lower().startswith("tab") else _TITLES  # a tab says whom it is for
    title = next((values.pop(key) for key in keys if values.get(key)), "")
    if title:
        title = f"[{title}]({values['href']})" if "href" in values else f"**{title.strip()}**"
    sentence = values.get("", "") if " " in values.get("", "") else ""
    return " ".join(" ".join([title, sentence, *(values.get(key, "") for key in _WORDS)]).split())


def _names_a_kind(quoted: re.Match[str]) -> bool:
    return " " not in quoted["words"] and quoted["key"] in (None, "type", "status", "state", "variant", "file")


def _stands_for_the_title(tag: Tag, before: str) -> bool:
    marks = before.strip()
    return marks == "#" or (set(marks) == {"#"} and "title" in tag.inner.lower())


def _without_tags(text: str) -> str:
    """The words of a conditional part, with those of its tags on lines of their own."""
    return re.sub(r"\{[{%][<%]?|[%>]?[%}]\}|<%=?|%>", "\n", text)


def _dedented(text: str) -> str:
    """In MDX the text in a component may be indented, and is no code for that."""
    lines = text.split("\n")
    indent: int | None = 0
    for place, line in enumerate(lines):
        words = line.lstrip(" \t")
        if words.startswith(_BLOCK_TAG):
            lines[place], indent = words, None
        elif words:
            own = len(line) - len(words)
            indent = own if indent is None else min(indent, own)
            lines[place] = line[indent:]
    return "\n".join(lines)
