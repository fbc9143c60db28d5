"""Commands about the wish list and its sets."""

from collections import Counter
from typing import Annotated

from craftwright.campaign.commands.base import Command, Consents, Name
from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.commands.wants import read_wants
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import (
    GM,
    Character,
    Item,
    JobRecord,
    TrackedWant,
    WantSet,
    WishList,
    kind_of,
)
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, listed
from craftwright.core.model import Document
from craftwright.core.names import key
from craftwright.engine.findings import some
from craftwright.engine.options import Argument, Names, Option

_INNER = Option("")


def basis_of(view: View) -> dict[str, str]:
    """Return a fingerprint of each worker's time and jobs. A plan is out of date once one changes."""
    queues = {w.id: [job.id for job in view.jobs() if w.id in job.people] for w in view.workers()}
    return {w.id: f"{view.period} {view.spent_to(w)} {queues[w.id]}" for w in view.workers()}


class StartPlan(Command):
    """A whole plan, as the planner found it. No one gives it by name.

    Each step is a command. Its `line` is the place in the list of the want that it serves, if any.
    """

    verb, rights, sums = "outfit", "own", ()
    told: Annotated[str, _INNER]
    steps: Annotated[tuple[Document, ...], _INNER]
    wishes: Annotated[Document, _INNER]

    needs: Annotated[tuple[str, ...], _INNER]
    basis: Annotated[dict[str, str], _INNER]

    def actors(self, view: View) -> list[str]:
        return [character.id for character in view.all(Character)]

    def _dropped_wants(self, view: View) -> list[str]:
        """Return the names of what the party's wish list holds, and this plan's list does not."""
        wanted = Counter(TrackedWant.model_validate(line).want for line in self.wishes["lines"])
        kept = Counter(line.want for wishes in view.all(WishList) for line in wishes.lines)
        return [want.name for want in kept - wanted]

    def consents(self, view: View, seat: str) -> Consents:
        people = [*self.needs, *([GM] if self._dropped_wants(view) else [])]
        return {who: [] for who in people}

    def remarks(self, view: View) -> list[str]:
        if not (dropped := self._dropped_wants(view)):
            return []
        return [f"It replaces the party's wish list, which would lose {some(dropped)}."]

    def describe(self, trial: Draft) -> str:
        return self.told

    def apply(self, draft: Draft) -> None:
        if not self.basis.items() <= basis_of(draft).items():
            raise Illegal("Time or work has moved on since this plan was made.", "Drop it, and plan again.")
        lines = [TrackedWant.model_validate(line) for line in self.wishes["lines"]]

        for step in self.steps:
            fields, since = dict(step), len(draft.events)
            line = fields.pop("line", None)
            bench_of(draft).command(fields.pop("verb"), fields).apply(draft)
            if line is not None:
                new = {kind_of(i): i for event in draft.events[since:] for i in event.created}
                job, item = new.get(JobRecord.kind), new.get(Item.kind)
                lines[line] = TrackedWant(want=lines[line].want, job=job, item=item)
        fields = self.wishes | {"lines": tuple(lines)}
        kept = draft.maybe(WishList.kind)
        is_same = isinstance(kept, WishList) and kept.lines == tuple(lines) and kept.asked == fields["asked"]
        if kept and is_same and not (kept.gone or self.steps):
            return  # It has been started already.
        if kept:
            draft.change(kept, **dict(WishList(id=kept.id, name=kept.name, **fields)))
        else:
            draft.add(WishList, id=WishList.kind, name="Wish list", **fields)
        draft.note("outfit", self.told)
        draft.facts["summary"] = self.told


class DropWishes(Command):
    """Forget the wish list. Its jobs go on."""

    verb, words, subject, rights = "drop-wishes", "wishes drop", "jobs", "proposal"

    def apply(self, draft: Draft) -> None:
        if not (kept := draft.all(WishList)):
            raise Illegal("No wish list is kept.", "Start a plan with `outfit` first.")
        draft.change(kept[0], gone=True)
        draft.note("outfit", "The wish list is dropped.")


class AddSet(Command):
    """Name a wish list, to plan it again in a word. With no wants, forget the set."""

    verb, words, subject, rights = "set", "set", "goods", "proposal"
    examples = ['"scout\'s kit" "leather vest" dagger "2 x waterskin=6"']
    name: Name
    wants: Annotated[Names, Argument("What is in it, as for `outfit`.", shape="WANT...")] = ()

    def apply(self, draft: Draft) -> None:
        same = next((each for each in draft.all(WantSet) if key(each.name) == key(self.name)), None)
        if draft.pack.listed(self.name):
            raise Illegal(f"{self.name} is an article.", "Give the set another name.", "name")
        if same:
            draft.change(same, gone=True)
        if not self.wants:
            if not same:
                raise Illegal(f"{self.name} holds nothing.", "Say what is in it.", "wants")
            draft.note("outfit", f"The set {same.name} is forgotten.")
            return
        read_wants(draft, self.wants)
        for text in self.wants:
            if len({want.name for want in read_wants(draft, [text])}) > 1:
                cause = f"{text} is a set, and one set cannot hold another."
                raise Illegal(cause, "List what is in it.", "wants")
        draft.add(WantSet, name=self.name, wants=tuple(self.wants))
        draft.note("outfit", f"The set {self.name} holds {listed(self.wants)}.")
