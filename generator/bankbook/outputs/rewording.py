"""The changed words of each Record that a change rewords, as far as they may be published."""

import datetime as dt
from dataclasses import replace

from bankbook.corpus.edition_filter import HiddenRecords, edition_of, private_content
from bankbook.corpus.effects import Effect, EffectKind
from bankbook.corpus.history.aspects import has_same_words
from bankbook.corpus.load import Corpus
from bankbook.corpus.redaction import PublishedText, Redactor, SecretPhrases, secrets_of
from bankbook.markup.render import render_clauses
from bankbook.outputs.digest.compared import SAME_WORDS, changed_words


def with_words(found: list[Effect], before: Corpus, after: Corpus, day: dt.date) -> list[Effect]:
    """Adds its changed passages to each rewording. Old words that the change itself makes private are left out."""
    if not any(effect.kind is EffectKind.REWORDED for effect in found):
        return found
    old, new = edition_of(before, day), edition_of(after, day)
    withheld = {*before.restrictions.withheld_ids, *after.restrictions.withheld_ids}
    unpublished = {
        one for corpus, edition in ((before, old), (after, new)) for one in corpus.entries.keys() - edition.bodies
    }
    hidden_records = HiddenRecords.of(withheld, unpublished, [*before.entries.values(), *after.entries.values()])
    phrases = SecretPhrases(
        private_content(after, new).secrets, PublishedText(new.catalog.records, new.bodies.values())
    )

    def reworded(effect: Effect) -> Effect:
        record_id = effect.record.id
        if effect.kind is not EffectKind.REWORDED or record_id in hidden_records.words:
            return effect
        (was, old_body), (now, new_body) = (
            hidden_records.applied(one.entries[record_id], one.bodies[record_id]) for one in (before, after)
        )
        own = secrets_of(after.entries[record_id], after.secrets)
        was, old_body = Redactor(phrases, own, PublishedText([now], [new_body])).applied(was, old_body)
        words = changed_words(was, render_clauses(old_body), now, render_clauses(new_body))
        if not (words or has_same_words(old_body, new_body)):
            words = [SAME_WORDS]
        return replace(effect, words=words)

    return list(map(reworded, found))
