"""Deciding commands that start jobs."""

from fractions import Fraction
from typing import Any

from craftwright.campaign.commands import AtBench, Begin, Gather, Repair, Salvage, Start
from craftwright.campaign.draft import Draft
from craftwright.campaign.goods import check_free
from craftwright.campaign.handlers import given, handle, money, only
from craftwright.campaign.records import (
    AnyJob,
    Character,
    HourlyRecord,
    Item,
    Source,
    Workshop,
    WorkshopRecord,
)
from craftwright.campaign.view import View
from craftwright.core.errors import Illegal, Malformed, TooLarge, about, listed
from craftwright.core.names import key
from craftwright.core.numbers import show
from craftwright.rulesets.hourly.campaign import work as hourly_bench
from craftwright.rulesets.hourly.odds.chain import check_length
from craftwright.rulesets.hourly.rules import job as hourly
from craftwright.rulesets.hourly.rules.figures import HourlyRules
from craftwright.rulesets.workshop.campaign import work as workshop_bench
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.plan import Activity, WorkshopPlan, plan_for
from craftwright.rulesets.workshop.rules.skill_test import Hands

MAX_JOBS = 500
_BENCH_FIELDS = ("workshop", "stars", "assistants", "proxies", "modifier", "shift", "fate")


def _place_in_queue(view: View, crafter: Character, command: Begin) -> dict[str, Any]:
    jobs = view.jobs(crafter.id)
    if len(jobs) >= MAX_JOBS:
        raise TooLarge(f"{crafter.name} has {MAX_JOBS} jobs already.", "Finish or abandon some first.")
    return {
        "id": "job:0",
        "owner": crafter.id,
        "rank": jobs[-1].rank + 1 if jobs else 1,
        "choices": command.choices,
    }


def _hourly_record(
    view: View,
    command: Begin,
    activity: hourly.Activity,
    name: str,
    target: int,
    take_mint: bool = True,
    **fields: Any,
) -> HourlyRecord:
    crafter, rules = view.character(command.who), view.pack.rules_for(HourlyRules).with_dice()
    plan = hourly.HourlyPlan(rules, activity, name, target, crafter.edu, crafter.dex, take_mint=take_mint)
    title = (
        name
        if activity == "craft"
        else f"{'Gathering at' if activity == 'gather' else 'Salvage of'} {name[:100]}"
    )
    record = HourlyRecord(name=title, plan=plan, **_place_in_queue(view, crafter, command), **fields)
    job = hourly_bench.machine(view, record)
    check_length(job, command.choices.standing)
    command.choices.goal(job)
    return record


def _hourly_craft(view: View, command: Start) -> HourlyRecord:
    rules, name = view.pack.rules_for(HourlyRules), command.name
    if command.price is None:
        article = view.pack.article(name, "For anything unlisted, give its price.")
        name, price = article.name, int(article.price or 0)
    else:
        price = rules.price(command.price)
    done = int(money(view, command.done or 0, "done"))
    if done >= price:
        raise Illegal("That much work has finished it already.", "Add it as an item instead.", "done")
    with about("worked"):
        hours = rules.hours(command.worked) if command.worked else 0
    progress = hourly.Progress(
        hours, done, hours * rules.attempt_cost, excelled=command.excelled, marred=command.marred
    )
    allowed = tuple(view.find(Source, source, "allow").id for source in command.allow)
    return _hourly_record(
        view, command, "craft", name, price, command.take_mint, progress=progress, allowed=allowed
    )


def at_hand(view: View) -> list[Workshop]:
    downtime = view.settings.downtime
    return [
        shop
        for shop in view.all(Workshop)
        if not downtime or downtime.workshops is None or shop.id in downtime.workshops
    ]


def workshop_for(view: View, plan: WorkshopPlan, name: str | None) -> Workshop:
    wanted = "a workshop" if plan.trade.workshop == "any" else f"a workshop for {plan.test.tested}"

    def serves(shop: Workshop) -> bool:
        return plan.trade.is_served(plan.article.trade, plan.test.tested, shop.kinds)

    if name is not None:
        shop = view.find(Workshop, name, "workshop")
        if not serves(shop):
            raise Illegal(
                f"{plan.article.name} needs {wanted}, and {shop.name} is not one.",
                "Choose another.",
                "workshop",
            )
        return shop
    if not (suitable := [shop for shop in at_hand(view) if serves(shop)]):
        raise Illegal(
            f"{plan.article.name} needs {wanted}, and none is at hand.",
            f"The GM can {f'fit {at_hand(view)[0].name} for it' if at_hand(view) else 'add one'}, "
            "or give the stars of a borrowed one.",
            "workshop",
        )
    # A shop fitted for the skill is preferred to a better one that merely will do.
    fitted = key(plan.test.tested)
    return view.get(Workshop, max(suitable, key=lambda shop: (fitted in map(key, shop.kinds), shop.stars)).id)


def _workshop_record(
    view: View,
    command: AtBench,
    article: WorkshopArticle,
    activity: Activity,
    options: dict[str, int | None],
    lost: int = 0,
    **fields: Any,
) -> WorkshopRecord:
    crafter, rules = view.character(command.who), view.pack.rules_for(WorkshopRules)
    assistants = [view.worker(name, "assistants") for name in command.assistants]
    proxies = {skill: view.worker(name, "proxies").id for skill, name in command.proxies.items()}
    team = [
        crafter.id,
        *(worker.id for worker in assistants),
        *(i for i in fields.get("crew", ()) if i != crafter.id),
    ]
    if len(set(team)) < len(team) or crafter.id in proxies.values():
        raise Illegal(
            "Someone is named twice for this job.",
            "Nobody can be their own helper, or two helpers.",
            "assistants",
        )
    if many := [worker.name for worker in assistants if getattr(worker, "count", 1) > 1]:
        raise Illegal(
            f"{many[0]} is a crew, and an assistant is one person.", "Hire an assistant alone.", "assistants"
        )
    for skill, worker in proxies.items():
        if not workshop_bench.ml_of(view, worker, skill):
            raise Illegal(
                f"{view.name(worker)} has no {skill} to supply.", "Choose someone who has.", "proxies"
            )
    lent = {skill: workshop_bench.ml_of(view, worker, skill) for skill, worker in proxies.items()}
    hands = Hands(skills=crafter.skills, proxies=lent, **given(command, "stars", "modifier", "shift", "fate"))
    sketch = WorkshopPlan(rules, article, hands, activity)
    if command.workshop and (command.stars is not None or not sketch.needs_workshop):
        raise Illegal("This job has no use for that workshop.", "Leave the workshop out.", "workshop")
    shop = (
        workshop_for(view, sketch, command.workshop)
        if sketch.needs_workshop and command.stars is None
        else None
    )
    record = WorkshopRecord.model_construct(
        name=article.name if activity == "craft" else f"Repair of {article.name[:100]}",
        plan=sketch,
        workshop=shop and shop.id,
        assistants=tuple(worker.id for worker in assistants),
        proxies=proxies,
        **_place_in_queue(view, crafter, command),
        **fields,
    )
    plan = plan_for(
        rules, article, workshop_bench.hands_now(view, record, sketch.test.tested), activity, options, lost
    )
    record = record.model_copy(update={"plan": plan})
    job = workshop_bench.machine(view, record)
    if job.materials_due is None:
        raise Malformed(
            f"What the materials of {article.name} cost is not listed.", "Give the cost, or 0.", "materials"
        )
    command.choices.goal(job)
    return record


def _workshop_craft(view: View, command: Start) -> WorkshopRecord:
    rules, design = view.pack.rules_for(WorkshopRules), command.design
    design = design.model_copy(update=given(command, "price"))
    article, options = view.pack.designed(command.name, design), dict(design.options)
    if command.smith:
        smith = view.worker(command.smith, "smith").id
        supplied = {name: o.supplies for name, o in rules.trades[article.trade].options.items() if o.supplies}
        if not supplied:
            raise Illegal(f"{article.name} takes no bought parts.", "Leave the smith out.", "smith")
        options |= {name: workshop_bench.ml_of(view, smith, skill) for name, skill in supplied.items()}
    crew = tuple(dict.fromkeys(view.worker(name, "crew").id for name in command.crew))
    record = _workshop_record(view, command, article, "craft", options, crew=crew)
    if command.worked is None:
        return record
    return record.model_copy(
        update={
            "worked": hours_on_paper(view, record, command.worked),
            "paid": workshop_bench.machine(view, record).materials_due,
        }
    )


def hours_on_paper(view: View, record: WorkshopRecord, time: str | float) -> Fraction:
    job = workshop_bench.machine(view, record)
    with about("worked"):
        hours, most = job.plan.rules.calendar.read(time), job.usual_hours * job.plan.ladder.failure_time
        if hours > most:
            raise Illegal(
                f"{record.name} takes {show(most)} h at the very most.",
                "Give fewer hours, or add it as an item.",
            )
    return hours


def planned(view: View, command: Start | Repair) -> AnyJob:
    """The job that a command would start. The planner shows its odds; starting it stores it."""
    if isinstance(command, Repair):
        return _repair(view, command)
    only(view, "hourly", command, "take_mint", "allow", "done", "excelled", "marred")
    only(view, "workshop", command, *_BENCH_FIELDS, "design", "crew", "smith")
    return _hourly_craft(view, command) if view.rules.ruleset == "hourly" else _workshop_craft(view, command)


def _begin(draft: Draft, planned_job: AnyJob, queued: bool = False) -> None:
    record = draft.add(
        type(planned_job), **{name: value for name, value in planned_job if name != "id"} | {"queued": queued}
    )
    crafter, rules = draft.name(record.owner), record.plan.rules
    if isinstance(record, HourlyRecord):
        detail = hourly_bench.progress_text(record)
    else:
        job = workshop_bench.machine(draft, record)
        detail = workshop_bench.progress_text(record, job) + (
            f" at {draft.name(record.workshop)}" if record.workshop else ""
        )
        detail += f", with {listed(map(draft.name, record.helpers))}" if record.helpers else ""
        if not queued and (paid := workshop_bench.pay_materials(draft, record, job)[1]):
            detail += f". Materials: {rules.coins.show(paid)}"
    text = f"{crafter} {'queues' if queued else 'starts'} {record.title}: {detail}."
    draft.note("start", text, record.owner, *record.helpers, job=record.id)


@handle.register
def start(command: Start, draft: Draft) -> None:
    if command.count > 1 and given(command, "worked", "done", "excelled", "marred"):
        raise Illegal("Work done on paper belongs to one job.", "Enter that one alone.", "count")
    for number in range(command.count):
        _begin(draft, planned(draft, command), queued=command.queue or number > 0)


@handle.register
def gather(command: Gather, draft: Draft) -> None:
    only(draft, "hourly", command)
    source = draft.find(Source, command.source, "source")
    with about("hours"):
        hours = int(draft.rules.hours(command.hours))
    _begin(draft, _hourly_record(draft, command, "gather", source.name, hours, source=source.id))


@handle.register
def salvage(command: Salvage, draft: Draft) -> None:
    if draft.rules.ruleset != "hourly":
        raise Illegal("The workshop rules have no salvage.", "Sell the item for what the scrap fetches.")
    item = draft.owned(Item, command.item, draft.character(command.who).id)
    check_free(draft, item)
    if item.value is None:
        raise Illegal(f"{item.title} has no price to salvage by.", "The GM can give it a value.", "item")
    pool = item.pool or draft.pack.rules_for(HourlyRules).pool(int(item.value), item.conditions)
    record = _hourly_record(draft, command, "salvage", item.name, pool, item=item.id)
    draft.change(item, conditions=("destroyed",), pool=pool)
    _begin(draft, record)


def _repair(view: View, command: Repair) -> WorkshopRecord:
    if view.rules.ruleset != "workshop":
        raise Illegal(
            "The hourly rules have no repair roll.", "Have the item mended, at a price that the GM sets."
        )
    view.character(command.who)
    item = view.owned(Item, command.item)
    check_free(view, item)
    article = item.article if item.article and item.article.trade else view.pack.designed(item.name)
    if article.trade not in view.pack.rules_for(WorkshopRules).trades:
        raise Illegal(
            f"The {article.trade} trade is no longer in the rules.",
            "Have the item mended for a price.",
            "item",
        )
    article = article.model_copy(update={"name": item.name, "quality": item.quality})
    with about("item"):
        return _workshop_record(
            view, command, article, "field-repair" if command.field else "repair", {}, item.lost, item=item.id
        )


@handle.register
def repair(command: Repair, draft: Draft) -> None:
    _begin(draft, planned(draft, command))
