# Each date belongs to its own clause, and the Record's date is the day of the decision.
# Model-labelled. tests/sources/adr/test_cases.py explains the keys.

- about: A later date is not the decision's
  forms:
    - |-
      # T

      ## Status

      {}
  expect:
    status: accepted
    date: 2024-03-15
    effective_from: null
    effective_to: null
  cases:
    - Accepted 2024-03-15 (updated 2025-01-01)

- about: A last day
  forms:
    - |-
      # T

      ## Status

      {}
  expect:
    status: accepted
    date: null
    effective_from: null
    effective_to: 2025-03-15
  cases:
    - Accepted (expires 2025-03-15)
    - Accepted until 2025-03-15
    - |-
      Accepted

      Valid until: 2025-03-15
    - |-
      Accepted

      ## Valid until

      2025-03-15

- about: A first day
  forms:
    - |-
      # T

      ## Status

      {}
  expect:
    status: accepted
    date: null
    effective_from: 2027-03-15
    effective_to: null
  cases:
    - Accepted, effective 2027-03-15

- about: The day of the decision
  forms:
    - |-
      # T

      {}
  expect: {date: 2024-03-15}
  cases:
    - |-
      Status: accepted
      Decided: 2024-03-15
    - |-
      Status: accepted

      - Start Date: 2024-03-15
    - |-
      ## Status

      Accepted 2024-03-15

      Deprecated 2025-01-01

- about: The day that it ended is not the day of the decision
  forms:
    - |-
      # T

      {}
  expect: {date: null}
  cases:
    - |-
      ## Status

      Deprecated 2025-01-01

- about: An unclear date is a warning, and stays missing
  path: 2020-05-05-t.md
  forms:
    - |-
      ---
      date: {}
      status: accepted
      ---
      # T
  expect:
    date: null
    problems: [2 warning adr-date]
  cases:
    - "2020-01-45"
    - 03/04/2020
    - January 2026
    - YYYY-MM-DD
