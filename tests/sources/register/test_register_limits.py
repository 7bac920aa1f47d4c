"""A register's Paths and Checks."""

import pytest
from openpyxl.styles import Font

from support.banks import write
from support.history import at, commit_on
from support.registers import HEADINGS, corpus, exceptions, only_finding, organisation, save, table, workbook
from support.running import build, files_holding

LEFT_OUT, NO_LIMIT = ((), (), True), ((), (), False)
LIMITED = {"Paths": "kestrel/**", "Checks": "ruff:S324"}
FIRST_LIMIT = len(HEADINGS) + 1  # as openpyxl counts columns


def limits():
    return [(one.paths, one.checks, one.checks_left_out) for _, one in sorted(exceptions().items())]


def limits_of(heading, cells, **source):
    organisation(**source)
    save(table(*({heading: cell, "Ref": f"EX-{number:02}"} for number, cell in enumerate(cells))))
    return dict(zip(cells, limits(), strict=True))


def test_paths_as_people_type_them():
    typed = {
        "src/**, web/*.{ts,tsx}; Dockerfile": ("src/**", "web/*.{ts,tsx}", "Dockerfile"),
        "- legacy/\n- !legacy/new/**": ("legacy/", "!legacy/new/**"),
        "`a.py`,`src\\old\\**`": ("a.py", "src\\old\\**"),
        **dict.fromkeys(("", "n/a", "-", "All", "All files"), ()),
    }
    assert limits_of("Paths", typed) == {cell: (paths, (), False) for cell, paths in typed.items()}


def test_checks_as_people_type_them():
    typed = {
        "ruff:S324;bandit:B324, Semgrep OSS:a.b": ("ruff:S324", "bandit:B324", "Semgrep OSS:a.b"),
        "no-text:\\bmd5\\(.*,x;\nno-file:**/*.{pem,key}": ("no-text:\\bmd5\\(.*,x;", "no-file:**/*.{pem,key}"),
    }
    assert limits_of("Checks", typed) == {cell: ((), checks, False) for cell, checks in typed.items()}


@pytest.mark.parametrize("heading", ["Paths", "Checks"])
def test_anything_else_stays_private_and_excuses_nothing(heading):
    cells = [
        *("Weekly review by Li", "Owner: Li", "Kestrel", "TBC", "None", "10:30", "#N/A", ",", "ruff:S324 for now"),
        *("\\\\files\\risk\\a", "S:\\Risk\\a.txt", "/mnt/risk/a", "Risk/approval.pdf", "https://acme.example/a"),
        *("src/**\nexcept\nsrc/new/**", "src/<private>a</private>/**", "no-text:a<private>b</private>", "no-text:("),
    ]
    assert limits_of(heading, cells) == dict.fromkeys(cells, LEFT_OUT)


@pytest.mark.parametrize(
    ("heading", "source", "expected"),
    [
        ("Affected files", {}, LEFT_OUT),
        ("Affected files", {"columns": {"paths": "Affected files"}}, (("a/**",), (), False)),
        ("Where", {"columns": {"paths": "Where"}}, (("a/**",), (), False)),
        ("Paths", {"publish_columns": ["Paths"]}, (("a/**",), (), False)),
        ("Location", {}, LEFT_OUT),
    ],
)
def test_headings(heading, source, expected):
    assert limits_of(heading, ["a/**"], **source) == {"a/**": expected}


@pytest.mark.parametrize("heading", ["Compensating checks", "Migration path"])
def test_other_columns_set_no_limit(heading):
    assert limits_of(heading, ["Monthly, by CI/CD"]) == {"Monthly, by CI/CD": NO_LIMIT}


def test_prose_that_was_published_still_is_and_warns_only_once_the_rule_has_checks():
    limits_of("Checks", ["Weekly review"], publish_columns=["Checks"])
    assert exceptions()["EX-00"].extra["Checks"] == ("Weekly review",)
    assert any("rows that excuse no finding" in note for note in corpus().notes)
    write("policies/backups.md", "---\nid: POL-7\nstatus: accepted\nchecks: [ruff:S324]\n---\n\n# Encrypt\n\nDo.\n")
    assert "exceptions.csv:2" in only_finding() and "EX-00 excuses no finding" in only_finding()


def test_markdown_keeps_stars_and_backslashes():
    cells = [
        (r"**/old/**<br>pkg/__init__.py", r"no-text:\.md5\(\|sha1"),
        (r"`a/**` `b/*.py`, [c.py](https://acme.example/c.py), d/\*\*", r"`no-text:a  b`; `ruff:S*`"),
        ("~~a/**~~ b/**", "<del>ruff:S1</del>"),
        ("`a/**` except `a/new/**`", "-"),
    ]
    head = "| Ref | Policy | Applies to | Status | Expiry date | Paths | Checks |\n" + "|---" * 7 + "|\n"
    rows = (f"| EX-{n} | POL-7 | All | Approved | 2027-05-06 | {a} | {b} |\n" for n, (a, b) in enumerate(cells))
    organisation("exceptions.md")
    write("exceptions.md", head + "".join(rows))
    assert limits() == [
        (("**/old/**", "pkg/__init__.py"), (r"no-text:\.md5\(|sha1",), False),
        (("a/**", "b/*.py", "c.py", "d/**"), (r"no-text:a \x20b", "ruff:S*"), False),
        LEFT_OUT,
        LEFT_OUT,
    ]


def test_a_second_table_cannot_bring_in_a_limit_unseen():
    organisation()
    save([*table({"Notes": ""}), *table({"Ref": "EX-2", "Paths": "a/**"})])
    assert "starts another table" in only_finding()


def test_hidden_rows_and_struck_cells_excuse_nothing():
    organisation("exceptions.xlsx")
    sheet = workbook(table(LIMITED, LIMITED, {})).active
    sheet.row_dimensions[2].hidden = sheet.row_dimensions[4].hidden = True
    sheet.cell(3, FIRST_LIMIT).font = Font(strike=True)
    sheet.parent.save("exceptions.xlsx")
    assert limits() == [LEFT_OUT, ((), ("ruff:S324",), True), NO_LIMIT]


def test_each_day_has_its_own_limits_until_the_column_is_hidden():
    def on(day):
        (header,) = at(day, "--type", "Exception")
        return header["paths"], header["checks"], header["checks_left_out"]

    organisation("exceptions.xlsx", {"history": True})
    for day, paths in (("2026-04-01", "kestrel/**"), ("2026-05-01", "kestrel/old/**"), ("2026-06-01", "sync/**")):
        sheet = workbook(table(LIMITED | {"Paths": paths})).active
        sheet.parent.save("exceptions.xlsx")
        commit_on(day)
    assert on("2026-04-02") == (["kestrel/**"], ["ruff:S324"], False)
    assert on("2026-05-02") == (["kestrel/old/**"], ["ruff:S324"], False)
    sheet.column_dimensions[sheet.cell(1, FIRST_LIMIT).column_letter].hidden = True
    sheet.parent.save("exceptions.xlsx")
    commit_on("2026-07-01")
    assert on("2026-04-02") == on("2026-07-02") == ([], ["ruff:S324"], True)
    assert not files_holding("kestrel", build())
