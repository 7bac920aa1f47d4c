from support.banks import configure, write

POLICIES = {
    "access": "controls: [CC6.1, AC-2(1), PCI DSS 8.3]\nreview_by: 2027-01-10\nlast_reviewed: 2026-01-10",
    "logs": "satisfies:\n  TSC: [CC6.1, CC6.2]\neffective_to: 2027-01-31",
    "badges": "controls: [CC6.10, ISO 27002 8.3]\nfor_agents: false",
    "disposal": "controls: [CC6.5, CC6.1]\nstatus: draft",
    "malware": "controls: [CC6.8]\neffective_from: 2027-02-01",
    "fraud": "controls: [CC9.77]\nchecks: [ruff:S977]",
    "visitors": "owner: Li",
}


def audited_policies(**settings):
    """Policies of each standing that name Controls. POL-6 is withheld, and one document is not read."""
    for number, (name, keys) in enumerate(POLICIES.items(), 1):
        body = "See CC6.4 and TLS 8.3." if name == "visitors" else f"Staff must mind {name} on day 1."
        write(f"policies/{name}.md", f"---\n{keys}\n---\n# POL-{number}: {name.capitalize()}\n\n{body}\n")
    write("policies/travel.docx", "not switched on")
    write(
        "soc2.csv", "ID,Title\nCC6.10,<b>Badges</b>\nCC6.1,Logical\nCC6.2,Users\nCC6.4,Doors\nCC6.5,Bins\nCC6.8,Code\n"
    )
    rows = "EX-1,Old host,POL-2,acme/web,Approved,2027-01-15\nEX-2,No lanyard,POL-3,acme/web,Approved,2027-01-15\n"
    write("exceptions.csv", f"Ref,Title,Policy,Applies to,Status,Expiry date\n{rows}")
    folder = {"path": "policies", "type": "PolicyRule", "facets": [], "default_status": "accepted"}
    folder["files"] = {"visitors.md": {"review_by": "2026-01-01"}}
    configure(**{"sources": [folder, "exceptions.csv"], "withhold": ["POL-6"], "frameworks": ["soc2.csv"]} | settings)
