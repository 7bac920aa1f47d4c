"""Front matter fields to a Record. A value with one reading is taken, with a warning if its form isn't canonical."""

import datetime as dt
import re
from dataclasses import dataclass

from bankbook.markup.frontmatter import Field, Shape, quote
from bankbook.model.finding import Problem, error, warning
from bankbook.model.record import FACET_PATTERN, ID_PATTERN, Record, RecordType, Relation, Status, derive_id
from bankbook.model.reviews import REVIEW_FREQUENCY
from bankbook.sources.bank import keys
from bankbook.sources.control_ids import as_texts
from bankbook.sources.path_keys import AFFECTS, PATHS, paths_in
from bankbook.sources.rule_keys import (
    are_checks_left_out,
    checks_in,
    clauses_in,
    controls_in_fields,
    flat_controls,
    is_for_agents,
    limits_relief,
)
from bankbook.text.cycles import cycle_in_value
from bankbook.text.dates import DateError, parse_date
from bankbook.text.words import did_you_mean

FORM = "canonical-form"
ALIASES = "aliases"  # to ltm it is a key of the author's own, so it stays among those too
_RELATION = re.compile(r"(?P<name>[A-Za-z_-]+) ?:: ?(?P<id>\S+)")
_REQUIRED = {"title": "title: What was decided", "status": "status: proposed", "date": "date: YYYY-MM-DD"}


@dataclass(frozen=True)
class BankRules:
    """What reading a Record needs to know of its Bank."""

    name: str
    facet_prefixes: tuple[str, ...]  # empty if memory-bank.yaml is broken there
    custom_keys: frozenset[str] = frozenset()


class HeaderReader:
    """Reads one Record's fields, and adds what is wrong with them to `problems`."""

    def __init__(self, fields: list[Field], rules: BankRules, problems: list[Problem]) -> None:
        self.rules, self.problems = rules, problems
        self.is_garbled = any(problem.rule in ("frontmatter", "limit") for problem in problems)
        self.fields: dict[str, Field] = {}
        for written in fields:
            name = written.name if written.name in keys.KNOWN_KEYS else written.key
            if name in self.fields:
                message = f"{name} is given twice, here and on line {self.fields[name].line}; keep one"
                problems.append(error(written.line, "frontmatter", message))
                continue
            self.fields[name] = written
            if name != written.key:
                self._warn(name, f"write the key {written.key} as {name}")

    def record(self, folder_type: RecordType, path: str) -> Record:
        """The Record that the fields describe, without any value that can't be read."""
        self._check_presence()
        self._check_empty_scope()
        self._check_hidden_bounds()
        self._check_schema_and_type(folder_type)
        start, end = self._date("effective_from"), self._date("effective_to")
        if start and end and end < start:
            self._fail("effective_to", f"effective_to ({end}) is before effective_from ({start}); correct one of them")
        successors = self._ids("superseded_by")
        if len(successors) > 1:
            self._fail("superseded_by", "superseded_by takes one id; name the one Record that replaces this")
        is_exception = folder_type is RecordType.EXCEPTION
        return Record(
            id=self._id() or derive_id(self.rules.name, path),
            type=folder_type,
            title=self._prose("title"),
            status=self._status(),
            source=self.rules.name,
            path=path,
            summary=self._prose("summary"),
            aliases=self._values(ALIASES),
            date=self._date("date"),
            effective_from=start,
            effective_to=end,
            last_confirmed=self._date("last_confirmed"),
            review_by=self._date("review_by"),
            review_months=cycle_in_value(" ".join(self._values(REVIEW_FREQUENCY))),
            supersedes=self._ids("supersedes"),
            superseded_by=successors[0] if successors else None,
            applies_to=self._facets("applies_to"),
            paths=paths_in(self.fields.values()),
            controls=as_texts(controls_in_fields(self.fields.values(), self.problems)),
            checks=checks_in(self.fields.values()),
            checks_left_out=are_checks_left_out(self.fields.values(), is_exception=is_exception),
            clauses=clauses_in(self.fields.values(), self.problems) if is_exception else (),
            for_agents=is_for_agents(self.fields.values(), self.problems),
            owners=self._facets("owners"),
            tags=self._list("tags"),
            source_refs=self._list("source_refs"),
            related=self._related(),
            promoted_from=self._text("promoted_from") or None,
            promoted_to=self._text("promoted_to") or None,
            extra={key: one for key, one in self._extra().items() if not (is_exception and limits_relief(key))},
        )

    def _fail(self, key: str, message: str, rule: str = "schema") -> None:
        self.problems.append(error(self.fields[key].line if key in self.fields else 1, rule, message))

    def _warn(self, key: str, message: str, rule: str = FORM) -> None:
        self.problems.append(warning(self.fields[key].line if key in self.fields else 1, rule, message))

    def _values(self, key: str) -> tuple[str, ...]:
        return self.fields[key].values if key in self.fields else ()

    def _check_presence(self) -> None:
        if self.is_garbled:  # the key may be on the line that couldn't be read
            return
        for key, example in _REQUIRED.items():
            if not self._values(key) and not (key == "title" and self._prose(key)):
                self._fail(key, f"{key} is required; add a line such as `{example}`")
        if missing := [key for key in ("schema", "id", "memory_type") if not self._values(key)]:
            moves = " Until then its id, and so its address, changes if the file moves." if "id" in missing else ""
            self._warn(
                missing[0], f"it has no {', '.join(missing)}; `bankbook fmt` adds what is missing.{moves}", "schema"
            )

    def _check_empty_scope(self) -> None:
        """A Facet that YAML took for something else would leave the Record binding everyone."""
        written = self.fields.get("applies_to")
        if written is None or written.values or written.scrubbed:
            return
        strays = [key for key in self.fields if key in self.rules.facet_prefixes and key not in self.rules.custom_keys]
        has_blank_item = written.shape is Shape.LIST and not re.match(r"\[\s*\]", written.raw)
        if strays or has_blank_item or re.match(r"[!#&]\w", written.raw):
            message = "applies_to is empty, which means org-wide, but a Facet seems meant; write it as [prefix:value]"
            self._fail("applies_to", f"{message}, or leave the key out")

    def _check_hidden_bounds(self) -> None:
        for key in ("status", "applies_to", "effective_from", "effective_to", "superseded_by"):
            if key in self.fields and self.fields[key].scrubbed:
                message = f"{key} decides who is bound and when, so none of it can be private; state it openly"
                self._fail(key, f"{message}, and hide the Record's text with the withhold setting", "private-span")

    def _check_schema_and_type(self, folder_type: RecordType) -> None:
        if (version := self._text("schema")) not in ("", "1"):
            self._fail("schema", f"schema {version} is not known; write `schema: 1`, or upgrade Bankbook")
        if (written := self._text("memory_type")) in ("", folder_type):
            return
        named = next((one for one in RecordType if one.lower() == re.sub(r"[\s_-]", "", written.lower())), None)
        if named is None:
            self._fail("memory_type", f"memory_type {written!r} is not a type; use one of {', '.join(RecordType)}")
        elif named is folder_type:
            self._warn("memory_type", f"write memory_type as {named}")
        else:
            message = f"memory_type is {named}, but this is the {folder_type} folder; move the file or change the key"
            self._fail("memory_type", message, "folder-type")

    def _text(self, key: str) -> str:
        values = self._values(key)
        if len(values) > 1 or (values and self.fields[key].nested):
            self._fail(key, f"{key} takes one value; write `{key}: value` on one line")
        elif values and self.fields[key].shape is Shape.LIST:
            self._warn(key, f"{key} takes one value; drop the brackets")
        return values[0] if values else ""

    def _prose(self, key: str) -> str:
        """YAML gives a meaning to brackets, braces and marks that an author meant as words."""
        written = self.fields.get(key)
        if not written or written.quoted or written.repaired or written.line != written.last_line or not written.raw:
            return self._text(key)
        if written.shape is not Shape.SCALAR or written.raw[0] in "!&" or re.search(r"(?:^|\s)#\w", written.raw):
            self._warn(key, f"YAML does not read all of this {key} as text; put it in quotes")
            return written.raw
        return written.text or (written.raw if key == "title" and written.raw.lower() == "null" else "")

    def _id(self) -> str | None:
        written = self._text("id")
        if written and not ID_PATTERN.fullmatch(written):
            self._fail("id", f"id {written!r} must be 10 letters, digits, _ or -; or delete it and run `bankbook fmt`")
            return None
        return written

    def _status(self) -> Status | None:
        written = self._text("status")
        status = next((one for one in Status if one == written.lower()), None)
        if written and not status:
            message = f"status {written!r} is not one of {', '.join(Status)}; use one of those."
            self._fail("status", message + did_you_mean(written, Status))
        elif status and written != status:
            self._warn("status", f"write the status as {status}")
        return status

    def _date(self, key: str) -> dt.date | None:
        if not (written := self._text(key)):
            return None
        try:
            day = parse_date(written)
        except DateError as reason:
            self._fail(key, f"{key}: {written} {reason}")
            return None
        if written != day.isoformat():
            self._warn(key, f"{key}: {written} was read as {day}; write it that way")
        return day

    def _list(self, key: str) -> tuple[str, ...]:
        values = self._values(key)
        if not values:
            return ()
        written = self.fields[key]
        if written.shape is not Shape.LIST:
            text = written.text.removeprefix("[").removesuffix("]") if written.repaired else written.text
            values = tuple(filter(None, (item.strip().strip("\"'") for item in text.split(","))))
        is_canonical = written.shape is Shape.LIST and written.line == written.last_line
        if not is_canonical and key in keys.LIST_KEYS:
            self._warn(key, f"write {key} on one line in brackets; `bankbook fmt` does it", "canonical-list")
        return tuple(dict.fromkeys(values))

    def _ids(self, key: str) -> tuple[str, ...]:
        ids = self._list(key)
        for wrong in (one for one in ids if not ID_PATTERN.fullmatch(one)):
            self._fail(key, f"{key} names {wrong!r}, which is not an id; use the other Record's 10-character id")
        return tuple(one for one in ids if ID_PATTERN.fullmatch(one))

    def _facets(self, key: str) -> tuple[str, ...]:
        facets = []
        declared = self.rules.facet_prefixes
        for written in self._list(key):
            prefix, colon, value = (part.strip(" \u200b\u2060") for part in written.partition(":"))
            facet = f"{prefix.lower()}:{value}"
            has_stray_bracket = self.fields[key].repaired and value.count("[") != value.count("]")
            if not colon or has_stray_bracket or not FACET_PATTERN.fullmatch(facet):
                example = f"{declared[0] if declared else 'team'}:name"
                advice = f"; for org-wide, leave {key} out" if key == "applies_to" else ""
                self._fail(key, f"{written!r} in {key} is not a Facet; write prefix:value, such as {example}{advice}")
            elif declared and prefix.lower() not in declared:
                message = (
                    f"{prefix} is not a declared prefix; use one of {', '.join(declared)}, or add it to facet_prefixes"
                )
                self._fail(key, f"{facet}: {message}", "facet-prefix")
            elif any(re.search(rf"[\s,;|/&+]{other}:", value) for other in declared):
                self._fail(key, f"{written!r} in {key} looks like two Facets; write them as [first, second]")
            else:
                facets.append(facet)
                if facet != written:
                    self._warn(key, f"write the Facet {written!r} as {facet}")
        return tuple(dict.fromkeys(facets))

    def _related(self) -> tuple[Relation, ...]:
        links = []
        for written in self._list("related"):
            parts = _RELATION.fullmatch(written)
            if not parts or not ID_PATTERN.fullmatch(parts["id"]):
                self._fail(
                    "related", f"{written!r} in related must be relation::id, such as constrained_by::a1B2c3D4e5"
                )
                continue
            links.append(Relation(parts["name"].lower().replace("-", "_"), parts["id"]))
            if str(links[-1]) != written:
                self._warn("related", f"write {written!r} as {links[-1]}")
        return tuple(dict.fromkeys(links))

    def _extra(self) -> dict[str, tuple[str, ...]]:
        others = {key: written for key, written in self.fields.items() if key not in keys.KNOWN_KEYS}
        for key, written in others.items():
            if written.nested and written.name == AFFECTS and (globs := paths_in([written])):
                flat = f"{PATHS}: [{', '.join(quote(glob, in_list=True) for glob in globs)}]"
                self._fail(key, f"{key} is nested, which ltm refuses in a Bank; write `{flat}`", "frontmatter")
            elif written.nested and (items := flat_controls(written) or checks_in([written])):
                flat = f"{key}: [{', '.join(quote(one, in_list=True) for one in items)}]"
                self._warn(key, f"{key} is nested, which ltm refuses in a Bank; write `{flat}`", "canonical-list")
            elif written.nested:
                self._fail(key, f"{key} is nested; give it one value, or a list of values", "frontmatter")
            elif written.shape is Shape.LIST and written.line != written.last_line:
                self._warn(key, f"write {key} on one line in brackets; `bankbook fmt` does it", "canonical-list")
            if key in self.rules.custom_keys:
                continue
            advice = "rename it, or list it under custom_keys in memory-bank.yaml if it is meant"
            if likely := keys.likely_binding_key(written, set(self.fields)):
                self._fail(key, f"{key} looks like {likely}, which decides who is bound and when; {advice}")
            elif likely := keys.likely_other_key(written, set(self.fields)):
                self._warn(key, f"{key} looks like {likely}; {advice}", "schema")
        return {key: written.values for key, written in others.items() if written.values}
