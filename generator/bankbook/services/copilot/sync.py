"""Mirrors the Digest's Word parts into a folder.

SharePoint rewrites Word files and CI remembers nothing, so a ledger in the folder holds the hash of what was sent and
the tag that came back. A file is entered there before it is first uploaded and struck only after it is removed, so a
run that stops anywhere leaves no file of ours unaccounted for. A file whose tag has changed since is read back, and
sent again only if it says something else.
"""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from bankbook.model.finding import BankbookError
from bankbook.services.copilot.drive import DriveItem, SharePointFolder
from bankbook.services.copilot.word_content import is_encrypted, say_the_same

LEDGER = "bankbook-ledger.json"
STATUS = "digest-status.docx"
_SAVE_EVERY = 50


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
