- about: A policy's prose leaves room for a default status
  policy: both
  forms:
    - "# Access\n\n{}\n\n## Purpose\n\nWe guard data.\n"
    - "# Access\n\n## Purpose\n\nWe guard data.\n\n## Rules\n\n{}\n"
  expect: {takes_the_default: true, problems: []}
  cases:
    - State the point in a word, such as 'open'.
    - Status of tickets must be open or pending.
    - "Ticket status: open, pending or closed"
    - Access is revoked when staff leave.
    - Expired certificates must be replaced.
    - Draft documents must be marked.
    - Exceptions must be approved.
    - Exceptions to this policy are revoked after a year.
    - Access granted under this policy is revoked on exit.
    - Printed copies of this document are out of date.
    - This policy supersedes all previous versions.
    - This policy remains in force until it is superseded or withdrawn.
    - This policy is reviewed every year and may be withdrawn at any time.
    - "| Status | Meaning |\n|-|-|\n| Open | New |\n| Rejected | Closed |"
    - "| Control | Status |\n|-|-|\n| MFA | Implemented |\n| DLP | Pending |"

- about: So do sections whose subject has a status or an end
  policy: both
  forms: ["# Access\n\n## Purpose\n\nWe guard data.\n\n{}\n"]
  expect: {takes_the_default: true}
  cases:
    - "## Review\n\nThis policy is reviewed yearly. Outdated versions are archived."
    - "## Status reporting\n\nOpen incidents are reported weekly."
    - "## Ticket status\n\n- Open: new\n- Rejected: closed"
    - "## Data lifecycle\n\n- Draft\n- Archived\n- Retired"
    - "## Security updates\n\nEnd of life software must not be installed."
    - "## Notice period\n\nAccess is revoked."
    - "## Version control\n\nDraft pull requests are welcome."
    - "## Definitions\n\n- Status: whether an account is active or suspended."
    - "## Revision history\n\n| Version | Change |\n|-|-|\n| 0.1 | Draft |\n| 1.0 | Issued |"

- about: An opening that shows a draft takes no default
  policy: both
  forms: ["# Access\n\n{}\n\n## Purpose\n\nWe guard data.\n"]
  expect: {takes_the_default: false, is_unknown_or_retired: true}
  cases:
    - DRAFT
    - "**Draft for consultation**"
    - "> Work in progress"
    - "Version: 0.3 (draft)"
    - Version 0.3 DRAFT
    - "Approved by: pending"
    - Awaiting approval by the board.
    - This is a proposed policy.
    - "Review status: pending"
    - Status is draft

- about: Nor does a policy that says anywhere that it is a draft or has ended
  policy: both
  forms: ["# Access\n\n## Purpose\n\nWe guard data.\n\n{}\n"]
  expect: {takes_the_default: false, is_unknown_or_retired: true}
  cases:
    - This policy is still a draft.
    - This policy has not yet been approved.
    - This standard is under review and is not yet in force.
    - This policy was withdrawn in 2020.
    - This standard has been replaced by the handbook.
    - This policy is no longer in force.
    - "## Recent updates\n\nWithdrawn."
    - "## Policy lifecycle\n\nRetired in 2021."
    - "### Sign-off\n\n| Role | Status |\n|-|-|\n| CISO | Pending |\n| CTO | Pending |"
    - "## Revision history\n\n| Version | Change |\n|-|-|\n| 0.1 | First draft |"

- about: Titles and keys that mark a draft
  policy: both
  path: access.md
  expect: {takes_the_default: false}
  cases:
    - "# DRAFT Access policy"
    - "# Draft: Access policy"
    - "# Access policy - Draft"
    - "# Access policy (proposed)"
    - "---\npublished: false\n---\n# Access"

- about: Paths that mark a draft
  policy: both
  path: "{}"
  forms: ["# Access"]
  expect: {takes_the_default: false}
  cases:
    - drafts/access.md
    - access-DRAFT.md

- about: An ADR about drafts is none
  path: draft-contracts.md
  expect: {takes_the_default: true}
  cases: ["# Draft contracts"]

- about: Headings under which a policy gives its status
  policy: both
  forms:
    - "# Access\n\n## {}\n\n| Field | Value |\n|-|-|\n| Policy status | Approved |\n| Date | March 2024 |\n\n## Rules\n"
    - "# Access\n\n## Rules\n\nWords.\n\n## {}\n\n- Document status: Approved\n"
    - "# Access\n\n## {}\n\n| Status | Owner |\n|-|-|\n| Approved | Ana |\n"
  expect: {status: accepted, problems: []}
  cases: [Policy Metadata, Document details, Policy information, Version control, Document properties, 1. Header & Metadata]

- about: A log of versions gives the status, by its latest date
  policy: both
  forms:
    - "# Access\n\n## Version history\n\n| Version | Date | Status |\n|-|-|-|\n{}\n"
  expect: {}
  cases:
    - "| 0.1 | 2024-01-05 | Draft |\n| 1.0 | 2024-02-05 | Approved |": {status: accepted, date: 2024-02-05}
    - "| 2.0 | 2025-01-05 | Approved |\n| 1.0 | 2024-02-05 | Superseded |": {status: accepted}
    - "| 2.0 | 2025-01-05 | Retired |\n| 1.0 | 2024-02-05 | Approved |": {status: deprecated}
    - "| 1.0 | 2024-02-05 | Approved |\n| 2.0 | | Draft |": {status: null, takes_the_default: false}

- about: An approved policy that says otherwise
  policy: both
  forms: ["# Access policy\n\nStatus: Approved\n\n{}\n"]
  expect: {is_unknown_or_retired: true}
  cases:
    - "> **Note:** This is a draft and has not been approved."
    - "> DRAFT"
    - "## Rules\n\nThis policy was withdrawn in 2020."
    - "## Rules\n\nWe looked at TLS 1.0. This standard was withdrawn in 2020.": {is_unknown_or_retired: false}
