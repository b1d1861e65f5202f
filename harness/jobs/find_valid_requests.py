"""Find on the replica a request that succeeds, where the cassettes show only refusals."""

import contextlib
from collections.abc import Iterator, Sequence

from harness.jobs.corpus import Corpus
from harness.model.errors import ServiceError
from harness.search.fields import text_of
from harness.search.grammar import Grammar
from harness.search.steps import Observation, StepTemplate, ids_given, slot_noun
from harness.search.vocabulary import Vocabulary
from harness.services.target import Target

_SCENARIOS, _FIELDS, _KINDS = 20, 4, 8  # the most that are tried


def _with_real_ids(
    grammar: Grammar, refused: Observation, before: Sequence[Observation]
) -> Iterator[StepTemplate]:
    """Yield the request with the newest id of each kind in each field, likeliest first."""
    newest = {about: (ref, text) for step in before for about, ref, text in ids_given(step)}
    tied = dict(refused.template.refs)
    free = [k for k, v in refused.values.items() if k not in tied and "${" not in text_of(v)]
    for key in free[:_FIELDS]:
        # An id of another kind may fit by chance, where both count from 1.
        named = slot_noun(refused.exchange.request, key)
        for about in sorted(newest, key=lambda about: about != named)[:_KINDS]:
            ref, text = newest[about]
            request = grammar.with_field(refused.exchange.request, key, text)
            if grammar.allows(request):
                exchange = refused.template.sending(request).exchange
                yield StepTemplate(exchange, (*tied.items(), (key, ref)))


def find_valid_requests(corpus: Corpus, replica: Target) -> None:
    """Add to the vocabulary the successes of operations that were only seen refused."""
    grammar, seeds = corpus.grammar, corpus.vocabulary.seeds
    known = {step.operation for seed in seeds for step in seed if step.ok}
    unknown = [seed for seed in seeds if any(s.values and s.operation not in known for s in seed)]
    found: list[list[Observation]] = []
    for seed in unknown[:_SCENARIOS]:
        # A replica that fails here fails again in the search, which reports it.
        with contextlib.suppress(ServiceError), corpus.trial(replica) as session:
            before = [session.perform(step.template) for step in seed if step.ok]
            for refused in {s.operation: s for s in seed if s.operation not in known}.values():
                for template in _with_real_ids(grammar, refused, before):
                    if (step := session.perform(template)).ok:
                        before.append(step)
                        found.append(list(before))
                        known |= {refused.operation, step.operation}
                        break
    for templates in corpus.documented if not corpus.for_tries.reset.is_slow else ():
        with contextlib.suppress(ServiceError), corpus.trial(replica) as session:
            steps = [session.perform(template) for template in templates]
            found += [steps] if steps[-1].ok else []
    corpus.vocabulary = Vocabulary(grammar, seeds, found)
