import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import requests
from playwright.sync_api import expect

from support import stores
from support.banks import Bank, configure, id_of, write
from support.running import COMMAND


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
        assert requests.get(f"{url}records/{id_of('b')}/", timeout=30).status_code == 404
        assert "Third words" in requests.get(f"{url}digest/digest.txt", timeout=30).text
        configure(site={"site_name": "Renamed"})
        expect(page.locator(".bb-header__name")).to_have_text("Renamed")
        page.close()


def test_a_raw_store_is_previewed_through_the_filters_and_on_loopback_only():
    with started(*COMMAND, "serve", stores.claude_mem(), "--port", "0") as url:
        shown = requests.get(f"{url}memories/", timeout=30).text
        assert "Store money as cents" in shown and "CANARY" not in shown
        assert requests.get(f"{url}..%2fstaged/docs/index.md", timeout=30).status_code == 404
        assert requests.get(url, headers={"Host": "other.example"}, timeout=30).status_code == 421


def test_mkdocs_serve_rebuilds_too(bank, visit):
    bank.add("a", "Context", "First words")
    write("pages/about.md", "# About")
    configure(site={"docs_dir": "pages"})
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with started(sys.executable, "-m", "mkdocs", "serve", "--livereload", "-a", f"127.0.0.1:{port}") as url:
        page = visit(f"{url}records/{id_of('a')}/")
        bank.add("a", "Context", "Second words")
        expect(page.locator(".bb-body")).to_have_text("Second words")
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
