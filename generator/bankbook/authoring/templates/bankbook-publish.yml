name: Publish Records

on:
  push:
    branches: [<< branch | yaml >>]
  schedule:
    - cron: "17 0 * * *" # daily, so that first and last days take effect
  workflow_dispatch:

permissions: {}

concurrency:
  group: bankbook-publish
  cancel-in-progress: false

<% include "requirement.yml" %>

jobs:
  build:
    if: github.ref == 'refs/heads/<< branch >>'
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
<% include "set-up.yml" %>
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

  # Optional: it runs once the repository variable SHAREPOINT_FOLDER_URL is set, with or without Pages.
  sharepoint:
    needs: build
    if: ${{ !cancelled() && github.ref == 'refs/heads/<< branch >>' && vars.SHAREPOINT_FOLDER_URL != '' }}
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
<% include "set-up.yml" %>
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
