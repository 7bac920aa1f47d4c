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
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install Bankbook
        run: |
          : "${BANKBOOK_REQUIREMENT:?Set it to the git address of Bankbook}"
          safe_host='(^|[ @])git\+(https://[^/@]+|http://127\.0\.0\.1:[0-9]+)/'
          if [[ -n $BANKBOOK_INSTALL_TOKEN && $BANKBOOK_REQUIREMENT =~ $safe_host ]]; then
            # git asks for the token when that one host wants it. Other helpers are off, since they might store it.
            export GIT_CONFIG_COUNT=3 \
              GIT_CONFIG_KEY_0=http.followRedirects GIT_CONFIG_VALUE_0=false \
              GIT_CONFIG_KEY_1=credential.helper GIT_CONFIG_VALUE_1='' \
              GIT_CONFIG_KEY_2="credential.${BASH_REMATCH[2]}.helper" \
              GIT_CONFIG_VALUE_2="!echo username=x-access-token; echo \"password=\$BANKBOOK_INSTALL_TOKEN\"; :"
          fi
          if ! python -m pip install --quiet --no-deps "$BANKBOOK_REQUIREMENT"; then
            echo "::error::Bankbook can't be installed. From a private repository, that takes a git+https:// address with no user name, and a token that can read it in the secret BANKBOOK_INSTALL_TOKEN."
            exit 1
          fi
          # Its libraries, in the versions that this version of Bankbook was tested with.
          tested=$(python -P -c 'from importlib.resources import files; print(files("bankbook") / "constraints.txt")')
          python -m pip install --quiet --constraint "$tested" "$BANKBOOK_REQUIREMENT"
        env:
          BANKBOOK_INSTALL_TOKEN: ${{ secrets.BANKBOOK_INSTALL_TOKEN }}
          GIT_TERMINAL_PROMPT: "0"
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
