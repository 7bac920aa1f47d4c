import json

import pytest
import yaml

from bankbook.model import limits
from bankbook.model.controls import Control, ControlMap, Framework
from bankbook.model.record import Record, RecordType
from bankbook.sources.frameworks import FrameworkFile, parse_framework


def parsed(name, content):
    result = parse_framework(FrameworkFile(name, content.encode() if isinstance(content, str) else content))
    return [tuple(one[:3]) for one in result.controls], result.problems


@pytest.mark.parametrize(
    "content",
    [
        "id,title\n5.15,Access\n8.3.6,Passwords\n",
        "5.15,Access\r\n8.3.6,Passwords\r\n",
        "\ufeffOur list;;\n;;\nControl name;Control ID;Notes\nAccess;5,15;private\n;;\nPasswords;8.3.6;\n",
        "No.\tControl\tTitle\tDescription\n1\t5.15\tAccess\tLong\n2\t8.3.6\tPasswords\tLonger\n",
        "Ref,Control\n5.15,Access\n8.3.6,Passwords\n8.3.6,Passwords\n",
    ],
)
def test_a_csv_is_read_as_spreadsheets_save_it(content):
    controls, problems = parsed("pci-dss.csv", content)
    assert (sorted(set(controls)), problems) == ([("PCI DSS", "5.15", "Access"), ("PCI DSS", "8.3.6", "Passwords")], [])


def test_one_file_may_list_several_frameworks_and_its_titles_are_scrubbed():
    content = "Framework,ID,Title\nTSC,CC6.1,Access\n,CC6.2,Users <private>of Acme</private>\nOurs,SEC-1,Doors\n"
    controls, _ = parsed("audit.csv", content)
    assert [one[:2] for one in controls] == [("SOC 2", "CC6.1"), ("SOC 2", "CC6.2"), ("Ours", "SEC-1")]
    assert "Acme" not in str(controls)


def test_rows_that_are_lost_are_named():
    controls, problems = parsed("iso.csv", "ID,Title\n5.1,Policies\n,People\n5.1,Acceptable use\n")
    assert controls[0] == ("ISO", "5.1", "Policies")
    assert [(one.line, one.severity) for one in problems] == [(3, "warning"), (4, "warning")]


def control(oscal_id, title, *props, **more):
    return {"id": oscal_id, "title": title, "props": list(props), "parts": [{"prose": "Its text"}], **more}


LABELS = {"name": "label", "value": "AC-02(01)", "class": "zero-padded"}, {"name": "label", "value": "AC-2(1)"}
ENHANCEMENTS = [control("ac-2.1", "Tools", *LABELS), control("ac-2.2", "Old", {"name": "status", "value": "withdrawn"})]
GROUPS = [{"groups": [{"controls": [control("ac-2", "Accounts", controls=ENHANCEMENTS)]}]}]
CATALOGUE = {"catalog": {"metadata": {"title": "NIST Special Publication 800-53"}, "groups": GROUPS}}
XML = """<?xml version="1.0" encoding="UTF-8"?><catalog xmlns="http://csrc.nist.gov/ns/oscal/1.0">
<metadata><title>NIST SP 800-53</title></metadata><group><control id="ac-2"><title>Accounts</title>
<control id="ac-2.1"><title>Tools</title><prop name="label" value="AC-2(1)"/></control></control></group></catalog>"""


@pytest.mark.parametrize(
    ("name", "content"), [("a.json", json.dumps(CATALOGUE)), ("a.yaml", yaml.safe_dump(CATALOGUE)), ("a.xml", XML)]
)
def test_an_oscal_catalogue_gives_only_the_ids_and_titles_of_live_controls(name, content):
    assert parsed(name, content) == ([("NIST 800-53", "AC-2", "Accounts"), ("NIST 800-53", "AC-2(1)", "Tools")], [])


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "", "lists no Control"),
        ("a.csv", "Name,Owner,Team\nAna,Li,Web\n", "head two columns"),
        ("a.csv", 'ID,Title\nCC6.1,"Access\n', "quotation marks"),
        ("a.csv", b"PK\x03\x04\0\0\0\xff", "save it as CSV in UTF-8"),
        ("a.xlsx", b"PK", "save it as CSV"),
        ("a.json", '{"catalog": ', "not valid JSON"),
        ("a.json", "[]", "not an OSCAL catalogue"),
        ("a.json", '{"profile": {}}', "resolved catalogue"),
        ("a.json", '{"catalog": {"controls": [7]}}', "not laid out as in OSCAL"),
        ("a.yaml", "a: [", "not valid YAML"),
        ("a.xml", "<catalog>", "not valid XML"),
        ("a.csv", "ID\n" + "A.1\nA.2\nA.3\n", "over the limit"),
    ],
)
def test_a_bad_file_gets_one_error_with_its_cause(name, content, words, monkeypatch):
    monkeypatch.setattr(limits, "FRAMEWORK_CONTROLS", 2)
    controls, (problem,) = parsed(name, content)
    assert (controls, problem.severity) == ([], "error")
    assert words in problem.message


def placed(frameworks, **controls):
    """The titles of each Control's Records."""
    records = [
        Record(name, RecordType.POLICY_RULE, name, None, "", "", controls=(one,)) for name, one in controls.items()
    ]
    listed = [Framework(name, dict.fromkeys(ids, ""), name != "audit") for name, ids in frameworks.items()]
    found = ControlMap(records, listed)
    return found, {str(one.control): "".join(record.id for record in one.records) for one in found.all}


def test_an_id_that_two_frameworks_have_covers_neither_until_one_is_named():
    found, titles = placed({"ISO 27002": ["8.3"], "PCI DSS v4.0": ["8.3"]}, a="PCI DSS: 8.3", b="8.3", c="CIS: 8.3")
    assert titles == {"ISO 27002: 8.3": "", "PCI DSS v4.0: 8.3": "a", "CIS: 8.3": "c", "8.3": "b"}
    assert found.all[-1].could_be_in == ("ISO 27002", "PCI DSS v4.0")
    assert [one.records[0].id for one in found.matching(Control("8.3", "PCI DSS"))] == ["a"]


def test_editions_differ_and_annex_a_may_lack_its_letter():
    listed = {"ISO 27001:2022": ["A.5.1", "A.5.15", "A.8.1"]}
    _, titles = placed(listed, a="ISO 27001:2013: A.8.1", b="ISO 27001: 5.15", c="ISO 27001: 5.1", d="A.05.01")
    assert {name: one for name, one in titles.items() if one} == {
        "ISO 27001:2022: A.5.1": "d",
        "ISO 27001:2022: A.5.15": "b",
        "ISO 27001: 5.1": "c",
        "ISO 27001:2013: A.8.1": "a",
    }
    assert placed({"ISO 27001": ["5.15"]}, a="A.5.15")[1] == {"ISO 27001: 5.15": "a"}


def test_a_file_of_any_name_takes_ids_with_letters_but_not_numbers():
    _, titles = placed({"audit": ["CC6.1", "8.3"]}, a="SOC 2: CC6.1", b="PCI DSS: 8.3")
    assert titles == {"audit: 8.3": "", "audit: CC6.1": "a", "PCI DSS: 8.3": "b"}
