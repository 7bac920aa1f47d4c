name: Publish Records

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 0 * * *" # daily, so that first and last days take effect
  workflow_dispatch:

permissions: {}

concurrency:
  group: bankbook-publish
  cancel-in-progress: false

env:
  BANKBOOK_REQUIREMENT: ${{ vars.BANKBOOK_REQUIREMENT || '.' }}

jobs:
  build:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pages: read
    outputs:
      site_url: ${{ steps.pages.outputs.site_url }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # what changed, and when, is read from git's history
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
      - name: Refuse to make private Records public
        id: pages
        run: bankbook publish check
        env:
          GITHUB_TOKEN: ${{ github.token }}
          BANKBOOK_PRIVATE_SOURCES: ${{ secrets.BANKBOOK_FETCH_TOKEN != '' }}
      - name: Build
        run: bankbook build --site-url "$SITE_URL"
        env:
          SITE_URL: ${{ steps.pages.outputs.site_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # Optional: it runs once the repository variable SHAREPOINT_FOLDER_URL is set, whether or not the site was deployed.
  sharepoint:
    needs: build
    if: ${{ !cancelled() && github.ref == 'refs/heads/main' && vars.SHAREPOINT_FOLDER_URL != '' }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # what changed, and when, is read from git's history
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
      - name: Build
        run: bankbook build ${SITE_URL:+--site-url "$SITE_URL"}
        env:
          SITE_URL: ${{ needs.build.outputs.site_url }}
      - name: Mirror the Digest
        run: bankbook publish sharepoint "$FOLDER_URL"
        env:
          FOLDER_URL: ${{ vars.SHAREPOINT_FOLDER_URL }}
          AZURE_TENANT_ID: ${{ vars.AZURE_TENANT_ID }}
          AZURE_CLIENT_ID: ${{ vars.AZURE_CLIENT_ID }}
          AZURE_CLIENT_SECRET: ${{ secrets.AZURE_CLIENT_SECRET }}

  # Optional: once the repository variable BANKBOOK_NOTIFY is true, it keeps an issue for each owner with something due.
  notify:
    needs: build
    if: ${{ !cancelled() && github.ref == 'refs/heads/main' && vars.BANKBOOK_NOTIFY == 'true' }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      issues: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # what changed, and when, is read from git's history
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
      - name: Tell each owner what is due
        run: bankbook notify ${SITE_URL:+--site-url "$SITE_URL"}
        env:
          SITE_URL: ${{ needs.build.outputs.site_url }}
          # The workflow's own token can mention people, but not teams.
          GITHUB_TOKEN: ${{ secrets.BANKBOOK_NOTIFY_TOKEN || github.token }}
