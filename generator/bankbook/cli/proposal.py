"""The end of `new` and `promote`: the Proposal is written, and the user is told what it still needs."""

from bankbook.authoring.new import Proposal
from bankbook.cli.terminal import note
from bankbook.markup.outline import parse_body
from bankbook.model.record import RecordType
from bankbook.system.files import shown, write_atomically


def write_proposal(made: Proposal, *, dry_run: bool = False) -> None:
    """Writes or prints a Proposal, and says what it still needs."""
    if dry_run:
        print(made.text, end="")
        note(f"Nothing was written. It would be {shown(made.path)}.")
    else:
        write_atomically(made.path, made.text.encode())
        print(shown(made.path))
    note(*made.notes)
    if not made.record.applies_to:
        note("It has no Facets, so once accepted it binds the whole organisation. Narrow it with applies_to.")
    if any(":" not in href and href[0] != "#" for href, _, _ in parse_body(made.text).references):
        note("Its relative links were written for another folder; `bankbook validate` lists those to mend.")
    if made.record.type is RecordType.EXCEPTION and not made.record.rule_ids:
        note("Before it is accepted, name its PolicyRule: `related: [constrained_by::ID]`.")
    if not dry_run:
        note(f"It is a Proposal, and binds nobody until `bankbook accept {made.record.id}`.")
