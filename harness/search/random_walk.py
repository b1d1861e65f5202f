"""Grow a random scenario step by step, against something that answers.

A walk mostly takes an operation that the cassettes show, points its ids at existing resources,
and varies a value. It sees each answer before it chooses again, so it can make what a step needs,
and read back what it has written.
"""

from collections.abc import Callable, Iterable
from random import Random

from harness.compare.links import Ref
from harness.search import request_variants
from harness.search.fields import Key, name_in, text_of
from harness.search.grammar import COMMAND
from harness.search.patterns.editing import name_key
from harness.search.reads import Resources, note_resources, reads_after
from harness.search.steps import Observation, StepTemplate
from harness.search.sweep_values import namesake
from harness.search.value_picker import ValuePicker
from harness.search.vocabulary import Vocabulary

Perform = Callable[[StepTemplate], Observation]

_LISTING = ("limit", "offset", "page", "sort", "order", "q")

# What a walk does next, and how it alters a request, in percent.
_NEXT = {"plain": 66, "again": 10, "excerpt": 8, "alter": 8, "read": 8}
_ALTERATIONS = {"command": 30, "parameter": 15, "family": 55}
# The chance that a step gets a new value.
_NEW_VALUE = {"excerpt": 0.1, "alter": 0.2, "preparing": 0.3, "plain": 0.6}
_UNIQUE_NAMES = 0.3  # of walks
_ONE_MORE_RESOURCE = 0.04  # though one is at hand
_FITTING_ID = 0.97  # else it is a stale one, or one that the step uses twice


class RandomWalk:
    """Builds one scenario, and holds its steps as they went."""

    def __init__(
        self, vocabulary: Vocabulary, rng: Random, perform: Perform, values: ValuePicker
    ) -> None:
        self._vocabulary, self._rng, self._perform, self._values = vocabulary, rng, perform, values
        self._grammar = vocabulary.grammar
        self.steps: list[Observation] = []
        self._resources: Resources = {}
        self._issued: set[str] = set()  # secrets
        self._making: set[str] = set()
        self._unique = rng.random() < _UNIQUE_NAMES

    def do(self, template: StepTemplate) -> None:
        if not self._grammar.allows(template.request):
            return
        for name in template.exchange.secrets:
            issuer = self._vocabulary.issuers.get(name)
            if issuer and name not in self._issued and name not in template.exchange.issued:
                self._issued.add(name)
                self.do(issuer.template.again())
        self._issued.update(template.exchange.issued)
        step = self._perform(template)
        self.steps.append(step)
        note_resources(self._resources, step)
        self._values.note(step)

    def follow(self, templates: Iterable[StepTemplate]) -> None:
        for template in templates:
            self.do(template)

    def grow(self, length: int, odd: float = 0) -> None:
        """Add steps up to this length. `odd` is a further share of altered requests."""
        rng, operations = self._rng, list(self._vocabulary.examples.values())
        # Leaning on a few operations reaches deeper states than using all alike.
        bias = [rng.choice((0.2, 1, 1, 4)) * (1 + len(each[0].values)) for each in operations]
        for _ in range(3 * length):
            if len(self.steps) >= length:
                return
            (choice,) = rng.choices(list(_NEXT), list(_NEXT.values()))
            if rng.random() < odd or choice == "alter" or not operations:
                self._alter()
            elif choice == "again" and self.steps:
                last = self.steps[-1].template
                self.follow(last.again() for _ in range(rng.choice((1, 1, 2, 4))))
            elif choice == "read":
                self.read_back(2)
            elif choice == "excerpt":
                seed = rng.choice(self._vocabulary.seeds)
                start = rng.randrange(len(seed))
                for step in seed[start : start + rng.randint(1, 4)]:
                    self.do(self._draft(step, _NEW_VALUE["excerpt"]))
            else:
                self.do(
                    self._draft(rng.choice(rng.choices(operations, bias)[0]), _NEW_VALUE["plain"])
                )

    def _resource(self, about: str, taken: list[Ref]) -> tuple[Ref, str] | None:
        rng = self._rng

        def free() -> list[tuple[Ref, str]]:
            return [each for each in self._resources.get(about, []) if each[0] not in taken]

        creator = None if about in self._making else self._vocabulary.creators.get(about)
        if creator and (not free() or rng.random() < _ONE_MORE_RESOURCE):
            self._making.add(about)
            self.do(
                self._draft(rng.choice(self._vocabulary.examples[creator]), _NEW_VALUE["preparing"])
            )
            self._making.discard(about)
        resources = (free() if rng.random() < _FITTING_ID else None) or self._resources.get(about)
        if not resources:
            return None
        return rng.choice((resources[0], resources[-1], rng.choice(resources)))

    def _draft(self, step: Observation, change: float) -> StepTemplate:
        """Point the step at resources that exist now, with the chance `change` of a new value."""
        rng, request = self._rng, step.request
        fields = self._grammar.fields(request)
        refs: dict[Key, Ref] = {}
        for key in step.values:
            about = self._vocabulary.ids.get((step.operation, key))
            is_tied = about and rng.random() < _FITTING_ID
            if about and is_tied and (resource := self._resource(about, list(refs.values()))):
                refs[key], fields[key] = resource
        free = [key for key in step.values if key not in refs and "${" not in text_of(fields[key])]
        # A service that refuses a name twice would otherwise never let a walk get far.
        if self._unique and (name := name_key(self._vocabulary, step)):
            fields[name] = namesake(rng, fields[name])
        while free and rng.random() < change:
            key, change = rng.choice(free), change / 3
            fields[key] = self._values.instead_of(step.values[key])
        request = self._grammar.with_fields(request, fields)
        return StepTemplate(step.exchange, tuple(refs.items())).sending(request)

    def _alter(self) -> None:
        """Send what the cassettes never asked: another command, parameter, method or shape."""
        rng, grammar = self._rng, self._grammar
        examples = rng.choice([*self._vocabulary.examples.values()] or self._vocabulary.seeds)
        template = self._draft(rng.choice(examples), _NEW_VALUE["alter"])
        request, fields = template.request, grammar.fields(template.request)
        (how,) = rng.choices(list(_ALTERATIONS), list(_ALTERATIONS.values()))
        if how == "command" and COMMAND in fields and self._values.hinted_texts:
            request = grammar.with_field(request, COMMAND, rng.choice(self._values.hinted_texts))
        elif how != "family" and COMMAND not in fields and self._vocabulary.seen:
            (_, key), seen = rng.choice(list(self._vocabulary.seen.items()))
            name, value = name_in(key), rng.choice(seen)
            if request.method == "GET" and rng.random() < 0.5:
                parameter = rng.choice(("", "_")) + rng.choice(_LISTING)
                name, value = parameter, rng.choice(("1", "2", name))
            kind = "body" if any(k[0] == "body" for k in fields) else "query"
            name = rng.choice((name, name, name, "id"))
            request = grammar.with_field(request, (kind, name), value)
        else:
            families = request_variants.families(grammar)
            family = rng.choice([families[name] for name in families if name != "oversized"])
            request = rng.choice(request_variants.mutants(grammar, family, request) or [request])
        after = grammar.fields(request)
        # An id stays tied to its step only if putting it back would not undo the change.
        kept = tuple((key, ref) for key, ref in template.refs if after.get(key) == fields[key])
        self.do(StepTemplate(template.exchange, kept).sending(request))

    def read_back(self, most: int = 4) -> None:
        """Look at what was written to, so that silent damage shows."""
        self.follow(reads_after(self._vocabulary, self._resources, self.steps)[:most])
