"""The workshop rules in a campaign, as the rest of Craftwright sees them."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial

from craftwright.campaign.commands import SHARED_COMMANDS
from craftwright.campaign.commands.bench import Bench
from craftwright.campaign.goods.market import market_text, sales_a_day
from craftwright.campaign.goods.stacks import take_for_job
from craftwright.campaign.goods.supplies import recipe_costs, recipe_worth
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.effects import JobSize
from craftwright.campaign.state.records import Downtime
from craftwright.campaign.state.view import View
from craftwright.campaign.work.schedule import Schedule
from craftwright.campaign.work.stint import Halt, Stint
from craftwright.core.errors import Illegal, Refusal, listed
from craftwright.core.model import Document, Keyed, Report
from craftwright.core.verdict import Verdict
from craftwright.engine.choices import Advice
from craftwright.engine.distribution import Distribution
from craftwright.engine.recipe_book import ingredients_value
from craftwright.engine.timing import Outlook
from craftwright.rulesets.workshop import catalogue, saved
from craftwright.rulesets.workshop.campaign import (
    actors,
    artisans,
    correction,
    facts,
    jobs,
    party,
    records,
    work,
)
from craftwright.rulesets.workshop.campaign.commands import COMMANDS
from craftwright.rulesets.workshop.campaign.outfitter import WorkshopOutfitter
from craftwright.rulesets.workshop.campaign.plan_form import (
    form_facts,
)
from craftwright.rulesets.workshop.campaign.records import (
    Hireling,
    Workshop,
    WorkshopArtisan,
    WorkshopCharacter,
    WorkshopItem,
    WorkshopRecord,
)
from craftwright.rulesets.workshop.campaign.rent import rent_advice
from craftwright.rulesets.workshop.campaign.sheet_changes import sheet_changes
from craftwright.rulesets.workshop.odds.advice import advise
from craftwright.rulesets.workshop.odds.ranking import (
    Demand,
    Premises,
    earners_at,
    earns_without_a_workshop,
    is_implausible,
    ranking_of,
)
from craftwright.rulesets.workshop.odds.report import workshop_odds
from craftwright.rulesets.workshop.odds.summaries import most_needed
from craftwright.rulesets.workshop.options import WorkshopChoices
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.job import WorkshopJob
from craftwright.rulesets.workshop.rules.wording import verdict
from craftwright.rulesets.workshop.ruleset import RULESET

_MOST_POINTS = 200


@lru_cache(maxsize=1024)
def _most_needed(job: Keyed[WorkshopJob]) -> tuple[Fraction, Fraction]:
    return most_needed(job.value)


class WorkshopBench(
    Bench[
        WorkshopJob,
        WorkshopRecord,
        WorkshopItem,
        WorkshopCharacter,
        WorkshopArtisan,
        WorkshopChoices,
        WorkshopRules,
        WorkshopArticle,
    ]
):
    ruleset = RULESET
    records = (
        *(records.WorkshopSettings, WorkshopCharacter, records.WorkshopListing),
        *(WorkshopItem, WorkshopRecord, Workshop, Hireling, WorkshopArtisan, actors.SheetRead),
    )
    commands = SHARED_COMMANDS + COMMANDS
    lacks = {
        "salvage": ("The workshop rules have no salvage.", "Sell the item for what the scrap fetches."),
        "buy-materials": ("Workshop materials are paid in coin as a job starts.", "There is no stock."),
    }
    outfitter = WorkshopOutfitter()
    abilities_heading, ranks = "Skills", True

    job = staticmethod(work.job_now)
    artisan_job = staticmethod(artisans.artisan_job)
    promised_hours = staticmethod(artisans.promised_hours)
    made_fields = staticmethod(work.made_fields)
    rework = staticmethod(correction.rework_job)
    receive = staticmethod(actors.receive)
    item_facts = staticmethod(facts.item_facts)
    character_facts = staticmethod(facts.character_facts)
    campaign_facts = staticmethod(facts.campaign_facts)
    amenities = staticmethod(facts.amenities)
    form_facts = staticmethod(form_facts)
    sheet_changes = staticmethod(sheet_changes)

    def progress(self, view: View, record: WorkshopRecord) -> tuple[float, str]:
        job = work.job_as_stored(view, record)
        done = record.worked / (work.expected_hours(job) or 1)
        return min(1.0, float(done)), work.progress_text(record, job)

    def job_size(self, view: View, record: WorkshopRecord) -> JobSize:
        a_day = work.cost_an_hour(view, record) * view.rules.calendar.day_hours
        return JobSize(hours=work.expected_hours(work.job_as_stored(view, record)), cost_a_day=a_day)

    def hindrance(self, view: View, record: WorkshopRecord) -> Refusal | None:
        try:
            return work.hindrance(view, record, work.job_now(view, record))
        except Refusal as refusal:
            return refusal

    def begun(self, draft: Draft, record: WorkshopRecord) -> str:
        if record.item and record.item_count:
            take_for_job(draft, record, record.item_count)
        job = work.job_now(draft, record)
        text = work.progress_text(record, job) + (f" at {draft.name(record.place)}" if record.place else "")
        text += f", with {listed(map(draft.name, record.helpers))}" if record.helpers else ""
        if not record.queued and (paid := work.pay_materials(draft, record, job)):
            text += f". Materials: {draft.rules.coins.show(paid)}"
        return ". ".join(filter(None, [text, jobs.unsuited_note(draft, record, job.plan)]))

    def most_needed(self, view: View, record: WorkshopRecord) -> tuple[Fraction, Fraction]:
        job = work.job_now(view, record)
        hours, materials = _most_needed(Keyed(work.odds_key(record, job), job))
        left = max(hours - record.worked, Fraction(0))
        cost = max(materials - record.paid, Fraction(0)) + left * max(work.rates_of(view, record))
        return left, view.rules.coins.payable(cost)

    def forecast(
        self, view: View, record: WorkshopRecord, choices: WorkshopChoices
    ) -> Callable[[Distribution | None], Report]:
        job, cost = work.job_now(view, record), work.cost_an_hour(view, record)
        rent, advice = work.rent_an_hour(view, record), rent_advice(view, record, choices)
        drafting, unsuited = work.design_wage(view, record), jobs.unsuited_note(view, record, job.plan)
        ingredients = recipe_worth(view, record)

        def odds(ahead: Distribution | None) -> Report:
            found = workshop_odds(job, choices, cost - rent, ahead, rent, drafting, ingredients)
            notes = [f"{unsuited}."] if unsuited else []
            card = replace(found.card, notes=(*notes, *found.card.notes, *advice()))
            return found.model_copy(update={"card": card})

        return odds

    def advice(self, view: View, record: WorkshopRecord, choices: WorkshopChoices) -> Callable[[], Advice]:
        job, room = work.job_now(view, record), Schedule(view).allowance(record)
        # Hours set aside for another job may yet be given back, so a job that waits has no known limit.
        most = None if room.hours is None or room.waits else record.worked + room.hours
        return partial(advise, job, choices, most)

    def is_implausible(self, view: View, item: WorkshopItem) -> bool:
        if not (item.article and (expense := view.rules.known_expense(item.article))):
            return False
        return is_implausible(view.rules, expense, ingredients_value(view.pack, item.article.recipe))

    def outlook(self, view: View, record: WorkshopRecord) -> tuple[object, Callable[[], Outlook]]:
        return work.outlook_of(view, record, work.job_now(view, record))

    def rank(self, view: View, who: str, options: Document) -> Callable[[], Report]:
        asked = party.Rank.model_validate({"who": who} | options)
        crafter, rules = view.find(WorkshopCharacter, who, "who"), view.rules
        shops = [Premises(shop.stars, shop.kinds, shop.rent, shop.name) for shop in jobs.at_hand(view)]
        if asked.stars is not None:
            rules.masterwork.check_stars(asked.stars)
            shops = [Premises(asked.stars, tuple(catalogue.workshop_kinds(view.pack)))]
        if not (shops or earns_without_a_workshop(rules, view.pack.articles.values(), crafter.skills)):
            raise Illegal("No workshop is at hand.", "Add one, or give the stars of a borrowed one.", "stars")
        articles, hours = view.pack.articles.values(), view.hours_left(crafter)
        demand, notes, costs = Demand(), tuple[str, ...](), recipe_costs(view, articles)
        if market := view.market:
            demand = Demand(float(market.pays), sales_a_day(view, market))
            notes = (f"Value and profit count the market, which {market_text(market)}.",)
        find = partial(earners_at, rules, articles, crafter.skills, shops, demand, costs)
        return lambda: ranking_of(rules, find(), hours, crafter.coin, asked.top, notes)

    def verdict(self, view: View, record: WorkshopRecord) -> Verdict | None:
        job = work.job_as_stored(view, record)
        return None if job.need else verdict(job)

    def item_fields(self, article: WorkshopArticle | None) -> Document:
        return {"article": article, "quality": article.quality} if article else {}

    def conditions(self, view: View, downtime: Downtime) -> str:
        shops = downtime.at_hand
        return "" if shops is None else f", with {listed(map(view.name, shops)) or 'no workshop'} at hand"

    def desk_facts(self, view: View) -> Document:
        return {"kinds": catalogue.workshop_kinds(view.pack)}

    def upgrade(
        self, kind: str, old: Document, keep_rules: Callable[[Document], str], known: list[WorkshopRules]
    ) -> Document:
        if kind == WorkshopRecord.kind:
            job = saved.upgrade_job(old)
            return {**old, **job, "rulebook": keep_rules(job["rules"]), "place": old["workshop"]}
        if kind != WorkshopItem.kind:
            return old
        # Version 1 kept only the words, so they are matched with all that the campaign's rules could say.
        text, new = old["modifier"], old | {"modifier": 0}
        if text.startswith("Complexity "):
            return new | {"complexity": int(text.removeprefix("Complexity "))}
        for rules in reversed(known if text else []):
            if (trade := rules.trades.get(old["article"]["trade"])) and trade.modifier:
                for points in sorted(range(-100 * _MOST_POINTS, _MOST_POINTS), key=abs):
                    if trade.modifier.show(points) == text:
                        return new | {"modifier": points, "measure": trade.modifier}
        return new

    def work(self, draft: Draft, record: WorkshopRecord, stint: Stint) -> Halt | None:
        return work.WorkshopLabour(draft, record, stint).work()


BENCH = WorkshopBench()
