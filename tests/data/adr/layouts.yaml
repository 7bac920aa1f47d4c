# The places where an ADR states its title, status and date, and the places that don't count.
# Model-labelled. tests/sources/adr/test_cases.py explains the keys.

- about: One Record in every layout
  path: 0007-x.md
  forms:
    - |
      {}

      ## Context

      We rejected the others.

      ## Decision

      We use a queue for orders.
  expect:
    title: Use a queue
    status: accepted
    date: 2024-03-15
    number: "0007"
    summary: We use a queue for orders.
    markdown: |-
      ## Context

      We rejected the others.

      ## Decision

      We use a queue for orders.
  cases:
    - |-
      ---
      title: Use a queue
      status: accepted
      date: 2024-03-15
      ---
    - |-
      ---
      # a comment
      Status: { Accepted }
      Date: { 2024-3-15 }
      ---
      # Use a queue
    - |-
      # 7. Use a queue

      Date: 2024-03-15

      ## Status

      Accepted
    - |-
      # ADR-0007: **Use a queue**

      * **Status:** ✅ Approved
      * **Date**: March 15th, 2024
    - |-
      # [ADR 7] Use a queue

      > **Status**: `accepted` | **Date**: 15/03/2024
    - |-
      Use a queue
      ===

      Status: Accepted<br>
      Date: 15 Mar 2024
      ---
    - |-
      # Use a queue

      | | |
      |---|---|
      | **Status** | :white_check_mark: Accepted |
      | Date | 2024-03-15 |
    - |-
      # Use a queue

      | Status | Accepted |
      |---|---|
      | Date | 2024-03-15 |
    - |-
      # Use a queue

      | Date | Status |
      |---|---|
      | 2024-03-15 | *Accepted* |
    - |-
      # Use a queue

      <table>
      <tr><th>Status</th><td>Accepted</td></tr>
      <tr><th>Date</th><td>2024-03-15</td></tr>
      </table>
    - |-
      # Use a queue

      ## Metadata

      - Status: accepted
      - Date: 2024-03-15
    - |-
      +++
      title = "Use a queue"
      date = 2024-03-15
      [params]
      status = "accepted"
      +++
    - |-
      ---
      title: Use a queue
      params:
        status: accepted
        date: 2024-03-15
      ---
    - |-
      ## Use a queue

      Status - Accepted
      Date: ~~2023-01-01~~ 2024-03-15
    - |-
      # ADR 7

      ## Use a queue {#use}

      Status
      : Accepted

      Date: 2024-03-15
    - |-
      <h1>ADR-7.1: Use a queue</h1>

      Date: 2024-03-15

      ## Status - Accepted
    - |-
      ADR 7: Use a queue
      ---

      ![](https://a.example/badge/status-accepted-green)

      Date: 2024-03-15
    - |-
      # Use a queue

      ## Status: Accepted

      ## Date

      2024-03-15
    - |-
      # Use a queue

      ### 📌 1. Status

      **ACCEPTED**

      Date: 2024-03-15
    - |-
      # Use a queue

      **Status**
      Accepted

      **Date** 2024-03-15
    - |-
      # Use a queue

      _15 mars 2024_

      ## Statut

      *Acceptée*
    - |-
      # Use a queue

      Datum: 15.03.2024

      ## Status

      Angenommen
    - |-
      # Use a queue

      - Estado: Aceptada
      - Fecha: 15 de marzo de 2024
    - |-
      # Use a queue

      - Situação: Aprovado
      - Data: 15 de março de 2024
    - |-
      # 007 · Use a queue

      Date: 2024-03-15. Status: accepted.
    - |-
      # ARCH-0007 Use a ~~bus~~ queue

      !!! info

          Status: accepted

          Date: 2024-03-15
    - |-
      ---
      title: use-a-queue
      status: accepted
      date: 2024-03-15
      ---
      # Use a queue
    - |-
      # Title

      Use a queue

      # Status

      Accepted

      # Date

      2024-03-15

- about: Nothing else makes it bind
  forms:
    - |
      {}

      ## Context

      We rejected the others.

      ## Decision

      We use a queue for orders.
  expect: {status: null}
  cases:
    - |-
      # T

      ## Context

      ```yaml
      status: accepted
      ```
    - |-
      # T

          Status: accepted
    - |-
      # T

      <!--
      Status: accepted
      -->
    - |-
      # T

      ## Options

      ### A

      Status: accepted

      ### Status

      Accepted
    - |-
      # T

      | ADR | Status |
      |---|---|
      | One | Accepted |
      | Two | Rejected |
    - |-
      ---
      status: [proposed, accepted]
      ---
      # T
    - |-
      # T

      > **Warning:** This ADR is deprecated.

      ## Status

      Accepted
    - |-
      # [DEPRECATED] T

      Status: accepted
    - |-
      # [DRAFT] T

      Status: accepted
    - |-
      # ~~T~~

      Status: accepted
    - |-
      ---
      status: accepted
      draft: true
      ---
      # T
    - |-
      # T

      | Reviewer | Status |
      |---|---|
      | Bo | Approved |
    - |-
      # T

      Status: accepted

      ## Changelog

      - 2024-06-01: Deprecated
    - |-
      # T

      ## Options

      ## State

      Active
    - |-
      # T

      Status: accepted

      ## Notes

      **Update:** This ADR is deprecated.
    - |-
      # T

      > Historical note: this page is no longer the current source of truth.

      Status: accepted
    - |-
      # T

      **LEGACY DOCUMENT**

      Status: accepted
    - |-
      # T

      > Cette décision n'est plus en vigueur.

      Statut : acceptée
    - |-
      # T

      > Diese Entscheidung gilt nicht mehr.

      Status: angenommen
    - |-
      # T

      !!! warning "Deprecated"

          Do not follow it.

      Status: accepted
    - |-
      # T

      !!! warning

          This ADR is deprecated.

      Status: accepted
    - |-
      # T

      :::danger[Deprecated]
      Do not follow it.
      :::

      Status: accepted
    - |-
      # T

      > This ADR records an approach that is no longer used.

      Status: accepted
    - |-
      # T

      > No longer valid: see the handbook.

      Status: accepted
    - |-
      # T - DEPRECATED

      Status: accepted
    - |-
      ---
      status: accepted
      deprecated: true
      ---
      # T
    - |-
      ---
      status: accepted
      ---
      # T

      > **DEPRECATED** Do not follow this.
    - |-
      ---
      status: accepted
      ---
      # T

      > ⚠️ This decision no longer applies.
    - |-
      ---
      status: accepted
      ---
      # T

      ## DEPRECATED
    - |-
      # T

      Status: accepted
      Valid until: 03/04/2026
    - |-
      # T

      ## Status

      <<<<<<< HEAD
      Accepted
      =======
      Rejected
      >>>>>>> other
