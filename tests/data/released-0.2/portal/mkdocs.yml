site_name: Acme
site_url: https://rules.acme.example/
plugins:
  - bankbook:
      sources:
        - bank
        - {path: policies, name: policies, type: PolicyRule, facets: [], word_files: true}
        - {path: exceptions.csv, columns: {effective_to: Good until}, publish_columns: [Risk], date_order: dmy}
      backstage: [catalog-info.yaml]
      history: true
      forget_before: {POL-7: 2026-01-01}
      mentions: {team:data: acme/data, team:web: [kim], unowned: acme/risk}
      require:
        Exception: {keys: [owners, approved_by], max_days: 250}
      azure:
        tenant: 3f2504e0-4f89-41d3-9a0c-0305e82c3301
        roles: [reader]
        headers: {X-Frame-Options: DENY}
