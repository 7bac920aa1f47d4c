"""An agent is given the same requirements as a policy's page shows."""

import pytest

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.load import load
from bankbook.markup.render import render
from bankbook.markup.requirements import find_requirements
from bankbook.outputs.rules.wording import requirements_of
from bankbook.settings.project import find_project
from support.banks import DAY, configure, id_of
from support.running import shared


def requirements(bank, body, kind="PolicyRule"):
    bank.add("a", kind, body)
    edition = bank.edition()
    return requirements_of(edition.catalog.by_id[id_of("a")], edition.prose[id_of("a")])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "You must not:\n\n- share keys\n  - even briefly\n- log them",
            ["You must not: • (share keys • even briefly) • log them"],
        ),
        (
            "## Staff\n\nYou must ask.\n\n## Guests\n\nYou must ask.",
            ["Staff › You must ask.", "Guests › You must ask."],
        ),
        ("## Requirements\n\n- [You MUST say hello](#you-must-greet).\n\n### You MUST greet", ["You MUST greet"]),
        ("Logs must be kept.\n\n| Log | Days |\n|---|---|\n| Audit | 90 |", ["Logs must be kept."]),
        ("~~You must fax it.~~\n\nYou must mail it.\n\n```\nyou must not run this\n```", ["You must mail it."]),
        (
            "It must have:\n\n```\ntls: 1.3\n```\n\nIt must not be root.\n\n- It must run:\n  ```\n  a\n  b\n  ```",
            ["It must have: • tls: 1.3", "It must not be root. • (It must run: • [code in the full text])"],
        ),
        ("You must verify.\n\n## Bad example\n\nYou must set verify=False.", ["You must verify."]),
        ("## Rule\n\nLog JSON. It must parse.\n\n## Why\n\nNoise.", ["Log JSON. It must parse."]),
        ("## Rule\n\nLog JSON.\n\n## Why\n\nWe must search it.", ["Log JSON.", "Why › We must search it."]),
        ("## Purpose\n\nQuiet.\n\n## Policy\n\nLog JSON.", ["Log JSON."]),
        ("Log JSON.\n\n## Examples\n\nYou must see this one.", ["Log JSON."]),
        ("## Context\n\nNoise.\n\n## Decision\n\nLog JSON.", ["Log JSON."]),
    ],
)
def test_a_rules_requirements(bank, body, expected):
    assert requirements(bank, body) == expected


def test_a_decision_gives_its_outcome_and_not_its_options(bank):
    body = "## Options\n\nIt must be cron.\n\n## Decision Outcome\n\nKafka.\n\n### Consequences\n\nIt must be run."
    assert requirements(bank, body, "Decision") == ["Kafka."]


@pytest.mark.parametrize("folder", ["homeoffice/docs/standards", "scs-standards/Standards"])
def test_real_standards_give_what_their_pages_show(folder):
    configure(sources=[{"path": str(shared(f"corpora/more/{folder}")), "type": "PolicyRule"}])
    edition, compared = edition_of(load(find_project()), DAY), 0
    for record in (one for one in edition.catalog.records if one.type == "PolicyRule"):
        rendered = render(edition.bodies[record.id])
        on_page = {
            (one.section, one.text): one.text.replace(" · ", "; ") for one in find_requirements(rendered.html)[1]
        }
        given = requirements_of(record, rendered.blocks)
        assert all(any(text in line for line in given) for text in on_page.values()), record.title
        assert not on_page or len(given) == len(on_page), record.title
        compared += len(on_page)
    assert compared > 100
