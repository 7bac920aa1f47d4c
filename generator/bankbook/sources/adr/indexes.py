"""Tells a README or an index page that is itself a policy from one that only introduces its folder."""

from pathlib import Path

from bankbook.markup.outline import elements_of
from bankbook.model.formats import format_of
from bankbook.sources.adr.adr_text import ParsedAdr
from bankbook.system.files import walk
from bankbook.text.languages import any_word, one_of
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

# In the singular, and perhaps as the end of a compound: "Backup policy", "Passwortrichtlinie".
_NAMES_ONE_POLICY = lazy_pattern(rf"{one_of('names.policy')}\b")
_DUTY = lazy_pattern(any_word("grammar.duty"))
_MANY_DUTIES = 3  # any page may tell its readers of one or two things that they must do
_LONGEST_INTRODUCTION = 300  # words


def is_a_policy(path: Path, parsed: ParsedAdr, *, is_at_the_top: bool) -> bool:
    """Judges a file that is named as a README or an index. `is_at_the_top` says that it is the Source's own."""
    header, body = parsed.header, parsed.body
    if header is None or header.not_a_rule:
        return False
    if header.record.status:
        return True
    neighbours = (file.path for file in walk(path.parent) if file.path != path and format_of(file.path.name))
    is_alone = next(neighbours, None) is None
    has_policys_title = bool(_NAMES_ONE_POLICY.search(bare(header.record.title)))
    words = bare(" ".join(elements_of(body.html).itertext()))
    duties = len(_DUTY.findall(words))
    if is_at_the_top:
        return duties > 0 if is_alone else has_policys_title and duties >= _MANY_DUTIES
    if has_policys_title:
        return True
    if not path.name.lower().startswith("readme"):
        return is_alone or duties >= _MANY_DUTIES or len(words.split()) > _LONGEST_INTRODUCTION
    # Most READMEs say what a folder holds, or how to run a tool.
    if "<pre" in body.html:
        return is_alone and duties >= _MANY_DUTIES
    return is_alone and (duties > 0 or len(body.headings) > 1)
