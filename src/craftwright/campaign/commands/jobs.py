"""Commands that start, change or abandon a job."""

from math import ceil
from typing import Annotated, Any, Self

from pydantic import Field

from craftwright.campaign.commands.base import (
    Command,
    Consents,
    Reason,
    WhichJob,
    Who,
    because,
    consents_to_buy,
    note_changes,
)
from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.goods.handover import pass_job
from craftwright.campaign.goods.market import check_open
from craftwright.campaign.goods.supplies import (
    Shortfall,
    lack_of_supplies,
    missing_lines,
    shortfall,
    still_needed,
    take_ingredients,
    where_to_get,
    with_queued_needs,
)
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.effects import Effects
from craftwright.campaign.state.records import JobRecord, is_holder
from craftwright.campaign.state.view import View
from craftwright.campaign.work.deadlines import deadline_text, fix_deadline
from craftwright.core.calendar import hours_in_words
from craftwright.core.errors import Illegal, Refusal, TooLarge, listed
from craftwright.core.model import Amount, Document, Label
from craftwright.engine.options import Argument, Option, given
from craftwright.engine.recipe import NO_RECIPE, Recipe
from craftwright.engine.rules import Article

_MOST_AT_ONCE = 100
MAX_JOBS = 500
SELL = "Sell it at the market once it is made; in a downtime, at the close."


def choices_in(command: Command) -> Document | None:
    """Return a command's standing choices as they are stored, or None if it has none."""
    choices = getattr(command, "choices", None)
    return None if choices is None else choices.model_dump(mode="json", exclude_defaults=True)


def check_choices(view: View, record: JobRecord, choices: Document) -> None:
    ruleset = view.bench.ruleset
    ruleset.goal(view.bench.job(view, record), ruleset.read_choices(choices))


def _check_room(name: str, jobs: list[JobRecord]) -> None:
    if len(jobs) >= MAX_JOBS:
        raise TooLarge(f"{name} has {MAX_JOBS} jobs already.", "Finish or abandon some first.")


def _next_id(view: View, skipping: int = 0) -> str:
    return f"{JobRecord.kind}:{view.storage.last_number(JobRecord.kind) + 1 + skipping}"


def _booked_ahead_of(view: View, record: JobRecord) -> list[JobRecord]:
    """Return the booked jobs that come before this one and share any of its people."""
    booked = (job for job in view.jobs() if job.is_booked and job.order < record.order)
    return [job for job in booked if not set(job.people).isdisjoint(record.people)]


class Begin(Command):
    """A command that starts a job."""

    subject, rights, sums = "jobs", "own", ()
    who: Who

    def record(self, view: View, **shared: Any) -> JobRecord:
        """Return the ruleset's record of the new job. `shared` has the fields that every job has."""
        raise NotImplementedError

    def planned(self, view: View) -> JobRecord:
        """Return the job that this command would start, without storing it."""
        crafter = view.character(self.who)
        _check_room(crafter.name, jobs := view.jobs(crafter.id))
        rank, rulebook = max((job.rank for job in jobs), default=0) + 1, view.in_force.rulebook
        choices = choices_in(self)
        record = self.record(
            view, id=_next_id(view), owner=crafter.id, rank=rank, rulebook=rulebook, choices=choices
        )
        record = record.model_copy(update=fix_deadline(view, record, record.choices))
        check_choices(view, record, record.choices)
        return record

    def obstacle(self, view: View) -> Refusal | None:
        """Return why the job could not be worked yet, although it may be started."""
        return None

    def warnings(self, view: View) -> list[str]:
        """Return the preview's warnings about a job that may still be started."""
        return []

    def jobs_needed(self, view: View) -> int:
        return 1

    def all_planned(self, view: View) -> list[JobRecord]:
        job, count = self.planned(view), self.jobs_needed(view)
        return [job.model_copy(update={"id": _next_id(view, n), "rank": job.rank + n}) for n in range(count)]

    def begin(self, draft: Draft, queued: bool = False) -> None:
        fields = {name: value for name, value in self.planned(draft) if name != "id"}
        record = draft.add(JobRecord, **fields | {"queued": queued})
        if not queued and (refusal := lack_of_supplies(draft, record, is_starting=True)):
            raise refusal
        text = f"{draft.name(record.owner)} {'queues' if queued else 'starts'} {record.title}"
        text += f": {bench_of(draft).begun(draft, record)}."
        draft.note("start", text, record.owner, *record.helpers, job=record.id)
        if not queued:
            take_ingredients(draft, record)

    def apply(self, draft: Draft) -> None:
        self.begin(draft)

    def describe(self, trial: Draft) -> str:
        jobs = [
            trial.get(JobRecord, event.job) for event in trial.events if event.kind == "start" and event.job
        ]
        several = f"{len(jobs):,} × " if jobs[1:] else ""
        helpers = [trial.name(helper) for helper in jobs[0].helpers]
        with_help = f", with help from {listed(helpers)}" if helpers else ""
        return f"{trial.name(jobs[0].owner)} starts {several}{jobs[0].name}{with_help}."


class BaseStart(Begin):
    """Start making something, queue it, or enter a half-done job from paper."""

    verb = "start"
    examples = [
        "Mira bow --price 100",
        "Brand dagger --count 3 --assistant Tam",
        'Brand "mail hauberk" --worked 900',
    ]
    name: Annotated[Label, Argument("What to make.", shape="ARTICLE")]
    price: Annotated[Amount | None, Option("Its price, if it is not listed.", "MONEY", gm="agrees")] = None
    count: Annotated[
        Annotated[int, Field(ge=1, le=10_000)] | None,
        Option("How many to make. By default, one job's worth. Arrows round up to whole batches."),
    ] = None
    queue: Annotated[bool, Option("Pay for it only when its turn comes.")] = False
    buy_missing: Annotated[bool, Option("First buy any ingredients and tools that the crafter lacks.")] = (
        False
    )
    sell: Annotated[bool, Option(SELL)] = False
    worked: Annotated[
        Amount | None,
        Option("Hours already worked on paper, and paid for.", "TIME", panel="Under way", gm="agrees"),
    ] = None

    recipient: Annotated[Label | None, Option("Who is to have it, when it is done.", "NAME", "--for")] = None

    def planned(self, view: View) -> JobRecord:
        recipient = self.recipient and view.holder(self.recipient, "recipient").id
        if self.sell:
            check_open(view)
        if recipient and self.sell:
            raise Illegal("It cannot be both sold and handed on.", "Leave one out.", "recipient")
        record = super().planned(view)
        fields: Document = {"sell": self.sell, "recipient": recipient}
        if recipe := self.recipe(view, record):
            # A job that was begun on paper used its ingredients then.
            fields |= {"recipe": recipe, "has_ingredients": bool(self.on_paper())}
        return record.model_copy(update=fields)

    def recipe(self, view: View, record: Any) -> Recipe:
        """Return the ingredients and tools that this one job needs."""
        article: Article | None = view.pack.listed(record.name)
        return article.recipe if article else NO_RECIPE

    def remarks(self, view: View) -> list[str]:
        record, lines = self.planned(view), []
        tools = listed(record.recipe.tools)
        ingredients = listed(record.recipe.ingredients)
        if self.buy_missing and (lack := self.shortfall(view)):
            lines.append(f"{view.name(record.owner)} first buys {lack.missing_text}.")
            if ingredients and not (self.queue or record.has_ingredients):
                lines.append(f"The job then uses up {ingredients}.")
        if tools:
            lines.append(f"{view.name(record.owner)} must hold {tools} until the work is done.")
        if ingredients and not record.has_ingredients and (self.queue or self.jobs_needed(view) > 1):
            most = "" if self._last_planned(view).recipe == record.recipe else "up to "
            lines.append(f"Each queued job uses {most}{ingredients} when its turn comes.")
        return lines

    def shortfall(self, view: View) -> Shortfall:
        """Compare what all these jobs need with what their crafter has.

        Queued jobs take their ingredients later, so what those still need of the same things counts too.
        """
        record = self.planned(view)
        recipe = still_needed(record)
        if (jobs := self.jobs_needed(view)) > 1:
            recipe = recipe.times(jobs - 1).plus(*still_needed(self._last_planned(view)).ingredients)
        return shortfall(view, record.owner, with_queued_needs(view, record.owner, recipe))

    def warnings(self, view: View) -> list[str]:
        if self.buy_missing or not (lack := self.shortfall(view)):
            return []
        crafter = view.character(self.who).name
        return [f"{crafter}'s queue will stop if these are still missing.", *missing_lines(view, lack)]

    def needs_confirming(self, effects: Effects) -> bool:
        return super().needs_confirming(effects) or bool(effects.items)

    def consents(self, view: View, seat: str) -> Consents:
        missing = self.shortfall(view).missing if self.buy_missing else []
        return consents_to_buy(view.pack.listed(supply.name) for supply in missing)

    def _buy_missing(self, draft: Draft) -> None:
        for supply in self.shortfall(draft).missing:
            if supply.cost is None:
                cause = f"{supply.name} cannot be bought. {where_to_get(draft, supply)}"
                remedy = "Have it handed over first." if supply.others else "Get it some other way first."
                raise Illegal(cause, remedy, "buy_missing")
            order = {"who": self.who, "name": supply.name, "count": supply.missing}
            bench_of(draft).command("buy", order).apply(draft)

    def on_paper(self) -> Document:
        return given(self, "worked")

    def batch(self, view: View) -> int:
        """Return how many items one job makes."""
        return 1

    def one_for_each_job(self, view: View) -> list[Self]:
        """Return the command that begins each job. They differ if the last job is for a smaller batch."""
        return [self] * self.jobs_needed(view)

    def _last_planned(self, view: View) -> JobRecord:
        return self.one_for_each_job(view)[-1].planned(view)

    def all_planned(self, view: View) -> list[JobRecord]:
        *jobs, last = super().all_planned(view)
        if jobs:
            last = self._last_planned(view).model_copy(update={"id": last.id, "rank": last.rank})
        return [*jobs, last]

    def jobs_needed(self, view: View) -> int:
        if (jobs := ceil((self.count or 1) / self.batch(view))) > _MOST_AT_ONCE:
            cause = f"That is {jobs:,} jobs, and {_MOST_AT_ONCE} can be started at once."
            raise TooLarge(cause, "Ask for fewer.", "count")
        return jobs

    def apply(self, draft: Draft) -> None:
        if self.jobs_needed(draft) > 1 and self.on_paper():
            raise Illegal("Work done on paper belongs to one job.", "Enter that one alone.", "count")
        if self.buy_missing:
            self._buy_missing(draft)
        purchases = len(draft.events)
        for number, start in enumerate(self.one_for_each_job(draft)):
            start.begin(draft, queued=self.queue or number > 0)
        if self.buy_missing and purchases:
            draft.facts["summary"] = draft.events[purchases].text


class OnJob(Command):
    subject, rights = "jobs", "own"
    job: WhichJob

    def actors(self, view: View) -> list[str]:
        return [view.job(self.job).owner]


class BaseEditJob(OnJob):
    """Put a job first, pass it to another crafter, change its choices or its workshop, or adjust it."""

    verb, words = "edit-job", "job"
    examples = ["arrows --first", "bow --crafter Tobin", 'bow --done 40 --reason "help from the bowyer"']
    crafter: Annotated[Label | None, Option("Pass it to this character, up to its test.", "NAME")] = None
    first: Annotated[bool, Option("Work on it before the others.")] = False
    ask: Annotated[bool, Option("Drop its standing choices, and ask each time.")] = False
    sell: Annotated[bool | None, Option(SELL, flag="--sell/--keep")] = None
    reason: Reason = ""

    def edits(self, view: View, record: Any) -> tuple[Document, list[str]]:
        """Return the ruleset's own fields to change, and those changes in words."""
        raise NotImplementedError

    def actors(self, view: View) -> list[str]:
        # A player may ask to take over someone else's job. Its crafter must then agree.
        taker = [view.character(self.crafter, "crafter").id] if self.crafter else []
        return super().actors(view) + taker

    def consents(self, view: View, seat: str) -> Consents:
        record, people = view.job(self.job), list[str]()
        if self.crafter:
            record = record.model_copy(update={"owner": view.character(self.crafter, "crafter").id})
            people += record.people
        if self.first:
            people += [who for job in _booked_ahead_of(view, record) for who in job.people]
        return {who: [] for who in people if is_holder(who)}

    def remarks(self, view: View) -> list[str]:
        if not self.crafter:
            return []
        record, name = view.job(self.job), view.character(self.crafter, "crafter").name
        said = [f"{name} pays for the rest of the work. Nothing is refunded to {view.name(record.owner)}."]
        if record.recipe.tools:
            said.append(f"{name} must hold {listed(record.recipe.tools)} to work on it.")
        if record.makes_item:
            said.append(f"The item goes to {view.name(record.recipient) if record.recipient else name}.")
        return said

    def _pass_on(self, draft: Draft, record: JobRecord, name: str) -> JobRecord:
        crafter = draft.character(name, "crafter")
        if crafter.id == record.owner:
            raise Illegal(f"{record.title} is {crafter.name}'s job already.", "Name someone else.", "crafter")
        if record.is_tested:
            cause = f"The test of {record.title} has been rolled, so it cannot pass to another crafter."
            raise Illegal(cause, f"Let {draft.name(record.owner)} finish it.", "crafter")
        _check_room(crafter.name, draft.jobs(crafter.id))
        record = pass_job(draft, record, crafter, "crafter", because(self.reason))
        try:
            draft.bench.job(draft, record)
        except Refusal as refusal:
            cause = f"{crafter.name} cannot take over {record.title}. {refusal.cause}"
            raise Illegal(cause, "Choose another crafter.", "crafter") from None
        return record

    def apply(self, draft: Draft) -> None:
        record = draft.job(self.job)
        if self.crafter:
            record = self._pass_on(draft, record, self.crafter)
        fields, changes = self.edits(draft, record)
        if fields:  # The question may have changed; `work` asks it afresh.
            fields |= {"waiting": None, "prompt": None}
        if self.sell:
            check_open(draft)
            if not record.makes_item:
                raise Illegal(f"{record.title} makes nothing to sell.", "Leave it out.", "sell")
        if self.sell is not None:
            fields["sell"] = self.sell
            changes.append("to be sold" if self.sell else "to be kept")
        if self.first:
            fields["rank"] = min(job.rank - (job.id != record.id) for job in draft.jobs(record.owner))
            if _booked_ahead_of(draft, record):
                fields["priority"] = max(job.priority for job in draft.jobs()) + 1
            changes.append("put first")
        if (choices := choices_in(self)) is not None or self.ask:
            fields |= fix_deadline(draft, record, choices or {})
            check_choices(draft, record, fields["choices"])
            changes.append("new standing choices")
            if fields["deadline"] not in (None, record.deadline):
                changes.append(f"due by {deadline_text(draft, fields['deadline'])}")
        draft.change(record, **fields)
        if draft.has_changes or not self.crafter:
            note_changes(draft, record.title, changes, self.reason, record.owner, job=record.id)


class Abandon(OnJob):
    """Give up a job. Nothing is refunded."""

    verb, confirm = "abandon", "always"

    def remarks(self, view: View) -> list[str]:
        record, lines = view.job(self.job), ["Nothing that the job has used is refunded."]
        if record.has_ingredients and record.recipe.ingredients:
            lines.append(f"Its ingredients are lost: {listed(record.recipe.ingredients)}.")
        return lines

    def apply(self, draft: Draft) -> None:
        record = draft.job(self.job)
        if draft.bench.is_urgent(record):
            cause = f"{record.title} has a Bad Thing to settle."
            raise Illegal(cause, "Settle it first: work the job, and answer.")
        draft.change(record, gone=True, waiting=None, prompt=None)
        hours = hours_in_words(record.hours_done)
        text = f"{draft.name(record.owner)} abandons {record.title} after {hours}."
        draft.note("abandon", text, record.owner, job=record.id)
