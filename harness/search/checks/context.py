"""Hold what checks are planned from: recorded successes, users, and tries on the replica."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from harness.compare.links import Ref
from harness.compare.resources import subject
from harness.model.http import SAFE_METHODS, Request, without
from harness.search.checks.check import Templates, once_each
from harness.search.checks.users import User, Users
from harness.search.fields import Key, name_in
from harness.search.patterns.paths import TryOut, paths_in
from harness.search.shrinking import drop_steps
from harness.search.steps import Observation, StepTemplate
from harness.search.vocabulary import Vocabulary

_FOR_EACH_USER = 4  # recorded successes of one operation


@dataclass(frozen=True, eq=False)
class Example:
    """Holds a recorded success, with the earlier steps of its scenario that changed anything."""

    step: Observation
    user: User
    before: Sequence[Observation]
    is_action: bool  # see that function

    @property
    def path(self) -> str:
        """Return its route without the method."""
        return self.step.request.route.partition(" ")[2].rstrip("/")

    @property
    def method(self) -> str:
        return self.step.request.method


def is_action(request: Request) -> bool:
    """Tell whether it is a write that makes nothing and edits no field, such as a cancel."""
    parent, _, last = request.route.rstrip("/").rpartition("/")
    is_on_one = parent.endswith("*") and not last.endswith(("*", "s"))  # and no collection
    is_write = request.method not in SAFE_METHODS
    return request.method == "DELETE" or (is_write and (is_on_one or not request.body))


class CheckContext:
    def __init__(self, vocabulary: Vocabulary, try_out: TryOut | None) -> None:
        """Without `try_out`, nothing is tried on the replica, and checks are planned blindly."""
        self.vocabulary, self.grammar, self._try_out = vocabulary, vocabulary.grammar, try_out
        self.users = Users(self.grammar, vocabulary.seeds)
        self.can_try = try_out is not None
        self._setups: dict[Example, Templates] = {}

    @cached_property
    def examples(self) -> dict[str, list[Example]]:
        """Return the successes of each operation, those with the shortest setups first."""
        found: dict[tuple[str, User], dict[object, Example]] = {}
        seeds = ([step for step in seed if step.ok] for seed in self.vocabulary.seeds)
        paths = [path for seed in seeds for path in paths_in(self.vocabulary, seed)]
        for path in sorted(paths, key=lambda path: len(path.steps)):
            step, user = path.last, self.users.of(path.last)
            if step.template.id not in self.users.login_steps:
                kinds = found.setdefault((step.operation, user), {})
                # What can be read as well is a collection, such as `feedback`.
                is_listed = step.request.route.replace("POST", "GET", 1) in self.vocabulary.examples
                acts = is_action(step.request) and not is_listed
                kinds.setdefault(frozenset(step.values), Example(step, user, path.setup, acts))
        by_operation: dict[str, list[Example]] = {}
        for (operation, _), kinds in found.items():
            by_operation.setdefault(operation, []).extend(list(kinds.values())[:_FOR_EACH_USER])
        return by_operation

    def migrated(self) -> Iterator[tuple[str, list[Example]]]:
        for operation, examples in self.examples.items():
            if self.grammar.is_migrated(examples[0].step.request):
                yield operation, examples

    def on(self, method: str, path: str) -> list[Example]:
        """Return the examples of a route."""
        every = (each for examples in self.examples.values() for each in examples)
        return [each for each in every if (each.method, each.path) == (method, path)]

    def makers(self) -> Iterator[Example]:
        """Yield the fullest example of each operation that makes a thing."""
        for examples in self.examples.values():
            example = max(examples, key=lambda each: len(each.step.values))
            if self.new_id(example.step) and not (example.is_action or self.is_read(example)):
                yield example

    def is_read(self, example: Example) -> bool:
        return example.method in SAFE_METHODS or example.step.operation in self.vocabulary.readers

    def all_tried(self, *parts: Templates) -> dict[int, Observation]:
        """Return how the replica answers these steps, by their ids, if that can be known."""
        templates = once_each(template for part in parts for template in part)
        return self._try_out(templates) if self._try_out else {}

    def tried(self, *parts: Templates) -> Observation | None:
        return self.all_tried(*parts).get(parts[-1][-1].id)

    def accepts(self, *parts: Templates) -> bool:
        return (step := self.tried(*parts)) is not None and step.ok

    def setup_of(self, example: Example) -> Templates:
        """Return the fewest of its earlier steps that it needs, its own login among them."""
        if example not in self._setups:
            steps = [*(step.template for step in example.before), example.step.template]
            self._setups[example] = (drop_steps(steps, self.accepts) if self.can_try else steps)[
                :-1
            ]
        return self._setups[example]

    def read_of(self, write: StepTemplate, example: Example) -> list[StepTemplate]:
        """Return a read of what a step like the example has written, if the cassettes show one."""
        request, own = write.request, self.new_id(example.step)
        headers = without(request.headers, "content-type", "content-length", "idempotency-key")
        read = replace(request, method="GET", target=request.path, headers=headers, body=b"")
        refs = tuple((key, ref) for key, ref in write.refs if key[0] == "path")
        if own and (shown := self.on("GET", f"{example.path}/*")):
            place, text = own
            read = replace(read, target=f"{request.path.rstrip('/')}/{text}")
            refs += ((("path", read.target.count("/")), Ref(write.id, place)),)
        elif not (shown := self.on("GET", example.path)):
            parent = request.path.rstrip("/").rpartition("/")[0]
            read, shown = (
                replace(read, target=parent),
                self.on("GET", example.path.rpartition("/")[0]),
            )
        if not (shown and self.grammar.allows(read)):
            return []
        return [StepTemplate(replace(write.exchange, request=read, issued=(), calls=()), refs)]

    @staticmethod
    def new_id(step: Observation) -> tuple[Key, str] | None:
        """Return where a POST's answer names what it has made, and that id."""
        own = (
            (place, text)
            for about, place, text in step.named
            if name_in(place) == "id" or about == subject(step.request)
        )
        return (
            min(own, key=lambda x: len(x[0]), default=None)
            if step.request.method == "POST"
            else None
        )
