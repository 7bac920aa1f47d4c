# How enhancement proposals and standards state a status: headers, badges, tables of stages and lifecycles.
# Model-labelled. tests/sources/adr/test_cases.py explains the keys.

- about: A header in the style of a mail
  forms:
    - "{}\n\n## Abstract\n\nWords.\n"
  expect:
    title: Use a queue
    status: accepted
    date: 2001-07-05
    extra: {Author: ["Ana, Bo"], Created: [05-Jul-2001]}
    markdown: "## Abstract\n\nWords."
  cases:
    - "Title: Use a queue\nAuthor: Ana,\n        Bo\nStatus: Final\nCreated: 05-Jul-2001\nSuperseded-By:"
    - "```\n  Title: Use a queue\n  Author: Ana,\n    Bo\n  Status: Final\n  Created: 05-Jul-2001\n```"
    - "Title: Use a queue\nAuthor: Ana,\nBo\nStatus: Final\nCreated: 05-Jul-2001"
    - "<pre>\n  Title: Use a queue\n  Author: Ana, Bo\n  Status: Active\n  Created: 05-Jul-2001\n</pre>"
    - "    Title: Use a queue\n    Author: Ana,\n      Bo\n    Status: Final\n    Created: 05-Jul-2001"
    - "# Use a queue\n\n```text\nAuthor: Ana, Bo\nStatus: Final\nCreated: 05-Jul-2001\n```"

- about: A header that ends it
  forms:
    - "PEP: 7\nTitle: T\nStatus: Final\n{}\n\nWords.\n"
    - "```\nRFC: 7\nTitle: T\nStatus: Final\n{}\n```\n"
  expect: {status: superseded}
  cases: ["Superseded-By: 3333", "Obsoleted by: RFC 9110", "Obsoleted-By: 12, 13", "Replaced-By: 9"]

- about: A sample is no header
  expect: {status: null}
  cases:
    - "# T\n\nWrite this:\n\n```\nTitle: A\nStatus: Final\nAuthor: Ana\n```"
    - "# T\n\n## Example\n\n```\nTitle: A\nStatus: Final\nAuthor: Ana\n```"
    - "# Context\n\n```\nTitle: A\nStatus: Final\nAuthor: Ana\n```"
    - "# T\n\n```python\ntitle: str\nstatus: Final\nauthor: str\n```"
    - "# T\n\n```\n$ show job\nName: a\nStatus: Active\nAge: 3d\n```"
    - "# T\n\n```yaml\nkind: Namespace\nname: shop\nstatus: Active\n```"

- about: JSON front matter
  forms:
    - "{}\n\nWords.\n"
  expect: {title: Use a queue, status: accepted, date: 2024-03-15, tags: [a, b], markdown: Words., problems: []}
  cases:
    - "{\n\t\"title\": \"Use a queue\",\n\t\"status\": \"accepted\",\n\t\"date\": \"2024-03-15T09:00:00Z\",\n\t\"tags\": [\"a\", \"b\"],\n\t\"supersededBy\": null\n}"
    - '{"title": "Use a queue", "date": "2024-03-15", "tags": ["a", "b"], "params": {"status": "accepted"}}'
    - "---json\n{\"title\": \"Use a queue\", \"status\": \"accepted\", \"date\": \"2024-03-15\", \"tags\": [\"a\", \"b\"]}\n---"
    - ";;;\n{\"title\": \"Use a queue\", \"status\": \"accepted\", \"date\": \"2024-03-15\", \"tags\": [\"a\", \"b\"]}\n;;;"
    - "---\n{\"title\": \"Use a queue\", \"status\": \"accepted\", \"date\": \"2024-03-15\", \"tags\": [\"a\", \"b\"]}\n---"

- about: JSON front matter that doesn't bind
  forms:
    - "{}\n\n# T\n"
  expect: {is_unknown_or_retired: true}
  cases:
    - '{"status": "accepted", "superseded_by": "ADR-9"}'
    - '{"status": "accepted", "deprecated": true}'
    - "{\n\"status\": \"deprecated\",\n\"status\": \"accepted\"\n}": {problems: [1 warning frontmatter]}
    - "{\n\"status\": \"accepted\"\n\"deprecated\": true\n}": {problems: [3 warning frontmatter, 1 warning adr-status]}

- about: A badge, in a Status section or under the title
  forms:
    - "# T\n\n## Status\n\n{}\n"
    - "# T\n\n{}\n\n## Context\n"
  expect: {status: accepted}
  cases:
    - "![](https://img.example.org/badge/status-accepted-green.svg)"
    - "[![badge](https://img.example.org/badge/ADR/approved/green/)](https://example.org/adr)"
    - "![b](https://img.example.org/badge/RFC-Final-blue?style=flat)"
    - "![b](https://img.example.org/static/v1?label=Status&message=Accepted&color=green)"
    - '<img alt="b" src="https://img.example.org/badge/Status-Stable-green">'
    - "![a](https://img.example.org/badge/build-failing-red) ![b](https://img.example.org/badge/status-accepted-green)"
    - "![Accepted](https://img.example.org/badge/status-in__review-blue)": {status: proposed}
    - "![b](https://img.example.org/badge/ADR/superseded/grey)": {status: superseded}
    - "![b](https://img.example.org/badge/status-not%20approved-red)": {status: null}
    - "![b](https://img.example.org/badge/security-approved-green)": {status: null}
    - "![b](https://img.example.org/badge/release/stable/green)": {status: null}

- about: A status beside the title, or with no colon
  expect: {status: accepted, title: T}
  cases:
    - "# T ![](https://img.example.org/badge/status-accepted-green)"
    - "# T\n\nStatus Accepted"
    - "# T\n\nStatus accepted by nobody yet": {status: null}
    - "# T\n\nUse ![](https://img.example.org/badge/status-accepted-green) once it is agreed.": {status: null}

- about: A proposal speaks of itself by its project's name
  forms:
    - "# T\n\nStatus: Final\n\n## Abstract\n\nWords.\n\n## Rationale\n\n{}\n"
  expect: {is_unknown_or_retired: true}
  cases:
    - This PEP has been superseded by PEP 9.
    - This KEP was withdrawn in 2024.
    - This EIP replaces the fee auction.: {is_unknown_or_retired: false}

- about: A table of stages
  forms:
    - "# T\n\n## Status\n\n| Step | State |\n|---|---|\n{}\n"
    - "# T\n\n| Stage | Reached |\n|---|---|\n{}\n\n## Context\n"
  expect: {status: accepted}
  cases:
    - "| Approved | ✅ |\n| Adopted | 🚧 |"
    - "| Proposed | ✔️ |\n| Approved | :white_check_mark: |\n| Deprecated | |"
    - "| Proposed | |\n| Accepted | x |\n| Rejected | |"
    - "| Proposed | 2024-01-05 |\n| Accepted | 2024-03-15 |\n| Retired | - |": {date: 2024-03-15}
    - "| Proposed | ✅ |\n| Approved | ❌ |": {status: proposed}
    - "| Proposed | 2024-01-05 |\n| Accepted | |": {status: proposed}
    - "| Proposed | ✅ |\n| Approved | ✅ |\n| Deprecated | ✅ |": {status: deprecated}
    - "| Approved | 🚧 |\n| Adopted | 🚧 |": {status: null}
    - "| Approved | |\n| Implemented | ✅ |": {status: null}
    - "| Approved | ✅ |\n| Security review | ❌ |": {status: null}
    - "| Accepted | ✅ |\n| Proposed | 🟡 |\n| Rejected | ❌ |": {status: null}

- about: A table of stages, across or beside a status
  expect: {}
  cases:
    - "# T\n\n## Status\n\n| Draft | Approved | Retired |\n|-|-|-|\n| ✅ | ✅ | |": {status: accepted}
    - "# T\n\n## Status\n\nProposed\n\n| Draft | Approved |\n|-|-|\n| ✅ | ✅ |": {status: proposed}
    - "# T\n\n## Status\n\nAccepted\n\n| Approved | Retired |\n|-|-|\n| ✅ | ✅ |": {status: null}
    - "# T\n\n## Options\n\n| Approved | Rejected |\n|-|-|\n| ✅ | |": {status: null}

- about: The words of a lifecycle, and a status that a link follows
  forms:
    - "# T\n\n## Status\n\n{}\n"
  expect: {status: accepted}
  cases:
    - Stable
    - Implementing in a branch, to evaluate it: {status: null}
    - ACCEPTED Implemented
    - Accepted Not Implemented
    - PROPOSED Not Implemented: {status: proposed}
    - Accepted Rejected: {status: null}
    - "Accepted [#12](https://example.org/12) [#13](https://example.org/13)"
    - This PEP has been accepted.
    - Stable, except where marked: {status: null}
    - Implemented in <https://example.org/pull/4> and revised in <https://example.org/pull/9>
    - "Accepted in [#412]"
    - Accepted. Obsoletes RFC 3
    - Stable once reviewed: {status: null}
    - Unstable: {status: null}
    - Provisional: {status: null}
    - Accepted by <name>: {status: null}
    - Under consideration: {status: proposed}
    - Active review (1 to 9 March): {status: proposed}
    - Final comment period: {status: proposed}
    - Obsoleted by RFC 9110: {status: superseded}
    - Obsoleted: {status: deprecated}

- about: A stage is the status only where there is no other
  forms:
    - "---\n{}\n---\n# T\n"
  expect: {}
  cases:
    - "stage: accepted": {status: accepted}
    - "lifecycle: draft": {status: proposed}
    - "stage: Create": {status: null, status_text: ""}
    - "stage: stable\nstatus: provisional": {status: null}

- about: Labels of the date
  forms:
    - "# T\n\n{}\n\n## Context\n"
  expect: {date: 2024-07-15}
  cases:
    - "* Date 2024-07-15"
    - Decision date 15 July 2024
    - "Date started: 2024-07-15"
    - Created on July 15, 2024
    - "- Last modified: 2025-01-01\n- Created: 2024-07-15"
    - "Date started: March 2024": {date: null, problems: []}
    - "日付：2024年3月": {date: null, problems: []}
    - "Date: March 2024": {date: null, problems: [3 warning adr-date]}
    - Deadline 2024-07-15: {date: null}

- about: Titles
  expect: {title: Builds reuse layers}
  cases:
    - "# [Builds reuse layers]"
    - "# ADR-7: [Builds reuse layers]"
    - "# PEP 7 – Builds reuse layers"
    - "---\ntitle: 0007-Cache-layers\n---\n# TEP-0007: Builds reuse layers"
    - "# [short title of solved problem and solution]": {title: Use a queue}
    - "# [Decision Name]": {title: Use a queue}

- about: Names of forms and of proposals
  path: "{}"
  forms: ["# T"]
  expect: {}
  cases:
    - std-XXXX-vN-standard-template.md: {is_named_as_a_record: false}
    - pep-NNNN.md: {is_named_as_a_record: false}
    - policy.template.md: {is_named_as_a_record: false}
    - std-0004-v1-mail-template.md: {is_named_as_a_record: true}
    - eip-1559.md: {number: "1559"}
    - step-2.md: {number: ""}

- about: Words that are a status only where they stand alone
  forms: ["# T\n\n## Status\n\n{}\n"]
  expect: {status: accepted}
  cases:
    - Completed
    - Done (2024-03-15)
    - Current
    - Initial draft: {status: proposed}
    - Discontinued: {status: deprecated}
    - Won't do: {status: rejected}
    - "Done: the survey": {status: null}
    - Completed in part: {status: null}
    - "Proposed\n\n- Done": {status: proposed}
    - Published: {status: null}
    - Current (draft): {status: null}
    - Done (prototype only): {status: null}

- about: What may stand beside an acceptance
  forms: ["# T\n\n## Status\n\n{}\n"]
  expect: {status: accepted}
  cases:
    - "ACCEPTED: Implemented"
    - ACCEPTED Partially Implemented
    - Approved 1.0
    - "Approved\n\nOriginal proposal 2020-10-21"
    - "Accepted\n\n> {Deprecated|Proposed|Accepted|Declined}"
    - "Proposed | Accepted | Rejected\n\nApproved by Ana": {status: null}
    - "Accepted\n\nProposed | Accepted | **Rejected**": {status: null}
    - Proposed (pending review): {status: proposed}
    - Accepted → Parked: {status: null}
    - Accepted as a draft: {status: null}
    - Final for approval: {status: null}
    - Implemented as a proof of concept: {status: null}
    - Implemented on a branch: {status: null}

- about: More places for a status
  forms: ["# T\n\n{}\n\n## Context\n\nWords.\n"]
  expect: {status: accepted}
  cases:
    - "- KEP Status: Implemented"
    - "## Status of this document\n\nAccepted"
    - "Date: 2024-03-15 Status: Accepted"
    - "## Preamble\n\n```\nCAP: 7\nTitle: T\nStatus: Final\n```"
    - "- [Status](#status)\n- [Deprecated](#deprecated)\n\n## Status\n\nAccepted"
    - "**Accepted**"
    - "- Resolution: Accepted"
    - "- Implementation Status: `Implemented`"
    - "## Change Log\n\n- [pending](https://example.org/1) (2022-01-05)\n- [approved](https://example.org/1) (2022-04-05)"
    - "## Decision\n\nA queue.\n\n### Status\n\nAccepted"
    - "- Status: Draft\n- Resolution: Accepted": {status: proposed}
    - "- Decision: accepted payments go to a queue": {status: null}
    - "## Change Log\n\n- 2022-01-05: Approved\n- 2022-04-05: Sent back": {status: null}
    - "- Implementation status: Active": {status: null}
    - "Review status: pending\n\nDecision: Approved": {status: null}
    - "Version: 2.0 (draft)\n\n## History\n\n- 2020-01-05 Approved": {status: null}
    - "## Details\n\n- Name: prod\n- State: Active": {status: null}
    - "## Goals\n\nSpeed.\n\n## Design details\n\nStatus: Active": {status: null}
    - "## Options\n\n### Status\n\nAccepted": {status: null}

- about: A mapping of the document's own in front matter
  forms: ["---\n{}:\n  status: accepted\n---\n# T\n"]
  expect: {status: accepted}
  cases: [adr, meta, build: {status: null}]

- about: A list below a label
  forms: ["# T\n\n{}\n\n## Context\n"]
  expect: {extra: {deciders: [Ana, Ben]}, markdown: "## Context", date: 2024-03-15}
  cases:
    - "* Deciders:\n  * Ana\n  * Ben\n* Date: 2024-03-15"
    - "* Deciders:\n\n  * Ana\n\n  * Ben\n\n* Date:\n  * 2024-03-15"
    - "Date: 2024-03-15\n\nDeciders:\n\n- Ana\n- Ben"
    - "* Date: 2024-03-15\n* Deciders:\n* Ticket 4": {extra: {}, markdown: "* Ticket 4\n\n## Context"}

- about: A heading with the file's own number is the title, and a Title row that differs is kept
  path: oep-0007-queues.md
  forms: ["# {}\n\n| | |\n|-|-|\n| Title | Message queues |\n| Status | Accepted |\n"]
  expect: {}
  cases:
    - "OEP-7: Use a queue": {title: Use a queue, extra: {Title: [Message queues]}}
    - Proposal form: {title: Message queues, extra: {}}

- about: Broken JSON gets a warning only where it may end a Record
  forms: ["{}\n\n# T\n\nStatus: accepted\n"]
  expect: {problems: [], status: accepted}
  cases:
    - '{"layout": "wide" "order": 4}'
    - '{"title": "T",}'
    - '{"supersedes": "ADR-3" "title": "T"}': {problems: [1 warning frontmatter]}

- about: Work under way, and a vote with its day
  forms: ["# T\n\n## Status\n\n{}\n\n## Context\n\nWords."]
  expect: {status: accepted, problems: []}
  cases:
    - Implementing
    - Partially implemented
    - Accepted - in progress
    - In progress: {status: null}
    - Overridden by ADR-9: {status: superseded}

- about: The day of an acceptance
  forms: ["# T\n\n{}\n\n## Context\n\nWords.\n\n### Job Status API\n\nIt tells if a job is active."]
  expect: {status: accepted, date: 2020-03-25}
  cases:
    - "Status: Approved\n\nDate: 3/25/20"
    - "Status: Approved\n\nDate: 3/4/20": {date: null}
    - "Status: Approved\n\nCreated: 2019-01-05\n\nAccepted Date: 2020-03-25"
    - "Status: Approved\n\nCreated: 2020-03-25\n\nAccepted Date: TBD"
    - "## Change log\n\n- [Approved](https://example.org/8) (2020-03-25)"
    - "## Change log\n\n- proposed (2020-02-03) - First design\n- approved (2020-03-25) - By both teams\n  - A note"
    - "## Change log\n\n- approved (2020-03-25) - if the trial goes well": {status: null, date: null}

- about: Words of ending about other things
  forms: ["# Usage report\n\nStatus: Final\n\n## Context\n\nWords.\n\n{}"]
  expect: {status: accepted}
  cases:
    - "## Update\n\n- No longer print the grand total, since nobody reads it"
    - "## Update\n\nWrite `deprecated: true` beside it."
    - This PEP proposed a list of modules to be deprecated.
    - It fails in versions that do not implement this PEP.
    - "## Update\n\nNo longer needed.": {status: null}
