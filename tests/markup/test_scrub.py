import pytest

from bankbook.markup.scrubbing.scrub import scrub

# Put together here, so that no scanner takes this file for a leak.
FILLER = "a1B2c3D4e5" * 4
KEY_LINE = "-----{} RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("a <private>x</private> b", "a  b"),
        ("a <PRIVATE why='y'>x\n\ny</Private > b", "a  b"),
        ("a <private>x <private>y</private> z</private> b", "a  b"),
        ("a <private>never closed", "a "),
        ("a `<private>x</private>` b", "a `` b"),
        ("opened earlier</private> b", " b"),
        ("a <system-reminder>x</system-reminder> b", "a  b"),
        ("/Users/ana/code/x and /home/bo.", "~/code/x and ~."),
        (r"C:\Users\Ana Lima\code and c:/users/bo/x", r"~\code and ~/x"),
        (r"C:\\Users\\ana\\x", r"~\\x"),
        ("<td>/home/ana/x</td> _/home/ana/x_ cc -I/Users/ana/x", "<td>~/x</td> _~/x_ cc -I~/x"),
        ("/export/home/ana /Volumes/Macintosh HD/Users/ana ../../Users/ana/x", "~ ~ ../..~/x"),
        ("?path=%2FUsers%2Fana%2Fx", "?path=~%2Fx"),
        ("file:///Users/ana/x /mnt/c/Users/ana/y", "~/x ~/y"),
        ("~/.claude/projects/-Users-ana-code-shop/memory", "~/.claude/projects/~/memory"),
        ("/run/claude/-Users-ana-code-shop/tasks", "/run/claude/~/tasks"),
        ("jdbc:mysql://db/x?user=a&password=hunter22&ssl=1", "jdbc:mysql://db/x?user=a&password=[redacted]&ssl=1"),
        (
            "Server=db;Pwd=hunter22; PGPASSWORD='hunter22' psql",
            "Server=db;Pwd=[redacted]; PGPASSWORD='[redacted]' psql",
        ),
    ],
)
def test_a_memory(text, clean):
    assert scrub(text).text == clean


@pytest.mark.parametrize(
    "text",
    [
        "Wrap it in `<private>` tags.",
        "Open it with `<private>`, and close it with `</private>`.",
        "Always ssh to <private IP> through the bastion, with your <private key>.\n\nNever expose port 22.",
        "WORKDIR /home/app\nCOPY . /home/node/src and /home/runner/work, /home/payments/data or /home/ec2-user/code",
        "COPY . /home/shop/src",
        "GET /Users/42, PATCH /Users/bjensen, /Users/me, /Users/Edit/5, /Users/.search and /Users/Shared/x",
        r"The route /home/dashboard, /home/index.html, /home/LogFiles and C:\Users\Public\x",
        "GET /api/users/42, https://example.org/home/page and src/home/index.ts",
        "postgres://app:${PASSWORD}@db, https://user:<token>@host and http://localhost:8080/@scope/x",
        "?password=${DB_PASSWORD_1} and PGPASSWORD=$SECRET_V2 and DB_PASSWORD=changeme",
        "password: required, a task-management-with-long-names list, Bearer YOUR_TOKEN_GOES_RIGHT_HERE",
    ],
)
def test_a_record_keeps_what_only_looks_private(text):
    assert scrub(text, is_record=True) == (text, (), ())


def found(text):
    result = scrub(text, is_record=True)
    return result.text, [(problem.line, problem.rule) for problem in result.problems(1)]


@pytest.mark.parametrize(
    "home", ["/Users/ana", "/home/ana.lima", r"C:\Users\Ana Lima", "/mnt/c/Users/ana", "file:///Users/ana"]
)
def test_a_persons_home_folder_is_shortened_and_reported(home):
    assert found(f"One\n{home}/x\n/home/bo/projects") == (
        "One\n~/x\n~/projects",
        [(2, "home-folder"), (3, "home-folder")],
    )


@pytest.mark.parametrize(
    ("text", "clean", "line"),
    [
        ("a\n```sh\n<private>\nssh <user>@x\n</private>\n```\nb", "a\n```sh\n\n```\nb", 3),
        ("```\n<private>\n" + "a long log\n" * 5000 + "</private>\n```", "```\n\n```", 2),
        ("Text\n\n    <private>x</private>", "Text\n\n    ", 3),
        ("a `<PRIVATE>x</private>` b", "a `` b", 1),
        ("Press ` once. <private>x</private> Run `make`.", "Press ` once.  Run `make`.", 1),
        ("```\nuser=<private>\n```\n\n<private>x</private> b", "```\nuser=<private>\n```\n\n b", 2),
        ("a\n\n<privat>x</private> b", "a\n\n b", 3),
        ("<private>x</private>\n\n[private]y</private> b", " b", 3),
        ("a <private note> x <private IP> y</private> b", "a  b", 1),
        ("a\n<private>x\n\ny", "a\n", 2),
    ],
    ids=range(10),
)
def test_a_flawed_span_always_gives_a_finding(text, clean, line):
    assert found(text) == (clean, [(line, "private-span")])


def test_a_placeholder_opens_a_span_only_if_it_is_closed():
    assert found("<private IP> <private>x</private> b") == ("<private IP>  b", [])
    assert found("a <private note>x</private> b") == ("a  b", [])


def test_code_inside_a_span_hides_no_later_span():
    text = "<private>\n```\none\n\ntwo\n```\n</private>\n\nkept <private>three `</private>` four</private> end"
    assert scrub(text, is_record=True).text == "\n\nkept  end"


@pytest.mark.parametrize(
    "secret",
    [
        *(
            prefix + FILLER
            for prefix in (
                "ghp_",
                "github_pat_",
                "glpat-",
                "xoxb-",
                "sk-",
                "sk-ant-",
                "sk_live_",
                "AIza",
                "hf_",
                "npm_",
            )
        ),
        f"ghp\\_{FILLER}",
        "AKIA" + "A1B2" * 4,
        f"eyJ{FILLER}.eyJ{FILLER}.{FILLER}",
        f"{KEY_LINE.format('BEGIN')}\n{FILLER}\n{FILLER}\n{KEY_LINE.format('END')}",
        f"{KEY_LINE.format('BEGIN')}\n{FILLER}\n{FILLER}",
    ],
)
def test_a_credential_is_redacted_whole(secret):
    result = scrub(f"One\nuse {secret} here")
    assert result.text == "One\nuse [redacted] here"
    assert [edit.line for edit in result.edits] == [1]


@pytest.mark.parametrize(
    "form",
    [
        "postgres://app:{}@db/x",
        "redis://:{}@db",
        "https://{}@host/x",
        "Authorization: Bearer {}",
        "API_KEY='{}'",
        "AccountKey={};",
        "CI_TOKEN={}",
        "**password:**  {}",
    ],
)
def test_only_the_secret_part_goes(form):
    assert scrub(form.format(FILLER)).text == form.format("[redacted]")


def test_a_diagram_quotes_nothing():
    assert "x" not in scrub("```mermaid\nA[<private>x</private>]\n```", is_record=True).text


@pytest.mark.parametrize("password", ["%21abc", "$ecret", "*star"])
def test_a_password_may_start_with_a_mark(password):
    assert scrub(f"a://u:{password}@db").text == "a://u:[redacted]@db"


def test_a_password_may_hold_an_at_sign_or_a_slash():
    assert scrub("a://u:p@ss@db/x b://u:p/ss@db").text == "a://u:[redacted]@db/x b://u:[redacted]@db"
