# A policy's standing comes from what it says of itself, and never from its matter.
# Model-labelled. tests/sources/adr/test_cases.py explains the keys.

- about: Matter
  policy: true
  path: access.md
  forms:
    - "# Access policy\n\n{}\n\n## Rules\n\nKeys must be long.\n"
    - "# Access policy\n\nStatus: Approved\n\n## Scope\n\nAll staff.\n\n## Rules\n\n{}\n"
  expect: {binds: true, problems: []}
  cases:
    - "We scan to find:\n\n* Intrusions;\n* Out of date software."
    - Out of date software must be patched.
    - End of life systems are removed.
    - "Owners must write\n`deprecated: true` beside it."
    - We delete data that no longer applies.
    - A change is approved or canceled (rejected).
    - "A document is one of:\n\n- Draft\n- Approved\n- Withdrawn"
    - "Each ticket records:\n\n- Owner\n- Status: open or rejected"
    - "**Draft:** being written\n\n**Approved:** in use\n\n**Retired:** kept for audit"
    - "| Status | Description |\n|-|-|\n| Draft | New |\n| Approved | Live |\n| Retired | Gone |"
    - "| Version | Status |\n|-|-|\n| TLS 1.2 | Approved |\n| TLS 1.3 | Deprecated |"
    - This policy may be changed, withdrawn, or replaced at any time.
    - This policy is reviewed yearly and replaced as necessary.
    - This policy supersedes all earlier ones, which are withdrawn.
    - This policy replaces the Key Policy, which is now obsolete.
    - This document is obsolete when printed.
    - Printed copies are obsolete.
    - Printed copies of this document are for reference only.
    - This policy is void where prohibited by law.
    - This policy is superseded by any stricter local law.
    - Local law supersedes this policy where the two conflict.
    - Contracts take precedence over this policy.
    - Accounts that breach this policy are suspended.
    - We dismiss staff who do not follow this policy.
    - Systems that are not compliant with this standard are decommissioned.
    - This policy is split into sections.
    - "Previous version: 1.0 (superseded)"
    - "Retention: archived after 7 years"
    - "Draft date: 2019-01-05"
    - Labs have their own rules, and this policy does not apply.
    - This policy covers data that we do not use, and needs that no longer apply.
    - This policy supersedes version 1.2, and replaces ISO 27001:2013 as our reference.
    - This policy was changed in 2024.
    - This policy no longer requires a yearly change.
    - Section 4 of this policy has been withdrawn.
    - Earlier versions of this policy are archived.
    - For contractors, see the Vendor policy instead.
    - Changes to this policy are draft until approved.
    - Diese Richtlinie kann jederzeit widerrufen werden.
    - Diese Richtlinie wird aufgehoben, wenn eine neue gilt.
    - Ausdrucke dieser Richtlinie sind ungültig.
    - Cette politique remplace la charte, qui est abrogée.
    - Las copias de este documento son obsoletas.
    - Esta política substitui a anterior, que fica revogada.
    - 本規程の施行に伴い、旧規程は廃止する。
    - 本办法自发布之日起施行，原办法同时废止。
    - This policy covers draft, archived and obsolete accounts.
    - This policy explains how keys are revoked and archived.
    - This policy is no longer a draft.
    - La présente politique annule et remplace la version de 2019.
    - 本規程は、廃止された文書にも適用する。
    - 本制度由信息安全部负责解释、修订和废止。
    - Check that you are not reading an old version of this document.
    - "The labels are:\n\n- **Draft**: this document has not been approved.\n- **Approved**: this document binds.\n- **Obsolete**: this document has been withdrawn."

- about: Sections whose heading is also a label
  policy: true
  path: access.md
  forms: ["# Access policy\n\n{}\n", "# Access policy\n\nStatus: Approved\n\n## Scope\n\nAll staff.\n\n{}\n"]
  expect: {binds: true, problems: [], tags: []}
  cases:
    - "## Status\n\nA request has one of these:\n\n- Approved\n- Rejected"
    - "## Status\n\n- Draft: being written\n- Approved: in use\n- Retired: kept for audit"
    - "## Status\n\n| Status | Description |\n|-|-|\n| Draft | New |\n| Retired | Gone |"
    - "## Status\n\nEach service must report its status."
    - "## Tags\n\nEach server must have a tag, and an owner."
    - "## Expiry\n\nPasswords expire after 90 days."
    - "## Keeping\n\nThis will include records, retained for historical reasons."
    - "## Data\n\n- Customer records"
    - "## Ciphers\n\n### RC4\n\nStatus: deprecated\n\n### AES\n\nStatus: approved"
    - "## Deprecation\n\nDeprecated fields must say so.\n\n- Retired after a year"
    - "## Runtimes\n\n| Version | Release date | Status |\n|-|-|-|\n| 8 | 2014-03-18 | Retired |"
    - "## Draft\n\nIt must not be used.\n\n## Deprecated\n\nIt must give notice.\n\n## Retired\n\nIt must return 410."
    - "## Superseded keys {#superseded}\n\nThey must be destroyed."
    - "## For discussion\n\nRaise it with the team."
    - "## Aim\n\nIt keeps us safe.\n\n## Change control\n\n### 5.1 Proposed\n\nA change starts here.\n\n### 5.2 Rejected\n\nThe requester is told."
    - "## Aim\n\nIt keeps us safe.\n\n## Change control\n\n| Kind | When | Notes |\n|-|-|-|\n| Standard | Any time | Approved |\n| Urgent | At once | Draft |"

- about: A sentence about itself, wherever it is
  policy: true
  path: access.md
  forms:
    - "# Access policy\n\n> {}\n\n## Rules\n\nKeys must be long.\n"
    - "# Access policy\n\nStatus: Approved\n\n## Rules\n\nKeys must be long.\n\n{}\n\n## More\n\nLocks too."
  expect: {binds: false}
  cases:
    - This policy has been withdrawn.
    - This Remote Access Policy was retired on 1 May 2024.
    - The Access Policy has been withdrawn.
    - Please note that this guidance is no longer in force.
    - As of 1 May 2024, this standard is obsolete.
    - This policy was adopted in 2019 and withdrawn in 2021.
    - This policy, adopted in 2019, has been rescinded.
    - This policy was reviewed in May and is now retired.
    - This version of the policy has been superseded.
    - The content of this page is out of date.
    - These guidelines are deprecated.
    - This policy is no longer maintained.
    - This policy does not apply any more.
    - This policy expired on 1 May 2020.
    - This policy is suspended until further notice.
    - This policy has been merged into the Security Policy.
    - "This policy is replaced by:\n> - the Security Policy"
    - The board withdrew this policy in May.
    - POL-9 supersedes this policy.
    - Do not follow this policy.
    - We have withdrawn this policy.
    - This policy, like the last, is now withdrawn.
    - This policy ceased to have effect on 1 May 2020.
    - This policy is a draft.
    - This draft policy sets out our rules.
    - This Remote Access Policy has not been approved.
    - This page is a work in progress.
    - Diese Richtlinie wurde am 01.05.2024 zurückgezogen.
    - Diese Passwortrichtlinie ist außer Kraft.
    - Dieses Dokument ist nicht mehr gültig.
    - Diese Richtlinie ist ein Entwurf.
    - Diese Richtlinie ist noch nicht freigegeben.
    - Cette politique a été retirée.
    - La présente politique de sécurité est abrogée.
    - Cette politique n'est plus en vigueur.
    - Ce document est un projet.
    - Cette politique n'a pas encore été approuvée.
    - Esta política ha sido retirada.
    - La presente política queda derogada.
    - Este documento es un borrador.
    - Esta política aún no ha sido aprobada.
    - Esta política foi revogada.
    - Esta política não está mais em vigor.
    - Este documento é um rascunho.
    - Esta política ainda não foi aprovada.
    - 本規程は2024年4月1日をもって廃止されました。
    - この文書はドラフトです。
    - 本政策已废止。
    - 本文件为草案，尚未生效。
    - This publication was withdrawn on 3 May 2022.
    - This policy is suspended pending legal review.
    - This policy covers keys and is now obsolete.
    - This policy covers keys, and was replaced by POL-9.
    - This policy is still being finalised.
    - This policy is subject to Board approval.
    - Diese Richtlinie ist seit dem 01.03.2023 außer Kraft.
    - Cette politique est annulée et remplacée par la PSSI.
    - Esta política ha quedado sin efecto.
    - El presente documento se encuentra pendiente de aprobación.
    - Este documento encontra-se em elaboração.
    - This policy hasn't been approved.

- about: A stamp
  policy: true
  path: access.md
  forms:
    - "# Access policy\n\n**{}**\n\n## Rules\n\nKeys must be long.\n"
    - "{}\n\n# Access policy\n\nStatus: Approved\n\n## Rules\n\nKeys must be long.\n"
    - "# {}\n\n# Access policy\n\n## Rules\n\nKeys must be long.\n"
    - "# Access policy\n\n## Acme Ltd\n\n{}\n\n## Rules\n\nKeys must be long.\n"
    - "# Access policy\n\n| {} |\n|-|\n\n## Rules\n\nKeys must be long.\n"
    - "# Access policy\n\n## Rules\n\nKeys must be long.\n\n{}\n"
  expect: {binds: false, title: Access policy}
  cases: [WITHDRAWN, Retired on 1 May 2024, Superseded by POL-9, DRAFT, No longer in force, ENTWURF, Außer Kraft, Abrogée,
    PROJET, BORRADOR, Derogada, Revogada, 廃止, 草案]

- about: Other places that are about the policy
  policy: true
  path: access.md
  forms: ["{}\n\nKeys must be long.\n"]
  expect: {binds: false}
  cases:
    - "---\ndraft: true\nstatus: approved\n---\n# Access"
    - "---\narchived: true\n---\n# Access"
    - "---\nwithdrawn_on: 2024-05-01\n---\n# Access"
    - "---\ndescription: Deprecated. See the handbook.\n---\n# Access"
    - "---\ntags: [security, archived]\n---\n# Access"
    - "---\nmajorRevisions:\n- date: Jun 1 2018\n  comment: First\n- date: Jun 1 2020\n  comment: Withdrawn\n---\n# Access"
    - "---\nactive: false\n---\n# Access"
    - "---\nid: POL-7\n---\n# Access\n\n## Rules\n\nWords.\n\nPOL-7 has been withdrawn."
    - "# Access\n\n## Rules\n\nWords.\n\n## Related policies\n\n- Superseded by POL-9\n\n## More"
    - "# Access\n\n## Rules\n\nWords.\n\n**Update 2024:** withdrawn."
    - "# Access\n\n## Status\n\n| Step | Done |\n|-|-|\n| Approved | |\n| Adopted | |\n\n## Rules"
    - "# Access - Withdrawn"
    - "# Access\n\nVersion 3.0 (Withdrawn)"
    - "# Access\n\nEditor's note: withdrawn in May."
    - "# Access\n\nYou are viewing an old version of this page."
    - "# ARCHIVED Access policy"
    - "# Access (old)"
    - "# Passwortrichtlinie (Entwurf)"
    - "# パスワード規程（案）"
    - "# Access\n\n| Owner | Ana |\n|-|-|\n| Date withdrawn | 2024-05-01 |"
    - "# Access\n\n## Rules\n\nWords.\n\n### Document control\n\n- Owner: Ana\n- Status: Draft"
    - "# Access\n\n## Rules\n\nWords.\n\n## Approval\n\n| Owner | Ana |\n|-|-|\n| Status | Withdrawn |\n\n## More"
    - "# Access\n\n## Rules\n\nWords.\n\n## Contact\n\nOwner: Ana\n\nStatus: In review"
    - "# Access\n\n## Rules\n\nWords.\n\n## Status\n\n- Approved by the board\n- Withdrawn by the board\n\n## More"
    - "# Access\n\n## Status\n\nThe board withdrew it in May.\n\n## Rules"
    - "# Access\n\n## Status\n\nIts history is as follows:\n\n- Approved: 2020-01-05\n- Retired: 2024-01-05\n\n## Rules"
    - "# Access\n\nYou are viewing an old version of this page. View the [current version](a.md)."
    - "# Access\n\nThis is not the current version of this policy."
    - "# Access\n\n> This is an archived version of our rules."
    - "# Access v0.3 (for review)"
    - "# Access (2019 edition, superseded)"
    - "# Proposed access policy"
    - "# Access\n\nDocument de travail"
    - "# Access\n\nFreigabestatus: In Prüfung"
    - "# Access\n\nReview status: Awaiting sign-off"
    - "---\nworkflow_state: in_review\n---\n# Access"
    - "---\ntags: [draft]\n---\n# Access"
    - "# Access\n\n## Amendment record\n\n| # | Date | What |\n|-|-|-|\n| 1 | 2020-01-10 | Approved |\n| 2 | 2024-02-01 | Retired |"
    - "# Access\n\n## Rules\n\n**Version history**\n\n| Date | Event |\n|-|-|\n| 2020-01-10 | Issued |\n| 2024-02-01 | Withdrawn |"
    - "# Access\n\n## Rules\n\n## Version history\n\n### 2.0 - 2024-01-01\n\nWithdrawn.\n\n### 1.0 - 2020-01-01"
    - "# Access\n\n| Version | Date | Status |\n|-|-|-|\n| 0.2 | 2024-02-01 | Circulated for comment |"
    - "---\ndescription: 50% DRAFT (revised by Ana)\n---\n# Access"
    - "# Access\n\nThis policy covers keys, superseded by POL-9."
    - "# Access\n\n## Withdrawn\n\nSee the new standard for the rules that apply.\n\n## Archived\n\nA copy follows."

- about: Its path
  policy: true
  path: "{}"
  forms: ["# Access\n\nStatus: Approved\n\nKeys must be long."]
  expect: {binds: false}
  cases:
    - archive/access.md
    - retired/access.md
    - drafts/access.md
    - Entwürfe/access.md
    - access-withdrawn.html.md.erb
    - access-draft/index.md
    - Access (superseded).md
    - access_OLD.md
    - deprecated-apis.md: {binds: true}
    - data-archive.md: {binds: true}
    - TravelArchived/access.md
    - testing-old/access.md
    - retired-policies/access.md
    - archive-policy/access.md: {binds: true}

- about: The newest version, in either order and wherever the table is
  policy: true
  path: access.md
  forms:
    - "# Access\n\n| Version | Date | Change |\n|-|-|-|\n| 0.9 | 2019-01-05 | Draft |\n| 1.0 | 2020-01-05 | Issued |\n| 1.10 | 2024-01-05 | {} |\n\nKeys must be long."
    - "# Access\n\nStatus: Approved\n\n## Rules\n\nKeys must be long.\n\n### Annex B\n\n| Date | Rev. | Notes |\n|-|-|-|\n| May 2024 | v1.10 | {} |\n| 03/04/2020 | v1.9 | Withdrawn |"
    - "# Access\n\n## Rules\n\nKeys must be long.\n\n## Change log\n\n- 2024-01-05: {}\n- 2019-01-05: Draft"
    - "# Zugang\n\n## Zweck\n\nSchlüssel müssen lang sein.\n\n## Historie\n\n| Version | Datum | Bemerkung |\n|-|-|-|\n| 1.0 | 9. 1. 2023 | Erste Fassung |\n| | 9. 1. 2024 | {} |"
  expect: {binds: false}
  cases:
    - Withdrawn
    - Policy retired; see the handbook
    - Superseded by POL-9
    - Merged into the Security Policy
    - Draft for review
    - Zurückgezogen
    - Brouillon
    - Política derogada
    - Rascunho
    - 廃止
    - Removed obsolete section: {binds: true}
    - Deprecated TLS 1.0: {binds: true}
    - Section 4 withdrawn: {binds: true}
    - Draft approved by the board: {binds: true}
    - No longer requires a yearly change: {binds: true}
    - Supersedes version 1.0: {binds: true}

- about: Versions with a status, or beside one
  policy: true
  path: access.md
  forms: ["# Access\n\n{}\n\n## Rules\n\nKeys must be long."]
  expect: {binds: true}
  cases:
    - "| Version | Status |\n|-|-|\n| 1.0 | Draft |\n| 1.0 | Approved |"
    - "| Version | Date | Status |\n|-|-|-|\n| 2 | 2024-01-05 | Issued |\n| 1 | 2024-01-05 | Superseded |": {status: accepted}
    - "Status: Approved\n\n| Version | Change |\n|-|-|\n| 1.0 | Initial draft |"
    - "Version: 2.0\n\n| Version | Change |\n|-|-|\n| 0.1 | Draft |"
    - "Status: Published": {status: accepted}
    - "| Version | Change |\n|-|-|\n| 1.0 | Initial draft |": {binds: false}
    - "Status: Approved\n\n| Version | Status |\n|-|-|\n| 1.0 | Approved |\n| 1.1 | In review |": {binds: false}
    - "### Änderungshistorie\n\n| Version | Status | Datum |\n|-|-|-|\n| 1.0.0 | Entwurf | 9. 1. 2023 |": {binds: false}
    - "| 版数 | 日付 | 状態 |\n|-|-|-|\n| 第1版 | 2020年4月1日 | 承認 |\n| 第2版 | 2024年4月1日 | 廃止 |": {binds: false}
    - "| Versión | Fecha | Estado |\n|-|-|-|\n| 2.0 | 20/05/2024 | Borrador |\n| 1.0 | 20/05/2020 | Aprobado |": {binds: false}

- about: Its own type says how it is read
  forms: ["---\ntype: {}\nstatus: approved\n---\n# Scans\n\nThe scanner will report these kinds of library:\n\n- Deprecated\n"]
  policy: both
  expect: {}
  cases:
    - Policy: {status: accepted}
    - Decision: {status: null}

- about: Any word of ending or of not-yet, in a sentence about itself
  policy: true
  path: access.md
  forms: ["# Access policy\n\n## Rules\n\nKeys must be long.\n\n{}\n\n## More\n\nLocks too."]
  expect: {binds: false}
  cases:
    - This policy will come into force once approved.
    - This page describes a retired process.
    - The board voted on 3 May 2025 to revoke this policy.
    - The Key Standard has taken the place of this policy.
    - This standard is being circulated for feedback ahead of a vote.
    - Please note that the guidance above is no longer followed.
    - Following the audit, this policy has been put into abeyance.
    - The rules on this page applied until December 2024.
    - La présente politique a cessé de s'appliquer le 1er mars 2025.
    - 本制度已于2025年1月1日起停止执行。
    - This policy was in force from 2019 to 2023.
    - This policy has yet to be ratified by the trustees.
    - This policy no longer applies to anyone.
    - "The following standards are deprecated: SSL and RC4.": {binds: true}
    - These exceptions are revoked each January.: {binds: true}
    - This policy is reviewed yearly in consultation with staff.: {binds: true}
    - This policy no longer applies to kiosks.: {binds: true}
    - This policy has no effect on your rights.: {binds: true}
    - This policy is binding on all staff, current and former.: {binds: true}
    - This policy is the result of a consultation that ended in May.: {binds: true}
    - The board has sole discretion to amend, suspend or revoke this policy.: {binds: true}

- about: Any such word in a banner
  policy: true
  path: access.md
  forms: ["# Access policy\n\n> {}\n\nKeys must be long."]
  expect: {binds: false}
  cases:
    - Work in progress, nothing here has been agreed yet.
    - Not for implementation.
    - Frozen since 2024.
    - "Under development: expect changes."
    - We retired these rules when we moved to the cloud.
    - Pending requests expire after a week.: {binds: true}
    - Nur zur Information – nicht mehr in Verwendung
    - Versión sometida a consulta, sin aprobar.
    - 現在検討中の内容であり、未承認です。
    - Send contracts to Legal for approval.: {binds: true}
    - Unapproved software is blocked.: {binds: true}
    - 未承認のソフトウェアを使用してはならない。: {binds: true}

- about: Any such word in the newest version
  policy: true
  path: access.md
  forms: ["# Access\n\nKeys must be long.\n\n## History\n\n| Version | Date | Change |\n|-|-|-|\n| 0.1 | 2020-01-05 | First |\n| 0.2 | 2024-01-05 | {} |"]
  expect: {binds: false}
  cases:
    - Board agreed to retire the policy
    - Cancelled without replacement
    - Updated draft after the workshop
    - Sent to Legal, awaiting their response
    - Se deroga la política
    - Richtlinie ersatzlos gestrichen
    - Se deroga el anexo B: {binds: true}
    - Fax number dropped: {binds: true}
    - Circulated for comment and ratified: {binds: true}

- about: Keys and labels of sites and workflows, and names
  policy: true
  path: access.md
  forms: ["{}\n\nProposed changes must be signed.\n"]
  expect: {binds: false}
  cases:
    - "---\nsidebar: {badge: Deprecated}\n---\n# Access"
    - "---\nsidebar:\n  badge: {text: Deprecated, variant: caution}\n---\n# Access"
    - "---\nis_current: false\n---\n# Access"
    - "---\nsubtitle: Consultation draft, autumn 2026\n---\n# Access"
    - "# Access\n\nPolicy stage: Consultation"
    - "# Access\n\nBearbeitungsstand: in Abstimmung"
    - "# Access\n\nVersion: 2.0 (for discussion)"
    - "# Access\n\nStatus: New"
    - "# Access\n\nApproval stage: With Legal"
    - "# Access\n\nPolicy stage: Live": {binds: true}
    - "# Proposed Expenses Policy"
    - "# Proposed Changes Policy": {binds: true}
    - "---\nsidebar: {badge: New}\n---\n# Access": {binds: true}
    - "---\nstatus: publish\n---\n# Access": {binds: true}
    - "---\nstatus: new\n---\n# Access": {binds: true}
