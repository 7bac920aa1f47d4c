import os
from contextlib import ExitStack, chdir
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from support import stores
from support.banks import Bank, configure, every_standing, write
from support.running import build, needs_engine, program, run
from support.web import like_pages, serving

# The first is the same engine without the browser's own interface, and takes half the processor time.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
]
FIREFOX_PREFS = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,  # no DNS over HTTPS either
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "browser.sessionhistory.max_total_viewers": 0,  # Playwright loses a page that Back restores from memory
}
FIREFOX = os.environ.get("FIREFOX")
PREFIX = "/sub/path/"
BODY = """## Heading

> [!NOTE]
> A note[^1] with `code` and [a link](../policy-rules/rule.md).

- [x] Done

| A | B |
|---|---|
| 1 | 2 |

```python
@cache
def cents(price: float) -> int:  # rounds
    return round(price * 100) or len("x")
```

<details><summary>More</summary>Le café du port. 東京倉庫の締め時間</details>

## Pictures

![A square](square.svg) ![Elsewhere](https://images.example/a.png)

[^1]: The footnote.
"""
# Draws as Mermaid does, and shows how it was set up.
MERMAID = """let level;
export default {
  initialize: (options) => (level = options.securityLevel),
  render: async (id, text) => {
    if (text.includes("broken")) throw new Error("syntax");
    return { svg: `<svg role="img" aria-label="${level}"></svg>` };
  },
};"""

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    """Chromium, or the Firefox whose path is in FIREFOX. Neither can look up another host.

    Firefox 153 works with Playwright 1.62. Playwright 1.66 sends it a command that it lacks.
    """
    path = FIREFOX or os.environ.get("CHROMIUM") or program(*BROWSERS)
    with sync_playwright() as playwright:
        if FIREFOX:  # this channel drives an ordinary Firefox, through WebDriver BiDi
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=path, firefox_user_prefs=FIREFOX_PREFS
            )
        else:
            yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def built_portal(tmp_path_factory):
    """Gives the portal's folder for an engine. Each is built once."""
    return cache(lambda engine: build_portal(engine, tmp_path_factory.mktemp("portal")))


@pytest.fixture
def portal(built_portal, host):
    """The folder and the address of a portal under a sub-path."""
    site = built_portal("mkdocs")
    return site, host(site, PREFIX) + PREFIX


@pytest.fixture(params=["mkdocs", "zensical"])
def either_portal(request, built_portal, host):
    """As `portal`, for what depends on the engine: the theme around a page, and where its files are put."""
    needs_engine(request.param)
    site = built_portal(request.param)
    return site, host(site, PREFIX) + PREFIX


def build_portal(engine, folder):
    with chdir(folder):
        bank = every_standing(Bank("bank"))
        bank.add("rich", "Context", BODY, title="Everything at once", applies_to="[team:web]", control="SEC-4")
        bank.add("named", "PolicyRule", "You must knock.", title="Doors", status="rejected", aliases="[X-ADR-7]")
        bank.add("drawn", "Context", "```mermaid\na --> b\n```\n\n```mermaid\nbroken\n```", applies_to="[team:web]")
        for number in range(55):
            bank.add(
                f"n{number}", title=f"Filler {number}", status="rejected", body=f"Orders {'queue ' * (number % 7)}"
            )
        write("bank/_memory/context/square.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
        write("adr/0007-cache.md", "# 7. Cache prices\n\nStatus: on hold")
        write("pages/about.md", "# About\n\nWords.")
        write("pages/mermaid.mjs", MERMAID)
        for make in (stores.claude_mem, stores.lucid, stores.ltm_cline):
            run("import", make(), "--out", f"bank/exports/{make.__name__}.jsonl", "--all-projects")
        configure(
            site={"docs_dir": "pages"},
            sources=["bank", {"path": "adr", "repo": "acme/orders"}],
            mermaid_url="mermaid.mjs",
        )
        return build("--engine", engine, "--site-url", f"https://rules.example{PREFIX}")


@pytest.fixture
def host():
    """Serves a folder until the test is over, and gives the server's address."""
    with ExitStack() as servers:
        yield lambda folder, prefix="/": servers.enter_context(serving(like_pages(folder, prefix))).url


# It asks for `host` so that pages close before servers stop. A page still fetches its icon after it has loaded.
@pytest.fixture
def visit(browser, host):
    """Opens a page. The test fails on any console error, and on any request that would leave this machine."""
    troubles, contexts = [], []

    def open_page(url, day="2026-12-25", **options):
        contexts.append(context := browser.new_context(**options))
        if day:
            context.clock.set_system_time(f"{day}T12:00:00Z")
        page = context.new_page()
        if FIREFOX:
            page.emulate_media = lambda **_: pytest.skip("Firefox can't be made to show a page as it is printed")
        page.on(
            "console",
            lambda message: message.type == "error" and troubles.append(f"{message.text} {message.location['url']}"),
        )
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("dialog", lambda dialog: (troubles.append("a dialog opened"), dialog.dismiss()))
        page.goto(url)
        return page

    open_page.troubles = troubles
    yield open_page
    for context in contexts:
        context.close()
    assert troubles == []
