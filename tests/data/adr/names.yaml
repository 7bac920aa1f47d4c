# What a file's name says.
# Model-labelled. tests/sources/adr/test_cases.py explains the keys.

- about: The number in a name
  path: "{}"
  forms:
    - "# T"
  expect: {title: T}
  cases:
    - 001-a.md: {number: '001'}
    - ADR-10-a.md: {number: '10'}
    - adr_00012.md: {number: '00012'}
    - 20200924-a.md: {number: '20200924'}
    - 2023-05-23.a.md: {number: '2023-05-23'}
    - 0004-a/README.md: {number: '0004'}
    - use-s3.md: {number: ''}

- about: Not a Record
  path: "{}"
  forms:
    - "# T"
  expect: {is_named_as_a_record: false}
  cases:
    - README.md
    - template.md
    - 0000-template.md
    - adr-short-template.md
    - templates/a.md
    - xxxx-title.md
    - _index.md
    - index.html.md.erb
    - AGENTS.md
    - api/CLAUDE.md
    - copilot-instructions.md

- about: A Record despite its name
  path: "{}"
  forms:
    - "# T"
  expect: {is_named_as_a_record: true}
  cases:
    - 0012-prompt-template.md
    - 0003-index.md
    - agents.md
    - 0004-queue/README.md
