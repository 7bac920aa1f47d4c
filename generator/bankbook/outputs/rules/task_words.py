"""Turns a coding task into search terms.

A task names tools and chores, such as Terraform, while a rule names its subject, such as infrastructure. So each word
also stands, at a lower weight, for the subjects that it belongs to.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from bankbook.outputs.index.meanings import IN_FULL, Meaning
from bankbook.outputs.index.search_index import Terms
from bankbook.text.analyser import STOP_WORDS, parts_of_names, query_words, stem, term_of, words

_AS_A_LONGER_WORD, _AS_ITS_SUBJECT = 5, 7  # in tenths, as IN_FULL
_SHORTEST_LENGTHENED = 5  # "postgres" finds PostgreSQL, but "car" must not find cargo
_MOST_WORDS, _MOST_LONGER_WORDS = 100, 5
_CONTRACTION = re.compile(r"(?<=\w)['’](?:re|ve|ll|d|m|s)\b|\b\w+n['’]t\b")
# What any task may say, whatever it is about.
_CHORES = """about add after all also any before better between build change choose could create current each every
    existing feature fix get give going help implement improve instead it just keep let like make me more must my need
    new no not now off one only other out own please put remove replace same set some start straight support switch take
    those try turn up update us use using via want way while without work write
    again already ask back because check come down here know mean much old people ready really something still sure
    there thing think too very"""
# The words that policies use for a subject, and the words that developers use within it.
_SUBJECTS = {
    "accessibility": """a11y aria wcag contrast colour color keyboard screenreader alt font ui frontend css html react
        screen modal dialog button form dropdown menu icon tooltip widget""",
    "ai": "llm gpt chatgpt openai claude copilot gemini chatbot genai",
    "api": "endpoint rest graphql grpc openapi swagger route webhook payload response",
    "authentication access": "auth login logon signin sso oauth oidc saml jwt mfa rbac permission role admin",
    "backup": "snapshot restore dump recovery",
    "cache": "redis memcached valkey varnish memoise memoize",
    "commit": "git gpg rebase squash merge",
    "container": "docker dockerfile kubernetes k8s helm pod",
    "database relational": "db sql postgres postgresql mysql mariadb sqlite oracle mongodb dynamodb table schema orm",
    "dependency": "library package sdk npm pip maven gradle nuget cargo gem lockfile dependabot sbom upgrade bump",
    "deploy": "release rollout pipeline cd canary rollback",
    "documentation": "readme docs runbook wiki diagram guide howto onboarding",
    "encrypt": "tls mtls ssl https http cert certificate cipher kms aes plaintext unencrypted",
    "health": "liveness readiness probe healthz healthcheck",
    "identifier": "uuid uuid4 guid ulid increment autoincrement sequence",
    "infrastructure": """terraform tf cloudformation pulumi bicep ansible cdk helm iac provision aws azure gcp bucket
        vpc subnet vm ec2 s3 cluster dns""",
    "licence license": "mit gpl apache copyright opensource",
    "log": "logger print println stdout stderr syslog debug log4j logback slf4j serilog winston pino",
    "monitor": "alert alarm dashboard metric prometheus grafana datadog cloudwatch observability telemetry",
    "personal privacy": "pii gdpr email phone passport birth retention consent",
    "queue message event": "kafka rabbitmq sqs sns pubsub nats broker subscribe",
    "reliability resilience": "retry timeout failover outage uptime slo sla autoscale hpa peak breaker crash",
    "review": "pr reviewer approver codeowners",
    "secret": "password credential token key apikey passphrase env dotenv vault",
    "test": "pytest jest junit cypress playwright selenium mock coverage e2e spec tdd flaky",
    "vulnerability security": "cve exploit xss injection csrf owasp",
}


class TaskWords(NamedTuple):
    """A task's words as meanings: those that it says, and those that its files' names add."""

    said: list[Meaning]
    of_files: list[Meaning]


def task_words(task: str, paths: Sequence[str], terms: Terms) -> TaskWords:
    """Gives the meanings of a task and of its files' names. Unlike a query's, no word is taken for a typo."""
    said = _subject_words(_words_of(task, terms))
    named = {
        term: word for term, word in _subject_words(words(" ".join(paths[:_MOST_WORDS]))).items() if term not in said
    }
    return TaskWords(list(_meanings(said, terms)), list(_meanings(named, terms)))


def terms_in(text: str) -> set[str]:
    """The search terms of some text."""
    return set(map(stem, words(text)))


def _words_of(task: str, terms: Terms) -> Iterator[str]:
    """A name such as MySQL stays whole if some Record has it. Any other, such as retryPolicy, gives its parts too."""
    parts = parts_of_names(task)
    for word in query_words(_CONTRACTION.sub("", task)):
        yield word
        if word in parts and not terms.weights(stem(word)):
            yield from parts[word]


def _subject_words(written: Iterable[str]) -> dict[str, str]:
    """The first words that may name a subject, by their terms. Stop words, chores and numbers are left out."""
    found: dict[str, str] = {}
    for word in written:
        is_significant = not (word in STOP_WORDS or stem(word) in _chore_terms() or word.isdigit())
        if is_significant and len(found) < _MOST_WORDS:
            found.setdefault(stem(word), word)
    return found


def _meanings(written: dict[str, str], terms: Terms) -> Iterator[Meaning]:
    """A meaning for each word, and one for each subject that any of the words belongs to."""
    subjects: dict[str, str] = {}
    for term, word in written.items():
        can_grow = len(word) >= _SHORTEST_LENGTHENED
        longer = terms.vocabulary(word) if can_grow else []
        shares = dict.fromkeys(map(term_of, longer[:_MOST_LONGER_WORDS]), _AS_A_LONGER_WORD) | {term: IN_FULL}
        yield Meaning(word, shares, frozenset({term}))
        for subject in _subjects_by_term().get(term, ()):
            subjects.setdefault(subject, word)
    for subject, word in subjects.items():
        if shares := dict.fromkeys(sorted(terms_in(subject) - written.keys()), _AS_ITS_SUBJECT):
            yield Meaning(f"{word} (as {subject.split()[0]})", shares, frozenset(shares))


@cache
def _chore_terms() -> set[str]:
    return terms_in(_CHORES)


@cache
def _subjects_by_term() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for subject, listed in _SUBJECTS.items():
        for term in terms_in(listed):
            found.setdefault(term, []).append(subject)
    return found
