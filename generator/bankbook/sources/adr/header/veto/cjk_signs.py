"""Whether a Japanese or Chinese sentence says that its own document has ended, or was never accepted.

As in signs.py, any such word counts unless it is plainly harmless. Patterns here match folded text, with the word
`link` or `date` in place of each link or date.
"""

import re
from collections.abc import Iterator

from bankbook.model.record import RETIRED
from bankbook.sources.adr.header.veto.passages import VetoPassage
from bankbook.sources.adr.header.veto.signs import Sign
from bankbook.sources.adr.words import cjk
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.text.languages import one_of
from bankbook.text.patterns import lazy_pattern

_ACCEPTS = one_of("unspaced.accepts")
_NOTHING = one_of("unspaced.blank")
_ENDING = lazy_pattern(
    # Not accepted, or no longer: 未承認, 不採用, 未通过, 不再适用, 承認されていない.
    rf"(?:[未不非]|没有?|沒有?|不再|不予|请勿|請勿)[被获獲经經]?(?:{_ACCEPTS}|遵循|维护|維護)"
    rf"|(?:{_ACCEPTS}|参照)(?:され(?:てい)?|し|では(?:あり)?)(?:ない|なかった|ません|ず)|従わない|使われてい(?:ない|ません)"
    rf"|{one_of('unspaced.endings')}"
)
# In a status, these make an acceptance conditional, partial, or bound to a period that isn't read.
_RESERVATION = lazy_pattern(
    rf"{one_of('unspaced.reservations')}|仮(?!想)|未(?![被来來]|実[装施]|[实實][现現施])"
    r"|date *(?:まで|から|より|起|止)|(?:至|到) *date"
    rf"|{_ACCEPTS}\W*: *(?:不|{_NOTHING})"
)
_SUPPOSED = lazy_pattern("場合|[たな]ら(?!な)|れば|可能性|将来|如果|假如|若|一旦|可能|將來")
_DENIED_BEFORE = lazy_pattern(r"(?:[未不]|没有?|沒有?)[会會曾]?(?:被[^,]{0,20})?$")
_DENIED_OR_BLANK = lazy_pattern(
    r"(?:[さら]れ(?:てい)?|し(?:てい)?|では(?:あり)?)(?:ない|ません|ず)"
    rf"|[^:,]{{0,4}}:\W*(?:$|(?:{_NOTHING}|none|tbd)(?!\w))"
)
# What may follow a word of ending. Anything else makes it a verb or an adjective: 废弃旧接口, 廃止予定のAPI.
_SEQUEL = lazy_pattern(
    r"(?!された[一-鿿ァ-ー]+[はをにの])"
    r" ?(?:$|[^\w ]|済|され|られ|し[たま]|する|で[すあく]|だ|と[なしす]|にな|了|日|理由|原因|先|date)"
)
_NO_SUBJECT = lazy_pattern(
    r"(?:\W|date|link|注意?|警告|重要|更新|追記|備考|备注|備註|说明|說明|ステータス|状[態态]|狀態|現在は?|现在?|現|目前"
    r"|すでに|既に|もはや|已经?|已經|尚|自|起|[被由][^,]{1,30}|[^はがを]{0,40}(?:により|によって|に伴い|のため|をもって))*+"
)
_ITSELF = lazy_pattern(cjk.THIS_DOCUMENT)
# After the document is named, these show that the word of ending is said of something else.
_ANOTHER_SUBJECT = lazy_pattern(
    r" ?(?:で|に|の(?!内容)|中|的(?!内容|內容)|[将將](?![被于於在])|把|使|让|讓|决定|決定|建议|建議|提议|提議)"
    r"| ?[はがを](?!.*(?:ため|ので|により|によって),? ?$).*(?:[がを]|(?<!現在)は)(?!もって)"
    r"|[^,]*[负負][责責](?!人).*[和与與及或]$"  # who may amend or repeal it
)


def cjk_signs_in(sentence: str, words: Vocabulary, passage: VetoPassage) -> Iterator[Sign]:
    """Yields each sign in a sentence that its own document is not in force."""
    if passage.is_status and _RESERVATION.search(sentence):
        yield None
    if _SUPPOSED.search(sentence):
        return
    for word in _ENDING.finditer(sentence):
        lead, rest = sentence[: word.start()], sentence[word.end() :]
        is_harmless = _DENIED_BEFORE.search(lead) or _DENIED_OR_BLANK.match(rest) or not _SEQUEL.match(rest)
        if not is_harmless and not _is_done_to_another(word[0], lead) and _is_said_of_itself(lead, passage):
            status = words.statuses.get(word[0])
            yield status if status in RETIRED and not _RESERVATION.search(sentence) else None


def _is_done_to_another(word: str, lead: str) -> bool:
    """Whether this document does the ending, as in ADR-3を廃止 or 取代: ADR-3."""
    is_replacing = word in ("取代", "替代", "替换", "替換") and not re.search("[被由已]", lead)
    has_object = lead.rstrip(", ").endswith("を") and not re.search(f"{cjk.THIS_DOCUMENT} ?を,? ?$", lead)
    return is_replacing or has_object or bool(re.search(f"[被由] ?{cjk.THIS_DOCUMENT}", lead))


def _is_said_of_itself(lead: str, passage: VetoPassage) -> bool:
    if passage.is_status:
        return True
    named = _ITSELF.search(lead)
    if named and not re.search("[原旧舊]", lead[named.end() :]):  # "…and the old rules are repealed"
        return not _ANOTHER_SUBJECT.match(lead, named.end())
    return passage.is_notice and bool(_NO_SUBJECT.fullmatch(lead))
