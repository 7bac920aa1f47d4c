# A policy's title, and the files among policies that lay nothing down.
# Model-labelled. tests/sources/adr/test_cases.py explains the keys.

- about: Where the title is
  policy: true
  path: doors.html.md.erb
  forms: ["{}\n\n# 1. Introduction\n\nKeys must be long.\n\n# 2. Locks\n\nLocks too."]
  expect: {title: Key Policy}
  cases:
    - "---\nname: Key Policy\n---"
    - "---\nname: keys\ntitle: Key Policy\n---"
    - "---\ntitle: Key Policy\n---\n# <%= current_page.data.title %>"
    - "# {{ .Company }} Key Policy"
    - "**Key Policy**"
    - "**Acme Ltd**\n\n**Key Policy**"
    - "Key Policy\n\nVersion 2"
    - "#Key Policy"
    - "# Procedure\n\n**Key Policy**"
    - "# ACME LTD\n\n## KEY POLICY": {title: KEY POLICY}
    - "| Policy name | Key Policy |\n|-|-|\n| Name | Ana |"
    - "Document title: Key Policy"
    - "## Contents\n\n- [Locks](#locks)\n\n# Key Policy"
    - "# Key Policy\n\nName: Ana\n\nTitle: Director"
    - "# {{ page.title }}": {title: Doors}
    - "**CONFIDENTIAL**": {title: Doors}
    - "**Keep your keys safe.**": {title: Doors}

- about: A first heading among others of its level
  policy: true
  path: doors.md
  forms: ["# {}\n\nKeys must be long.\n\n# Locks\n\nLocks too."]
  expect: {title: Doors}
  cases:
    - Purpose and Scope
    - Policy
    - 1.0 Overview
    - I. Policy Statement
    - Zweck
    - Data - Archive: {title: Data - Archive}
    - REST Basics - Events: {title: REST Basics - Events}

- about: A lower heading
  policy: true
  path: doors.md
  forms: ["{}\n\nKeys must be long.\n\n## Locks\n\nLocks too."]
  expect: {}
  cases:
    - "## Key policy": {title: Key policy}
    - "## DOORS": {title: DOORS}
    - "## Key policy ownership": {title: Doors}
    - "# Introduction": {title: Introduction}

- about: An ADR's title that starts with "Data"
  expect: {title: Data - Archive, problems: []}
  cases: ["# Data - Archive\n\nWe keep it."]

- about: Not a rule
  policy: true
  path: doors.md
  forms: ["# Doors\n\n{}\n", "---\ntitle: Doors\nstatus: published\n---\n{}\n"]
  expect: {binds: false}
  cases:
    - "# Coming Soon"
    - TBD
    - "## Purpose\n\nTODO: write this\n\n## Scope\n\nTBC"
    - This page is under construction. Ask Ana in the meantime.
    - Inhalt folgt.
    - Page not found
    - "```{toctree}\nkeys\nlocks\n```"
    - "In this section:\n\n1. Keys\n2. Locks"
    - All our policies are available on [the wiki](https://wiki.example).
    - See [Keys](keys.md).
    - This information has been relocated to the [Keys](keys.md) page.
    - Our rules on doors are found in [the wiki](https://wiki.example/doors).
    - "Each team must follow these.\n\n- [A](a)\n- [B](b)\n- [C](c)\n- [D](d)\n- [E](e)\n- [F](f)\n- [G](g)\n- [H](h)\n- [I](i)\n- [J](j)"
    - This section holds our rules on doors.
    - "This template is for a reply.\n\nDear [Their name], you must now return the key."
    - "Our policies:\n\n- [Keys](keys.md)\n- [Locks](locks.md): for doors\n- [Safes](safes.md)"
    - "| Id | Policy |\n|-|-|\n| 1 | [Keys](keys.md) |\n| 2 | [Locks](locks.md) |\n| 3 | [Safes](safes.md) |"
    - "Name: ________\n\nTeam: ________\n\nReason: ________"
    - "| Field | Answer |\n|-|-|\n| Who asks | |\n| Which door | |\n| Why | |"
    - "I confirm that I have read the rules, and must keep to them.\n\nSigned: ______\n\nDay: ______"
    - "## Purpose\n\n[Say why it is needed]\n\n## Scope\n\n[Say who must follow it]\n\n## Rules\n\n[List the rules]"

- about: Not a rule, by its name
  policy: true
  path: doors.md
  expect: {}
  cases:
    - "# Change log\n\n- 2024: keys must now be long": {not_a_rule: It is a change log}
    - "# Key request form\n\nYou must fill in all of it.\n\nName:\n\nDoor:": {not_a_rule: It is a form or a template}
    - "# Contents\n\n1. Keys\n2. Locks": {not_a_rule: It is a list of contents or links}
    - "# Doors\n\n## Purpose\n\n## Scope": {not_a_rule: It has no content yet}
    - "# Doors\n\n{{< children >}}": {not_a_rule: It has no content yet}

- about: A rule all the same
  policy: true
  path: doors.md
  forms: ["# Doors\n\n{}\n"]
  expect: {binds: true}
  cases:
    - Doors are locked at night.
    - Use the [master key](keys.md).
    - All code is hosted on [the forge](https://forge.example).
    - "Staff must use only these.\n\n- [A](https://a.example)\n- [B](https://b.example)\n- [C](https://c.example)"
    - "## Doors MUST be locked"
    - "{{.Name}} locks its doors. Ask {{.Officer}} or [Security Officer] for a key."
    - "Owner: TBD\n\nDoors are locked at night."
    - "Doors must be locked.\n\n## Windows\n\nComing soon"
    - "Staff must not commit TODO comments or placeholder text."
    - "Doors must be locked.\n\n## Appendix: key request\n\nName: ________\n\nTeam: ________\n\nDoor: ________"
    - "You must use one of:\n\n- [Keys](keys.md)\n- [Locks](locks.md)\n- [Safes](safes.md)"
    - "Lock the doors at night.\n\n## See also\n\n- [Keys](keys.md)\n- [Locks](locks.md)\n- [Safes](safes.md)"

- about: A rule about change logs
  policy: true
  path: release-notes.md
  expect: {binds: true}
  cases: ["# Writing release notes\n\nEach release must have them."]
