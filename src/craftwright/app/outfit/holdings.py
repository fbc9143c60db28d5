"""Match a wish list with what the party already has, has on order, or is making."""

from collections import Counter
from collections.abc import Sequence

from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.state.records import Item, JobRecord, Stash, TrackedWant, Want
from craftwright.campaign.state.view import View
from craftwright.core.names import key


class Holdings:
    """Finds the items or the job that serve each want. Nothing serves two wants.

    An item is better than a job, wherever the item came from.

    Attributes:
        lines: One for each want, in order. One with neither an item nor a job has still to be planned.
        items: For each place in the list that items serve, each of those items and how many of it.
    """

    def __init__(self, view: View, wants: Sequence[Want], earlier: Sequence[TrackedWant], due: int) -> None:
        """Match the list.

        Args:
            view: The campaign.
            wants: The list.
            earlier: The lines of the kept list, which say what was got or begun for each of its wants.
            due: The list's deadline. What an artisan will deliver after that day does not count.
        """
        self._view, self._outfitter, self._due = view, bench_of(view).outfitter, due
        self._jobs = {job.id: job for job in view.jobs()}
        self._on_a_bench = {item for job in self._jobs.values() for item in job.item_ids}
        self._used = Counter[str]()
        self.items: dict[int, list[tuple[Item, int]]] = {}
        self.lines = [TrackedWant(want=want) for want in wants]
        self._keep(earlier)
        self._find_items()
        self._find_jobs()

    def left_behind(self) -> list[str]:
        """Return a sentence for each order that would serve a want, if the party were there to collect it."""
        view, unserved = self._view, [line.want for line in self.lines if not (line.job or line.item)]
        if not unserved:
            return []
        sentences = (
            f"The order for {item.name} counts only once the party is back in {view.name(town)}."
            for item in view.all(Item)
            if (town := self._other_town(item)) and (item.due or 0) <= self._due
            for want in unserved
            if key(want.name) == key(item.name) and want.owner in (None, item.owner)
        )
        return list(dict.fromkeys(sentences))

    def _other_town(self, item: Item) -> str | None:
        """Return the town where an order must be collected, unless the party is there."""
        if item.commission and not self._view.is_where_ordered(item):
            return item.commission.town
        return None

    def _keep(self, earlier: Sequence[TrackedWant]) -> None:
        """Keep each earlier line whose job is still going, or whose item is still what was wanted."""
        for line in earlier:
            places = (n for n, each in enumerate(self.lines) if each == TrackedWant(want=line.want))
            if (place := next(places, None)) is None:
                continue
            job = self._view.maybe(line.job) if line.job else None
            if isinstance(job, JobRecord) and not job.gone:
                if line.want.owner in (None, job.recipient or job.owner):
                    self.lines[place] = line
                continue
            item = self._view.maybe((job.item if isinstance(job, JobRecord) else line.item) or "")
            if isinstance(item, Item) and self._suits(item, line.want) and self._take(place, [item]):
                self.lines[place] = line

    def _suits(self, item: Item, want: Want) -> bool:
        if item.gone or item.offered_by or want.owner not in (None, item.owner, self._taker(item, want)):
            return False
        if self._view.on_order(item):  # No one knows yet how it will come out.
            return (item.due or 0) <= self._due and not self._other_town(item)
        is_fresh = not item.is_past_its_date(self._view.day_of(item.owner))
        return is_fresh and self._outfitter.fills(self._view, item, want)

    def _taker(self, item: Item, want: Want) -> str | None:
        """Return who could be handed an item. What lies in the stash can go to anyone."""
        return want.owner if item.owner == Stash.kind and not self._view.on_order(item) else None

    def _can_stand_in(self, item: Item, want: Want) -> bool:
        """Return whether an item that was not got for a want is as good as one that was."""
        if key(item.name) != key(want.name) or item.is_damaged or item.id in self._on_a_bench:
            return False
        least = self._outfitter.least_price(self._view, want)
        if least is not None and item.worth is not None and item.worth / item.count < least / want.count:
            return False
        return self._suits(item, want)

    def _take(self, place: int, items: Sequence[Item]) -> bool:
        """Set aside enough of these items for one want, or none if there are too few."""
        taken, needed = [], self.lines[place].want.count
        for item in items:
            if count := min(item.count - self._used[item.id], needed):
                taken.append((item, count))
                needed -= count
        if needed:
            return False
        self._used.update({item.id: count for item, count in taken})
        self.items[place] = taken
        return True

    def _find_items(self) -> None:
        wants = {place: line.want for place, line in enumerate(self.lines) if place not in self.items}
        if not wants:
            return
        names = {key(want.name) for want in wants.values()}
        named = [item for item in self._view.all(Item) if key(item.name) in names]
        suitable = {want: [i for i in named if self._can_stand_in(i, want)] for want in set(wants.values())}
        demand = Counter(item.id for items in suitable.values() for item in items)

        def urgency(place: int) -> tuple[int, int]:
            """Wants with no job go first, then those whose job is only queued, and the choosiest of each."""
            job = self._jobs.get(self.lines[place].job or "")
            return (2 - job.queued if job else 0), len(suitable[wants[place]])

        for place in sorted(wants, key=urgency):
            want = wants[place]
            items = sorted(suitable[want], key=lambda item: (item.owner != want.owner, demand[item.id]))
            if self._take(place, items):
                self.lines[place] = TrackedWant(want=want, item=self.items[place][0][0].id)

    def _will_serve(self, job: JobRecord, want: Want) -> bool:
        if key(job.name) != key(want.name) or want.owner not in (None, job.recipient or job.owner):
            return False
        return self._outfitter.could_fill(self._view, job, want)

    def _find_jobs(self) -> None:
        taken = {line.job for line in self.lines}
        spare = [job for job in self._jobs.values() if job.makes_item and not (job.sell or job.id in taken)]
        wants = {place: n.want for place, n in enumerate(self.lines) if not (n.job or n.item)}
        suitable = {want: [j for j in spare if self._will_serve(j, want)] for want in set(wants.values())}
        for place in sorted(wants, key=lambda place: len(suitable[wants[place]])):
            if job := next((job for job in suitable[wants[place]] if job.id not in taken), None):
                taken.add(job.id)
                self.lines[place] = TrackedWant(want=wants[place], job=job.id)
