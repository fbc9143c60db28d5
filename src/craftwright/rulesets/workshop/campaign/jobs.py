"""The workshop rules' commands for jobs."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import Field

from craftwright.campaign.commands.base import Command, Consents, WhichItem, WhichJob, described, value_text
from craftwright.campaign.commands.goods import OneUnlessSaid
from craftwright.campaign.commands.jobs import BaseEditJob, BaseStart, Begin
from craftwright.campaign.commands.new_names import WHEN_STARTING, check_plain_name
from craftwright.campaign.commands.work import BaseWork
from craftwright.campaign.goods.stacks import Picked, check_free, job_fields, needs_mending, pick
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import GM, Character
from craftwright.campaign.state.view import View
from craftwright.core.calendar import show_hours
from craftwright.core.errors import Illegal, Malformed, Refusal, about, listed
from craftwright.core.model import Amount, Document, Label, Remark
from craftwright.core.needs import Roll
from craftwright.engine.options import Argument, Names, Option, given, pairs_like
from craftwright.engine.recipe import Recipe
from craftwright.rulesets.workshop.campaign.records import (
    Workshop,
    WorkshopCharacter,
    WorkshopItem,
    WorkshopRecord,
)
from craftwright.rulesets.workshop.campaign.work import figures_now, job_as_stored, job_now, ml_of
from craftwright.rulesets.workshop.design import Design
from craftwright.rulesets.workshop.options import (
    MODIFIER,
    SHIFT,
    InField,
    Modifier,
    Shift,
    Testing,
    WorkshopChoices,
)
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.plan import Activity, WorkshopPlan, check_plan
from craftwright.rulesets.workshop.saved import SavedHands, work_fields

WhichWorkshop = Annotated[
    Label | None, Option("The workshop. By default, the best free one, or the cheapest.", "NAME")
]


def at_hand(view: View) -> list[Workshop]:
    return [shop for shop in view.all(Workshop) if view.is_at_hand(shop.id)]


def unsuited_note(view: View, record: WorkshopRecord, plan: WorkshopPlan) -> str:
    """Warn that the job's workshop is fitted only for other work, or return "" if it suits."""
    shop = view.get(Workshop, record.place) if record.place else None
    if shop is None or plan.trade.is_suited(plan.article.trade, plan.test.tested, shop.kinds):
        return ""
    return f"{shop.name} is fitted for {listed(shop.kinds)}, not {plan.test.tested}, but its stars count"


def suitable(view: View, plan: WorkshopPlan) -> list[Workshop]:
    return plan.trade.best_fitted(plan.article.trade, plan.test.tested, at_hand(view))


def _workshop_for(view: View, plan: WorkshopPlan, name: str | None) -> Workshop:
    wanted = "a workshop" if plan.trade.workshop == "any" else f"a workshop for {plan.test.tested}"
    if name is not None:
        shop = view.find_here(Workshop, name, "workshop")
        if not plan.trade.is_served(plan.article.trade, plan.test.tested, shop.kinds):
            cause = f"{plan.article.name} needs {wanted}, and {shop.name} is not one."
            raise Illegal(cause, "Choose another.", "workshop")
        return shop
    if not (shops := suitable(view, plan)):
        action = f"fit {at_hand(view)[0].name} for it" if at_hand(view) else "add one"
        remedy = f"The GM can {action}, or give the stars of a borrowed one."
        raise Illegal(f"{plan.article.name} needs {wanted}, and none is at hand.", remedy, "workshop")
    best = max(shops, key=lambda shop: (-shop.rent, shop.stars))
    return view.get(Workshop, best.id)


def _read_hours_worked(view: View, record: WorkshopRecord, time: Amount) -> Fraction:
    job = job_now(view, record)
    with about("worked"):
        hours, most = job.plan.rules.calendar.read(time), job.usual_hours * job.plan.ladder.failure_time
        if hours > most:
            cause = f"{record.name} takes {show_hours(most)} at the very most."
            raise Illegal(cause, "Give fewer hours, or add it as an item.")
    return hours


class _AtBench(Testing, Begin):
    choices: WorkshopChoices = Field(default_factory=WorkshopChoices)
    workshop: WhichWorkshop = None
    assistants: Annotated[Names, Option("A character or hireling who assists.", "NAME", "--assistant")] = ()
    proxies: Annotated[
        dict[Label, Label],
        pairs_like("mineralogy=Tam"),
        Option("Who supplies a secondary skill.", "SKILL=NAME", "--proxy"),
    ] = {}

    def obstacle(self, view: View) -> Refusal | None:
        if getattr(self, "queue", False):
            return None
        record = self.planned(view)
        assert isinstance(record, WorkshopRecord)
        if record.place and not view.is_at_hand(record.place):
            cause = f"{view.name(record.place)} is not at hand in this downtime."
            return Illegal(cause, "Choose another workshop, or queue the job.", "workshop")
        job, crafter = job_now(view, record), view.character(record.owner)
        # Some materials are priced by a roll, and nothing is paid until it is made.
        while isinstance(job.need, Roll) and job.amount(job.need) in ("money", "hours"):
            job = job.advance((1,) * job.need.count)
        if (least := (job.materials_due or 0) - record.paid) > crafter.coin:
            cost, purse = map(view.rules.coins.show, (least, crafter.coin))
            cause = f"The materials cost at least {cost}, and {crafter.name} has {purse}."
            return Illegal(cause, "Find more coin, or queue the job.")
        return None

    def _checked(self, asked: WorkshopPlan) -> WorkshopPlan:
        """Return the checked plan. It is for as many as were asked for, where one job's batch can vary."""
        return check_plan(asked)

    def _record(
        self,
        view: View,
        article: WorkshopArticle,
        activity: Activity,
        options: Document,
        lost: int,
        **fields: Any,
    ) -> WorkshopRecord:
        crafter = view.get(WorkshopCharacter, fields["owner"])
        assistants = [view.worker(name, "assistants") for name in self.assistants]
        proxies = {skill: view.worker(name, "proxies").id for skill, name in self.proxies.items()}
        crew = [i for i in fields.get("crew", ()) if i != crafter.id]
        team = [crafter.id, *(worker.id for worker in assistants), *crew]
        if len(set(team)) < len(team) or crafter.id in proxies.values():
            remedy = "Nobody can be their own helper, or two helpers."
            raise Illegal("Someone is named twice for this job.", remedy, "assistants")
        if many := [worker.name for worker in assistants if getattr(worker, "count", 1) > 1]:
            cause = f"{many[0]} is a crew, and an assistant is one person."
            raise Illegal(cause, "Hire an assistant alone.", "assistants")
        lent = {skill: ml_of(view, worker, skill) for skill, worker in proxies.items()}
        if lacking := [skill for skill, ml in lent.items() if not ml]:
            cause = f"{view.name(proxies[lacking[0]])} has no {lacking[0]} to supply."
            raise Illegal(cause, "Choose someone who has.", "proxies")
        hands = SavedHands(skills=crafter.skills, proxies=lent, **given(self, *Testing.model_fields))
        rough = WorkshopPlan(view.rules, article, hands.hands, activity)
        needs_shop = rough.needs_workshop and self.stars is None
        if self.workshop and not needs_shop:
            raise Illegal("This job has no use for that workshop.", "Leave the workshop out.", "workshop")
        record = WorkshopRecord(
            name=fields.pop("name", article.name),
            article=article,
            hands=hands,
            place=_workshop_for(view, rough, self.workshop).id if needs_shop else None,
            assistants=tuple(worker.id for worker in assistants),
            proxies=proxies,
            **fields,
        )
        present = rough.hands.model_copy(update=figures_now(view, record, rough))
        plan = replace(rough, hands=present, options=options, lost=lost, item_count=record.item_count)
        job = job_for(self._checked(plan))
        if job.materials_due is None:
            cause = f"What the materials of {article.name} cost is not listed."
            raise Malformed(cause, "Give the cost, or 0.", "materials")
        return record.model_copy(update=work_fields(job))


class WorkshopStart(_AtBench, BaseStart):
    design: Design = Field(default_factory=Design)
    crew: Annotated[Names, Option("A hired crew, or a character, to build it.", "NAME")] = ()
    designer: Annotated[Label | None, Option("Who designs a structure, if not the crafter.", "NAME")] = None
    smith: Annotated[
        Label | None, Option("Whose ML stands for the smith who supplies bought heads.", "NAME")
    ] = None
    note: Annotated[Remark, Option("A note for what it makes, such as what a potion is for.", "TEXT")] = ""

    def consents(self, view: View, seat: str) -> Consents:
        terms = ["wrought"] if self.design.cast is False else []
        terms += [f"with {value_text(self.design.options)}"] if any(self.design.options.values()) else []
        terms += super().consents(view, seat).get(GM, [])
        consents: Consents = {GM: terms} if terms else {}
        # A smith spends no hours on the job, so its effects do not name them.
        if self.smith and isinstance(smith := view.worker(self.smith, "smith"), Character):
            consents[smith.id] = []
        return consents

    def _article(self, view: View) -> WorkshopArticle:
        return self.design.priced(self.price).article_in(view.pack, self.name)

    def _batch_can_vary(self, view: View) -> bool:
        return view.rules.trades[self._article(view).trade].batch_size is not None

    def batch(self, view: View) -> int:
        article = self._article(view)
        if self._batch_can_vary(view):
            record = self.planned(view)
            assert isinstance(record, WorkshopRecord)
            article = record.article
        return article.batch

    def one_for_each_job(self, view: View) -> list[Self]:
        starts = super().one_for_each_job(view)
        if starts[1:] and self._batch_can_vary(view) and (rest := (self.count or 1) % self.batch(view)):
            starts[-1] = self.model_copy(update={"count": rest})
        return starts

    def recipe(self, view: View, record: WorkshopRecord) -> Recipe:
        return job_as_stored(view, record).plan.recipe

    def _checked(self, asked: WorkshopPlan) -> WorkshopPlan:
        plan = check_plan(asked)
        if not (self.count and plan.trade.batch_size):
            return plan
        return check_plan(replace(asked, item_count=min(self.count, plan.most_made)))

    def record(self, view: View, **shared: Any) -> WorkshopRecord:
        check_plain_name(view, self.name, WHEN_STARTING)
        article, options = self._article(view), self.design.chosen
        shared["item_note"] = self.note
        if self.smith:
            smith, offered = view.worker(self.smith, "smith").id, view.rules.trades[article.trade].options
            supplied = {name: ml_of(view, smith, o.supplies) for name, o in offered.items() if o.supplies}
            if not supplied:
                raise Illegal(f"{article.name} takes no bought parts.", "Leave the smith out.", "smith")
            options |= supplied
        crew = tuple(dict.fromkeys(view.worker(name, "crew").id for name in self.crew))
        designer = self.designer and view.worker(self.designer, "designer").id
        if designer and not article.design_test:
            raise Illegal(f"{article.name} has no design.", "Leave the designer out.", "designer")
        designer = None if designer == shared["owner"] else designer
        record = self._record(view, article, "craft", options, 0, crew=crew, designer=designer, **shared)
        if self.worked is None:
            return record
        worked = _read_hours_worked(view, record, self.worked)
        return record.model_copy(update={"worked": worked, "paid": job_now(view, record).materials_due})


def article_to_repair(view: View, item: WorkshopItem) -> WorkshopArticle:
    made_as = item.article if item.article and item.article.trade else None
    article = made_as or Design().article_in(view.pack, item.name)
    if not view.rules.has_trade(article.trade):
        cause = f"The {article.trade} trade is no longer in the rules."
        raise Illegal(cause, "Have the item mended for a price.", "item")
    return article.model_copy(update={"name": item.name, "quality": item.quality})


class Repair(_AtBench):
    """Start repairing an item, in the field or in a workshop."""

    verb, examples = "repair", ["Brand spear --field", "Brand dagger --count 3"]
    item: WhichItem
    count: OneUnlessSaid = None
    field: InField = False
    complexity: Annotated[int | None, Option("A lock's Complexity, if it is not known.")] = None

    def _picked(self, view: View) -> Picked:
        crafter = view.character(self.who).id
        prefer = needs_mending, lambda item: item.owner == crafter
        return pick(view, self.item, None, self.count or 1, prefer)

    def record(self, view: View, **shared: Any) -> WorkshopRecord:
        picked = self._picked(view)
        check_free(view, item := picked.first)
        article = article_to_repair(view, item)
        if self.complexity is not None:
            if article.complexity or "complexity" not in view.rules.trades[article.trade].expense.inputs:
                raise Illegal(f"{item.title} needs no Complexity to be given.", "Leave it out.", "complexity")
            article = Design(complexity=self.complexity).article(view.rules, item.name, article)
        with about("item"):
            activity: Activity = "field-repair" if self.field else "repair"
            fields = shared | job_fields(picked) | {"name": f"Repair of {picked.named}"}
            return self._record(view, article, activity, {}, item.lost, **fields)


class WorkshopEditJob(BaseEditJob):
    choices: WorkshopChoices | None = None
    workshop: WhichWorkshop = None
    modifier: Annotated[Modifier | None, MODIFIER] = None
    shift: Annotated[Shift | None, SHIFT] = None
    worked: Annotated[Amount | None, Option("Set the hours worked.", "TIME", gm="only")] = None

    def edits(self, view: View, record: WorkshopRecord) -> tuple[Document, list[str]]:
        fields: Document = {}
        changes = described(given(self, "modifier", "shift", "worked"))
        if self.workshop:
            if not (plan := job_as_stored(view, record).plan).needs_workshop:
                raise Illegal(f"{record.title} needs no workshop.", "Leave it out.", "workshop")
            fields["place"] = _workshop_for(view, plan, self.workshop).id
            changes.append(f"moved to {view.name(fields['place'])}")
        if figures := given(self, "modifier", "shift"):
            if record.is_tested:
                remedy = "Undo it first, or adjust the item afterwards."
                raise Illegal(f"The test of {record.title} is rolled.", remedy, "modifier")
            fields["hands"] = record.hands.model_copy(update=figures)
        if self.worked is not None:
            fields["worked"] = _read_hours_worked(view, record, self.worked)
        return fields, changes


class WorkshopWorkOrder(BaseWork):
    choices: WorkshopChoices = Field(default_factory=WorkshopChoices)


class Leave(Command):
    """An assistant leaves a job before its test, and the bonus goes too."""

    verb, subject, rights = "leave", "jobs", "own"
    who: Annotated[Label, Argument("The assistant.")]
    job: WhichJob

    def actors(self, view: View) -> list[str]:
        return [view.job(self.job).owner, view.worker(self.who, "who").id]

    def apply(self, draft: Draft) -> None:
        record, helper = draft.owned(WorkshopRecord, self.job), draft.worker(self.who, "who")
        if helper.id not in record.helpers:
            cause = f"{helper.name} is not helping with {record.title}."
            raise Illegal(cause, "Check the job and the name.", "who")
        if "test" in record.answers:
            cause = f"The test of {record.title} was made with {helper.name}, so the rest needs them too."
            raise Illegal(cause, "Finish the job together, or abandon it.")
        if helper.id == record.designer:
            raise Illegal(f"{helper.name} is the designer of {record.title}.", "Finish it, or abandon it.")
        if helper.id in record.crew and record.worked:
            cause = f"{record.title} is under way, and its time is reckoned by its crew."
            raise Illegal(cause, "Finish it, or abandon it.")
        record = draft.change(record, **record.without_helper(helper.id), waiting=None, prompt=None)
        eml = job_now(draft, record).plan.target.eml
        text = f"{helper.name} leaves {record.title}. Its EML is now {eml}."
        draft.note("leave", text, record.owner, helper.id, job=record.id)
