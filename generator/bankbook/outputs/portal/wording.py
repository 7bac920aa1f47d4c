"""The portal's words for readers. Files and JSON keep their own."""

import datetime as dt

from markupsafe import Markup, escape

from bankbook.model.catalog import Catalog
from bankbook.model.record import Record, RecordType
from bankbook.model.scope import relieves_nothing
from bankbook.model.standing import Standing, standing
from bankbook.text.exception_terms import meant_for


def type_name(record_type: RecordType) -> str:
    """The word for one Record of a type."""
    return "Policy" if record_type is RecordType.POLICY_RULE else record_type.value


def type_plural(record_type: RecordType) -> str:
    """The word for several Records of a type."""
    return "Policies" if record_type is RecordType.POLICY_RULE else record_type.plural


def short_name(record: Record) -> str:
    """What people call a Record for short: its first alias, or its ADR's number. Empty if it has neither."""
    if record.aliases:
        return record.aliases[0]
    if record.type is RecordType.DECISION and 0 < len(record.number) < 7:  # a longer one is a date
        return f"ADR {record.number}"
    return ""


def kind_of(record: Record) -> str:
    """A Record's type with its short name, as in "Policy SEC-4" or "ADR 7"."""
    if record.aliases:
        return f"{type_name(record.type)} {record.aliases[0]}"
    return short_name(record) or type_name(record.type)


def limited_to(exception: Record, lead: str = ", ") -> Markup:
    """An Exception's paths and Checks in words, with each as code. Empty if it has none."""
    return Markup(meant_for(exception, lead, Markup('<code class="bb-limit">{}</code>').format))


def whom_and_when(exception: Record) -> Markup:
    """An Exception's reference, whom it is for, how long, and for which paths and Checks."""
    whom = ", ".join(exception.applies_to) or "everyone"
    end = f"through {exception.effective_to}" if exception.effective_to else "with no last day"
    return escape(f"{short_name(exception)} for {whom}, {end}".lstrip()) + limited_to(exception)


def standing_word(record: Record, day: dt.date) -> str:
    """What a Record's badge says. A retired one says how it was retired."""
    state = standing(record, day)
    return str(record.status).capitalize() if state is Standing.RETIRED else state.label


def tab_warning(catalog: Catalog, record: Record, day: dt.date) -> str:
    """What goes before a Record's title in the browser's tab, bookmarks and link previews. Nothing, if it binds."""
    match standing(record, day):
        case Standing.IN_FORCE if record.type is RecordType.EXCEPTION and relieves_nothing(catalog, record, day):
            return "Relieves nothing: "
        case Standing.IN_FORCE:
            return ""
        case Standing.UNKNOWN:
            return "Status unknown: "
        case _:
            return f"{standing_word(record, day)}: "
