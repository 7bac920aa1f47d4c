"""Makes a repository's history from a list of edits: merges, moves, reverts, and clocks that run backwards."""

import datetime as dt
import subprocess
from contextlib import suppress
from pathlib import Path
from random import Random

from support import registers
from support.backstage import component
from support.banks import CONFIG, Bank, configure, write
from support.history import commit_on, on
from support.running import git

FACETS = ("[]", "[service:orders]", "[service:billing]", "[domain:commerce]")
FIRST_DAY = dt.date(2026, 1, 10)


class Organisation:
    """A Bank, a folder of ADRs, a register and a catalogue, in one repository."""

    def __init__(self, seed):
        self.chance, self.day, self.days = Random(seed), FIRST_DAY, {FIRST_DAY}
        self.folders, self.count, self.rows = {"bank": "bank", "adr": "docs/adr"}, 0, {}
        self.statuses = {}
        self.bank = Bank("bank")
        self.bank.add("rule", "PolicyRule", "Keep it.", aliases="[POL-7]")
        self.add_adr()
        self.edit_catalogue()
        self.edit_row()
        self.save_settings()
        commit_on(str(self.day))

    def live(self, steps):
        edits = [self.add_record, self.edit_record, self.add_adr, self.edit_adr, self.supersede_adr] * 2
        edits += [self.move_file, self.delete_file, self.edit_row, self.edit_consumers, self.edit_catalogue]
        edits += [self.move_folder, self.settle_status]
        for _ in range(steps):
            story = self.chance.choices((self.commit, self.merge, self.revert), (8, 2, 1))[0]
            story(self.chance.choices(edits, k=self.chance.randint(1, 2)))
        return sorted(
            self.days | {day + dt.timedelta(days=1) for day in self.days} | {FIRST_DAY - dt.timedelta(days=1)}
        )

    def next_time(self):
        self.day += dt.timedelta(days=self.chance.choice((-4, 0, 0, 1, 3, 6)))
        self.days.add(self.day)
        return f"{self.day}T{self.chance.choice(('00:00:00Z', '23:59:59Z', '22:30:00-03:00', '01:00:00+09:00'))}"

    def commit(self, edits):
        for edit in edits:
            edit()
        commit_on(self.next_time())

    def merge(self, edits):
        git("checkout", "--quiet", "-B", "side")
        self.commit(edits)
        git("checkout", "--quiet", "main")
        self.commit([])
        with on(self.next_time()):
            git("merge", "--no-ff", "--no-edit", "side")

    def revert(self, edits):
        self.commit([one for one in edits if one not in (self.move_folder, self.settle_status)])
        with on(self.next_time()), suppress(subprocess.CalledProcessError):  # the commit may have been empty
            git("revert", "--no-edit", "HEAD")

    def save_settings(self):
        adrs = {"path": self.folders["adr"], "facets": ["domain:commerce"], "statuses": self.statuses}
        configure(sources=[self.folders["bank"], adrs, "exceptions.csv"], backstage=["catalog"], history=True)

    def files(self, folder):
        return sorted(path for path in Path(self.folders[folder]).rglob("*.md") if path.name != "rule.md")

    def near_day(self):
        return self.day + dt.timedelta(days=self.chance.randint(-3, 12))

    def words(self):
        return " ".join(f"word{self.chance.randrange(10_000)}" for _ in range(30))

    def add_record(self, name=None):
        self.count += 1
        name, pick = name or f"r{self.count}", self.chance.choice
        keys = {"status": pick(("accepted", "accepted", "proposed", "deprecated")), "applies_to": pick(FACETS)}
        keys |= pick(({}, {"effective_to": self.near_day()}, {"effective_from": self.near_day()}))
        keys |= {"title": f"{name} as of edit {self.count}", **({"id": None} if name.endswith("3") else {})}
        if int(name[1:]) % 2:
            self.bank.add(name, "PolicyRule", self.words(), **keys)
        else:
            self.bank.exception(name, "rule", body=self.words(), **keys)

    def edit_record(self):
        if unmoved := [path for path in self.files("bank") if path.stem.startswith("r")]:
            self.add_record(self.chance.choice(unmoved).stem)

    def add_adr(self, says="", status=None):
        self.count += 1
        status = status or self.chance.choice(("accepted", "accepted", "proposed", "on hold"))
        text = f"# {self.count}. Choice {self.count}\n\nStatus: {status}\n\n{says}\n\n## Decision\n\n{self.words()}\n"
        write(f"{self.folders['adr']}/{self.count:04}-choice-{self.count}.md", text)

    def edit_adr(self):
        path = self.chance.choice(self.files("adr"))
        old, new = self.chance.sample(("accepted", "proposed", "deprecated"), 2)
        write(
            path, path.read_text().replace(f"Status: {old}", f"Status: {new}").replace(". Choice", ". Choice again", 1)
        )

    def supersede_adr(self):
        old = self.chance.choice(self.files("adr"))
        number = int(old.name[:4])
        names = (f"ADR-{number}", f"[the last]({old.name})", f"ADR-{self.count + 2}")  # the third may come later
        self.add_adr(f"Supersedes {self.chance.choice(names)}")

    def move_file(self):
        path = self.chance.choice([*self.files("bank"), *self.files("adr")])
        self.count += 1
        if path.name not in self.statuses:
            path.rename(path.with_stem(f"{path.stem}-v{self.count}" if path.stem[0].isdigit() else f"m{self.count}"))

    def delete_file(self):
        spare = [path for path in (*self.files("bank"), *self.files("adr")[1:]) if path.name not in self.statuses]
        if spare:
            self.chance.choice(spare).unlink()

    def edit_row(self):
        reference, pick = f"EX-{self.chance.randrange(3)}", self.chance.choice
        self.rows[reference] = {
            "Ref": reference,
            "Title": f"Row {reference} {self.chance.randrange(99)}",
            "Applies to": pick(("acme/orders", "service:billing")),
            "Status": pick(("Approved", "Approved", "Revoked")),
            "Start date": "2025-01-01",
            "Expiry date": str(self.near_day()),
        }
        registers.save(registers.table(*self.rows.values()))

    def edit_consumers(self):
        facet = self.chance.choice(("domain:commerce", "domain:other"))
        write(self.bank.root / "memory-bank.yaml", CONFIG.format(name="acme").replace("domain:commerce", facet, 1))

    def edit_catalogue(self):
        write("catalog/catalog-info.yaml", component(self.chance.choice(("billing", "kiosk")), "acme/orders"))

    def move_folder(self):
        self.count += 1
        key = self.chance.choice(list(self.folders))
        Path(self.folders[key]).rename(new := f"{key}-{self.count}")
        self.folders[key], self.bank.root = new, Path(new if key == "bank" else self.bank.root).resolve()
        self.save_settings()

    def settle_status(self):
        self.statuses = {self.chance.choice(self.files("adr")).name: self.chance.choice(("accepted", "deprecated"))}
        self.save_settings()
