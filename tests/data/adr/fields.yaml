# An ADR's title, summary and other fields, and what stays in its body.
# Model-labelled. tests/sources/adr/test_cases.py explains the keys.

- about: A title that only looks like a label or a number
  forms:
    - |-
      # {}

      ## Summary

      ### Status

      Accepted
  expect: {status: accepted}
  cases:
    - "State: use Redux": {title: 'State: use Redux'}
    - RFC 7807 problem details: {title: RFC 7807 problem details}
    - 3 tiers are enough: {title: 3 tiers are enough}

- about: Without a title, the file's name serves
  expect: {title: Use a queue}
  cases:
    - |-
      ## Context

      Words.
    - |-
      # {short title}

      Words.
    - |-
      ---
      # Only a comment
      ---
      Words.

- about: Brackets that are no link stay in a summary
  expect: {summary: "We read grid[a][b] and rows[1] as the standard says."}
  cases:
    - |-
      # T

      We read grid[a][b] and `rows[1]` as [the standard][1] says.

      [1]: https://example.com/standard

- about: The summary is the decision
  forms:
    - |-
      # T

      {}
  expect: {summary: We decided for a queue.}
  cases:
    - |-
      We [decided][] for [a queue][Our Queue].![A picture][] ![badge]

      [our queue]: https://example.com/queue
      [decided]: https://example.com/minutes
      [a picture]: queue.png
      [badge]: badge.png
    - |-
      ## Decision

      We decided for a [queue].

      ## Links

      [queue]: https://example.com/queue
    - |-
      Authors: Ana and Bo

      We decided for a queue.
    - |-
      ## Context

      Orders come in bursts.

      ## Recommendation

      We decided for a queue.
    - |-
      ## Decision

      In the context of orders,

      facing bursts,

      we decided for a queue,

      to stay up.

- about: A Status section keeps what the header lacks
  forms:
    - |-
      # T

      ## Status

      {}
  expect:
    markdown: |-
      ## Status


      Amended by 9
  cases:
    - |-
      Accepted

      Amended by 9

- about: A Status section that the header quotes whole leaves the body
  forms:
    - |-
      # T

      ## Status

      {}
  expect:
    markdown: ""
  cases:
    - On hold

- about: An unknown status is kept in the author's words
  expect: {status_text: Partly superseded}
  cases:
    - |-
      # T

      Status: *Partly* superseded

- about: Deciders, tags and a table's other rows move to the header
  forms:
    - |
      # T

      {}

      ## Context

      We rejected the others.

      ## Decision

      We use a queue for orders.
  expect:
    tags: [db]
    extra: {deciders: [Ana, Bo], Ticket: ['T-1 (https://t.example/1)']}
    markdown: |-
      ## Context

      We rejected the others.

      ## Decision

      We use a queue for orders.
  cases:
    - |-
      | Field | Value |
      |---|---|
      | Status | Draft |
      | Deciders | Ana, Bo |
      | Tags | db |
      | Ticket | [T-1](https://t.example/1) |

- about: Callouts become alerts, but not in code
  expect:
    markdown: "## Decision\n\n> [!CAUTION] Mind\n> \n> One\n\n> [!NOTE]\n> Two\n\n```\n!!! note\n    Kept\n:::tip\n:::\n```"
  cases:
    - |-
      # T

      ## Decision

      !!! danger "Mind"

          One

      :::note
      Two
      :::
      ```
      !!! note
          Kept
      :::tip
      :::
      ```

- about: A list of tags in front matter keeps its commas
  forms: ["---\ntags:{}\n---\n# T\n"]
  expect: {tags: ["Build, release and deploy"]}
  cases:
    - "\n  - Build, release and deploy"
    - ' ["Build, release and deploy"]'
    - " db, queues": {tags: [db, queues]}
    - " [db, queues]": {tags: [db, queues]}

- about: A first section is no title
  forms: ["# {}\n\nWords.\n\n# Rules\n\nMore.\n"]
  expect: {title: Use a queue}
  cases:
    - Purpose
    - 1. Introduction
    - Purpose of queues: {title: Purpose of queues}

- about: A heading stays while its table does
  expect:
    markdown: "## Document control\n\n| Version | Change |\n|-|-|\n| 1.0 | First |\n| 1.1 | Second |"
  cases:
    - "# T\n\n## Document control\n\n| Version | Change |\n|-|-|\n| 1.0 | First |\n| 1.1 | Second |\n"
