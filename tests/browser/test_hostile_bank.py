import json
from urllib.parse import urlencode

from playwright.sync_api import expect

from support import stores
from support.banks import Bank, id_of, write
from support.running import build, run

MARKUP = """</title></script></svg>'"><img src=x onerror=alert(1)><script>alert(1)</script>{{ 7*7 }}"""
QUOTED = json.dumps(f"evil {MARKUP}\u2028\x7f")
FACET = json.dumps(f"team:{MARKUP}")
BODY = f"""# {MARKUP}

# lunr

# \\_\\_config

[a](javascript:alert(1)) <a href="java\tscript:alert(1)">b</a> <details open ontoggle=alert(1)>c</details>

<svg onload=alert(1)></svg><iframe srcdoc="<script>alert(1)</script>"></iframe><form id=__search><input name=q></form>

<meta http-equiv=refresh content="0;url=https://other.example">
<base href="https://other.example"><link rel=stylesheet href=//other.example>

```{MARKUP}
{MARKUP}
```
"""


def test_markup_in_every_field_stays_text(host, visit):
    bank = Bank("bank")
    write(
        "bank/memory-bank.yaml",
        f"schema: 1\nname: {QUOTED}\nfacet_prefixes: [team]\nconsumers: {{'a/<img>': [{FACET}, 'team:__proto__']}}",
    )
    fields = {
        "title": QUOTED,
        "summary": QUOTED,
        "applies_to": f"[{FACET}]",
        "owners": f"[{FACET}]",
        "tags": f"[{QUOTED}]",
        QUOTED: QUOTED,
    }
    fields |= {"source_refs": f"[{QUOTED}, 'javascript:alert(1)']", "promoted_from": QUOTED}
    bank.add("rule", "PolicyRule", BODY, **fields)
    bank.exception("relief", "rule", body=BODY, effective_to="2026-12-31", **fields)
    write("adr/0001-<img src=x onerror=alert(1)>.md", f"# evil {MARKUP}\n\nStatus: {MARKUP}\n\n{BODY}")
    row = stores.observation(
        1, title=f"evil {MARKUP}", narrative=MARKUP, project=MARKUP, type=MARKUP, concepts=json.dumps([MARKUP])
    )
    run("import", stores.claude_mem(observations=[row]), "--out", "bank/exports/a.jsonl", "--all-projects")
    build("bank", out="named-by-the-bank")
    site = build("bank", "adr")
    paths = [f"site/{page.relative_to(site).as_posix()}" for page in site.rglob("index.html")]
    filtered = urlencode({"q": "evil", "facet": f"team:{MARKUP}", "tag": MARKUP, "repo": MARKUP})
    paths += [f"site/{name}/?{filtered}" for name in ("applies", "browse", "memories")] + [
        "site/browse/?q=evil",
        "named-by-the-bank/",
    ]
    address = host(".")
    page = visit(f"{address}/site/", day="2027-01-01")
    for path in [*paths, f"site/records/{id_of('rule')}/"]:
        page.goto(f"{address}/{path}")
        expect(page.locator("[aria-busy]")).to_have_count(0)
        assert page.locator("[onerror], [onload], [ontoggle], iframe, base, a[href*='script:']").count() == 0, path
    expect(page.locator("h1")).to_have_text(f"evil {MARKUP}")
    assert page.title().startswith(f"evil {MARKUP}")
    page.locator(".bb-header [role=combobox]").fill("evil")
    expect(page.locator(".bb-hit").first).to_contain_text(MARKUP)
