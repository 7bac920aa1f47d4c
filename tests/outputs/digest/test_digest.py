import datetime as dt
import io
import re
from pathlib import Path

import docx
import pytest

from bankbook.outputs.digest import packing
from support.banks import DAY, IN_FORCE, configure, every_standing, id_of
from support.digests import digest_files
from support.running import commit, run, unpacked


def files_of(bank, day=DAY):
    return digest_files(bank.edition(day))


def parts_of(bank, suffix=".txt", day=DAY):
    return {name: data for name, data in files_of(bank, day).items() if "parts/" in name and name.endswith(suffix)}


def ids_in(text):
    return re.findall(r"(?m)^Id: (.+)$", text)


@pytest.fixture
def text(bank):
    every_standing(bank)
    bank.add("words", "Context", "See [the FTP rule](../policy-rules/deadrule.md) and [ours](../policy-rules/rule.md).")
    configure(site={"site_url": "https://acme.example/bank"})
    return files_of(bank)["digest/digest.txt"].decode()


def test_its_entries_are_the_records_in_force_in_order(text):
    assert ids_in(text) == IN_FORCE
    assert "As of: 2026-12-25\nValid through: 2026-12-31." in text
    assert text.endswith("Not yet in force\n- Rotate keys monthly; first day 2099-01-01\n")


def test_an_entry_stands_alone(text):
    assert (
        "Postgres only\nId: rule______\nType: PolicyRule\nSource: acme\nApplies to: org-wide\nOwners: team:data\n"
        "Dates: dated 2026-12-01; no last day\nLink: https://acme.example/bank/records/rule______/\n"
        "Exceptions: 2 in force, each only for its own scope\n"
        "- Billing may use MySQL (theirs____); applies to service:billing; last day 2099-06-30\n"
        "- Orders may use Redis (mine______); applies to service:orders; last day 2026-12-31\n\n"
        "Use PostgreSQL for relational data.\n"
    ) in text
    assert "Exception to PolicyRule: Postgres only (rule______)" in text


def test_any_other_record_is_named_by_its_id_alone(text):
    assert "Exception to PolicyRule: deadrule__ (not in force)\nEffect: this Exception relieves nothing" in text
    assert "See Record deadrule__ (not in force) and ours (Record rule______)." in text
    assert not re.search("FTP|Mongo|tracing", text)


def test_only_the_header_has_the_commit_and_the_day(bank):
    every_standing(bank)
    before = parts_of(bank, "")
    head = commit()
    assert f"Source: acme, commit {head}" in files_of(bank)["digest/digest.txt"].decode()
    assert parts_of(bank, "", DAY + dt.timedelta(days=1)) == before
    assert (
        "The repo acme/orders has these Facets: service:orders, domain:commerce."
        in before["digest/parts/consumer-repos.txt"].decode()
    )


def test_one_edit_changes_few_parts(bank):
    for number in range(150):
        bank.add(f"r{number}", body=f"Words {number}. " * 200, applies_to=f'["team:A/b #{number % 2}"]')
    before = parts_of(bank)
    bank.add("r7", body="Other words. " * 300, applies_to='["team:A/b #1"]')
    bank.add("added", body="More. " * 300, applies_to='["team:A/b #0"]')
    after = parts_of(bank)
    assert len(before) > 12
    assert 2 <= len({name for name, _ in before.items() ^ after.items()}) <= 6
    assert sorted(one for data in after.values() for one in ids_in(data.decode())) == sorted(bank.load().catalog.by_id)
    assert all(
        len(data.decode()) <= 36_000 and re.fullmatch(r"digest/parts/[a-z0-9_-]+\.txt", name)
        for name, data in after.items()
    )


@pytest.mark.parametrize(
    "body",
    ["A sentence of a long rule. " * 1500, "x" * 40_000, "```\n" + "a\n" * 20_000 + "```"],
    ids=["prose", "word", "code"],
)
def test_a_long_rule_keeps_its_name_and_exceptions_near_every_passage(bank, body):
    bank.add("rule", "PolicyRule", f"{body}\n\n{body}\n\nThe end.", title="Long rule")
    bank.exception("relief", "rule", applies_to="[team:a]", title="Relief")
    parts = [data.decode() for name, data in parts_of(bank).items() if "org-wide" in name]
    assert len(parts) >= 3
    assert sum("The end." in part for part in parts) == 1
    for part in parts:
        assert len(part) <= 36_000
        assert "- Relief (relief____); applies to team:a" in part
        assert max(map(len, part.split("Link: records/rule______/"))) < 8_000


def test_a_rule_with_more_exceptions_than_fit(bank):
    bank.add("rule", "PolicyRule")
    for number in range(300):
        bank.exception(f"e{number}", "rule", title="Long title " * 12, applies_to="[team:a]")
    parts = [data.decode() for name, data in parts_of(bank).items() if "org-wide" in name]
    assert all(len(part) <= 36_000 and "Exceptions: 300 in force" in part for part in parts)
    assert len(set(re.findall(r"\((e\d+_+)\); applies", "".join(parts)))) == 300


def test_word_has_real_headings_lists_and_links_and_no_tables(bank):
    body = (
        "## Why\n\n- one\n\n2. two <&> &#xFFFE;\n\n| A | B |\n|---|---|\n| 1 | 2 |\n\n"
        "[site](https://a.example/x?a=1&b=é) [odd](http://[bad)"
    )
    bank.add("a", "Context", body, title='"A <b> & \\"c\\""')
    configure(site={"site_url": "https://pages.example/"}, digest_link_url="https://intranet.example/bank")
    document = docx.Document(io.BytesIO(files_of(bank)["digest/parts/org-wide.docx"]))
    styles = {paragraph.text: paragraph.style.name for paragraph in document.paragraphs}
    wanted = {
        'A <b> & "c"': "Heading 2",
        "Why": "Heading 3",
        "one": "List Bullet",
        "two <&>": "List Number",
        "A: 1; B: 2": "List Bullet",
    }
    assert styles.items() >= wanted.items()
    assert [link.address for paragraph in document.paragraphs for link in paragraph.hyperlinks] == [
        "https://intranet.example/bank/records/a_________/",
        "https://a.example/x?a=1&b=%C3%A9",
    ]
    assert (document.tables, document.core_properties.author) == ([], "Bankbook")


def test_very_many_small_facets_share_parts_and_an_edit_changes_one(bank):
    def parts():
        files = digest_files(bank.edition())
        return {name: data.decode() for name, data in files.items() if re.search(r"parts/service.*\.txt", name)}

    for number in range(101):
        bank.add(f"d{number}", applies_to=f"[service:s{number}]", body="Words. " * 50)
    bank.add("long", applies_to="[service:large]", body="Words. " * 2000)
    before = parts()
    assert 3 <= len(before) <= 5 and id_of("long") in before["digest/parts/service_large.txt"]
    assert len(re.findall(r"(?m)^Id: ", "".join(before.values()))) == 102
    bank.add("d7", applies_to="[service:s7]", body="Other words.")
    assert len(parts().items() - before.items()) == 1


def test_a_digest_for_one_repo(bank):
    every_standing(bank)
    printed = run("digest", "--repo", "acme/orders", "--as-of", DAY).stdout
    assert ids_in(printed) == [one for one in IN_FORCE if one != id_of("theirs")]
    run("digest", "--facet", "team:web", "--out", "web.docx")
    assert "Glossary" in [paragraph.text for paragraph in docx.Document(str(Path("web.docx"))).paragraphs]


def test_llms_txt_links_to_files_that_exist(bank):
    files = files_of(every_standing(bank))
    text = files["llms.txt"].decode()
    assert text.startswith("# acme\n\n> ")
    assert set(re.findall(r"\]\((.+?)\)", text)) - files.keys() == {"api/index.json"}


def test_an_entry_is_written_as_xml_once_however_many_files_hold_it(bank, monkeypatch):
    bank.add("wide", "PolicyRule", "Encrypt every backup.", applies_to="[service:orders, service:billing]")
    written, paragraph_of = [], packing.paragraph_of
    monkeypatch.setattr(packing, "paragraph_of", lambda block: written.append(block.text) or paragraph_of(block))
    files = files_of(bank)
    holders = [name for name, data in files.items() if name.endswith(".docx") and b"every backup" in unpacked(data)]
    assert len(holders) > 1
    assert written.count("Encrypt every backup.") == 1
