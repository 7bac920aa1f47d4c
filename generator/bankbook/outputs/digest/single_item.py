"""Any one Record or Memory as text, for `show` and for agents. What keeps it from binding is said first."""

from bankbook.model.edition import UNPUBLISHED_WORDS, Edition
from bankbook.model.memory import NOT_BINDING, Memory
from bankbook.model.record import Record, RecordType
from bankbook.model.scope import relieves_nothing, why_no_relief
from bankbook.model.standing import standing, why_not_in_force
from bankbook.outputs.digest.entries import entry, fact
from bankbook.outputs.digest.plain import to_text


def record_as_text(record: Record, edition: Edition) -> tuple[str, str]:
    """Gives a warning if the Record doesn't bind (otherwise an empty string), and the Record's text."""
    written = entry(record, edition)
    state = fact("Standing", f"{standing(record, edition.day).label.lower()}, as of {edition.day}")
    blocks = [*written.head[1:3], state, *written.head[3:]]
    if record.paths:
        blocks.append(fact("Paths", ", ".join(record.paths)))
    if record.checks:
        blocks.append(fact("Checks", ", ".join(record.checks)))
    if record.checks_left_out:
        blocks.append(fact("Checks left out", "some Checks, or the paths that limit them, are withheld or unreadable"))
    if not record.for_agents:
        blocks.append(fact("For agents", "no, which changes nothing about whom it binds"))
    if record.from_settings:
        blocks.append(fact("From the settings, not the file", ", ".join(record.from_settings)))
    blocks += (*written.exceptions, *written.body)
    return warning_for(record, edition), f"{record.title}\n{to_text(blocks)}"


def warning_for(record: Record, edition: Edition) -> str:
    """Paragraphs that say why a Record's text may not bind today, or nothing."""
    if not edition.past_notes:
        return _warning(record, edition)
    commit = edition.catalog.sources[record.source].commit
    history = f"HISTORY: this is how it stood on {edition.day}, at commit {commit}. It may differ today."
    return f"{history}\n\n{_warning(record, edition)}"


def _warning(record: Record, edition: Edition) -> str:
    catalog, day = edition.catalog, edition.day
    why_not = why_not_in_force(record, day)
    if not why_not:
        is_idle = record.type is RecordType.EXCEPTION and relieves_nothing(catalog, record, day)
        return f"This Exception relieves nothing, because {why_no_relief(catalog, record)}.\n\n" if is_idle else ""
    sentences = [f"NOT IN FORCE ({standing(record, day)}): this {record.type} {why_not}."]
    successors = catalog.successors(record)
    named = [("Its successor is", one) for one in successors[:1]]
    named += [("It is also superseded by", one) for one in successors[1:]]
    later = [one for one in catalog.chain_ends(record) if one.id not in record.successors]
    is_one_chain = len(later) == len(successors) == 1
    leads_to = "The chain of successors ends at" if is_one_chain else "One chain of successors leads to"
    named += [(leads_to, one) for one in later]
    for lead, other in named:
        state = why_not_in_force(other, day) or "is in force"
        sentences.append(f"{lead} {other.id}, “{other.title}”, which {state}.")
    if catalog.leads_to_unpublished(record):
        sentences.append(f"The chain of successors leads to {UNPUBLISHED_WORDS}.")
    return " ".join(sentences) + "\n\n"


def memory_as_text(memory: Memory) -> tuple[str, str]:
    """Gives the warning that a Memory doesn't bind, and the Memory's text."""
    facts = {
        "Id": memory.id,
        "Its copies' ids": ", ".join(memory.aliases),
        "Kind": ", ".join(memory.kinds),
        "Project": ", ".join(filter(None, memory.projects)),
        "Time": memory.time,
        "Tags": ", ".join(memory.tags),
        "Files": ", ".join(memory.files),
        "Related": ", ".join(memory.links),
    }
    lines = "".join(f"{label}: {value}\n" for label, value in facts.items() if value)
    return f"NOT BINDING. {NOT_BINDING}\n\n", f"{memory.title}\n{lines}\n{memory.text}\n"
