"""The `publish` commands, which send the Digest to Copilot and guard a deploy."""

import os
from pathlib import Path
from typing import Annotated

import requests
import typer

from bankbook.cli import options
from bankbook.cli.terminal import note, progress
from bankbook.model.finding import BankbookError, UsageError
from bankbook.services.azure.sign_in_check import check_sign_in as check_live_site
from bankbook.services.azure.site_check import address_of, check_site, tenant_of
from bankbook.services.copilot.agent import ServerAction, agent_package
from bankbook.services.copilot.drive import SharePointFolder
from bankbook.services.copilot.folder_url import parse_folder_url
from bankbook.services.copilot.graph import GRAPH_URL, URL_VARIABLE, Graph
from bankbook.services.copilot.payload import payload
from bankbook.services.copilot.signin import token_source
from bankbook.services.copilot.sync import sync
from bankbook.services.github.pages import check_pages
from bankbook.settings.config_file import read_config
from bankbook.system.clock import today
from bankbook.system.files import shown, write_atomically

publish = typer.Typer(
    name="publish", help="Send the Digest to Copilot, and guard a deploy.", no_args_is_help=True, rich_markup_mode=None
)
FolderAddress = Annotated[
    str, typer.Argument(metavar="FOLDER_URL", help="The SharePoint folder, as the browser shows it.")
]


@publish.command()
def sharepoint(
    folder_url: FolderAddress,
    site: options.BuiltSite = Path("site"),
    adopt: Annotated[
        bool, typer.Option("--adopt", help="Take over files in the folder that have the Digest's names.")
    ] = False,
    dry_run: options.DryRun = False,
) -> None:
    """Mirror the Digest's Word parts into a SharePoint folder.

    It signs in with AZURE_TENANT_ID and AZURE_CLIENT_ID, by GitHub's OIDC or AZURE_CLIENT_SECRET, or takes a ready
    token from BANKBOOK_GRAPH_TOKEN.
    """
    url = parse_folder_url(folder_url)
    name, files = payload(site, today())
    progress("Syncing")
    with requests.Session() as session:
        graph = Graph(token_source(os.environ, session), session, os.environ.get(URL_VARIABLE) or GRAPH_URL)
        plan = sync(SharePointFolder(graph, url), name, files, dry_run=dry_run, adopt=adopt)
    progress("")
    for verb, past, names in (("upload", "uploaded", plan.upload), ("remove", "removed", plan.remove)):
        for file in names:
            print(f"would {verb} {file}" if dry_run else f"{past} {file}")
    note(f"{len(plan.upload):,} new or changed, {len(plan.remove):,} dropped, {plan.unchanged:,} unchanged.")
    if plan.foreign:
        note(
            f"warning: Copilot also reads these files, which Bankbook leaves alone: {', '.join(plan.foreign[:20])}. "
            "Remove any that is an old Digest part."
        )
    if plan.encrypted:
        note(
            f"warning: these files were encrypted after their upload: {', '.join(plan.encrypted[:20])}. Bankbook can't "
            "see an edit to them, and Copilot may not read them. Check the library's sensitivity label."
        )


@publish.command()
def agent(
    folder_url: FolderAddress,
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The package.")] = Path("bankbook-agent.zip"),
    name: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The agent's name. Default: site_name in mkdocs.yml.")
    ] = None,
    app_version: Annotated[str, typer.Option(metavar="X.Y.Z", help="Raise it for each new upload.")] = "1.0.0",
    server: Annotated[
        str | None,
        typer.Option(parser=options.address, metavar="URL", help="An `mcp --http` server for the agent to ask first."),
    ] = None,
    auth_id: Annotated[
        str | None, typer.Option(metavar="ID", help="The server's auth config id, from the Teams developer portal.")
    ] = None,
    anonymous: Annotated[bool, typer.Option("--anonymous", help="The server lets anyone in.")] = False,
) -> None:
    """Write a Copilot agent that answers from that folder.

    With --server, it asks that server first, and so has the rules as they are now.
    """
    if not server and (auth_id is not None or anonymous):
        raise UsageError("--auth-id and --anonymous go with --server; add the MCP server's address")
    if server and anonymous == (auth_id is not None):
        raise UsageError("with --server, give either --auth-id for the company's sign-in, or --anonymous")
    action = ServerAction(server, auth_id) if server else None
    _, mkdocs, _ = read_config(Path.cwd())
    name = name or str(mkdocs.get("site_name") or "Bankbook")
    write_atomically(
        out, agent_package(parse_folder_url(folder_url), name, app_version, mkdocs.get("site_url"), action)
    )
    print(shown(out))
    note("Have a Microsoft 365 admin publish this package.")


@publish.command()
def check() -> None:
    """In GitHub Actions, refuse to deploy a private repo to a public site."""
    _, _, settings = read_config(Path.cwd())
    if settings.azure:
        raise BankbookError(
            "nothing was deployed: the settings have `azure`, but this workflow deploys to GitHub Pages, which has no "
            "Entra sign-in. Delete the workflow, run `bankbook init`, and unpublish the site under Settings, Pages"
        )
    _give_address(check_pages(settings, os.environ))


@publish.command()
def check_azure(site: options.BuiltSite = Path("site")) -> None:
    """Refuse a site that is open or too large for Azure."""
    config = read_config(Path.cwd())
    check_site(site, tenant_of(config))
    _give_address(address_of(config))


@publish.command()
def check_sign_in(
    other_address: Annotated[
        str | None,
        typer.Argument(parser=options.address, metavar="URL", help="An address to check as well as site_url."),
    ] = None,
    site: options.BuiltSite = Path("site"),
    wait: Annotated[int, typer.Option(min=0, metavar="SECONDS", help="How long a deploy may take to spread.")] = 180,
) -> None:
    """Check that the site on Azure turns strangers away.

    It asks for several of the site's paths with no sign-in, and looks at whose sign-in it is sent to.
    """
    config = read_config(Path.cwd())
    tenant = tenant_of(config)
    check_live_site([*([other_address] if other_address else []), address_of(config)], site, tenant, wait, note)


def _give_address(address: str) -> None:
    """Prints the site's address, and in GitHub Actions makes it the step's output."""
    print(address)
    if outputs := os.environ.get("GITHUB_OUTPUT"):
        with Path(outputs).open("a", encoding="utf-8") as stream:
            stream.write(f"site_url={address}\n")
