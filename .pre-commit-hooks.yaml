- id: bankbook-fmt
  name: Format Records' front matter
  entry: bankbook fmt
  language: python
  pass_filenames: false
  files: (?i)\.md$
- id: bankbook-validate
  name: Validate Records
  entry: bankbook validate
  language: python
  pass_filenames: false
  always_run: true
- id: bankbook-check
  name: Hold the changed files to the rules' Checks
  entry: bankbook check --changed HEAD --allow-unchecked
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
