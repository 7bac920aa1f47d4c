import pytest

from bankbook.sources.control_ids import controls_in
from support.banks import id_of, write
from support.documents import corpus_of
from support.running import SHARED, run, run_json


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CC6.1, CC6.10 and A1.2", ["CC6.1", "CC6.10", "A1.2"]),
        ("A.8.28 — Coding for 1.5 years / A.5.17 (Secrets)", ["A.8.28", "A.5.17"]),
        (
            "SOC2 CC6.2/CC6.3 | HIPAA §164.308(a)(3)(ii)(B)",
            ["SOC 2: CC6.2", "SOC 2: CC6.3", "HIPAA: 164.308(a)(3)(ii)(B)"],
        ),
        (
            "ISO/IEC 27001:2022 A.5.18; NIST SP 800-53 Rev. 5 AC-2 (3)",
            ["ISO 27001:2022: A.5.18", "NIST 800-53 Rev 5: AC-2(3)"],
        ),
        ("TSC: CC6.1; SOC 2 TSC CC6.2", ["SOC 2: CC6.1", "SOC 2: CC6.2"]),
        ("Travel Rule: 31 CFR § 1010.410(f)", ["Travel Rule: 1010.410(f)"]),
        ("CC1.1-1.2 CC6.1 AC-2 to AC-3", ["CC1.1", "CC1.2", "CC6.1", "AC-2", "AC-3"]),
        ("iso27001:A.9.1", ["ISO 27001: A.9.1"]),
        ("ISO 27001 Annex A 5.1, 5.2", ["ISO 27001: A.5.1", "ISO 27001: A.5.2"]),
        ("PCI DSS 8.3.6", ["PCI DSS: 8.3.6"]),
        ("PCI-8.3.6", ["PCI DSS: 8.3.6"]),
        ("PCI-01, SOX-3", ["PCI-01", "SOX-3"]),
        ("PCI DSS 4.0 Requirement 8.3.6", ["PCI DSS v4.0: 8.3.6"]),
        ("PCI DSS 3.2.1: 8.2.3", ["PCI DSS v3.2.1: 8.2.3"]),
        ("GDPR Art. 32; NIST CSF 2.0 PR.AA-01", ["GDPR: Art. 32", "NIST CSF v2.0: PR.AA-01"]),
        ("CC6.1 (access), AC.L2-3.1.1", ["CC6.1", "AC.L2-3.1.1"]),
        ("Acme: SEC-1, SEC-2", ["Acme: SEC-1", "Acme: SEC-2"]),
        ("CC7.3–CC7.5, 3.1.9-3.1.10", ["CC7.3", "CC7.4", "CC7.5", "3.1.9", "3.1.10"]),
        ("CC6.1 (not applicable), CC6.2 (planned), CC6.3 - Planned and reviewed", ["CC6.3"]),
        ("CC1.1 to CC1.4, except CC1.2 and CC1.3; CC2.1", ["CC1.1", "CC1.4", "CC2.1"]),
        ("PCI DSS 8.1-8.3 (excluding 8.2)", ["PCI DSS: 8.1", "PCI DSS: 8.3"]),
        ("ISO 27001 A.5.24 · KVKK md. 12, 13", ["ISO 27001: A.5.24"]),
        ("SOC 2 Type 2 · PCI DSS Level 1 · NIST CSF 2.0 · OWASP ASVS 5.0", []),
        ("MFA, TLS 1.2, S3 buckets, 2FA, 50/93 done, 2024-01-01", []),
    ],
)
def test_ids_are_read_as_people_write_them(text, expected):
    assert list(map(str, controls_in(text))) == expected


def front(keys):
    return f"---\n{keys}\n---\n# Access\n\nAdmins must use MFA.\n"


def top(lines):
    return f"# Access\n\n{lines}\n\n## Policy\n\nAdmins must use MFA.\n"


def below(sections):
    return f"# Access\n\n## Policy\n\nAdmins must use MFA, as CC1.1 asks.\n\n{sections}\n"


DOCUMENTS = {
    front("controls: [CC6.1, 8.10, KSI-IAM-MFA]"): ("CC6.1", "8.10", "KSI-IAM-MFA"),
    front("controls: CC6.1, CC6.2"): ("CC6.1", "CC6.2"),
    front("satisfies:\n  TSC: [CC6.1]\n  Acme: [SEC-1]"): ("SOC 2: CC6.1", "Acme: SEC-1"),
    front("controls:\n  pci: ['8.3']\n  iso27002: ['8.3']"): ("PCI DSS: 8.3", "ISO 27002: 8.3"),
    front("compliance:\n  soc2:\n    CC6.1: Replaces CC5.1\n    CC6.2: false"): ("SOC 2: CC6.1",),
    front("controls:\n- {framework: SOC 2, id: CC6.1, note: A1.1}\n- {id: CC6.2, status: planned}"): ("SOC 2: CC6.1",),
    front("controls: {implemented: [CC6.1], not_applicable: [CC6.2], planned: {soc2: [CC6.3]}}"): ("CC6.1",),
    front("controls:\n  CC6.1: {gaps: none, note: N/A}\n  CC6.2: {title: Keys, status: Gap}"): ("CC6.1",),
    front("controls:\n- {id: CC6.1, status: met}\n- {id: CC6.2, applicable: no}"): ("CC6.1",),
    below(
        "## Control mapping\n\n| Framework | Control | Status | Notes |\n|-|-|-|-|\n| SOC 2 | CC7.1 | N/A | |\n"
        "| | CC7.2 | Out of scope | |\n| | CC7.3 | Gap (Q3) | |\n| | CC7.4 | No | |\n| | CC7.5 | Yes | N/A |"
    ): ("SOC 2: CC7.5",),
    below("## SOC 2 mapping\n\n- CC6.1\n- Out of scope:\n  - CC6.2\n\n### Gaps\n\n- CC6.3"): ("SOC 2: CC6.1",),
    front("nist_controls: [AC-2(1)]\ncontrols: [ac-2.1]"): ("NIST: AC-2(1)",),
    front("controls: true\nstandards: [RFC-2119]\nversion_control: '1.2'"): (),
    top("**Owner:** Ana · **Frameworks:** SOC 2 CC9.2 · ISO 27001 A.5.19"): ("SOC 2: CC9.2", "ISO 27001: A.5.19"),
    top("**SOC 2 Criteria:** CC6.1, ~~CC6.2~~"): ("SOC 2: CC6.1",),
    top("Controls: <private>CC6.2,</private> CC6.3"): ("CC6.3",),
    top("| | |\n|---|---|\n| Status | Approved |\n| **ISO 27001 Controls** | A.5.15 — Access |"): (
        "ISO 27001: A.5.15",
    ),
    top("- Status: Approved\n- Controls:\n  - CC6.1\n  - CC6.2"): ("CC6.1", "CC6.2"),
    top("| Owner | Status | Controls |\n|---|---|---|\n| Ana | Approved | CC6.1 |"): ("CC6.1",),
    below("## Applicable controls\n\n* **SOC 2**: CC6.1\n* PCI DSS:\n  * 8.3.6\n* 1.2 of our handbook"): (
        "SOC 2: CC6.1",
        "PCI DSS: 8.3.6",
    ),
    below("## 4.1 Applicable standards\n\n### From the HIPAA Security Rule\n\n* 164.308(a)(8) - Evaluation"): (
        "HIPAA: 164.308(a)(8)",
    ),
    below("## Standards compliance\n\n| Section | Framework | Control |\n|-|-|-|\n| 3.1 | PCI DSS | 7.2.1 |"): (
        "PCI DSS: 7.2.1",
    ),
    below("## Remote access *(NIST CSF: PR.AC-3)*\n\nUse the VPN.\n\n## Ciphers (TLS 1.2)"): ("NIST CSF: PR.AC-3",),
    below("## Security controls\n\n- SOC 2 CC6.1 audits are yearly.\n\n## Controls\n\n- AC-1: Lock doors."): (),
}


def test_a_document_gives_its_controls_in_its_header_or_in_a_mapping():
    for number, text in enumerate(DOCUMENTS):
        write(f"adr/access-{number}.md", text)
    records = {record.path: record for record in corpus_of(type="PolicyRule").catalog.records}
    assert {text: records[f"access-{number}.md"].controls for number, text in enumerate(DOCUMENTS)} == DOCUMENTS


def test_a_controls_status_is_not_the_documents():
    write("adr/access.md", front("controls:\n- {id: CC6.1, status: planned}"))
    corpus = corpus_of(type="PolicyRule", default_status="accepted")
    assert ([one.status for one in corpus.catalog.records], corpus.findings) == (["accepted"], [])


def test_checks_and_for_agents_are_read_and_what_is_unclear_is_reported():
    write("adr/office.md", front('for_agents: No\nchecks: ["ruff:S324", "no-text:a{1,2}"]'))
    write("adr/odd.md", front("for_agents: maybe\nsatisfies:\n  everything: always"))
    corpus = corpus_of(type="PolicyRule", default_status="accepted")
    assert {one.path: (one.for_agents, one.checks) for one in corpus.catalog.records} == {
        "office.md": (False, ("ruff:S324", "no-text:a{1,2}")),
        "odd.md": (True, ()),
    }
    assert [(one.rule, one.line) for one in corpus.findings] == [("for-agents", 2), ("controls", 3)]


@pytest.mark.parametrize(
    ("keys", "paths"),
    [
        ('files: ["**/handlers/*.ts"]', ("**/handlers/*.ts",)),
        ("rules: true\nfiles: [package.json]", ("package.json",)),
        ("files: [diagram.png]", ()),
    ],
)
def test_archgates_files_are_paths_and_attachments_are_not(keys, paths):
    write("adr/0001-thin.md", front(f"status: accepted\n{keys}"))
    (record,) = corpus_of().catalog.records
    assert record.paths == paths


def test_a_banks_nested_controls_are_read_and_fmt_makes_them_flat(bank):
    path = bank.add("a", "PolicyRule", "Use MFA.", satisfies="\n  TSC:\n    - CC6.1\n    - CC6.2", for_agents="false")
    assert bank.findings() == [("warning", "canonical-list")]
    run("fmt")
    assert 'satisfies: ["TSC: CC6.1", "TSC: CC6.2"]\n' in path.read_text()
    assert bank.findings() == []
    header = run_json("show", id_of("a"))
    assert (header["controls"], header["for_agents"]) == (["CC6.1", "CC6.2"], False)
    assert header["controls_in_full"] == ["SOC 2: CC6.1", "SOC 2: CC6.2"]


@pytest.mark.skipif(not SHARED.is_dir(), reason="the outside data is absent")
def test_a_real_set_gives_the_two_policies_that_meet_a_control():
    folder = SHARED / "corpora/policies/comply/themes/comply-soc2/policies"
    for path in folder.glob("*.md"):
        write(f"adr/{path.name}", path.read_bytes())
    corpus_of(type="PolicyRule", default_status="accepted")
    for arguments in (["controls=CC6.1"], ["--text", "CC6.1"]):
        assert sorted(one["path"] for one in run_json("query", *arguments)) == ["access.md", "remote.md"]
