schema: 1
name: acme
facet_prefixes: [service, domain, team]
consumers:
  acme/orders: [service:orders, domain:commerce]
  acme/billing: [service:billing, domain:commerce]
folders:
  Context: notes
heading_aliases:
  Consequences: [Effects]
doctor: {stale_confirmed_days: 10, proposal_age_days: 5, max_chain_length: 2, orphan_days: 7, near_duplicate_threshold: 0.9}
query: {org_wide: include}
custom_keys: [control]
