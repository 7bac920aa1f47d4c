"""Where the workflows install Bankbook from, as a requirement for pip."""

import json
import re
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from bankbook.model.finding import UsageError
from bankbook.system import git


def requirement_for(install_from: str | None) -> str:
    """What a workflow is to install: the address given, or else where this copy came from, if that is known."""
    return _requirement(install_from) if install_from else _own_requirement()


def install_notes(requirement: str, where: str) -> list[str]:
    """What to tell the user if GitHub can't install a requirement. `where` names the workflows."""
    if requirement.startswith("git+ssh:"):
        return [
            f"GitHub's runners have no SSH key. Change BANKBOOK_REQUIREMENT in {where} to a git+https:// address, and "
            "if that repository is private, store a token that can read it as the secret BANKBOOK_INSTALL_TOKEN."
        ]
    if requirement and "file:" not in requirement:
        return []
    return [
        f"GitHub can't reach the place that this Bankbook came from. Set BANKBOOK_REQUIREMENT in {where}, or "
        "as a repository variable, to git+https://HOST/ORG/bankbook@VERSION."
    ]


def _requirement(address: str) -> str:
    """What pip is to install. It is always an address, since the name alone would fetch a stranger's package."""
    address = re.sub(r"^bankbook\s*@\s*", "", address.strip())
    address = re.sub(r"^(git@[\w.-]+):", r"ssh://\1/", address)
    if not re.fullmatch(r"(?:git\+)?(?:https?|ssh|file)://[\w.~%:/@+=#&-]+", address):
        raise UsageError(
            "--install-from must be a git address with a version, such as https://github.com/org/bankbook@v1"
        )
    address = re.sub(r"(https?://)[^/]*@", r"\1", address)
    return address if address.startswith("git+") or address.endswith((".whl", ".tar.gz", ".zip")) else f"git+{address}"


def _own_requirement() -> str:
    """The address and commit that this copy of Bankbook was installed from. It is empty if they are not known."""
    origin = json.loads(metadata.distribution("bankbook").read_text("direct_url.json") or "{}")
    url = origin.get("url", "")
    if "vcs_info" in origin:
        return _requirement(f"{url}@{origin['vcs_info']['commit_id']}")
    if "dir_info" in origin:
        checkout = Path(url2pathname(urlsplit(url).path))
        commit = git.commit(checkout) if (checkout / ".git").exists() else None
        remote = git.origin(checkout) if commit else None
        return _requirement(f"{remote.web_url}@{commit}") if remote else ""
    return _requirement(url) if url.startswith("https://") else ""
