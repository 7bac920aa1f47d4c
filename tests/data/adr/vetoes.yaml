# What takes an accepted ADR out of force, and what doesn't.
# Model-labelled. tests/sources/adr/test_cases.py explains the keys.

- about: A line that says superseded, in each place where an ADR speaks of itself
  forms: &places
    - |
      ---
      status: accepted
      ---
      # Use a queue

      > {}

      ## Context

      Orders come in bursts.

      ## Decision

      We use a queue.
    - |
      # Use a queue

      - Status: accepted
      - Date: 2020-01-06

      {}

      ## Context

      Orders come in bursts.

      ## Decision

      We use a queue.
    - |
      # Use a queue

      ## Status

      Accepted

      {}

      ## Context

      Orders come in bursts.

      ## Decision

      We use a queue.
    - |
      # Use a queue

      Status: accepted

      ## Context

      Orders come in bursts.

      ## Decision

      We use a queue.

      ## Update (2025)

      {}
    - |
      # Use a queue

      Status: accepted

      ## Context

      Orders come in bursts.

      ## Decision

      We use a queue.

      ## Links

      - {}
  expect: {status: superseded}
  cases:
    - Superseded by the engineering handbook.
    - Superseded by POL-18
    - "Superseded by: TEP-0031"
    - "**Replaced by:** the platform standard"
    - "Successor: [the new plan](https://wiki.example/plan)"
    - This ADR has been superseded.
    - This decision was replaced by the 2024 hosting strategy.
    - Please note that this document has now been superseded by RFC 12.
    - As of March 2024, superseded by the messaging standard.
    - "[Superseded by the handbook](https://wiki.example/handbook)"
    - ⚠️ SUPERSEDED
    - "Update (2024-05-01): superseded by the new standard."
    - The decision described in this document has been superseded.
    - It has since been replaced with a managed service.
    - The handbook supersedes this decision.
    - "[The bus](https://wiki.example/bus) replaces this one."
    - Cette décision est remplacée par le guide.
    - Diese Entscheidung wurde durch das Handbuch ersetzt.
    - Amended and superseded by ADR-12
    - ADR-0007 is superseded by the handbook.
    - Superceeded by PLAT-12.
    - <Callout type="warn">Superseded by RFC-12</Callout>
    - This ADR, which we wrote when the team was small, has been replaced by RFC-12.
    - Superseded by this year's platform standard.

- about: A line that leaves it unknown, or gives the retired status that the words state
  forms: *places
  expect: {is_unknown_or_retired: true}
  cases:
    - This ADR is deprecated, so use Kafka if you can.
    - "Deprecated: use Kafka when possible."
    - Suspended until further notice.
    - Decision reversed.
    - "2025-01-01: Decision withdrawn."
    - Retired along with the service.
    - We migrated away from this and removed the code.
    - "[RFC-12](https://wiki.example/12) - replacement for this ADR"
    - "_Edit (2025): we ended up going back to REST._"
    - "Moot: the service was shut down."
    - Closed, won't do.
    - This ADR describes a system that has been decommissioned.
    - This decision was revisited in ADR-12 and reversed.
    - Do NOT follow the guidance below.
    - This decision must not be applied to new work.
    - The handbook takes precedence over this document.
    - A newer version of this document exists.
    - Deprecated.
    - Obsoleted by RFC 9110
    - Retired on 2024-05-01
    - "Retired: 2024-05-01"
    - Withdrawn in favour of the handbook.
    - Reversed in 2024 after the outage.
    - Sunset as of 2024-05-01.
    - "Lifecycle: retired"
    - This decision is obsolete.
    - This decision about queues is no longer valid.
    - This ADR no longer reflects how we work.
    - This is not how we do it any more.
    - This guidance is out of date.
    - The approach described here was abandoned.
    - The recommendations below are outdated.
    - This record is kept for historical reference only.
    - For historical purposes only.
    - This policy has expired.
    - This ADR should be considered obsolete.
    - This ADR should not be followed.
    - This decision doesn't apply anymore.
    - This document has been merged into the handbook.
    - This ADR is being phased out.
    - This ADR was accepted in 2020, but later reversed.
    - Parts of this decision are superseded by the handbook.
    - Partially superseded by the handbook.
    - No longer in effect.
    - Not in force.
    - Do not follow this.
    - Do not use.
    - DO NOT USE for new services
    - Don't follow this ADR; see the handbook.
    - We no longer do this.
    - We have since reversed this decision.
    - We moved away from this approach in 2024.
    - Please ignore this document.
    - See [the handbook](https://wiki.example/handbook) instead.
    - For current guidance, see the handbook.
    - Moved to [the handbook](https://wiki.example/handbook)
    - "**OBSOLETE** Read the handbook."
    - Legacy document
    - "![status](https://img.example/badge/status-deprecated-red)"
    - Esta decisión ya no está vigente.

- about: A harmless line
  forms: *places
  expect: {status: accepted}
  cases:
    - "Superseded by: N/A"
    - "Superseded by: none"
    - "**Superseded by:** —"
    - "Superseded by: ADR-XXXX"
    - "Superseded by:"
    - "Replaced by: not applicable"
    - "Superseded by: {ADR link, if any}"
    - "Superseded by: (if applicable)"
    - "Deprecated: no"
    - Not superseded.
    - This ADR has not been superseded.
    - Supersedes the old handbook.
    - Supersedes POL-2, which is now deprecated.
    - This ADR replaces the deprecated upload guide.
    - This decision means that the old API is deprecated.
    - The old API is deprecated, and replaced by this one.
    - The old queue was introduced in 2019 and retired in 2021.
    - The previous decision is superseded by this one.
    - The first drawing is superseded by the one in the wiki.
    - "[The old plan](https://wiki.example/old) (superseded)"
    - See also POL-2, deprecated in 2023.
    - Old logging guide (deprecated)
    - "Related: [Deprecated endpoints](https://wiki.example/old)"
    - We no longer use Jenkins.
    - Do not use floats for money.
    - Use queues instead of polling.
    - Legacy clients keep working.
    - Deprecated endpoints return 410.
    - Rejected alternatives are listed below.
    - This decision may be superseded by a later one.
    - This decision is superseded if the vendor leaves.
    - This ADR holds until it is replaced.
    - A future ADR that supersedes this one must link here.
    - This rule does not apply to batch jobs.
    - Successor to the upload guide.
    - We considered Kafka, but it was rejected.
    - The links in this ADR are outdated.
    - The benchmark below is outdated.
    - This decision is easily reversed.
    - Do not use this pattern for batch jobs.
    - "Sunset date: none planned"
    - With this decision, ADR-3 is deprecated.
    - ADR-3 (retired) explains the history.
    - When this decision is superseded, update the wiki.
    - If the vendor leaves, this decision is void.
    - "Historical note: we first tried a bus."

- about: Front matter that leaves it superseded
  forms: &keys
    - |
      ---
      status: implemented
      {}
      ---
      # Use a queue

      ## Context

      Orders come in bursts.

      ## Decision

      We use a queue.
  expect: {status: superseded}
  cases:
    - "superseded-by: [TEP-0031]"
    - |-
      supersededBy:
        - the handbook
    - "replaced_by: scs-0002-v2.md"
    - "note: Replaced by the handbook"
    - "links: [{type: superseded-by, target: RFC-12}]"

- about: Front matter that leaves it unknown
  forms: *keys
  expect: {status: null}
  cases:
    - "deprecated_at: 2024-05-01"
    - "archived: true"
    - "moved_to: handbook/db.md"
    - "active: false"
    - "lifecycle: retired"
    - "tags: [queues, deprecated]"
    - |-
      metadata:
        withdrawn: 2024-05-01

- about: Front matter that leaves it accepted
  forms: *keys
  expect: {status: accepted}
  cases:
    - |-
      superseded-by: []
      replaced_by: ~
      deprecated: false
      obsoleted-by: N/A
    - |-
      replaces: [TEP-0001]
      see-also: [TEP-0002 (deprecated)]
      tags: [legacy, deprecation]

- about: An opening that leaves it superseded
  forms: &opening
    - |
      ---
      status: accepted
      ---
      # Use a queue

      {}
  expect: {status: superseded}
  cases:
    - |-
      | | |
      |---|---|
      | Date | 2020-01-06 |
      | Superseded by | POL-18 |
    - |-
      ## Superseded by

      The handbook
    - |-
      ```{warning}
      This ADR is superseded by RFC-12.
      ```
    - |-
      ## Status

      Superseded
    - |-
      ## Changelog

      - 2024-06-01: Superseded by the handbook
    - |-
      ## Notes

      > **Status: Superseded (2026).**
    - |-
      ## Status

      Accepted
      superseded by the handbook

- about: An opening that leaves it unknown
  forms: *opening
  expect: {status: null}
  cases:
    - |-
      | | |
      |---|---|
      | Retired | 2024-05-01 |
    - <details><summary>Deprecated</summary>

- about: An opening that leaves it accepted
  forms: *opening
  expect: {status: accepted}
  cases:
    - |-
      ## Superseded by

      N/A
    - "> Status legend: Proposed, Accepted, Deprecated, Superseded"
    - |-
      The first drawing is
      superseded by the second.
    - |-
      ## Status

      Accepted

      The table was redrawn, and its first form is
      superseded for batch jobs.
    - |-
      ## Status

      - 2020-01-06: Rejected
      - 2021-01-04: Accepted

- about: An ending that leaves it unknown
  forms: &ending
    - |
      ---
      status: accepted
      ---
      # Use a queue

      ## Context

      Orders come in bursts.

      ## Decision

      We use a queue.

      {}
  expect: {status: null}
  cases:
    - |-
      ---

      _This ADR was retired in 2025._
    - |-
      ### Revision history

      - v2: marked obsolete
    - |-
      ## History

      | Date | By | Change |
      |---|---|---|
      | 2024-05-01 | Ana | Retired |
    - "**Update 2024:** the queue is no longer used."
    - This decision was reversed in 2024.

- about: An ending that leaves it accepted
  forms: *ending
  expect: {status: accepted}
  cases:
    - |-
      ## Notes

      We considered gRPC. This was rejected.

      - Deprecated: `poll()`
    - |-
      ## Related

      | ADR | Status |
      |---|---|
      | ADR-3 | Superseded |
    - |-
      ## Options

      ### A bus

      Rejected. This approach was abandoned.

      Status: rejected

- about: An ending that leaves it superseded
  forms: *ending
  expect: {status: superseded}
  cases:
    - |-
      ## Links

      Replaced by:

      - the handbook
    - "## Update 2024: superseded by the handbook"

- about: What is said of other things casts no doubt
  forms:
    - |
      # T

      Status: accepted

      {}

      ## Context

      We rejected the others.

      ## Decision

      We use a queue for orders.
  expect: {status: accepted}
  cases:
    - "> The old API no longer applies."
    - "> Historical note: we first tried a bus."
    - |-
      ## Options

      ### A bus

      Status: deprecated
    - |-
      ## Changelog

      - 2024-06-01: Deprecated the old flag
    - |-
      ## Notes

      This decision is superseded if the vendor leaves.

- about: An archive folder casts doubt
  path: archive/0007-t.md
  expect: {status: null}
  cases:
    - |-
      # T

      Status: accepted

- about: A veto gives its line and its words
  expect:
    status_text: accepted; We no longer do this.
    problems: [15 warning adr-status]
  cases:
    - |-
      # T

      Status: accepted

      ## Context

      Orders come in bursts.

      ## Decision

      We use a queue.

      ## Update

      We *no longer* do this.

- about: A note in the file's name
  path: "{}"
  forms: ["# T\n\nStatus: Accepted\n"]
  expect: {is_unknown_or_retired: true}
  cases:
    - 0007-queue-SUPERSEDED.md
    - 0007-queue.deprecated.md
    - retired-0007-queue.md
    - 0007-mark-it-deprecated.md: {is_unknown_or_retired: false}

- about: A notice about one item of a list
  forms: ["# T\n\nStatus: Final\n\n## Context\n\nWhy.\n\n## Extensions\n\n{}\n"]
  expect: {status: accepted}
  cases:
    - "- `autocommit` sets the mode.\n\n  *Deprecation notice*: writing to it is deprecated."
    - "- Deprecation notice: this document is deprecated.": {status: null}
