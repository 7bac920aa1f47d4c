schema: 1
name: acme
facet_prefixes: [team, service]
