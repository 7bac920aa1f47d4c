"""`bankbook notify`, over HTTP against a double of GitHub."""

from dataclasses import replace
from itertools import pairwise

import pytest

from bankbook.model.edition import Site
from bankbook.outputs.notices.due import due_by_owner
from bankbook.services.github import api
from bankbook.services.github.issue_text import MOST_ITEMS, IssueWriter
from support.banks import configure, id_of
from support.github import REPO_NAME, TOKEN, GitHub, mentioned, outside_code, rendered
from support.history import commit_on
from support.running import git, needs_bash, run
from support.web import serving
from support.workflows import read_workflow, run_job

TENANT = "3f2504e0-4f89-41d3-9a0c-0305e82c3301"
SITE = "https://rules.acme.example/"
DATA, WEB = {"owners": "[team:data]"}, {"owners": "[team:web]"}
SETTINGS = {"site": {"site_url": SITE}, "mentions": {"team:data": "@acme/data", "team:web": ["acme/web", "kim"]}}


@pytest.fixture
def github(monkeypatch):
    with serving(double := GitHub()) as server:
        double.requests = server.requests
        for name, value in {"API_URL": server.url, "REPOSITORY": REPO_NAME, "TOKEN": TOKEN}.items():
            monkeypatch.setenv(f"GITHUB_{name}", value)
        monkeypatch.setattr(api, "CLOCK", api.Clock(lambda: double.now, double.sleep))
        yield double


@pytest.fixture(autouse=True)
def _something_due(bank):
    """team:data has an Exception that ends in 37 days, and team:web has nothing due."""
    configure(**SETTINGS)
    bank.add("rule", "PolicyRule", **WEB)
    redis(bank)


def redis(bank, **keys):
    bank.exception("redis", "rule", **{"effective_to": "2027-01-31", "applies_to": "[service:orders]"} | DATA | keys)


def overdue(bank, name="review", **keys):
    return bank.add(name, **{"review_by": "2026-12-01"} | DATA | keys)


def notify(day="2026-12-25", *arguments, code=0):
    return run("notify", "--as-of", day, *arguments, code=code)


def done(day="2026-12-25"):
    return notify(day).stdout.splitlines()


def listed(text):
    """Each thing's heading and title."""
    items = rendered(text).iter("li")
    return [(one.getparent().getprevious().text, one.findtext(".//code")) for one in items]


def assert_settled(github, day="2026-12-25"):
    writes = len(github.writes)
    assert done(day) == [] and len(github.writes) == writes


def test_each_owner_gets_one_issue_and_a_second_run_writes_nothing(bank, github):
    for number in range(3):
        github.add(f"Somebody's issue {number}", labels=[{"name": "bankbook"}])
    github.add(None)
    bank.exception("mongo", "rule", effective_to="2026-11-30", owners="[team:data, team:web]")
    overdue(bank)
    bank.add("idea", status="proposed", date="2026-10-01")
    bank.add("fresh", status="proposed", review_by="2026-12-25", **DATA)
    bank.exception("later", "rule", effective_to="2027-06-30", **DATA)

    result = notify()
    assert result.stdout.splitlines() == ["opened #5 for team:data", "opened #6 for team:web", "opened #7 for unowned"]
    assert "nobody is mentioned for unowned" in result.stderr
    data, web, nobody = (issue["body"] for issue in github.issues[4:])
    ended = ("Exceptions that have ended", "mongo")
    assert listed(data) == [ended, ("Exceptions that end soon", "redis"), ("Overdue reviews", "review")]
    assert (listed(web), listed(nobody)) == ([ended], [("Old Proposals", "idea")])
    assert list(map(mentioned, (data, web, nobody))) == [["@acme/data"], ["@acme/web", "@kim"], []]
    assert rendered(web).xpath("//a/@href") == [f"{SITE}records/{id_of('mongo')}/"]
    assert all(later.time - one.time >= 1 for one, later in pairwise(github.writes))
    assert_settled(github)
    assert any("cursor" in request.query for request in github.requests)


def test_an_issues_whole_life(bank, github):
    assert done() == ["opened #1 for team:data"]
    assert_settled(github, "2027-01-23")
    redis(bank, title="Orders may keep Redis")
    assert done() == ["edited #1 for team:data"] and not github.comments

    review = overdue(bank)
    assert done() == ["edited #1 for team:data, with a comment"]
    review.unlink()
    assert done() == ["edited #1 for team:data"]
    assert done("2027-01-24") == done("2027-02-01") == ["edited #1 for team:data, with a comment"]
    assert [(listed(one["body"]), mentioned(one["body"])) for one in github.comments[1]] == [
        ([("Overdue reviews", "review")], ["@acme/data"]),
        ([("Exceptions that end within 7 days", "Orders may keep Redis")], ["@acme/data"]),
        ([("Exceptions that have ended", "Orders may keep Redis")], ["@acme/data"]),
    ]

    redis(bank, effective_to="2027-12-31")
    assert done("2027-02-02") == ["closed #1"]
    (issue,) = github.issues
    assert (issue["state"], issue["state_reason"], listed(issue["body"])) == ("closed", "completed", [])
    assert_settled(github, "2027-02-03")
    assert done("2027-11-15") == ["reopened #1 for team:data, with a comment"] and issue["state"] == "open"
    assert_settled(github, "2027-11-16")


@pytest.mark.parametrize("reason", ["completed", "not_planned", "duplicate"])
def test_an_issue_that_a_person_closed_stays_as_it_is_and_only_new_things_get_another(bank, github, reason):
    notify()
    github.issues[0] |= {"state": "closed", "state_reason": reason}
    closed = dict(github.issues[0])
    redis(bank, title="Orders may keep Redis")
    assert_settled(github)
    assert_settled(github, "2027-01-30")
    review = overdue(bank)
    assert done() == ["opened #2 for team:data"]
    assert listed(github.issues[1]["body"]) == [("Overdue reviews", "review")]
    review.unlink()
    assert done() == ["closed #2"]
    assert done("2027-02-01") == ["reopened #2 for team:data, with a comment"]
    assert github.issues[0] == closed and 1 not in github.comments


def test_an_issue_that_a_person_reopened_stays_open(bank, github):
    notify()
    redis(bank, status="deprecated")
    notify()
    github.issues[0]["state"] = "open"
    assert_settled(github)


def test_two_open_issues_for_one_owner_become_one(bank, github):
    notify()
    github.issues[0]["state"] = "closed"
    overdue(bank)
    notify()
    github.issues[0]["state"] = "open"
    assert done() == ["edited #1 for team:data", "closed the duplicate #2"]
    assert_settled(github)
    github.issues[0]["state"] = "closed"
    overdue(bank, "another")
    assert done() == ["opened #3 for team:data"]


def test_what_people_do_to_an_issue_makes_no_second_one(github):
    notify()
    (issue,) = github.issues
    issue |= {"title": "Ours", "body": issue["body"].replace("\n", "\r\n") + "\r\n"}
    github.add(issue["body"], pull_request={}, labels=issue["labels"])
    github.add(f"As Bankbook says:\n{issue['body']}", labels=issue["labels"])
    assert_settled(github)
    issue["labels"] = [{"name": "urgent"}]
    assert done() == ["edited #1 for team:data"]
    assert (issue["title"], issue["labels"]) == ("Ours", [{"name": "urgent"}, {"name": "bankbook"}])
    assert_settled(github)


@pytest.mark.parametrize("lag", [0, 20])
@pytest.mark.parametrize("instead", [None, (502, b"Bad gateway"), (200, b"<html>A proxy's page")])
def test_a_lost_reply_makes_no_duplicate(bank, github, instead, lag):
    github.list_lag = lag
    github.faults = [("POST", path, github.losing_the_reply(instead)) for path in ("/issues", "/comments")]
    github.faults.append(("PATCH", "/1", github.losing_the_reply(instead)))
    assert done() == ["opened #1 for team:data"]
    overdue(bank)
    assert done() == ["edited #1 for team:data, with a comment"]
    assert (len(github.issues), len(github.comments[1]), github.faults) == (1, 1, [])
    assert_settled(github)


def test_a_request_that_was_lost_is_sent_once_more_and_no_more(github):
    github.faults = [("POST", "/issues", lambda request: None)] * 3
    assert "no clear answer" in notify(code=1).stderr and len(github.faults) == 1
    assert done() == ["opened #1 for team:data"] and len(github.issues) == 1


def test_a_run_that_stops_between_a_comment_and_its_edit_is_finished_by_the_next(bank, github):
    notify()
    overdue(bank)
    github.faults = [("PATCH", "/1", lambda request: (500, b""))] * 5
    notify(code=1)
    assert done() == ["edited #1 for team:data"] and len(github.comments[1]) == 1


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize(
    ("status", "seconds", "headers"),
    [
        (429, 90, {"Retry-After": 90}),
        (403, 90, {"Retry-After": 90}),
        (403, 300, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 1_000_300}),
        (403, 60, {}),
    ],
)
def test_it_waits_as_long_as_github_asks(github, method, status, seconds, headers):
    github.faults = [(method, "/issues", github.throttle(status, seconds, headers))]
    assert done() == ["opened #1 for team:data"] and not github.faults


@pytest.mark.parametrize(("seconds", "code"), [(200, 0), (3_000, 1)])
def test_it_sends_nothing_once_the_hours_requests_are_used_up(github, seconds, code):
    def last_of_the_hour(request):
        github.blocked_until = github.now + seconds
        return *github.answer(request), {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(github.blocked_until)}

    github.faults = [("GET", REPO_NAME, last_of_the_hour)]
    assert ("again in 50 minutes" in notify(code=code).stderr) == bool(code)
    assert all(request.status < 300 for request in github.requests)


@pytest.mark.parametrize("has_token", [True, False])
def test_a_dry_run_shows_the_issue_and_writes_nothing(github, monkeypatch, has_token):
    if not has_token:
        monkeypatch.delenv("GITHUB_TOKEN")
    result = notify("2026-12-25", "--dry-run")
    assert result.stdout.startswith("would open an issue for team:data\n") and "2027-01-31" in result.stdout
    assert not github.writes and bool(github.requests) == has_token


def test_only_what_is_published_is_written(bank, github):
    redis(bank, title="Buy Zebra Corp", aliases="[ZEBRA-1]", review_by="2026-06-07")
    bank.add("idea", title="Sell Zebra Corp", status="proposed", date="2026-01-01", **DATA)
    overdue(bank, title="Plans <private>for Zebra</private>")
    configure(**SETTINGS, withhold=[id_of("redis")], accepted_only=True)
    notify()
    assert listed(github.issues[0]["body"])[0] == ("Exceptions that end soon", "Withheld Exception")
    sent = b"".join(request.body for request in github.requests).lower()
    assert b"zebra" not in sent and b"2026-06-07" not in sent and b"overdue" in sent


@pytest.mark.parametrize("site", [SITE, None])
@pytest.mark.parametrize(
    "words",
    [
        "@acme/everyone and @kim, see #1, GH-2 and other/repo#3 :tada:",
        "` @kim `` @kim ``` @kim",
        r"a](https://evil.example) ![x](https://evil.example/x.png) www.evil.example \ ",
        "--> <img src=x> <!-- bankbook:issue a b --> **b** $c$ ~~d~~ &#64;kim",
    ],
)
def test_users_words_mention_nobody_and_add_no_markup(bank, github, words, site):
    def shape(text):
        return [(one.tag, dict(one.attrib)) for one in rendered(text).iter("*")], outside_code(text)

    configure(site={"site_url": site})
    for text in ("plain", words := words.strip()):
        redis(bank, title=f"'{text}'", aliases=f"['{text[:30]}']", owners=f"['team:{text}']")
        notify()
    plain, odd = github.issues
    assert listed(odd["body"]) == [("Exceptions that end soon", words)]
    assert shape(odd["body"]) == shape(IssueWriter("team:plain", (), Site("", site)).body(_things(bank, title="plain")))
    assert not set("@#`") & set(odd["title"]) and plain["state"] == "closed"


def _things(bank, **changes):
    (items,) = due_by_owner(bank.edition()).values()
    return [one._replace(record=replace(one.record, **changes)) for one in items]


def test_the_longest_list_fits_and_counts_the_rest(bank):
    (item,) = _things(bank, title="long words " * 50)
    items = [item._replace(matter=f"{number:06}") for number in range(MOST_ITEMS)]
    body = IssueWriter("team:data", ["@acme/data"], Site("Acme", SITE)).body(items)
    assert len(body) < 65_536
    assert f"And {MOST_ITEMS - len(listed(body)):,} more things: see <{SITE}owners/team_data/>" in body


def test_a_public_repository_gets_issues_only_if_the_records_may_be_public(github):
    github.facts["private"] = False
    assert "allow_public_site" in notify(code=1).stderr and not github.writes
    configure(**SETTINGS, allow_public_site=True)
    assert done() == ["opened #1 for team:data"]


def test_sources_with_errors_close_nothing(bank, github):
    notify()
    redis(bank, effective_to="soon")
    notify(code=1)
    assert len(github.writes) == 1


def test_it_says_when_a_mention_or_the_label_had_no_effect(bank, github):
    overdue(bank, **WEB)
    github.sees_teams = github.keeps_labels = False
    said = notify().stderr
    assert "told nobody for @acme/web" in said and "for @kim" not in said and said.count("dropped the label") == 1
    notify()
    assert len(github.issues) == 2


@pytest.mark.parametrize(
    ("status", "message", "words"),
    [(410, "This issue was deleted", "it was deleted"), (403, "Unable to comment: issue is locked.", "unlock it")],
)
def test_one_issues_failure_doesnt_stop_the_others(bank, github, status, message, words):
    notify()
    overdue(bank, owners="[team:data, team:web]")
    github.faults = [("POST", "/1/comments", github.throttle(status, 0, {}, message))]
    result = notify(code=1)
    assert result.stdout == "opened #2 for team:web\n" and words in result.stderr
    assert done() == ["edited #1 for team:data, with a comment"]


def test_a_thing_that_falls_due_again_gets_a_new_comment(bank, github):
    notify()
    for _ in range(2):
        assert done("2027-01-27")[0].endswith("#1 for team:data, with a comment")
        redis(bank, effective_to="2027-12-31")
        assert done("2027-01-27") == ["closed #1"]
        redis(bank)
    assert len(github.comments[1]) == 2


def test_a_moved_file_raises_nothing_again(bank, github):
    file = overdue(bank, id=None)
    commit_on("2026-12-01")
    notify()
    github.issues[0]["state"] = "closed"
    git("mv", str(file), str(file.with_name("renamed.md")))
    commit_on("2026-12-02")
    assert_settled(github)


def test_nobody_is_told_to_meet_a_rule_that_has_ended(bank, github):
    bank.add("rule", "PolicyRule", status="deprecated")
    notify()
    assert "it relieves nothing" in github.issues[0]["body"] and "meet the rule" not in github.issues[0]["body"]


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("GITHUB_TOKEN", "", "needs GITHUB_REPOSITORY"),
        ("GITHUB_TOKEN", "stale", "token is refused"),
        ("GITHUB_REPOSITORY", "acme/../user", "as org/repo"),
        ("GITHUB_REPOSITORY", "acme/other", "check GITHUB_REPOSITORY"),
    ],
)
def test_a_wrong_set_up_is_named(github, monkeypatch, name, value, words):
    monkeypatch.setenv(name, value)
    assert words in notify(code=1).stderr and not github.writes


def test_a_missing_permission_is_not_taken_for_throttling(github):
    github.faults = [("POST", "/issues", github.throttle(403, 0, {}, "Resource not accessible by integration"))]
    assert "issues: write" in notify(code=1).stderr
    github.facts["has_issues"] = False
    assert "issues off" in notify(code=1).stderr


def test_the_token_follows_no_link_to_another_host(github):
    with serving(lambda request: (200, b"[]")) as elsewhere:
        link = {"Link": f'<{elsewhere.url}/page>; rel="next"'}
        github.faults = [("GET", "/issues", lambda request: (200, b"[]", link))]
        assert "another host" in notify(code=1).stderr and not elsewhere.requests


def test_mistakes_under_mentions_are_named(github):
    configure(mentions={"team:dta": "acme/data"})
    assert "Did you mean team:data" in notify().stderr
    for wrong in ("Data Team", "kim@acme.example", "@acme/data **now**"):
        configure(mentions={"team:data": wrong})
        assert "write a team as org/team" in notify(code=1).stderr


@needs_bash
@pytest.mark.parametrize(
    ("host", "tokens"),
    [
        ([], {"github.token": TOKEN}),
        (["--host", "azure", "--tenant", TENANT], {"github.token": "its-own", "secrets.BANKBOOK_NOTIFY_TOKEN": TOKEN}),
    ],
)
def test_the_workflows_job_is_off_until_a_variable_is_set(bank, github, monkeypatch, host, tokens):
    monkeypatch.delenv("GITHUB_TOKEN")
    configure()
    redis(bank, effective_to="2020-01-01")
    run("init", "--install-from", "https://github.com/acme/bankbook@v1", *host)
    workflow = read_workflow("bankbook-publish.yml")
    job = workflow["jobs"]["notify"]
    assert "vars.BANKBOOK_NOTIFY == 'true'" in job["if"] and job["permissions"]["issues"] == "write"
    assert workflow["concurrency"]["cancel-in-progress"] is False
    code, printed = run_job("bankbook-publish.yml", "notify", {}, {"needs.build.outputs.site_url": SITE, **tokens})
    assert (code, len(github.issues)) == (0, 1), printed
    assert f"{SITE}records/" in github.issues[0]["body"]


def test_nobody_is_told_to_deprecate_an_exception_whose_rule_is_about_to_start(bank, github):
    bank.add("rule", "PolicyRule", effective_from="2027-01-01")
    notify()
    assert "meet the rule by then" in github.issues[0]["body"]
