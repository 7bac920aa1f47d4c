name: Rules that bind this repo

on:
  pull_request:
  schedule:
    - cron: "47 2 * * *" # daily, since the files can't expire by themselves
  workflow_dispatch:

permissions: {}

<% include "requirement.yml" %>
  BANKBOOK_SITE: << site | yaml >>

jobs:
<% macro set_up() %>
      # Anyone can read a public repo's summaries and files.
      - name: Refuse to publish the rules by accident
        run: |
          if [ "$IS_PRIVATE" != true ] && [ "$IS_ALLOWED" != true ]; then
            echo "::error::This repo is public, so this would publish the rules. To allow that, set the repository variable BANKBOOK_PUBLIC_RULES to true."
            exit 1
          fi
        env:
          IS_PRIVATE: ${{ github.event.repository.private }}
          IS_ALLOWED: ${{ vars.BANKBOOK_PUBLIC_RULES }}
<% include "install.yml" %>
<% endmacro %>
  summary:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2 # the merge, and the branch that it goes into
          persist-credentials: false
<< set_up() | trim("\n") >>
      - name: Say which rules govern the changed files
        run: bankbook applies --site "$BANKBOOK_SITE" --changed HEAD^1 --format markdown<< repo_flag >> << ">>" >> "$GITHUB_STEP_SUMMARY"
        env:
          BANKBOOK_SITE_TOKEN: ${{ secrets.BANKBOOK_SITE_TOKEN }}
      - name: Make a folder for scanners' reports
        run: mkdir -p "$RUNNER_TEMP/sarif"

      # ---- SCANNERS GO HERE ----
      # Add each one that a Check names, such as ruff for ruff:S324, and have it write SARIF into that folder.
      # It should exit 0 for findings, which Bankbook judges. Never add `|| true`, which would hide a crash too.
      # A rule that is switched off would pass, so these flags ignore comments and this repo's own settings.

      # - name: Scan with ruff
      #   run: |
      #     python -m pip install --quiet ruff==0.17.8
      #     ruff check . --isolated --select ALL --ignore-noqa --no-respect-gitignore --config 'exclude=[]' \
      #       --no-cache --exit-zero --output-format sarif > "$RUNNER_TEMP/sarif/ruff.sarif"

      # - name: Scan with bandit
      #   run: |
      #     python -m pip install --quiet 'bandit[sarif]==1.9.4'
      #     bandit --recursive . --ini /dev/null --ignore-nosec --exclude ./.git \
      #       --exit-zero --format sarif --output "$RUNNER_TEMP/sarif/bandit.sarif"

      # - name: Scan with zizmor, less its online audits
      #   run: |
      #     python -m pip install --quiet zizmor==1.34.0
      #     zizmor . --no-config --no-ignores --persona auditor --collect all --strict-collection \
      #       --offline --format sarif > "$RUNNER_TEMP/sarif/zizmor.sarif"

      # ---- END OF SCANNERS ----

      - name: Hold the changed files to the rules' Checks
        run: bankbook check --site "$BANKBOOK_SITE" --changed HEAD^1 --sarif "$RUNNER_TEMP/sarif" --format github<< repo_flag >>
        env:
          BANKBOOK_SITE_TOKEN: ${{ secrets.BANKBOOK_SITE_TOKEN }}

  # It needs "Allow GitHub Actions to create and approve pull requests", under Settings, Actions, General.
  drift:
    if: github.event_name != 'pull_request' && github.ref == 'refs/heads/<< branch >>'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    concurrency: bankbook-rules
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
<< set_up() | trim("\n") >>
      - name: Write today's rules
        run: bankbook connect --rules --site "$BANKBOOK_SITE" --write<< repo_flag >><< other_flags >>
        env:
          BANKBOOK_SITE_TOKEN: ${{ secrets.BANKBOOK_SITE_TOKEN }}
      - name: Open, update or close the pull request
        run: |
          gh auth setup-git
          open=$(gh pr list --head "$BRANCH" --json number,isCrossRepository --jq 'map(select(.isCrossRepository | not))[0].number // empty')
          git add --all
          if git diff --cached --quiet; then
            # One that is still open would bring back rules that have changed again.
            if [ -n "$open" ]; then gh pr close "$open" --delete-branch --comment "The files are current."; fi
            exit 0
          fi
          git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --quiet --message "$TITLE"
          # Pushing the same change again would only dismiss the reviews, even if other files have moved on.
          change_in() { git diff-tree -r "$1^" "$1"; }
          if ! git fetch --quiet --depth 2 origin "$BRANCH" 2>/dev/null ||
            [ "$(change_in FETCH_HEAD)" != "$(change_in HEAD)" ]; then
            git push --quiet --force origin "HEAD:refs/heads/$BRANCH"
          fi
          if [ -z "$open" ]; then
            gh pr create --base "$GITHUB_REF_NAME" --head "$BRANCH" --title "$TITLE" \
              --body "The Records at $BANKBOOK_SITE have changed, or one has reached its first or last day."
          fi
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: bankbook/rules
          TITLE: Update the rules that bind this repo
