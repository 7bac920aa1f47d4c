"""The check before a deploy: a built site must be closed to strangers, and fit Azure's limits."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from bankbook.model.finding import BankbookError
from bankbook.model.limits import MEGABYTE
from bankbook.outputs.azure_config import CONFIG_FILE
from bankbook.services.azure.config_check import config_problems
from bankbook.settings.azure import WHERE_THE_TENANT_IS
from bankbook.settings.config_file import CONFIG_NAMES, Config
from bankbook.system.files import shown

# The Standard plan's, which a sign-in for one tenant takes.
MOST_FILES = 15_000
MOST_BYTES = 500 * MEGABYTE
_OTHER_RULES = (CONFIG_FILE, "routes.json")


def tenant_of(config: Config) -> str:
    """The tenant whose accounts the site is for. Raises BankbookError if the settings name none."""
    if not config.settings.azure:
        raise BankbookError(
            f"{_name_of(config)}: no tenant is named, so on Azure anyone could open the site; under bankbook, add "
            f"`azure: {{tenant: GUID}}` with {WHERE_THE_TENANT_IS}"
        )
    return config.settings.azure.tenant


def address_of(config: Config) -> str:
    """The site's address. Raises BankbookError if the settings have none that can be a Static Web App's."""
    address = str(config.mkdocs.get("site_url") or "")
    parts = urlsplit(address)
    if not address or parts.path.strip("/") or str(parts.hostname).endswith(".github.io"):
        cause = f"site_url is {address}, which can't be a Static Web App's" if address else "site_url is missing"
        raise BankbookError(
            f"{_name_of(config)}: {cause}, and the Digest's links and the feeds need it; set it to the URL on the "
            "app's Overview page in Azure, or to its custom domain, with no path"
        )
    return address


def check_site(site: Path, tenant: str) -> None:
    """Raises BankbookError, with every reason, unless the site may be deployed."""
    if not (site / "index.html").is_file():
        raise BankbookError(f"nothing was deployed: {shown(site)} is not a built site; run `bankbook build` first")
    # Not `walk`, which passes over some files that Azure would upload.
    paths = sorted(Path(folder, name) for folder, inner, names in os.walk(site) for name in (*inner, *names))
    problems = [f"{shown(site / CONFIG_FILE)}: {problem}" for problem in config_problems(site / CONFIG_FILE, tenant)]
    problems += [*_unsafe_files(site, paths), *_past_limits(site, [path for path in paths if path.is_file()])]
    if problems:
        raise BankbookError("\n  ".join(["nothing was deployed:", *problems]))


def _name_of(config: Config) -> str:
    return shown(config.file) if config.file else CONFIG_NAMES[0]


def _unsafe_files(site: Path, paths: list[Path]) -> Iterator[str]:
    for path in paths:
        if path.is_symlink():
            yield f"{shown(path)}: it is a link, so what would be uploaded can't be checked; put the real thing here"
        elif path.name.lower() in _OTHER_RULES and path != site / CONFIG_FILE:
            yield f"{shown(path)}: Azure may take its rules in place of the checked ones; delete or rename it"


def _past_limits(site: Path, files: list[Path]) -> Iterator[str]:
    size = sum(file.stat().st_size for file in files)
    excesses = []
    if len(files) > MOST_FILES:
        excesses.append(f"it has {len(files):,} files, and Azure takes {MOST_FILES:,}")
    if size > MOST_BYTES:
        excesses.append(f"it is {size / MEGABYTE:,.1f} MB, and Azure takes {MOST_BYTES // MEGABYTE} MB")
    if excesses:
        share = min(MOST_FILES / len(files), MOST_BYTES / size)
        records = len(list(site.glob("records/*/index.html")))
        yield (
            f"{shown(site)}: {'; '.join(excesses)}. At this rate about {int(records * share):,} of its {records:,} "
            "Records fit. Turn off `history`, set `accepted_only`, take out large files, or split the portal"
        )
