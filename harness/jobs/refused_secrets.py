"""Find the secrets that the replica turns down. A search would never get past such a login."""

import contextlib

from harness.jobs.corpus import Corpus
from harness.model.errors import ServiceError
from harness.report.sentences import first_of
from harness.search.steps import Observation
from harness.secrets.placeholders import names_used
from harness.services.target import Target

_NAMED = 5


def refused_secrets(corpus: Corpus, replica: Target) -> list[str]:
    """Return each secret that the oracle accepted, and with which no recorded step succeeds now."""
    accepted, refused = set[str](), set[str]()

    def untested(step: Observation) -> set[str]:
        return names_used(step.request) & corpus.secrets.keys() - accepted if step.ok else set()

    for seed in corpus.vocabulary.seeds:
        if not any(map(untested, seed)):
            continue
        with corpus.trial(replica) as session, contextlib.suppress(ServiceError):
            while any(map(untested, seed)):
                recorded, *seed = seed
                if corpus.grammar.allows(recorded.request):
                    live = session.perform(recorded.template)
                    has_worked = live.ok and {*recorded.exchange.issued} <= {*live.exchange.issued}
                    (accepted if has_worked else refused).update(untested(recorded))
    return sorted(refused - accepted)


def warning(refused: list[str]) -> str:
    return (
        f"Not tested: all that needs {first_of(refused, _NAMED)}. Each recorded request with that "
        "fails on the replica. Check the value, and run the gate."
    )
