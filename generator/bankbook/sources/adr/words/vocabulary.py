"""The words that ADRs use, in English, French, German, Spanish and Portuguese: folded, with commas between.

The Japanese and Chinese ones are in cjk_words.py.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from bankbook.model.record import Status
from bankbook.settings.schema import Settings
from bankbook.sources.adr.words import cjk_words
from bankbook.text.dates import MONTHS
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, fold, words_only

# What a heading, a key or a label announces, whatever its language.
Fact = Literal["date", "other_date", "deciders", "tags", "supersedes", "effective_from", "effective_to"]
Content = Literal["summary", "decision", "context", "metadata", "other"]
Label = Literal["title", "status", "history", "superseded_by", Fact, Content]


def phrases(listed: str) -> tuple[str, ...]:
    """Splits a list at its commas."""
    return tuple(" ".join(phrase.split()) for phrase in listed.split(","))


def any_of(listed: str | Iterable[str]) -> str:
    """Makes a pattern that matches any of the phrases as whole words, longest first."""
    ordered = sorted(phrases(listed) if isinstance(listed, str) else listed, key=lambda phrase: (-len(phrase), phrase))
    return rf"(?<![^\W_])(?:{'|'.join(map(re.escape, ordered))})(?![^\W_])"


_STATUS_WORDS = {
    Status.ACCEPTED: """accepted, approved, adopted, agreed, decided, final, living, active, implemented, ratified,
        implementable, stable, enacted, in force, in effect, accepte, acceptee, approuve, approuvee,
        adopte, adoptee, valide, validee, en vigueur, akzeptiert, angenommen, genehmigt, beschlossen, entschieden,
        freigegeben, umgesetzt, aktiv, gultig, aceptado, aceptada, aprobado, aprobada, adoptado, adoptada, vigente,
        validado, validada, implementado, implementada, aceito, aceita, aceite, aprovado, aprovada, adotado, adotada,
        em vigor""",
    Status.PROPOSED: """proposed, proposal, draft, pending, review, in review, under review, awaiting review,
        ready for review, awaiting approval, pending approval, pending review, in discussion, under discussion,
        discussion, rfc, last call, wip, work in progress, open, submitted, in consideration, under consideration,
        under evaluation, active review, public review, final review, final comment period, in draft, drafted, drafting,
        request for comments, open for comments, needs review, proposing, pending acceptance, pending decision,
        propose, proposee, proposition, brouillon, en attente,
        en discussion, en revue, vorgeschlagen, vorschlag, entwurf, in prufung, in diskussion, offen, ausstehend,
        propuesto, propuesta, borrador, pendiente, en revision, proposto, proposta, rascunho, pendente, em revisao,
        em discussao""",
    Status.SUPERSEDED: """superseded, superceded, superseeded, superceeded, replaced, remplace, remplacee, supplante,
        supplantee, ersetzt, abgelost, uberholt, reemplazado, reemplazada, sustituido, sustituida, superado, superada,
        substituido, substituida""",
    Status.DEPRECATED: """deprecated, depreciated, obsolete, obsoleted, retired, outdated, revoked, rescinded, reverted,
        archived, reversed, rolled back, overridden, widerrufen, revocado, revocada, deprecie, depreciee, abroge,
        abrogee, caduc, caduque, veraltet, aufgehoben, obsoleto, obsoleta, deprecado, deprecada, en desuso, derogado,
        derogada, depreciado, depreciada, descontinuado, descontinuada, revogado, revogada""",
    Status.REJECTED: """rejected, declined, withdrawn, abandoned, refused, cancelled, canceled, denied, annule, annulee,
        cancelado, cancelada, rejete, rejetee, refuse, refusee, abandonne, abandonnee, abgelehnt, verworfen,
        zuruckgezogen, rechazado, rechazada, descartado, descartada, rejeitado, rejeitada, recusado, recusada""",
}

# These have other uses, so they count only where one is the whole first line of a status.
_OPENING_WORDS = {
    Status.ACCEPTED: """complete, completed, done, finished, shipped, current, effective, in use, live, endorsed,
        signed off, decision made, 完了, 実装完了, 已完成, 已确认, 已確認, 已确定, 已確定""",
    Status.PROPOSED: """new, idea, suggested, discussing, for review, for discussion, for approval, ready for comments,
        awaiting decision, initial draft, early draft, first draft, final draft,
        working draft, pre draft""",
    Status.DEPRECATED: "sunset, sunsetted, discontinued, decommissioned, repealed",
    Status.REJECTED: "discarded, dropped, won t do, wont do, won t fix, wontfix",
}
OPENING_STATUSES = {word: status for status, words in _OPENING_WORDS.items() for word in phrases(words)}

# What a project calls its proposals, as in "this PEP".
PROPOSALS = "pep|kep|tep|oep|nep|jep|gep|eip|bip|cip|sip|aip|erc|rfd"

# What a policy calls itself, and then what any document does.
POLICIES = "policy|standard|guideline|procedure"
DOCUMENTS = f"adr|decision|record|document|doc|rfc|proposal|design|spec|specification|{POLICIES}|{PROPOSALS}"
_OWN_STATUS = lazy_pattern(
    rf"(?:{DOCUMENTS}) status|status of (?:this|the) (?:{DOCUMENTS}|memo)|status (?:and )?(?:date|history)"
)

SUPERSEDED_BY = """superseded by, superceded by, superseeded by, replaced by, obsoleted by, remplace par, remplacee par,
    supplante par, supplantee par, ersetzt durch, abgelost durch, ersetzt von, abgelost von, reemplazado por,
    reemplazada por, sustituido por, sustituida por, superado por, superada por, substituido por, substituida por,
    substituido pelo, substituido pela, substituida pelo, substituida pela, overridden by, reverted by, reversed by"""
SUPERSEDES = """supersedes, supercedes, superseeds, supersede, replaces, obsoletes, remplace, supplante, ersetzt,
    reemplaza, sustituye, substitui"""
SUPERSEDING = f"{SUPERSEDES}, superseding, replacing"  # in a sentence, where a label has only the forms above

LAST_CHANGED = f"""updated, last updated, last update, last modified, date updated, last edited, last revised,
    {cjk_words.LAST_CHANGED}"""
# These are so often a month or a "TBD" that an unclear one gets no warning.
MINOR_DATES = """date started, started on, date proposed, proposed on, proposal date, date submitted, date written,
    date approved, approved on, approval date, date adopted, date published, publication date, date updated,
    last edited, last revised"""

_LABELS: dict[Label, str] = {
    "title": "title, titre, titel, titulo",
    "status": """status, state, current status, statut, etat, statut de la decision, etat de la decision,
        estado de la decision, status da decisao, entscheidungsstatus, approval status, current state, zustand, estado,
        estatus, situacao""",
    "date": """date, decision date, date decided, date of decision, decided on, accepted on, date accepted,
        date de decision, date de la decision, datum, entscheidungsdatum, fecha, fecha de decision, data,
        data da decisao""",
    "other_date": f"""created, created on, created at, creation date, date created, start date, decided,
        date de creation, erstellt, erstellt am, creado, criado, {LAST_CHANGED}, {MINOR_DATES}""",
    "deciders": """deciders, decider, decision makers, decision maker, decided by, decideurs, decisionnaires,
        entscheider, entscheidungstrager, decisores, responsables""",
    "tags": "tags, tag, labels, keywords, etiquettes, mots cles, schlagworte, schlagworter, etiquetas, palavras chave",
    "supersedes": SUPERSEDES + ", reemplaza a, sustituye a",
    "superseded_by": SUPERSEDED_BY + ", successor",
    "effective_from": "effective from, effective date, valid from",
    "effective_to": """effective to, effective until, valid until, valid to, expires, expires on, expiry date, expiry,
        expiration date, end date, sunset date""",
    "summary": "summary, description, abstract, tl dr, tldr, what, resume, zusammenfassung, resumen, resumo",
    "decision": """decision, decisions, decision outcome, decision made, the decision, outcome, proposed decision,
        recommendation, decision prise, resultat de la decision, entscheidung, ergebnis der entscheidung, beschluss,
        decision tomada, resultado de la decision, decisao, resultado da decisao""",
    "context": """context, context and problem statement, background, problem, problem statement, introduction,
        motivation, overview, contexte, kontext, hintergrund, contexto, consequences, konsequenzen, consecuencias,
        consequencias""",
    "metadata": """metadata, meta, header, info, information, document information, document control, metadonnees,
        metadaten, metadatos, metadados""",
    "history": """status history, status log, historique des statuts, statusverlauf, historial de estados,
        historico de status""",
    "other": "author, authors, owner, version, scope, reviewers, consulted, informed, auteur, auteurs, autor, autores",
}

PARTLY = """partly, partially, in part, part of, parts of, partial, mostly, largely, section, sections, portion,
    portions, aspects, partiellement, en partie, teilweise, zum teil, parcialmente, en parte, em parte"""


@dataclass(frozen=True)
class Vocabulary:
    """The built-in words with those that settings add."""

    status_words: tuple[tuple[str, Status], ...] = ()
    label_words: tuple[tuple[str, Label], ...] = ()
    month_words: tuple[tuple[str, int], ...] = ()

    @classmethod
    def of(cls, settings: Settings) -> "Vocabulary":
        """Takes the added words from the settings."""
        return cls(
            tuple((fold(word), status) for status, words in settings.status_words.items() for word in words if word),
            tuple((bare(word), label) for label, words in settings.labels.items() for word in words if bare(word)),
            tuple((fold(name), number) for name, number in settings.month_names.items()),
        )

    @cached_property
    def statuses(self) -> dict[str, Status]:
        """The status that each word or phrase means."""
        built_in = {
            word: status
            for status, words in _STATUS_WORDS.items()
            for word in phrases(f"{words}, {cjk_words.STATUS_WORDS[status]}")
        }
        return built_in | {words_only(word): status for word, status in self.status_words}

    @cached_property
    def status_pattern(self) -> re.Pattern[str]:
        """Matches any word or phrase for a status."""
        return lazy_pattern(any_of(self.statuses))

    @cached_property
    def labels(self) -> dict[str, Label]:
        """The label that each word or phrase means."""
        built_in = {
            word: label for label, words in _LABELS.items() for word in phrases(f"{words}, {cjk_words.LABELS[label]}")
        }
        return built_in | dict(self.label_words)

    @cached_property
    def months(self) -> dict[str, int]:
        """The number of each month's name."""
        return MONTHS | dict(self.month_words)

    def label(self, text: str) -> Label | None:
        """Looks up a heading or a key, as it is written. It may be in two scripts: "ステータス (Status)"."""
        said = bare(text[:80])
        if said in self.labels:
            return self.labels[said]
        if not cjk_words.has_cjk(said):
            return "status" if _OWN_STATUS.fullmatch(said) else None
        first, *others = (
            self.labels.get(half) if cjk_words.has_cjk(half) else self.label(half) for half in cjk_words.halves_of(said)
        )
        return first if all(other == first for other in others) else None

    def statuses_in(self, text: str) -> set[Status]:
        """Finds the statuses that folded words name."""
        return {self.statuses[word] for word in self.status_pattern.findall(text)}


@lru_cache(maxsize=8)
def shared(vocabulary: Vocabulary) -> Vocabulary:
    """Returns an equal Vocabulary whose tables are already built, since a worker gets a fresh copy with each file."""
    return vocabulary


_ANOTHER = r"(\[[^\[\]]*\]\([^()]*\)|ADR[ -]?\d+)"
_REORDERINGS = (
    (lazy_pattern(r"\bobsoleted by\b", re.IGNORECASE), "superseded by"),
    (lazy_pattern(rf"(?:durch|von) {_ANOTHER} (?:ersetzt|abgelöst)", re.IGNORECASE), r"ersetzt durch \1"),
    (lazy_pattern(rf"löst {_ANOTHER} ab", re.IGNORECASE), r"ersetzt \1"),
    (
        lazy_pattern(rf"{_ANOTHER} is (?:now |hereby )?(?:superseded|replaced) by this \w+", re.IGNORECASE),
        r"supersedes \1",
    ),
)


def in_usual_order(text: str) -> str:
    """Rewrites wordings such as "ADR-3 is superseded by this one" so that the verb comes before the other ADR."""
    for pattern, usual in (*_REORDERINGS, *(cjk_words.REORDERINGS if cjk_words.has_cjk(text) else ())):
        text = pattern.sub(usual, text)
    return text
