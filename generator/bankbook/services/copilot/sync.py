"""Mirrors the Digest's Word parts into a folder.

SharePoint rewrites Word files and CI remembers nothing, so a ledger in the folder holds the hash of what was sent and
the tag that came back. A file is entered there before it is first uploaded and struck only after it is removed, so a
run that stops anywhere leaves no file of ours unaccounted for. A file whose tag has changed since is read back, and
sent again only if it says something else: SharePoint adds the library's properties to a Word file, at its upload or
some time later, and Graph doesn't say why a tag changed.
"""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Mapping
from typing import NamedTuple
from xml.etree import ElementTree

from pydantic import BaseModel, ValidationError

from bankbook.model.finding import BankbookError
from bankbook.model.limits import WORD_UNZIPPED_BYTES
from bankbook.services.copilot.drive import DriveItem, SharePointFolder

LEDGER = "bankbook-ledger.json"
STATUS = "digest-status.docx"
_SAVE_EVERY = 50
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_TEXT_FILE = re.compile(r"word/(?:document|comments|footnotes|endnotes|header|footer)\d*\.xml")
_LINKS_FILE = "word/_rels/document.xml.rels"
_ENCRYPTED = bytes.fromhex("d0cf11e0a1b11ae1")  # Office wraps an encrypted file in its older container


class _Entry(BaseModel):
    sha256: str = ""
    item_id: str = ""  # empty until an upload is known to have arrived
    content_tag: str = ""


class _Ledger(BaseModel):
    format: int = 1
    portal: str
    files: dict[str, _Entry] = {}


class SyncPlan(NamedTuple):
    """What a sync does, or would do in a dry run."""

    upload: list[str]
    remove: list[str]
    unchanged: int
    foreign: list[str]  # Word files that are not ours, which Copilot reads too
    encrypted: list[str]  # ours, but encrypted since the last run, so that an edit can't be seen


def sync(
    folder: SharePointFolder, portal: str, files: Mapping[str, bytes], *, dry_run: bool = False, adopt: bool = False
) -> SyncPlan:
    """Makes the folder hold `files`, whose names are in lower case and include STATUS."""
    listing = folder.files()
    present = listing or {}
    ledger = _read_ledger(folder, present, portal, adopt)
    saved = ledger.model_dump_json() if LEDGER in present and not adopt else ""
    ours = {name for name, entry in ledger.files.items() if name in present and entry.item_id in ("", present[name].id)}
    theirs = sorted(files.keys() & present.keys() - ours)
    if theirs and not adopt:
        raise BankbookError(
            f"the folder has files with the Digest's names that Bankbook didn't put there: {', '.join(theirs[:10])}. "
            "Nothing was changed. Move them away, or pass --adopt to replace them"
        )
    encrypted = _accept_rewrites(folder, ledger, {name: files[name] for name in sorted(ours & files.keys())}, present)
    changed = [
        name for name in sorted(files) if name not in ours or ledger.files[name] != _entry(files[name], present[name])
    ]
    foreign = sorted(name for name in present.keys() - ours - files.keys() if name.endswith(".docx"))
    plan = SyncPlan(changed, sorted(ours - files.keys()), len(files) - len(changed), foreign, encrypted)
    if dry_run:
        return plan
    if listing is None:
        folder.make()

    def save() -> None:
        nonlocal saved
        text = ledger.model_dump_json()
        if text != saved:
            folder.upload(LEDGER, text.encode())
            saved = text

    def upload(names: list[str]) -> None:
        for count, name in enumerate(names, 1):
            ledger.files[name] = _entry(files[name], folder.upload(name, files[name]))
            if count % _SAVE_EVERY == 0:
                save()

    ledger.files = {name: _Entry() if name in changed else ledger.files[name] for name in sorted({*ours, *files})}
    save()
    upload([name for name in changed if name != STATUS])
    for name in plan.remove:
        folder.delete(present[name])
        del ledger.files[name]
    upload([name for name in changed if name == STATUS])  # last, since it says that the sync is done
    save()
    return plan


def _accept_rewrites(
    folder: SharePointFolder, ledger: _Ledger, files: Mapping[str, bytes], present: Mapping[str, DriveItem]
) -> list[str]:
    """Enters the new tag of each file that only SharePoint has changed. Returns those that it has encrypted."""
    encrypted = []
    for name, data in files.items():
        then = ledger.files[name]
        now = _entry(data, present[name])
        if then.sha256 != now.sha256 or then.content_tag == now.content_tag:
            continue
        stored = folder.download(present[name])
        if is_encrypted(stored):  # a new upload would only be encrypted again
            encrypted.append(name)
            ledger.files[name] = now
        elif say_the_same(data, stored):
            ledger.files[name] = now
    return encrypted


def _entry(data: bytes, item: DriveItem) -> _Entry:
    return _Entry(sha256=hashlib.sha256(data).hexdigest(), item_id=item.id, content_tag=item.content_tag)


def _read_ledger(folder: SharePointFolder, present: Mapping[str, DriveItem], portal: str, adopt: bool) -> _Ledger:
    if LEDGER not in present:
        return _Ledger(portal=portal)
    try:
        ledger = _Ledger.model_validate_json(folder.download(present[LEDGER]))
    except ValidationError:
        if adopt:
            return _Ledger(portal=portal)
        raise BankbookError(f"{LEDGER} in the folder is damaged; restore its last version, or pass --adopt") from None
    if ledger.portal != portal and not adopt:
        raise BankbookError(
            f"this folder holds the Digest of {ledger.portal}, not of {portal}; use a folder for each portal, "
            "or pass --adopt if this one was renamed"
        )
    return ledger.model_copy(update={"portal": portal})


def is_encrypted(data: bytes) -> bool:
    """Whether a Word file is encrypted, as a library's sensitivity label may do after an upload."""
    return data.startswith(_ENCRYPTED)


def say_the_same(sent: bytes, stored: bytes) -> bool:
    """Whether two Word files have the same paragraphs and links. One that can't be read is like no other."""
    try:
        return _paragraphs_and_links(sent) == _paragraphs_and_links(stored)
    except (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, EOFError, LookupError, RuntimeError, ValueError):
        return False


def _paragraphs_and_links(data: bytes) -> tuple[list[str], set[str]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(file.file_size for file in archive.infolist()) > WORD_UNZIPPED_BYTES:
            raise ValueError("far larger than any part")
        names = sorted(filter(_TEXT_FILE.fullmatch, archive.namelist()))
        texts = [ElementTree.fromstring(archive.read(name)) for name in names]
        links = ElementTree.fromstring(archive.read(_LINKS_FILE))
    paragraphs = (
        "".join(run.text or "" for run in paragraph.iter(f"{_WORD}t"))
        for text in texts
        for paragraph in text.iter(f"{_WORD}p")
    )
    addresses = {link.get("Target", "") for link in links if link.get("Type", "").endswith("/hyperlink")}
    return list(filter(None, paragraphs)), addresses
