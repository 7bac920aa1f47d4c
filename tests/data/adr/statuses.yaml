# What a Status section says, and the status that it gives. Every row of the tables in status_rules.py needs a case here.
# Model-labelled. tests/sources/adr/test_cases.py explains the keys.

- about: Accepted
  forms: &status
    - |
      # T

      ## Status

      {}

      ## Context

      We rejected the others.

      ## Decision

      We use a queue for orders.
  expect: {status: accepted}
  cases:
    - Accepted. We rejected the alternative, and deprecated nothing.
    - |-
      Accepted

      Rejected options are listed below.

      Proposed by Ana.
    - Accepted on 2024-01-05 by the architecture review board
    - |-
      Accepted (2024-01-05)

      Supersedes [the rejected plan](0001-a.md)

      Amended by [2](0002-b.md)
    - Accepted - replaces ADR-3
    - Accepted, not yet implemented
    - Accepted and implemented
    - |-
      Accepted

      Superseded: No
    - Accepted 2024-03-15 (proposed 2024-01-01)
    - Accepted. Review by 2025-01-01
    - |-
      Accepted

      Review date: 2025-01-01
    - |-
      Accepted

      Discussion: https://a.example/1
    - |-
      Accepted

      Proposed by Ana on 2024-01-01
    - Proposed in January 2024, accepted in March 2024
    - |-
      Proposed by Ana

      Accepted by the board
    - Accepted (supersedes ADR-3, now deprecated)
    - Accepted March 2024
    - Accepted 15/03/24
    - Accepted & Implemented
    - Accepted/Implemented
    - Accepted retroactively
    - Accepted (proposed during the 2026-10-12 session)
    - Accepted (proposed by Ana)
    - Accepted, legacy clients keep working
    - Accepted, not superseded
    - "Decided: 2024-01-05"
    - Implementable
    - |-
      !!! success

          Accepted
    - Accepted (pending implementation)
    - |-
      Accepted

      Not superseded.
    - |-
      :::tip
      Accepted
      :::
    - "### Accepted"
    - |-
      Accepted

      The old API is deprecated, and replaced by this one.
    - |-
      Accepted

      Superseded by: N/A
    - This decision was accepted.
    - ~~Proposed~~ Accepted
    - Proposed → Accepted
    - |-
      - [ ] Proposed
      - [x] Accepted
      - [ ] Rejected
    - ☐ Proposed ☑ Accepted ☐ Rejected
    - |-
      - 2023-01-01: Proposed
      - 2023-02-01: Accepted
    - |-
      - Accepted 2023-02-01
      - Proposed 2023-01-01
    - |-
      Proposed: 2023-01-01
      Accepted: 2023-02-01
      Last updated: 2024-01-01
    - Proposed (2023-01-01), accepted (2023-02-01)
    - |-
      | Date | Status | By |
      |---|---|---|
      | 2023-01-01 | Draft | Ana |
      | 2023-02-01 | Approved | Bo |
    - |-
      <!-- proposed | accepted | rejected -->
      Accepted
    - "![status](https://example.org/badge/status-accepted-green)"
    - |-
      Angenommen

      Ersetzt ADR-3
    - Accepted, not superseded by ADR-2
    - |-
      Accepted

      Superseded by ADR-XXXX
    - Amends ADR-3. Accepted
    - |-
      Accepted

      See ADR-2
    - Accepted until 2025-03-15

- about: Proposed
  forms: *status
  expect: {status: proposed}
  cases:
    - Draft
    - Under review
    - |-
      Proposed

      | Reviewer | Status |
      |---|---|
      | Ana | Pending |
      | Bo | Approved |
    - |-
      Proposed

      Approved by: TBD
    - |-
      Proposed

      Accepted once security agrees.
    - Proposé
    - Pending approval

- about: Superseded
  forms: *status
  expect: {status: superseded}
  cases:
    - Superceded by [2](0002-b.md)
    - |-
      Accepted

      Superseded by [2](0002-b.md)
    - Accepted, superseded by ADR-2
    - Accepted (now superseded)
    - Accepted. This ADR has been superseded by ADR-2.
    - Superseded by ADR-2 (was accepted)
    - |-
      Superseded by ADR-2

      Accepted
    - ~~Accepted~~ Superseded
    - Ersetzt durch ADR-2
    - |-
      Angenommen

      Wurde durch [ADR-9](0009-x.md) ersetzt.
    - Superseded by the handbook, approved on 2024-01-01
    - Remplacée par l'ADR 2

- about: Deprecated
  forms: *status
  expect: {status: deprecated}
  cases:
    - |-
      Accepted 2020-01-01
      Deprecated 2021-01-01
    - |-
      Accepted

      Deprecated in favour of the new API
    - Obsoleta
    - Deprecated on 2024-05-01 (accepted on 2023-01-01)
    - Deprecated (accepted 2023-01-01)
    - |-
      Accepted

      This ADR is now obsolete.
    - |-
      Accepted

      This decision has since been deprecated.
    - |-
      Accepted

      Deprecated: we use no queues
    - |-
      Accepted

      Made obsolete by ADR-9
    - "Accepted\n\nOverridden by ADR-9": {status: superseded}
    - Accepted, then rolled back
    - Angenommen, widerrufen am 01.05.2024

- about: Rejected
  forms: *status
  expect: {status: rejected}
  cases:
    - ❌ Rejected
    - Withdrawn
    - Rejected (approved on 2023-01-01)
    - Accepted in 2021, rejected in 2023
    - Accepté puis annulé
    - Rejected by the board
    - Abgelehnt

- about: Unknown
  forms: *status
  expect: {status: null}
  cases:
    - Not accepted
    - Not yet approved
    - Unaccepted
    - Nicht angenommen
    - No aceptado
    - Partly superseded
    - Superseded in part by ADR-2
    - Accepted, partially superseded by ADR-2
    - |-
      Accepted

      Partly superseded by [2](0002-b.md)
    - Accepted, but no longer valid
    - Accepted in principle
    - Accepted, pending a security review
    - Accepted if the trial works
    - Conditionally accepted
    - Accepted?
    - Accepted (or not)
    - |-
      Accepted

      Withdrawn by the author
    - |-
      Accepted

      UPDATE: Rejected by the board
    - Accepted (expired)
    - Accepted (proposed for maintainer sign-off)
    - Accepted (proposed detail)
    - Accepted (first stack; persistence superseded)
    - Accepted, later dropped
    - Implemented, then removed
    - Accepted; needs team approval
    - Acceptée, mais n'est plus en vigueur
    - |-
      Angenommen

      Gilt nicht mehr.
    - |-
      Proposed

      Implemented in PR #12 on 2024-03-01
    - |-
      Proposed

      Approved by Ana on 2024-03-01
    - |-
      Proposed

      - [x] Approved by security
      - [ ] Approved by the CTO
    - "Approved: No"
    - "Accepted: ❌"
    - "Decided: rejected"
    - Decided - won't do
    - "Approved by: ______"
    - Accepted on merge
    - Aprobado con condiciones
    - Accepted until 2025
    - To be accepted
    - Final draft
    - Active discussion
    - ~~Accepted~~
    - On hold
    - |-
      Accepted

      On hold
    - |-
      2023-01-01 Accepted

      2023-06-01 Frozen
    - |-
      Deprecated

      Accepted
    - Proposed | Accepted | Deprecated
    - Accepted / Rejected
    - "[proposed | rejected | accepted | superseded by [ADR-0005](0005-example.md)]"
    - "{accepted, rejected}"
    - Proposed, Accepted
    - Accepted or rejected
    - |-
      - Proposed
      - Rejected
      - Accepted
    - |-
      - [ ] Proposed
      - [ ] Accepted
    - What is the status, such as proposed, accepted, rejected?
    - |-
      ```
      Accepted
      ```
    - ""
    - Accepted / Deprecated
    - "Accepted. Rejected: option B"
    - Accepted, with its cache replaced by ADR-2
    - To be decided. Accepted
    - Accepted. Partly deprecated
    - |-
      Accepted

      Not approved
    - Accepted (historical)
    - Proposed, but no longer relevant
    - Proposed. This ADR is no longer relevant
    - |-
      Accepted

      Deferred

- about: A note that agrees with the status leaves it as it is
  forms: ["# T\n\n## Status\n\n{}\n"]
  expect: {}
  cases:
    - Deprecated - no longer relevant: {status: deprecated}
    - Rejected (not needed): {status: rejected}
    - Superseded, only kept for history: {status: superseded}
    - Deprecated, but not until 2.0: {status: null}
    - Proposed, not yet accepted: {status: proposed}
    - Draft (in progress): {status: proposed}
    - Proposed, on hold: {status: null}
    - "Accepted\n\nDiscussed 2019-01-05": {status: accepted}
    - "Proposed\n\nMerged 2019-01-05": {status: null}
    - Accepted circa June 2021: {status: accepted}
    - Accepted Q3 2021: {status: accepted}
    - 已确认: {status: accepted}

- about: Other labels under Status
  forms: ["# T\n\n## Status\n\n{}\n"]
  expect: {status: accepted}
  cases:
    - "- Owner: Ana\n- Status: Accepted"
    - "Decision: Accepted"
    - "Proposed by: Ana\n\nAccepted on: 2020-02-01": {date: 2020-02-01}
    - "Draft\n\nAccepted on: 2020-02-01": {status: proposed}
    - "- Version: 2 (withdrawn)\n- Status: Accepted": {status: null}

- about: A section about the state of the software is no status
  forms: ["# T\n\n## Current state\n\n{}\n\n## Status\n\nAccepted\n"]
  expect: {status: accepted}
  cases:
    - We poll the database, and the old API is deprecated.
    - This decision was reversed in 2024.: {status: deprecated}
    - Frozen: {status: null}

- about: A vote gives its day to the acceptance
  forms: ["# T\n\n## Status\n\n{}\n"]
  expect: {status: accepted, date: 2020-03-25}
  cases:
    - "**Approved** (by a vote on 3/25/20)"
    - "Approved\nBy TSC vote on 3/25/20"
