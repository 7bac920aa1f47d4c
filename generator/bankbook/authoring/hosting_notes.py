"""Tells the user what is left to do before the portal is on its host, since `init` changes no file that exists."""

from collections.abc import Iterator
from pathlib import Path

from bankbook.authoring.workflows import FOLDER, PUBLISH_WORKFLOW, VALIDATE_WORKFLOW
from bankbook.outputs.azure_config import CLIENT_ID_SETTING, CLIENT_SECRET_SETTING, SIGN_IN_PATH
from bankbook.settings.config_file import Config
from bankbook.system.files import read_bytes, shown

_TO_PAGES = (b"deploy-pages", b"gh-deploy", b"gh-pages")
_TO_AZURE = b"static-web-apps-deploy"
_AZURE_GUARD = b"bankbook publish check-azure"
_NOT_PRIVATE_YET = "warning: the portal is NOT behind the tenant's sign-in yet, since `init` changes no existing file:"
# The other may install an older Bankbook, to which `azure` is an unknown key.
_REPLACE_BOTH = f"Delete it and {VALIDATE_WORKFLOW}, and run this command again."
_NEXT_ON_PAGES = "Next: `bankbook serve` to look. Then set Settings, Pages, Source to GitHub Actions, and push."
_NEXT_ON_AZURE = f"""Next: `bankbook serve` to look. Then, as docs/guides/private-hosting.md in Bankbook's manual shows:
  1. Make a Static Web App on the Standard plan, with Other as its source. Set `site_url` in the settings to its URL.
  2. Register a single-tenant app in Entra, with ID tokens on and the redirect https://HOST{SIGN_IN_PATH}/callback.
  3. Give the Static Web App that app's id and secret, as {CLIENT_ID_SETTING} and {CLIENT_SECRET_SETTING}.
  4. Store its deployment token as the repository secret AZURE_STATIC_WEB_APPS_API_TOKEN, and push."""


def next_steps(folder: Path, config: Config, tenant: str | None) -> list[str]:
    """The closing notes, from the files as they were before `init`. With no tenant, the host is Pages."""
    if not tenant:
        return [*_in_the_way_of_pages(folder, config), _NEXT_ON_PAGES]
    steps = [*_settings_to_change(config, tenant), *_workflows_to_change(folder)]
    notes = [_NOT_PRIVATE_YET, *(f"  - {step}" for step in steps)] if steps else []
    if steps or config.file:  # then there may be an earlier portal, even if its workflow has been deleted
        notes.append("A portal that is on GitHub Pages stays there until you unpublish it, under Settings, Pages.")
    return [*notes, _NEXT_ON_AZURE]


def _in_the_way_of_pages(folder: Path, config: Config) -> Iterator[str]:
    if config.file and config.settings.azure:
        yield f"warning: nothing is deployed to Pages while {shown(config.file)} has `azure`. Take that out."
    file = folder / FOLDER / PUBLISH_WORKFLOW
    if file.is_file() and _TO_AZURE in read_bytes(file):
        yield f"warning: {shown(file)} deploys to Azure. For Pages, delete it and run this command again."


def _settings_to_change(config: Config, tenant: str) -> Iterator[str]:
    if not config.file:
        return
    if not config.settings.azure:
        yield f"In {shown(config.file)}, under bankbook, add this line: azure: {{tenant: {tenant}}}"
    elif config.settings.azure.tenant != tenant:
        yield f"In {shown(config.file)}, change the tenant from {config.settings.azure.tenant} to {tenant}."


def _workflows_to_change(folder: Path) -> Iterator[str]:
    for file in filter(Path.is_file, sorted((folder / FOLDER).glob("*.y*ml"))):
        text = read_bytes(file)
        is_to_pages = any(mark in text for mark in _TO_PAGES)
        if file.name == PUBLISH_WORKFLOW and is_to_pages:
            yield f"{shown(file)} still deploys to GitHub Pages. {_REPLACE_BOTH}"
        elif file.name == PUBLISH_WORKFLOW and _AZURE_GUARD not in text:
            yield f"{shown(file)} is not the workflow for Azure. {_REPLACE_BOTH}"
        elif is_to_pages:
            yield f"{shown(file)} deploys to GitHub Pages. If it publishes the portal or its Sources, delete it."
        elif _TO_AZURE in text and _AZURE_GUARD not in text:
            yield f"{shown(file)} deploys to Azure with no check. If that is to the portal's app, delete it."
