"""The keys under `plugins: - bankbook:`. `make reference` puts their docstrings into the manual."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, Literal
from urllib.parse import quote, urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from bankbook.model.record import FACET_PATTERN, REPO_PATTERN, RecordType, Status
from bankbook.model.requests import LONGEST_TEMPLATE, PLACEHOLDER, PLACEHOLDERS
from bankbook.settings.azure import SIGNED_IN, closed_role, private_headers, tenant_id
from bankbook.system.git import parse_remote
from bankbook.text.checks import on_one_line, split_checks
from bankbook.text.printable import one_line
from bankbook.text.words import did_you_mean

DEFAULT_MERMAID_URL = "https://cdn.jsdelivr.net/npm/mermaid@11/dist/mermaid.esm.min.mjs"


def _facet(value: str) -> str:
    prefix, _, rest = value.partition(":")
    facet = f"{prefix.strip()}:{rest.strip()}"
    if not FACET_PATTERN.fullmatch(facet):
        raise ValueError(f"{value!r} is not a Facet; write prefix:value, such as team:platform")
    return facet


def _repo(value: str) -> str:
    if not REPO_PATTERN.fullmatch(value):
        raise ValueError(f"{value!r} is not a repo's name; write org/repo")
    return value


def web_address(value: str) -> str:
    """Returns an address that is fit to publish, and raises ValueError for any other."""
    if not value.startswith(("https://", "http://")) or any(mark in value for mark in ' \t\n"<>'):
        raise ValueError("it must be an address that starts with https://, with any space written as %20")
    try:
        host = urlsplit(value).hostname
    except ValueError:
        host = None
    if not host:
        raise ValueError("its host can't be read; copy the address from the browser")
    if "@" in value.split("/")[2]:
        raise ValueError("it holds a user name or a token, which would be published; take that out")
    return value


def _request_template(value: str) -> str:
    if unknown := re.search(r"\{+[^{}]*\}*|\}", PLACEHOLDER.sub("", value)):
        known = ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)
        raise ValueError(f"{unknown[0]} is not a placeholder; write one of {known}, or %7B and %7D for braces")
    start = re.match(r"https?://[^/?#]*|mailto:[^?]*@[^?]*", value)
    if not start:
        raise ValueError("it must start with https:// or http://, or with mailto: and an e-mail address")
    if "{" in start[0]:
        raise ValueError("a placeholder can't choose the host or the recipient; put it after the ?")
    if not value.startswith("mailto:"):
        web_address(start[0])
    template = quote(value.strip(), safe="%{}:/?#[]@!$&'()*+,;=")
    if len(template) > LONGEST_TEMPLATE:
        raise ValueError(f"it leaves no room for the request; shorten it to {LONGEST_TEMPLATE:,} characters, encoded")
    return template


def _without_secret(value: str) -> str:
    return web_address(value) if value.startswith("http") else value


def _remote(value: str) -> str:
    if not parse_remote(value):
        raise ValueError("it must be a repository's address, such as https://github.com/org/repo")
    return value


def _mention(value: str) -> str:
    """Returns a name with its @, which may be left out since YAML takes it only in quotes."""
    name = value.strip().removeprefix("@")
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,38}(?:/[\w.-]{1,100})?", name, re.ASCII):
        raise ValueError(f"GitHub can't mention {value!r}; write a team as org/team, or a person's user name")
    return f"@{name}"


def _some_roles(roles: tuple[str, ...]) -> tuple[str, ...]:
    if not roles:
        raise ValueError("a route with no roles is open to everyone; name one, or drop the key")
    return roles


def _one_or_many(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


def _one_or_many_checks(value: Any) -> Any:
    return split_checks(on_one_line(value)) if isinstance(value, str) else value


def _not_a_decimal(value: Any) -> Any:
    if isinstance(value, float):
        raise ValueError(f"YAML reads {value} as a number, and so takes 8.10 for 8.1; put it in quotes")
    return value


def _rejoined(value: Any) -> Any:
    """Turns a Facet back into text if YAML took it for a mapping, as it does `team: platform` in a list."""
    if isinstance(value, dict) and len(value) == 1:
        return ":".join(map(str, *value.items()))
    return value


Facet = Annotated[str, BeforeValidator(_rejoined), AfterValidator(_facet)]
Facets = Annotated[tuple[Facet, ...], BeforeValidator(_one_or_many)]
Texts = Annotated[tuple[str, ...], BeforeValidator(_one_or_many)]
Name = Annotated[str, BeforeValidator(_rejoined), BeforeValidator(_not_a_decimal), AfterValidator(one_line)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_one_or_many)]
CheckText = Annotated[str, BeforeValidator(_rejoined), AfterValidator(on_one_line)]
Checks = Annotated[tuple[CheckText, ...], BeforeValidator(_one_or_many_checks)]
# As `printable_name` gives a file's name, however its accents were typed.
FileName = Annotated[str, AfterValidator(partial(unicodedata.normalize, "NFC"))]
FileNames = Annotated[tuple[FileName, ...], BeforeValidator(_one_or_many)]
Repo = Annotated[str, AfterValidator(_repo)]
Mention = Annotated[str, AfterValidator(_mention)]
Mentions = Annotated[tuple[Mention, ...], BeforeValidator(_one_or_many), Field(max_length=20)]
Role = Annotated[str, AfterValidator(closed_role)]
WebAddress = Annotated[str, AfterValidator(web_address)]
DocumentType = Literal["Decision", "PolicyRule", "Context"]
AdrLabel = Literal["status", "date", "deciders", "tags", "supersedes", "superseded_by", "decision"]
RegisterColumn = Literal[
    "ref",
    "title",
    "policy",
    "clauses",
    "applies_to",
    "owners",
    "status",
    "effective_from",
    "effective_to",
    "approved_by",
    "reason",
    "conditions",
    "paths",
    "checks",
]
_OTHER_COLUMN_NAMES = {
    "id": "ref",
    "reference": "ref",
    "rule": "policy",
    "scope": "applies_to",
    "owner": "owners",
    "approver": "approved_by",
}


def _register_column(key: Any) -> Any:
    return _OTHER_COLUMN_NAMES.get(key, key)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)


class FileSettings(_Strict):
    """One entry under a Source's `files`: facts about the documents that its path or glob matches."""

    title: Annotated[str, AfterValidator(one_line), Field(min_length=1)] | None = None
    status: Status | None = None
    type: DocumentType | None = None
    facets: Facets | None = None
    owners: Names | None = None
    paths: Texts | None = None
    controls: Names | None = None
    checks: Checks | None = None
    for_agents: bool | None = None
    date: dt.date | None = None
    effective_from: dt.date | None = None
    effective_to: dt.date | None = None
    last_confirmed: dt.date | None = None
    review_by: dt.date | None = None


class SourceSettings(_Strict):
    """One entry under `sources`."""

    path: str = "."
    """A Bank, a folder of documents, a register or snapshots; or a glob. With `git`, the path in that repository."""
    name: str | None = None
    """Ids come from it, so set it before a move. Default: the Bank's name, or the checkout's, or the path."""
    git: Annotated[str, AfterValidator(_without_secret)] | None = None
    """A repository that `bankbook fetch` checks out."""
    branch: str | None = None
    """Its branch or tag, also for links to the source."""
    repo: Repo | None = None
    """`org/repo`. Default: from `git` or the origin."""
    repo_url: Annotated[str, AfterValidator(_remote)] | None = None
    """The repository's address, for links. Default: the same."""
    facets: Facets | None = None
    """Not for a Bank: whom its Records bind. `[]` is everyone."""
    owners: Facets = ()
    """The owners of Records that name none."""
    default_status: Status | None = None
    """Not for a Bank: the status of documents or rows that state none."""
    statuses: dict[FileName, Status] = {}
    """Not for a Bank: the status of single files or rows, whatever they say: `{0007-cache.md: accepted}`."""
    exclude: FileNames = ()
    """Not for a Bank: patterns of files, sheets or a glob's checkouts to pass over."""
    type: DocumentType | None = None
    """For a folder: `PolicyRule`, `Context` or `Decision`. Without it, the files are ADRs."""
    word_files: bool = False
    """Read a folder's `.docx` files."""
    html_files: bool = False
    """Read its web pages."""
    pdf_files: bool = False
    """Read its PDFs."""
    publish_originals: bool = False
    """Offer each PDF itself, though nothing can scrub it."""
    files: dict[FileName, FileSettings] = {}
    """By path or glob, facts that take the place of what a folder's documents say."""
    columns: dict[Annotated[RegisterColumn, BeforeValidator(_register_column)], str] = {}
    """A register's headings, where they are unusual or ambiguous: `{effective_to: Good until}`."""
    publish_columns: Texts = ()
    """More of its columns to publish."""
    date_order: Literal["dmy", "mdy"] | None = None
    """`dmy` or `mdy`, if its own dates don't settle that."""

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: Any) -> Any:
        if isinstance(value, dict) and not value.keys() & {"path", "git"}:
            raise ValueError("a Source needs a path or a git address")
        return {"path": value} if isinstance(value, str) else value


class RequireSettings(_Strict):
    """What `require` asks of the Records of one type."""

    keys: Texts = ()
    """Keys or published columns that need a value. `TBC` and the like are none."""
    max_days: Annotated[int, Field(ge=1)] | None = None
    """The longest term, both days included, from `effective_from`, or else `date`, or a later `renewed_on`."""


class AzureSettings(_Strict):
    """The keys under `azure`: who may open the site on Azure Static Web Apps."""

    tenant: Annotated[str, AfterValidator(tenant_id)]
    """One organisation's Entra GUID."""
    roles: Annotated[tuple[Role, ...], BeforeValidator(_one_or_many), AfterValidator(_some_roles)] = (SIGNED_IN,)
    """The roles that may open the site. Default: `[authenticated]`."""
    headers: Annotated[dict[str, str], AfterValidator(private_headers)] = {}
    """More response headers. A cache header must say `private` or `no-store`; `Access-Control-*` is refused."""


class Settings(_Strict):
    """All of Bankbook's settings in mkdocs.yml."""

    sources: Annotated[tuple[SourceSettings, ...], BeforeValidator(_one_or_many)] = ()
    """Paths, or mappings as below. Default: the Bank around the folder."""
    backstage: Texts = ()
    """Paths, globs or folders of `catalog-info.yaml` files, which give repos their Facets."""
    frameworks: Texts = ()
    """Files that list Controls, so that the portal can show those that nothing covers."""
    require: dict[RecordType, RequireSettings] = {}
    """By type, what an accepted Record must have: `{Exception: {keys: [owners], max_days: 365}}`."""
    accepted_only: bool = False
    """Publish no Memories, and no proposed, rejected or unknown Records."""
    withhold: FileNames = ()
    """Ids, aliases or paths of Records to publish as stubs. An entry that matches nothing is an error."""
    publish_marked: Texts = ()
    """Markings, such as `Confidential`, whose documents are published whole."""
    history: bool = False
    """Publish earlier wording, removed Records and committers' names."""
    forget_before: dict[FileName, dt.date] = {}
    """By id, alias or path, the day before which a Record's Revisions are dropped. Keep the entry for good."""
    mermaid_url: str = DEFAULT_MERMAID_URL
    """Where diagrams get Mermaid, or an empty text to show their source. Default: Mermaid 11 on jsDelivr."""
    digest_link_url: WebAddress | None = None
    """Where the Digest's links point. Default: `site_url`."""
    request_url: Annotated[str, AfterValidator(_request_template)] | None = None
    """An `https:` or `mailto:` template for asking for an Exception. Default: a Bank's issue form."""
    allow_public_site: bool = False
    """Let the workflows deploy private Sources to a public site, and write to a public repository's issues."""
    azure: AzureSettings | None = None
    """Who may open the site on Azure."""
    mentions: dict[str, Mentions] = {}
    """By owner or `unowned`, up to 20 GitHub teams or people to mention: `{team:data: acme/data}`."""
    status_words: dict[Status, Texts] = {}
    """More words for statuses: `{accepted: [aanvaard]}`."""
    month_names: dict[str, Annotated[int, Field(ge=1, le=12)]] = {}
    """More names of months: `{mei: 5}`."""
    labels: dict[AdrLabel, Texts] = {}
    """More labels for `status`, `date`, `deciders`, `tags`, `supersedes`, `superseded_by` or `decision`."""


def complaints(invalid: ValidationError, known_keys: set[str]) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Pydantic's errors in a user's terms, each with the path of its key."""
    for detail in invalid.errors():
        key = ".".join(str(step) for step in detail["loc"] if step != "[key]")
        if detail["type"] == "extra_forbidden":
            yield detail["loc"], f"{key} is not a known key.{did_you_mean(str(detail['loc'][-1]), known_keys)}"
        elif detail["type"] == "missing":
            yield detail["loc"], f"{key} is missing; add it"
        else:
            reason = detail["msg"].removeprefix("Value error, ").replace("Input should", "it must")
            reason = reason.replace("valid tuple", "list").replace("valid dictionary", "mapping of keys to values")
            reason = reason.partition(" or instance of ")[0]  # a class's name means nothing to a user
            yield detail["loc"], f"{key}: {reason}" if key else reason
