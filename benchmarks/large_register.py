"""A large organisation's register, with its policies and its Backstage catalogue."""

import datetime as dt
from pathlib import Path

from generate import Writer

_POLICIES, _SYSTEMS, _TEAMS = 40, 50, 100
_HEADING = "Ref,Title,Policy,Applies to,Owner,Status,Start date,Expiry date,Approved by,Reason\n"
_SETTINGS = """site_name: Large register
plugins:
  - bankbook:
      sources: [{path: policies, type: PolicyRule, facets: []}, waivers.csv]
      backstage: [catalog-info.yaml]
"""
_COMPONENT = """apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {{name: s{number}, annotations: {{github.com/project-slug: org/s{number}}}}}
spec: {{type: service, lifecycle: production, owner: t{team}, system: y{system}}}
"""


def make_large_register(root: Path, rows: int = 2_000, repos: int = 1_000, seed: int = 1) -> None:
    """Each repo has one Component, and each row names a repo. Half of the policies are for one System each.

    The rows start during 2026 and last up to two years, so build it for a day near the end of that year.
    """
    writer = Writer(seed)
    chance = writer.random
    (root / "policies").mkdir(parents=True)
    (root / "mkdocs.yml").write_text(_SETTINGS)
    components = (_COMPONENT.format(number=one, team=one % _TEAMS, system=one % _SYSTEMS) for one in range(repos))
    (root / "catalog-info.yaml").write_text("---\n".join(components))
    for number in range(_POLICIES):
        scope = f"[system:y{number}]" if number % 2 else "[]"
        clauses = "".join(f"{place}. Teams must {writer.words(18)}.\n" for place in range(1, 21))
        text = f"---\napplies_to: {scope}\n---\n# POL-{number}: {writer.words(4)}\n\nStatus: Approved\n\n{clauses}"
        (root / "policies" / f"policy-{number}.md").write_text(text)
    lines = [_HEADING]
    for number in range(rows):
        repo = number % repos
        first = dt.date(2026, 1, 1) + dt.timedelta(days=chance.randrange(365))
        last = first + dt.timedelta(days=chance.randint(30, 730))
        cells = f"EX-{number}", writer.words(6).capitalize(), f"POL-{chance.randrange(0, _POLICIES, 2)}", f"org/s{repo}"
        lines.append(f"{','.join(cells)},t{repo % _TEAMS},Approved,{first},{last},Bo,{writer.sentence()}\n")
    (root / "waivers.csv").write_text("".join(lines))
