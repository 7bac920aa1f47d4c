"""The check after a deploy: the live site must turn away a visitor who has not signed in."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

import requests

from bankbook.model.finding import BankbookError
from bankbook.outputs.azure_config import (
    CLIENT_ID_SETTING,
    CLIENT_SECRET_SETTING,
    CONFIG_FILE,
    SIGN_IN_PATH,
)
from bankbook.outputs.index.file_names import INDEX_FILE
from bankbook.settings.azure import ENTRA_HOST
from bankbook.system.files import relative_name

_PAUSE_SECONDS = 10
_TIMEOUT_SECONDS = 15
_MOST_REDIRECTS = 8
_OPENING_BYTES = 64_000
_PORTAL_MARK = b"assets/bankbook/"  # in the head of each page
_MISSING_PATH = "no-such-page/"
_CLOSE_IT = (
    "Take it offline now: in the Azure portal, delete the Static Web App, or give it a password for all environments "
    "under Configuration. Then see that it is on the Standard plan, and that no other workflow deploys to it without "
    f"{CONFIG_FILE}. Take what it holds as disclosed"
)


class _Answer(NamedTuple):
    """Where a request ended, after the redirects that stay on the site."""

    words: str  # what happened, for a message
    status: int | None = None
    leads_to: str = ""  # a redirect that was not followed
    is_portal: bool = False


def check_sign_in(addresses: Sequence[str], site: Path, tenant: str, wait: int, note: Callable[[str], None]) -> None:
    """Raises BankbookError unless each of a site's addresses turns away requests for some of the files in `site`.

    A deploy takes a while to spread, so unclear answers are asked for again, for `wait` seconds. An answer that shows
    the site to be open fails at once, since a later one can't undo it.
    """
    roots = list(dict.fromkeys(urljoin(address, "/") for address in addresses))
    urls = [root + path for root in roots for path in _sample_paths(site)]
    deadline = time.monotonic() + wait
    while unclear := list(filter(None, (_doubt_about(url, roots, tenant) for url in urls))):
        if time.monotonic() >= deadline:
            lead = "the site was deployed, but it MAY BE OPEN: these requests with no sign-in were not turned away:"
            advice = (
                f"Check site_url, and try them in a private window. If one shows the portal, it is open. {_CLOSE_IT}"
            )
            raise BankbookError("\n  ".join([lead, *unclear]) + f"\n{advice}")
        note(f"{unclear[0]}; asking again in {_PAUSE_SECONDS} seconds")
        time.sleep(_PAUSE_SECONDS)
    for root in roots:
        answer = _ask(urljoin(root, SIGN_IN_PATH), roots)
        if _is_the_tenants_sign_in(answer.leads_to, tenant, root):
            note(f"{root} turns away visitors who have not signed in, and signs them in with the tenant {tenant}.")
        else:
            note(
                f"warning: {root} turns away visitors who have not signed in, but whose sign-in it uses can't be seen, "
                f"since {SIGN_IN_PATH} {answer.words}. If nobody can sign in, check that the app is on the Standard "
                f"plan and has the settings {CLIENT_ID_SETTING} and {CLIENT_SECRET_SETTING}."
            )


def _sample_paths(site: Path) -> list[str]:
    """One path of each kind that a site has, and one that it lacks."""
    pages = [f"{quote(relative_name(page.parent, site))}/" for page in sorted(site.glob("records/*/index.html"))[:1]]
    return ["", *pages, INDEX_FILE, "digest/digest.txt", "digest/digest.docx", _MISSING_PATH]


def _doubt_about(url: str, roots: Sequence[str], tenant: str) -> str | None:
    """Says why a request was not clearly turned away, if it wasn't. Raises BankbookError if it was served."""
    answer = _ask(url, roots, stop_at=SIGN_IN_PATH)
    # Until its first deploy has spread, a new app shows a welcome page of Azure's own.
    may_be_welcome = url in roots and not answer.is_portal
    if answer.status in range(200, 300) and not may_be_welcome:
        raise BankbookError(f"THE SITE IS OPEN TO ANYONE: with no sign-in, {url} {answer.words}. {_CLOSE_IT}")
    is_sent_to_sign_in = answer.leads_to.partition("?")[0] in (urljoin(root, SIGN_IN_PATH) for root in roots)
    if answer.status in (401, 403) or is_sent_to_sign_in or _is_the_tenants_sign_in(answer.leads_to, tenant, url):
        return None
    return f"{url} {answer.words}"


def _is_the_tenants_sign_in(target: str, tenant: str, origin: str) -> bool:
    """Whether a redirect from `origin` leads to the tenant's sign-in. Raises BankbookError if it leads to another."""
    parts = urlsplit(target)
    host = parts.hostname or ""
    directory = parts.path.lstrip("/").partition("/")[0].lower()
    if host.startswith("identity.") and host.endswith(".azurestaticapps.net"):
        whose = "Azure's built-in provider, which admits any Microsoft account"
    elif host == ENTRA_HOST and directory != tenant:
        whose = f"the tenant {directory!r}, not {tenant}"
    else:
        return host == ENTRA_HOST
    raise BankbookError(f"THE SITE IS OPEN TO STRANGERS: {origin} signs visitors in with {whose}. {_CLOSE_IT}")


def _ask(url: str, roots: Sequence[str], stop_at: str | None = None) -> _Answer:
    """Asks as a new visitor, following redirects until one leaves the site or leads to the path `stop_at`."""
    with requests.Session() as session:  # the sign-in's own redirects need their cookies
        session.auth = lambda request: request  # or an entry in ~/.netrc would be sent
        try:
            for _ in range(_MOST_REDIRECTS):
                with session.get(url, allow_redirects=False, stream=True, timeout=_TIMEOUT_SECONDS) as reply:
                    if not reply.is_redirect:
                        is_portal = _PORTAL_MARK in next(reply.iter_content(_OPENING_BYTES), b"")
                        return _Answer(f"answered {reply.status_code}", reply.status_code, is_portal=is_portal)
                    url = urljoin(url, reply.headers["Location"])
                if urljoin(url, "/") not in roots or urlsplit(url).path == stop_at:
                    return _Answer(f"led to {url.partition('?')[0]!r}", reply.status_code, url)
        except (requests.RequestException, ValueError) as cause:  # the second, for a redirect that is no address
            return _Answer(f"gave no answer ({type(cause).__name__})")
    return _Answer("kept redirecting")
