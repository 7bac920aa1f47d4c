"""Keeps a private repository from being deployed to a public Pages site by accident."""

from collections.abc import Mapping

import requests

from bankbook.model.finding import BankbookError
from bankbook.services.github.api import GitHub, Json, RequestRefusedError, ThrottledError, UnclearError
from bankbook.settings.schema import Settings, web_address


def check_pages(settings: Settings, environment: Mapping[str, str]) -> str:
    """Gives the Pages site's address, or refuses if deploying might make private Records public."""
    repo = environment.get("GITHUB_REPOSITORY")
    if not repo or not environment.get("GITHUB_TOKEN"):
        raise BankbookError("this check runs in GitHub Actions; it needs GITHUB_REPOSITORY and GITHUB_TOKEN")
    pages = _ask(f"{repo}/pages", environment)
    if not pages.get("html_url"):
        raise BankbookError(f"{repo} has no Pages site yet; under Settings, Pages, set the source to GitHub Actions")
    if pages.get("public") is not False and not settings.allow_public_site:
        if _ask(repo, environment).get("private") is not False:
            raise _refusal(f"{repo} is private")
        if environment.get("BANKBOOK_PRIVATE_SOURCES") == "true" and any(source.git for source in settings.sources):
            raise _refusal("some Sources are fetched with a token, so they may be private")
    try:
        return web_address(pages["html_url"])
    except ValueError as reason:
        raise BankbookError(f"GitHub gave a site address that can't be used: {reason}") from reason


def _refusal(reason: str) -> BankbookError:
    return BankbookError(
        f"nothing was deployed: {reason}, but anyone on the internet can open this Pages site. Either make the site "
        "private (Settings, Pages, Visibility; it takes GitHub Enterprise Cloud), or host the built site behind "
        "your own sign-in, or, if every Record and Memory may be public, set `allow_public_site: true` under bankbook "
        "in mkdocs.yml"
    )


def _ask(path: str, environment: Mapping[str, str]) -> Json:
    """What GitHub says of a repository or of its Pages site. It is empty if there is no such thing."""
    what = f"reading {path}"
    try:
        with requests.Session() as session:
            answer = GitHub(environment, session).json("GET", f"/repos/{path}", what)
        if not isinstance(answer, dict):
            raise UnclearError(what, "not an object")
    except (RequestRefusedError, ThrottledError, UnclearError) as cause:
        if isinstance(cause, RequestRefusedError) and cause.status == 404:
            return {}
        # The client's own advice for a refusal is about issues.
        said = f"status {cause.status}" if isinstance(cause, RequestRefusedError) else "no clear answer"
        raise BankbookError(
            f"nothing was deployed, since GitHub didn't say who can see the site ({said}); "
            "give the job `pages: read`, and run it again"
        ) from cause
    return answer
