name: Validate Records

on: pull_request

permissions:
  contents: read

<% include "requirement.yml" %>

jobs:
  validate:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the branch that it goes into, and any removed Record that the settings name
          persist-credentials: false
<% include "set-up.yml" %>
      - name: Validate
        run: bankbook validate --format github
      - name: Say what starts or stops binding
        run: bankbook diff HEAD^1 --format markdown << ">>" >> "$GITHUB_STEP_SUMMARY"
