"""Recognises the files among policies that lay nothing down: stubs, change logs, forms and lists of links."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse

from bankbook.markup.conversion.prepared import GAP
from bankbook.model.formats import stem_of
from bankbook.sources.adr.header.fields.naming import TEMPLATE_TAG, own_name
from bankbook.sources.adr.header.find.versions import LOG_HEADING
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.words.cjk import has_cjk
from bankbook.text.languages import any_word, one_of, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, fold

_LOGS = phrases("names.log")
_CONTENTS = phrases("headings.contents", "names.links")
_DUTY = phrases("grammar.duty")
_UNSPACED_DUTY = lazy_pattern(one_of("unspaced.duty"))
_STUB_WORDS = any_word("placeholders.stubs")
# "Software under development is kept in git" is a rule, and "Owner: TBD" leaves only a detail open.
_STUB = lazy_pattern(
    rf"^\W*(?:todo\b|{_STUB_WORDS})|^[^:|]*{_STUB_WORDS}\W*$|{any_word('grammar.this')}.*{_STUB_WORDS}"
    rf"|{one_of('unspaced.stubs')}|^:::+\{{toctree|\b(?:could ?n.?t|can.?n?.?t) find (?:that|the|this) page"
)
_FORM_NAME = lazy_pattern(rf".*\b{one_of('names.form')}(?: (?:for|to) .*)?|{one_of('names.form_of')} .*")
_DECLARATION = lazy_pattern(rf"{one_of('placeholders.declarations')}\b")
_INTRODUCES = lazy_pattern(rf"^{one_of('placeholders.introductions')}\b")
_LINK = lazy_pattern(r"\[(?:[^\[\]]|\[[^\[\]]*\])*+\](?:\([^()]*\)|\[[^\[\]]*\])|<a\s.*?</a>|<?https?://\S+")
_POINTER = lazy_pattern(rf"[^.\[]{{0,60}}{any_word('placeholders.pointers')}[^.\[]{{0,60}}(?:{_LINK.pattern})\W*\w*\W*")
_LAYS_DOWN = lazy_pattern(any_word("placeholders.rules"))
_A_DOCUMENT = lazy_pattern(rf"\b{one_of('names.document', 'names.content', 'names.publication')}s?\b|details|moved")
_OPENS_WITH_A_LINK = lazy_pattern(rf"(?:[^|\[]{{0,30}}\|)?[^\w\[<!]*(?:\d+[.)] *)?(?!\[!)(?:{_LINK.pattern})")
_LINE_TO_FILL = lazy_pattern(r"(?:\\?_){4,}|\.{6,}+(?! ?\d)")
_UNANSWERED = lazy_pattern(r"[^|]+(?: \| )+|[\W_]*(?:\w+\W+){0,4}\w*\W*:[*_ ]*")
_PROMPT = lazy_pattern(r"(?<!\w)\[(?![ xX^!])[^\[\]]{3,}\](?!:)|<[A-Z][\w ,.'-]{2,}>|Click (?:or tap )?here to")
_RELATED = lazy_pattern(any_word("headings.links"))
_MARKUP = lazy_pattern(rf"{TEMPLATE_TAG.pattern}|</?[A-Za-z][^<>]*>|\]\([^()]*\)")
_WORD = lazy_pattern(r"[\u3040-\u9fff]{1,2}|[^\W\d_]+")
_LISTS_OF_PAGES = ({"Fenced": "{toctree}"}, {"Fenced": "{tableofcontents}"})  # MyST's directives
_LONGEST_READ = 30_000  # characters; nobody writes a form or a list this long
_LONGEST_STUB = 2000
_MANY_PAGES = 10
_SHORT = 20  # words of prose, which can only introduce something


def why_not_a_rule(layout: Layout, title: str) -> str:
    """Says what a file is if it lays nothing down, and otherwise gives nothing."""
    names = [bare(title), bare(own_name(layout.path))]
    if names[0] in _LOGS:
        return "It is a change log"
    if len(layout.document.body) > _LONGEST_READ:
        return ""
    lines = list(_matter_of(layout))
    if _is_stub(lines, layout):
        return "It has no content yet"
    if _is_form(lines, layout, names):
        return "It is a form or a template"
    is_only_an_opening = len(lines) == 1 and not layout.content and _leads_elsewhere(lines[0])
    is_only_an_opening |= bool(lines) and bare(lines[0]) in _CONTENTS and all(len(one.split()) <= 5 for one in lines)
    has_such_a_name = names[0] in _CONTENTS or names[1] in _LOGS
    if ((has_such_a_name or is_only_an_opening) and not _states_a_duty(lines)) or _is_list_of_links(lines, layout):
        return "It is a list of contents or links"
    return ""


def _matter_of(layout: Layout) -> Iterator[str]:
    """Yields a document's lines and rows, less its title, what it states about itself and its versions."""
    stated = {span.start for one in layout.statements for span in one.body_spans if span}
    for section in layout.sections:
        if LOG_HEADING.fullmatch(section.name) and section.tables:
            continue
        yield from (line.text for line in section.lines if line.span.start not in stated and line != layout.title_line)
        yield from (" | ".join(row) for rows, span in section.tables if span.start not in stated for row in rows)


def _leads_elsewhere(line: str) -> bool:
    """Whether a line only introduces other pages, or is a sentence such as "See [Expenses](expenses.md)"."""
    said = bare(line.partition("[")[0])
    is_a_rule = _LAYS_DOWN.search(said) and not _A_DOCUMENT.search(said)  # "All code is hosted on [the forge](…)"
    return bool(_INTRODUCES.search(bare(line)) or (_POINTER.fullmatch(fold(line[:500])) and not is_a_rule))


def _is_stub(lines: list[str], layout: Layout) -> bool:
    """Whether it has only headings, or little besides words such as "Coming soon"."""
    if sum(map(len, lines)) > _LONGEST_STUB:
        return False
    headings = [section.heading for section in layout.content]
    stubs = [text for text in (*lines, *headings) if len(text) < 300 and _STUB.search(fold(text))]
    others = [line for line in lines if line not in stubs and line != GAP]
    if stubs:
        return _count_words(others) < _SHORT and not _states_a_duty(others)
    if _count_words(others) or _states_a_duty(headings):
        return False
    shown = [node for node in layout.document.tree.root.walk() if node.kind in ("CodeBlock", "Image")]
    if not shown:
        return not layout.stated("status")
    return all(node.value in _LISTS_OF_PAGES for node in shown)


def _is_form(lines: list[str], layout: Layout, names: list[str]) -> bool:
    """Whether it is mostly for filling in. A policy may have a few blanks, or a form after its rules."""
    is_named = any(map(_FORM_NAME.fullmatch, names))
    says_so = bool(lines and _DECLARATION.match(bare(lines[0])))
    # Most policies have a line that is plainly a duty, which spares the others a reading.
    likeliest_first = sorted(lines, key=lambda line: " must " not in line and " should " not in line)
    states_a_duty = _states_a_duty(_PROMPT.sub("", line) for line in likeliest_first)
    if states_a_duty and not (is_named or says_so):
        return False
    unlinked = [_LINK.sub("link", line) for line in lines]
    # The same one again and again, such as [Company], is a name to be put into a finished text.
    prompts = {one for line in unlinked for one in _PROMPT.findall(line) if f"{one}:" not in layout.document.body}
    blanks = len(prompts) + len(_LINE_TO_FILL.findall(layout.document.body))
    blanks += sum(1 for line in lines if len(line) < 200 and _UNANSWERED.fullmatch(line))
    if is_named or says_so:
        return blanks > 0 or (is_named and not states_a_duty)
    return blanks >= 3 and _count_words([_PROMPT.sub("", line) for line in unlinked]) < blanks * 8


def _is_list_of_links(lines: list[str], layout: Layout) -> bool:
    """Whether it has lines that open with a link, with at most some words to introduce them."""
    links = [line for line in lines if ("[" in line or "/" in line) and _OPENS_WITH_A_LINK.match(line)]
    prose = list(filterfalse(set(links).__contains__, lines))
    is_index = not stem_of(layout.path).endswith(own_name(layout.path))
    if prose and not is_index:  # a short policy may end with a long "See also"
        related = {line.text for one in layout.content if _RELATED.match(one.name) for line in one.lines}
        links = [line for line in links if line not in related]
    remarks = [_LINK.sub(" ", line) for line in links]
    if len(links) < (1 if is_index else 3) or _states_a_duty(remarks):
        return False
    # "Use only these tools" lays something down, and the preface to a manual's contents doesn't.
    if _states_a_duty(prose) and sum("://" not in line for line in links) < _MANY_PAGES:
        return False
    return _count_words(prose) <= 2 * _SHORT + len(links) and _count_words(remarks) <= 15 * len(links)


def _states_a_duty(lines: Iterable[str]) -> bool:
    for said in map(bare, lines):
        if not _DUTY.isdisjoint(said.split()) or (has_cjk(said) and _UNSPACED_DUTY.search(said)):
            return True
    return False


def _count_words(lines: list[str]) -> int:
    """Counts the words, less those in tags and addresses."""
    return sum(len(_WORD.findall(_MARKUP.sub(" ", line))) for line in lines)
