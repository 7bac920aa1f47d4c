"""The commands for a Bank's keepers see all that was read. What is published sees only the Edition."""

import json

from support.banks import Bank, configure, id_of, write
from support.running import build, commit, files_holding, run, run_json

SNAPSHOT = '{"bankbook_snapshot": 1, "system": "a"}\n'


def doctor():
    found = json.loads(run("doctor", "--as-of", "2026-12-25", "--format", "json").stdout)
    return {(one["file"].rpartition("/")[2], one["rule"]) for one in found if one["rule"] != "orphan"}


def test_doctor_sees_a_withheld_records_review_and_the_portal_does_not(bank):
    bank.add("secret", title="Buy Zebra Corp", date="2025-01-01", review_by="2026-06-07", last_confirmed="2026-12-01")
    configure(withhold=[id_of("secret")])
    assert doctor() == {("secret.md", "review-due")}
    site = build()
    assert files_holding("2026-06-07", site) == files_holding("zebra", site) == []
    assert "Nothing needs attention in what is published." in (site / "health/index.html").read_text(encoding="utf-8")


def test_doctor_and_validate_see_what_accepted_only_leaves_out(bank):
    bank.add("idea", title="Try zebras", status="proposed", date="2026-01-01")
    bank.add("kept")
    configure(accepted_only=True)
    assert doctor() == {("idea.md", "stale-proposal")}
    assert "2 Records" in run("validate").stderr
    assert [one["id"] for one in run_json("query", "--all")] == [id_of("kept")]


def test_diff_sees_a_withheld_record_change_and_still_names_it_by_its_stub(bank):
    bank.add("secret", title="Buy Zebra Corp")
    bank.add("gone", title="Sell Zebra Ltd")
    configure(withhold=[id_of("secret"), id_of("gone")])
    commit()
    bank.add("secret", title="Buy Zebra Inc")
    (bank.root / "_memory/decisions/gone.md").unlink()
    configure(withhold=[id_of("secret")])
    changes = json.loads(run("diff", "HEAD", "--format", "json").stdout)["changes"]
    assert [(one["change"], one["title"]) for one in changes] == [
        ("stops", "Withheld Decision"),
        ("reworded", "Withheld Decision"),
    ]


def test_a_memory_merged_with_a_copy_that_is_held_back_keeps_none_of_its_words():
    for name, detail in (("open", "Plain detail."), ("strict", "Zebra detail.")):
        Bank(name, name).add(name)
        line = {"id": f"m-{name:x<12}", "kind": "note", "title": "Cache", "text": f"Cache the rates.\n\n{detail}"}
        write(f"{name}/exports/{name}.jsonl", SNAPSHOT + json.dumps(line))
    configure("strict", accepted_only=True)
    configure(sources=["open", "strict"])
    site = build()
    assert files_holding("plain detail", site) and not files_holding("zebra", site)


def test_withhold_takes_a_path_as_findings_show_it():
    write("team/adr/0001-zebra.md", "# Buy Zebra Corp\n\nStatus: Accepted")
    configure("team", sources=["adr"], withhold=["team/adr/0001-zebra.md"])
    assert files_holding("zebra", build("team/adr")) == []
