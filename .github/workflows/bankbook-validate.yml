name: Validate Records

on: pull_request

permissions:
  contents: read

env:
  BANKBOOK_REQUIREMENT: ${{ vars.BANKBOOK_REQUIREMENT || '.' }}

jobs:
  validate:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the branch that it goes into, and any removed Record that the settings name
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Bankbook
        run: python -m pip install --quiet "${BANKBOOK_REQUIREMENT:?Set it to the git address of Bankbook}"
      - name: Fetch the other Sources
        run: bankbook fetch
        env:
          BANKBOOK_FETCH_TOKEN: ${{ secrets.BANKBOOK_FETCH_TOKEN }}
      - name: Look for AsciiDoc, reStructuredText and Word files
        id: documents
        run: |
          found=$(find . -name node_modules -prune -o \( -iname '*.adoc' -o -iname '*.asciidoc' -o -iname '*.rst' -o -iname '*.docx' \) -print -quit)
          echo "need_pandoc=${found:+true}" >> "$GITHUB_OUTPUT"
      - if: steps.documents.outputs.need_pandoc == 'true'
        uses: pandoc/actions/setup@v1 # Ubuntu's own pandoc is too old for AsciiDoc
        with:
          version: "3.12.1"
      - name: Validate
        run: bankbook validate --format github
      - name: Say what starts or stops binding
        run: bankbook diff HEAD^1 --format markdown >> "$GITHUB_STEP_SUMMARY"
