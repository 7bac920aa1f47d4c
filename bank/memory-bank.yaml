schema: 1
name: tidewell
facet_prefixes: [service, domain, system, team, platform]
consumers:
  tidewell/booking-api: [service:booking, domain:reservations, platform:cloud]
  tidewell/payments: [service:payments, domain:reservations, platform:cloud]
  tidewell/timetable: [service:timetable, domain:operations, platform:cloud]
  tidewell/gate-scanner: [service:gate-scanner, domain:operations, platform:harbour]
  tidewell/onboard-till: [service:onboard-till, platform:vessel]
custom_keys: [deciders, control]
doctor:
  stale_confirmed_days: 1095
