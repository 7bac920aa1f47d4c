"""Whether a sentence says that its own document was replaced, has ended or should not be followed.

It looks for words of ending, not for wordings. Any such word counts, unless it is plainly harmless: denied, left
blank, only supposed, or said of something else. Patterns here match folded words with single spaces between.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from bankbook.model.record import RETIRED, Status
from bankbook.sources.adr.header.read.status_rules import NO_LONGER
from bankbook.sources.adr.words.vocabulary import AUXILIARY_VERBS, PARTLY, POLICIES, SUPERSEDING, THIS, Vocabulary
from bankbook.text.languages import any_word, either, one_of, phrases, whole_words
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import words_only

Sign = Status | None  # the retired status that a sentence gives, or None if it only casts doubt

_DENIED = (
    # Not "no longer print the total", which tells of a change in what it decides.
    rf"no longer(?! (?!{any_word('endings.still_so')})\w+(?<!ed) (?!{any_word('endings.after')})\w)"
    r"(?: \w+)+?(?= (?:see|since|as of|because)\b|$)"
    rf"|(?:not|\w+n t) (?:\w+ly )?{any_word('endings.holding')}(?= any ?(?:more|longer)| since| as of|$)"
    r"|(?:not|\w+n t) (?:\w+ ){1,4}any ?(?:more|longer)"
    r"|(?:ceased|stopped) (?:to apply|to have effect|applying|being \w+)"
    r"|(?:(?:should|must|shall|can) ?(?:not|no longer)|\w+n t|not to) be (?:followed|used|applied|relied|implemented)"
    r"|(?:should|can|must|may) be (?:ignored|disregarded)"
    r"|(?:kept|retained|preserved|remains|left|here) (?:\w+ ){0,2}(?:for|as) (?:an? |the )?"
    r"(?:histor|reference|posterity|record|archiv|context)[\w ]*"
    r"|(?:for|of) (?:historical (?:\w+ ){0,2}\w+|reference only)"
)

_DOCUMENT = either(phrases("names.document", "names.proposal") | {"decision record", "doc", "page"})
_ITS_CONTENT = one_of("names.content")
THIS_DOCUMENT = rf"\b{THIS} (?:(?!{_DOCUMENT})\w+ )?{_DOCUMENT}\b"
_ITSELF = (
    rf"\b(?:(?:(?:{THIS}|these) (?:(?!{_DOCUMENT})\w+ )?|(?:the|its) (?:whole |entire |following |original )?)"
    rf"(?:{_DOCUMENT}|{_ITS_CONTENT})s?(?: below| above| here| in this \w+)?|this|what follows"
    r"|(?:the|everything|all|described|documented|outlined|recorded) (?:here|below|above|in this \w+))\b"
)
_VERBS = either(AUXILIARY_VERBS | {"are", "were", "have", "had", "be", "being", "became", "got", "does", "do"})
_ADVERB = r"(?!previous|former|original|initial|easi|readi|cheap|rare|trivial)\w+ly"
_FILLER = rf"(?:(?:{_VERBS}|{one_of('grammar.partly', 'endings.before')}|{_ADVERB}|v?\d+) ){{0,12}}"
_NO_SUBJECT = lazy_pattern(rf"(?:{_DOCUMENT} (?!\d))?{_FILLER}")
_ABOUT = rf"(?:(?:{one_of('grammar.about')}|\w+ed(?! an? | the )) (?:\w+ ){{1,8}}?(?<! to )(?={_VERBS} ))?"
_DESCRIBES = r"(?:(?:describes|records|documents|covers|concerns) (?:\w+ ){1,4}(?:that|which) (?:we )?)?"
_UP_TO_THE_WORD = rf" {_ABOUT}{_DESCRIBES}{_FILLER}(?:an? |(?:durch|von) (?:\w+ )+)?$"
_NOT_AN_OBJECT = r"(?<!\bby )(?<!\bin )(?<!\bbefore )"
_ITSELF_AS_SUBJECT = lazy_pattern(_NOT_AN_OBJECT + _ITSELF + _UP_TO_THE_WORD)
_DOCUMENT_AS_SUBJECT = lazy_pattern(_NOT_AN_OBJECT + THIS_DOCUMENT + _UP_TO_THE_WORD)
_PART_AS_SUBJECT = lazy_pattern(rf"(?:some |most |much |all )?{PARTLY}[\w ]*")
_NAMES_ITSELF = lazy_pattern(_ITSELF)
_NAMES_THE_DOCUMENT = lazy_pattern(THIS_DOCUMENT)
_NOT_OF_A_TOPIC = lazy_pattern(rf"\b(?:the |{_VERBS}|now)\b")
_SEQUEL = lazy_pattern(rf"$|{any_word('endings.after', 'grammar.partly')}|(?:{_DOCUMENT}|{_ITS_CONTENT})$")
_BEFORE_A_NAME = tuple(f" {word}" for word in phrases("grammar.by") | {"to", "into", "as", "with"})
_VAGUE_SEQUEL = lazy_pattern(rf"(?:{_DOCUMENT}|only|date|link|\w+ \d+)?(?: \w+ date)?")
_A_POLICY = lazy_pattern(rf"\b{POLICIES}\b")
_BY_THIS = lazy_pattern(rf"(?:by|with|in favou?r of) (?:this$|(?:this|the present) (?:{_DOCUMENT}|one)\b)")
_NEVER_LABELS = ("historical", "moot", " to", " into")  # these count before a colon too
_ADJECTIVES = phrases("endings.ended", "status.deprecated")
_NOUNS = ("successor", "successors", "replacement", "newer version")
_OF_ANOTHER = lazy_pattern(r"(?:for|of|to) (?!this)")
_BLANK = lazy_pattern(
    rf"(?:{one_of('endings.blank', 'unspaced.blank')}|not \w+ed|(?:\w+ )?(?:x{{2,}}|n{{3,}})|if \w+|link to [\w ]+)"
    r"(?: yet| planned| set| so far| at present| at this time| currently)?"
)
_A_HISTORY = lazy_pattern(r"→|->|\b(?:date|then|later|now|since)\b")
_SUPPOSED = lazy_pattern(
    rf"{any_word('grammar.if')}|\bwhere(?:ver)? (?:\w+ ){{0,5}}(?:conflict|differ|prohibit|strict|requir|applicable)"
)
_HAPPENED = lazy_pattern(r"\b(?:was|were|been|had|date)\b|\bif you\b")
_NARROWED = lazy_pattern(rf"{PARTLY}|\b(?:being|only|except|some|most|much)\b|\bfor \w")
_KEEPS_THE_SUBJECT = lazy_pattern(
    r"(?:as of|after|following|since|due to|because of|with|in|on|per|effective|by|which) |\w+ed(?: date)?$"
)
_NAMES_ANOTHER = lazy_pattern(r"\blink\b|\b[a-z]+ \d+|\b0\d+")
_REPLACES = lazy_pattern(rf"{SUPERSEDING}|\b(?:amends|extends)\b")
_CLAUSE_BREAK = lazy_pattern(rf"([,:()\[\]{{}}–—→]|-+>| - |(?<= )(?:{one_of('grammar.and')}|so)(?= ))")

# Sentences in which the document is not the subject.
_AS_OBJECT = rf"(?:{_ITSELF})(?= (?:by|with|in|on|as|since|for new|and|when|because|any\w*|entirely|now)\b|$)"
_REPLACING = "supersedes|supercedes|superseded|replaces|replaced|obsoletes|obsoleted|supplants|takes over from"
_UNDOING = r"(?:revers|revok|retir|deprecat|overrul|abandon|rescind|overturn|revert|cancell?|dropp?|repeal)(?:e?s|ed)"
_REPLACED_BY_ANOTHER = lazy_pattern(rf"\b(?:{_REPLACING}) (?:{_AS_OBJECT})|(?:link|\d) (?:\w+ )?(?:{_REPLACING}) it$")
_DO_NOT_USE = (
    r"(?:do not|don t|no longer|should not|must not) (?:follow|use|do|apply|implement|enforce|recommend|rely on|cite)s?"
)
_TURNED_AWAY = lazy_pattern(
    rf"\b(?:{_UNDOING}|overrides|withdr[ae]wn?|archived|rolled back"
    r"|(?:moved|migrated|switched) (?:away from|on from|off(?: of)?)|(?:replacement|successor) (?:for|of|to)"
    r"|ignore|disregard|stopped \w+ing"
    rf"|precedence over|instead of|decided to (?:drop|reverse|abandon)) {_AS_OBJECT}"
    rf"|^we (?:have |later |since )*(?:{_UNDOING} it|changed our minds?)$"
    r"|^we (?:have |later |since )*(?:went|gone|ended up going|switched) back to "
    r"|(?:^this is|(?<!not )\bviewing|\byou \w+ reading) (?:an? (?:old|outdated|archived)|not the current) version\b"
    r"|\bnewer (?:version of this|decision|adr)\b"
    rf"|(?<!that )(?<!which )(?<!who )\b{_DO_NOT_USE}(?: {_AS_OBJECT}| it$)"
    rf"|^(?:(?:we|you|please|teams|{one_of('endings.before')}) )*{_DO_NOT_USE}(?: for new \w+| any ?more)?$"
)
_SENT_ELSEWHERE = lazy_pattern(
    r"\b(?:see|read|refer to|consult|(?:use|follow) (?=(?:the )?(?:link|\w+ \d)))\b[\w ]* instead(?! of)"
    r"|\b(?:see|refer to|link|\d)\b[\w ]* for (?:the |our )?(?:(?:current|latest|up to date|new) "
    r"(?:guidance|decision|policy|approach|rules?|standard|position))"
    r"|^(?:for )?(?:the |our )?(?:current|latest|new) (?:guidance|decision|policy|approach|rules?|standard|position) "
    r"(?:please )?(?:see|refer to|link|(?:is |lives )(?:now )?(?:\w+ed )?(?:in|at) (?!this|the \w+ below))"
)
_NOT_SO_YET = lazy_pattern(
    r"\b(?:not|never|nothing|no|none|will|would|may|might|could|should|future|any|if|when|once)\b"
)


def signs_in(sentence: str, words: Vocabulary, *, is_notice: bool, topic: frozenset[str]) -> Iterator[Sign]:
    """Yields each sign in a sentence that its own document has ended.

    The sentence is folded, and has the word `link` or `date` in place of each link or date. `topic` holds words that
    stand for the document itself.
    """
    sentence = _without_suppositions(sentence)
    said = words_only(sentence)
    if not said:
        return
    is_a_legend = len(set(words.status_pattern.findall(said))) > 2 and Status.ACCEPTED in words.statuses_in(said)
    if is_a_legend and not (_A_HISTORY.search(sentence) or _HAPPENED.search(said)):
        return
    pieces = _CLAUSE_BREAK.split(sentence)
    clauses = [words_only(piece) for piece in pieces[::2]]
    if any(map(_ending_words(words).search, clauses)):
        yield from _signs_in_clauses(clauses, [*pieces[1::2], ""], words, is_notice, topic)
    if not (is_notice or _NAMES_THE_DOCUMENT.search(said)):
        return
    replaced = _REPLACED_BY_ANOTHER.search(said)
    if replaced and not _NOT_SO_YET.search(said[: replaced.start()]):
        yield None if _NARROWED.search(said) else Status.SUPERSEDED
    if any(map(_TURNED_AWAY.search, clauses)) or (is_notice and _SENT_ELSEWHERE.search(said)):
        yield None


def has_ending(said: str, words: Vocabulary) -> bool:
    """Whether folded words have any word of ending, whatever it is said of."""
    return bool(_ending_words(words).search(said))


def is_without_subject(lead: str) -> bool:
    """Whether the folded words that open a clause name nothing, as "please note" and "as of today" don't."""
    return not lead or bool(_NO_SUBJECT.fullmatch(f"{lead} "))


def _without_suppositions(sentence: str) -> str:
    """Drops each clause such as "it is superseded if the vendor leaves", and all that follows an opening "if"."""
    if not _SUPPOSED.search(words_only(sentence)):
        return sentence
    pieces = _CLAUSE_BREAK.split(sentence)
    for place, clause in enumerate(map(words_only, pieces)):
        condition = _SUPPOSED.search(clause)
        if condition and not (_HAPPENED.search(clause) or NO_LONGER.search(clause)):
            if condition.start() == 0 and not words_only("".join(pieces[:place])):
                return ""
            if not _BLANK.fullmatch(clause):  # "(if any)" stays, as the blank that it is
                pieces[place] = " supposed "
    return "".join(pieces)


def _signs_in_clauses(
    clauses: list[str], breaks: list[str], words: Vocabulary, is_notice: bool, topic: frozenset[str]
) -> Iterator[Sign]:
    """Yields a sign for each word of ending whose clause is about this document. `breaks` has what ends each clause."""
    is_itself = outside_brackets = is_notice  # whether a clause that names no subject is about this document
    for place, (clause, mark) in enumerate(zip(clauses, breaks, strict=True)):
        following = next(filter(None, clauses[place + 1 :]), "")
        is_blank_value = place and breaks[place - 1] == ":" and _BLANK.fullmatch(clause)
        for word in () if is_blank_value else _ending_words(words).finditer(clause):
            lead, rest = clause[: word.start()], clause[word.end() :].strip()
            is_named = _is_its_own_subject(lead, is_notice, topic)
            opens_with_successor = place == 0 and word[0] == "superseded by"
            is_implied = bool(_NO_SUBJECT.fullmatch(lead)) and (is_itself or opens_with_successor)
            if word.lastgroup == "vague":
                is_implied = is_implied and _stands_alone(word[0], clauses[:place], rest, mark, following)
            if (is_named or is_implied) and not _is_harmless(word[0], rest, mark, following):
                yield _kind(word, f"{lead}{rest}", words)
        if mark in (")", "]"):
            is_itself = outside_brackets
        else:
            is_itself = _is_still_itself(clause, mark, is_itself, is_notice, words)
            if mark in ("(", "["):
                outside_brackets = is_itself


def _stands_alone(word: str, earlier: list[str], rest: str, mark: str, following: str) -> bool:
    """Whether a vague word is all that its sentence says, and is not the label of something else."""
    is_first = all(_NO_SUBJECT.fullmatch(f"{clause} ") for clause in earlier if clause)
    is_label = (
        mark == ":" and not rest and following not in ("date", "true", "link") and not word.endswith(_NEVER_LABELS)
    )
    is_whole = _VAGUE_SEQUEL.fullmatch(rest) or (word.endswith(" into") and _A_POLICY.search(rest))
    return is_first and not is_label and word != "history" and bool(is_whole)


def _is_its_own_subject(lead: str, is_notice: bool, topic: frozenset[str]) -> bool:
    """Whether the words before a word of ending name this document as their subject."""
    if not is_notice:
        return bool(_DOCUMENT_AS_SUBJECT.search(lead))
    subject = set(_NOT_OF_A_TOPIC.sub(" ", lead).split())
    is_topic = bool(subject) and subject <= topic
    return bool(is_topic or _ITSELF_AS_SUBJECT.search(lead) or _PART_AS_SUBJECT.fullmatch(lead))


def _is_still_itself(clause: str, mark: str, is_itself: bool, is_notice: bool, words: Vocabulary) -> bool:
    """Whether the document is what the sentence is about, once this clause has been read."""
    if _REPLACES.search(clause):
        return False
    own_name = _NAMES_ITSELF if is_notice else _NAMES_THE_DOCUMENT
    if own_name.match(clause):
        return mark in ("and", "but") or not _NAMES_ANOTHER.search(clause)
    is_label = mark == ":" and len(clause.split()) <= 3 and not re.search(r"^(?:the|old|option|alternative)", clause)
    status = words.status_pattern.match(clause)
    is_status = status and status[0] != "rfc"
    is_neutral = not clause or is_status or _NO_SUBJECT.fullmatch(f"{clause} ") or _KEEPS_THE_SUBJECT.match(clause)
    return is_itself and bool(is_neutral or (is_label and not _NAMES_ANOTHER.search(clause)))


def _is_harmless(word: str, rest: str, mark: str, following: str) -> bool:
    """Whether a word of ending is left blank, is done by this document, or is only a verb or an adjective."""
    takes_a_name = word.endswith(_BEFORE_A_NAME)
    if _BY_THIS.match(f"by {rest}" if word.endswith(" by") else rest) or (word in _NOUNS and _OF_ANOTHER.match(rest)):
        return True
    if (rest, mark) == ("date", ":") and _BLANK.fullmatch(following):
        return True
    value = re.sub(r"^(?:by|on|at|with)\b ?", "", rest)
    if not value and (mark == ":" or takes_a_name or rest):
        return not following or bool(_BLANK.fullmatch(following))
    is_adjective = word in _ADJECTIVES or " " not in word  # as in "Out of date software"
    return bool(_BLANK.fullmatch(value)) or not (takes_a_name or _SEQUEL.match(rest) or not is_adjective)


def _kind(word: re.Match[str], around: str, words: Vocabulary) -> Sign:
    """The retired status that a word gives, or None if it gives none or the words around it narrow it."""
    status = Status.SUPERSEDED if word.lastgroup == "replaced" else words.statuses.get(word[0])
    return status if status in RETIRED and not _NARROWED.search(around) else None


@lru_cache(maxsize=8)
def _ending_words(words: Vocabulary) -> re.Pattern[str]:
    replaced = any_word("supersession.superseded_by", "endings.replaced")
    statuses = whole_words(word for word, status in words.statuses.items() if status in RETIRED)
    return re.compile(
        rf"\b(?:(?P<replaced>{replaced})|{statuses}|{any_word('endings.ended')}|{_DENIED}"
        rf"|(?:{NO_LONGER.pattern})[\w ]*|(?P<vague>{any_word('endings.vague')}))"
    )
