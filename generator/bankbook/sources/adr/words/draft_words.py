"""Words that say a document is not yet approved. Patterns here match folded words with single spaces between."""

import re

from bankbook.sources.adr.header.read.clauses import STRUCK, without_links
from bankbook.sources.adr.words.vocabulary import DOCUMENTS
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_DRAFT = "draft|wip|work in progress|proposed|unapproved|entwurf|brouillon|borrador|rascunho|ドラフト|下書き|草案|草稿"
_APPROVED = "approved|adopted|ratified|agreed|accepted|signed off|in force|in effect"
_AWAITED = "(?:awaiting|pending|for) (?:\\w+ )?(?:approval|sign off|ratification|consultation)"
_SAID_OF_ITSELF = lazy_pattern(
    rf"(?:^|^\w+ )this (?:(?:\w+ )?(?:{DOCUMENTS}|page|version) )?(?:"
    rf"(?:is|remains) (?:still |currently |only )?(?:an? |in )?(?:early |working )?"
    rf"(?:(?:draft|work in progress)(?: (?:{DOCUMENTS}))?(?=$| (?:and|for|of|only|that|which)\b)|{_AWAITED}"
    rf"|proposed (?:{DOCUMENTS}))"
    rf"|(?:is (?:\w+ ){{1,3}}and )?(?:is|has) not (?:yet )?(?:been )?(?:{_APPROVED}))"
)
_MARK = lazy_pattern(
    rf"(?:(?:note|warning|important|version|revision|rev|v|early|first|initial|working|final|consultation|confidential"
    rf"|internal) )*(?:{_DRAFT}|{_AWAITED}|under (?:review|construction|development)|not (?:yet )?(?:{_APPROVED}))"
    rf"(?: (?:{DOCUMENTS}|v|version|only|(?:for|by|not|do not|pending|subject to) [\w ]+))?"
)
_IN_A_NAME = lazy_pattern(rf"(?i)^\W*(?:{_DRAFT})\s*[:\])–—]|[-_.:(\[–—] ?(?:{_DRAFT})[\])]?$|(?-i:\b(?:DRAFT|WIP)\b)")
_AT_EITHER_END = lazy_pattern(
    r"(?:draft|unapproved|not (?:yet )?approved|for (?:review|approval|consultation|comment)|work in progress)\b.*"
    r"|.* (?:draft|unapproved|not (?:yet )?approved)(?: v| version)?"
)


def calls_itself_a_draft(text: str) -> bool:
    """Whether a paragraph is only "Draft", or has a sentence such as "This policy has not yet been approved"."""
    sentences = _sentences(text)
    return sentences in (["draft"], ["draft true"]) or any(map(_SAID_OF_ITSELF.search, sentences))


def is_draft_mark(text: str) -> bool:
    """Whether a line opens with nothing but a mark such as "Draft for comment" or "Version 0.3 (draft)"."""
    return bool(_MARK.fullmatch(next(filter(None, _sentences(text)), "")))


def is_named_a_draft(name: str) -> bool:
    """Whether a title or a file's name is marked, as "Passwords (draft)" is and "Draft contracts" is not."""
    return bool(_IN_A_NAME.search(name[:300]))


def may_name_a_draft(name: str) -> bool:
    """Whether a name starts or ends with such a word, as "Draft Keys Policy" does, and "Draft contracts" too."""
    return bool(_AT_EITHER_END.fullmatch(bare(name[:200])))


def _sentences(text: str) -> list[str]:
    return [bare(one) for one in re.split(r"[.!;](?: |$)| [-–—] ", without_links(STRUCK.sub(" ", text[:2000])))]
