import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
import requests
from playwright.sync_api import expect

from support import stores
from support.banks import Bank, configure, id_of, write
from support.running import COMMAND, commit


@contextmanager
def started(*command):
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(
                word for line in server.stderr if "Serving" in line for word in line.split() if word.startswith("http")
            )
        finally:
            server.terminate()


def test_it_rebuilds_on_change_and_survives_a_broken_edit(bank, visit):
    bank.add("a", "Context", "First words")
    gone = bank.add("b")
    with started(*COMMAND, "serve", "--port", "0") as url:
        page = visit(f"{url}records/{id_of('a')}/")
        bank.add("a", "Context", "Second words", date="03/04/2026")
        expect(page.locator("[data-bb-findings]")).to_contain_text("a.md:7: error schema")
        expect(page.locator(".bb-body")).to_have_text("First words")
        gone.unlink()
        bank.add("a", "Context", "Third words")
        expect(page.locator(".bb-body")).to_have_text("Third words")
        expect(page.locator("[data-bb-findings]")).to_have_count(0)
        # The open page is shown early. A request for the Digest waits for the rest.
        assert "Third words" in requests.get(f"{url}digest/digest.txt", timeout=30).text
        assert requests.get(f"{url}records/{id_of('b')}/", timeout=30).status_code == 404
        configure(site={"site_name": "Renamed"})
        expect(page.locator(".bb-header__name")).to_have_text("Renamed")
        page.close()


def test_a_raw_store_is_previewed_through_the_filters_and_on_loopback_only():
    with started(*COMMAND, "serve", stores.claude_mem(), "--port", "0") as url:
        shown = requests.get(f"{url}memories/", timeout=30).text
        assert "Store money as cents" in shown and "CANARY" not in shown
        assert requests.get(f"{url}..%2fstaged/docs/index.md", timeout=30).status_code == 404
        assert requests.get(url, headers={"Host": "other.example"}, timeout=30).status_code == 421


def mkdocs_serve():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    return (sys.executable, "-m", "mkdocs", "serve", "--livereload", "-a", f"127.0.0.1:{port}")


def square(side):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}"/>'


def test_a_page_reloads_for_whatever_it_is_made_from(bank, visit):
    bank.add("a", "Context", "![Plan](../../plans/plan.svg)")
    write("plans/plan.svg", square(10))
    write("pages/logo.svg", square(10))
    write("pages/brand.css", "")
    write("pages/brand.js", "")
    write("pages/about.md", '# About\n\n--8<-- "parts/note.md"')
    write("parts/note.md", "First note")
    hook = "def on_page_markdown(markdown, **_):\n    return markdown + '\\n\\n{} hook'"
    write("hook.py", hook.format("First"))
    site = {"docs_dir": "pages", "extra_css": ["brand.css"], "extra_javascript": ["brand.js"], "hooks": ["hook.py"]}
    configure(site=site | {"theme": {"logo": "logo.svg"}, "markdown_extensions": ["pymdownx.snippets"]})
    with started(*COMMAND, "serve", "--port", "0") as url:
        page = visit(f"{url}about/")
        write("pages/brand.css", "h1 { outline-color: rgb(1, 2, 3) }")
        expect(page.locator("h1")).to_have_css("outline-color", "rgb(1, 2, 3)")
        write("pages/brand.js", "document.body.dataset.brand = 'new'")
        expect(page.locator("body")).to_have_attribute("data-brand", "new")
        write("pages/logo.svg", square(20))
        expect(page.locator(".bb-header__name img")).to_have_js_property("naturalWidth", 20)
        write("parts/note.md", "Second note")
        expect(page.locator("article")).to_contain_text("Second note")
        write("hook.py", hook.format("Later"))
        expect(page.locator("article")).to_contain_text("Later hook")
        page.close()
        page = visit(f"{url}records/{id_of('a')}/")
        write("plans/plan.svg", square(30))
        expect(page.get_by_alt_text("Plan")).to_have_js_property("naturalWidth", 30)
        # This page's own bytes stay the same, but its search has loaded the old index.
        # Unlike `evaluate`, this outlasts the reload that ends the last rebuild.
        page.wait_for_function("document.body && (document.body.dataset.old = 'yes')")
        bank.add("b")
        expect(page.locator("body")).not_to_have_attribute("data-old", "yes")
        page.close()


def test_warnings_show_and_a_broken_override_keeps_the_last_good_site(bank, visit):
    bank.add("a", "Context", "First words")
    write("pages/about.md", "# About\n\n[Gone](gone&lt;b&gt;.md)")
    write("overrides/partials/footer.html", "<footer>First footer</footer>")
    configure(site={"docs_dir": "pages", "theme": {"name": "material", "custom_dir": "overrides"}})
    with started(*COMMAND, "serve", "--port", "0") as url:
        page = visit(f"{url}records/{id_of('a')}/")
        page.get_by_text("1 warning").click()
        expect(page.locator("[data-bb-warnings] li")).to_contain_text("gone&lt;b&gt;.md")  # as it was written
        data = {name: requests.get(url + name, timeout=30).text for name in ("api/portal.json", "digest/digest.txt")}
        assert "First words" in data["digest/digest.txt"]

        write("overrides/partials/footer.html", "<footer>\n{{ no.such }}</footer>")
        expect(page.locator("[data-bb-findings]")).to_contain_text("overrides/partials/footer.html:2:")
        bank.add("a", "Context", "Second words")
        write("overrides/partials/footer.html", "<footer>\n\n{% if %}</footer>")
        expect(page.locator("[data-bb-findings]")).to_contain_text("overrides/partials/footer.html:3:")
        expect(page.locator(".bb-body")).to_have_text("First words")
        assert {name: requests.get(url + name, timeout=30).text for name in data} == data

        write("pages/about.md", "# About")
        write("overrides/partials/footer.html", "<footer>Second footer</footer>")
        expect(page.get_by_text("Second footer")).to_be_visible()
        expect(page.locator(".bb-body")).to_have_text("Second words")
        expect(page.locator("[data-bb-notice]")).to_have_count(0)
        page.close()


def test_it_notices_each_folder_that_was_missing(bank, visit):
    bank.add("a")
    write("docs/index.md", "Welcome")
    configure()
    with started(*COMMAND, "serve", "--port", "0") as url:
        page = visit(url)
        site = {"docs_dir": "later/pages", "theme": {"name": "material", "custom_dir": "later/theme"}}
        write("later/theme/partials/footer.html", "<footer>Our footer</footer>")
        configure(site=site, sources=[".", "later/adr"])
        errors = page.locator("[data-bb-findings]")
        expect(errors).to_contain_text("later/")
        write("later/adr/0001-a.md", "# A\n\nStatus: accepted")
        expect(errors).to_contain_text("later/pages")
        write("later/pages/index.md", "Welcome again")
        expect(page.locator("article")).to_contain_text("Welcome again")
        shutil.move("later/theme", "away")
        expect(errors).to_contain_text("later/theme")
        shutil.move("away", "later/theme")
        expect(errors).to_have_count(0)
        expect(page.get_by_text("Our footer")).to_be_visible()
        page.close()


def test_mkdocs_serve_builds_again_once_an_error_is_mended(bank, visit):
    bank.add("a", "Context", "First words")
    write("docs/index.md", "Welcome")
    configure()
    with subprocess.Popen(mkdocs_serve(), stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stderr if "Serving" in line).split()[-1]
            page = visit(f"{url}records/{id_of('a')}/")
            expect(page.locator(".bb-body")).to_have_text("First words")
            configure(sources=[".", "later/adr"])
            next(line for line in server.stderr if "later/adr" in line)
            write("later/adr/0001-a.md", "# A\n\nStatus: accepted")
            next(line for line in server.stderr if "Documentation built" in line)
            bank.add("a", "Context", "Second words")
            expect(page.locator(".bb-body")).to_have_text("Second words")
            page.close()
        finally:
            server.terminate()


@pytest.mark.parametrize("server", ["bankbook", "mkdocs"])
def test_other_plugins_keep_working_as_files_change(bank, visit, server):
    bank.add("a", "Context", "First words")
    write("docs/about.md", "# About")
    write("docs/.nav.yml", "nav: [First title: about.md]")
    write("mkdocs.yml", "site_name: Acme\nplugins: [awesome-nav, git-revision-date-localized, bankbook]")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_AUTHOR_DATE", "2020-01-02T12:00:00Z")
        commit()
    command = mkdocs_serve() if server == "mkdocs" else (*COMMAND, "serve", "--port", "0")
    with started(*command) as url:
        page = visit(f"{url}records/{id_of('a')}/")
        write("docs/.nav.yml", "nav: [Second title: about.md]")
        expect(page.locator(".bb-header__links")).to_contain_text("Second title")
        bank.add("a", "Context", "Second words")
        expect(page.locator(".bb-body")).to_have_text("Second words")
        page.close()  # the end of the rebuild reloads it, which would cancel a click on the link
        page = visit(f"{url}about/")
        expect(page.locator("article")).to_contain_text("January 2, 2020")
        expect(page.locator("[data-bb-notice]")).to_have_count(0)
        page.close()


def test_it_follows_a_checkout_that_is_deleted_and_cloned_again(bank, visit):
    bank.add("a", "Context", "First words")
    with started(*COMMAND, "serve", "--port", "0") as url:
        page = visit(f"{url}records/{id_of('a')}/")
        shutil.rmtree(bank.root)
        expect(page.locator("[data-bb-findings]")).to_contain_text("the working folder is gone")
        Bank(bank.root).add("a", "Context", "Second words")
        expect(page.locator(".bb-body")).to_have_text("Second words")
        page.close()
