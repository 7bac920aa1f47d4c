site_name: Acme
site_url: https://acme.example/bank/
docs_dir: pages
plugins:
  - bankbook:
      sources:
        - bank
        - path: adr
          name: orders-adr
          repo: acme/orders
          repo_url: https://github.com/acme/orders
          branch: main
          facets: [service:orders]
          owners: [team:orders]
          default_status: accepted
          statuses: {0004-paused.md: rejected}
          exclude: ["*-sketch.md"]
      accepted_only: false
      withhold: [hidden____]
      allow_public_site: true
      digest_link_url: https://acme.example/bank/
      mermaid_url: ""
      status_words: {accepted: [aanvaard]}
      month_names: {mei: 5}
      labels: {status: [toestand]}
