"""The hourly rules in a campaign, as the rest of Craftwright sees them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from craftwright.campaign.commands import SHARED_COMMANDS
from craftwright.campaign.commands.base import value_text
from craftwright.campaign.commands.bench import Bench
from craftwright.campaign.goods.supplies import recipe_worth
from craftwright.campaign.outfitter import Outfitter
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.effects import JobSize
from craftwright.campaign.state.records import Character, Downtime, Town
from craftwright.campaign.state.view import View
from craftwright.campaign.work.deadlines import choices_document, under_order
from craftwright.campaign.work.stint import Halt, Stint
from craftwright.core.card import Table
from craftwright.core.errors import Refusal, listed
from craftwright.core.model import Document, Report
from craftwright.core.numbers import counted, signed
from craftwright.core.verdict import Verdict
from craftwright.engine.choices import Advice
from craftwright.engine.distribution import Distribution
from craftwright.engine.pack import Pack
from craftwright.engine.timing import Outlook
from craftwright.rulesets.hourly.campaign import aftermath, artisans, correction, jobs
from craftwright.rulesets.hourly.campaign.commands import COMMANDS
from craftwright.rulesets.hourly.campaign.records import (
    HourlyArtisan,
    HourlyCharacter,
    HourlyCharacterFacts,
    HourlyItem,
    HourlyListing,
    HourlyRecord,
    Noise,
    Source,
)
from craftwright.rulesets.hourly.campaign.work import (
    HourlyLabour,
    Means,
    is_doubled,
    job_now,
    job_on_the_calendar,
    made_fields,
    progress_text,
)
from craftwright.rulesets.hourly.options import HourlyChoices, goal_of
from craftwright.rulesets.hourly.rules.figures import HourlyArticle, HourlyRules
from craftwright.rulesets.hourly.rules.job import HourlyJob
from craftwright.rulesets.hourly.rules.wording import verdict
from craftwright.rulesets.hourly.ruleset import RULESET


def _job_in_turn(view: View, record: HourlyRecord) -> HourlyJob:
    """Return the job as it will start. A slight or favour applies only to the crafter's first job."""
    job = job_on_the_calendar(view, record)
    if not job.progress.edge or record.pending:
        return job
    if not any(other.order < record.order for other in view.jobs(record.owner)):
        return job
    return HourlyJob(job.plan, replace(job.progress, edge=0))


class HourlyBench(
    Bench[
        HourlyJob,
        HourlyRecord,
        HourlyItem,
        HourlyCharacter,
        HourlyArtisan,
        HourlyChoices,
        HourlyRules,
        HourlyArticle,
    ]
):
    ruleset = RULESET
    records = (HourlyCharacter, HourlyItem, HourlyListing, HourlyRecord, Source, HourlyArtisan, Noise)
    commands = SHARED_COMMANDS + COMMANDS
    lacks = {"repair": ("The hourly rules have no repair roll.", "Have the item mended, at the GM's price.")}
    keeps_stock, abilities_heading = True, "Stats"

    job = staticmethod(job_now)
    artisan_job = staticmethod(artisans.artisan_job)
    promised_hours = staticmethod(artisans.promised_hours)
    made_fields = staticmethod(made_fields)
    rework = staticmethod(correction.rework_job)

    @cached_property
    def outfitter(
        self,
    ) -> Outfitter[HourlyJob, HourlyRecord, HourlyItem, HourlyCharacter, HourlyArtisan, HourlyChoices]:
        from craftwright.rulesets.hourly.campaign.outfitter import HourlyOutfitter

        return HourlyOutfitter()

    def progress(self, view: View, record: HourlyRecord) -> tuple[float, str]:
        done = record.hours if record.activity == "gather" else record.work
        return min(done / record.target, 1.0), progress_text(view.rulebook(record.rulebook), record, record)

    def job_size(self, view: View, record: HourlyRecord) -> JobSize:
        target = Fraction(record.target)
        return JobSize(hours=target) if record.activity == "gather" else JobSize(price=target)

    def hindrance(self, view: View, record: HourlyRecord) -> Refusal | None:
        return Means(view, record).hindrance()

    def is_urgent(self, record: HourlyRecord) -> bool:
        return record.pending is not None

    def rolls_ahead(self, record: HourlyRecord) -> bool:
        return record.pending is None

    def yields(self, record: HourlyRecord) -> bool:
        return record.activity != "craft"

    def means(self, view: View, character: Character) -> Fraction:
        return character.coin + character.materials * int(view.rules.materials_price)

    def begun(self, draft: Draft, record: HourlyRecord) -> str:
        if record.item:
            return jobs.begin_salvage(draft, record)
        return super().begun(draft, record)

    def work(self, draft: Draft, record: HourlyRecord, stint: Stint) -> Halt | None:
        return HourlyLabour(draft, record, stint).work()

    def forecast(
        self, view: View, record: HourlyRecord, choices: HourlyChoices
    ) -> Callable[[Distribution | None], Report]:
        job, means = _job_in_turn(view, record), Means(view, record)
        wealth = int(means.crafter.coin) + (means.stock - means.owed) * job.plan.rules.materials_price
        ingredients = recipe_worth(view, record)

        def odds(ahead: Distribution | None) -> Report:
            from craftwright.rulesets.hourly.odds.report import hourly_odds

            purse = means.crafter.name, max(wealth, 0)
            return hourly_odds(job, choices, ahead, means.unpaid(job), purse, ingredients)

        return odds

    def chance_of_best(
        self, view: View, record: HourlyRecord, choices: HourlyChoices
    ) -> Callable[[Distribution | None], float]:
        job = _job_in_turn(view, record)
        barred = Means(view, record).unpaid(job)

        def chance(ahead: Distribution | None) -> float:
            from craftwright.rulesets.hourly.odds.report import chance_of_mint

            return chance_of_mint(job, choices, barred, ahead)

        return chance

    def advice(self, view: View, record: HourlyRecord, choices: HourlyChoices) -> Callable[[], Advice]:
        barred = Means(view, record).unpaid(job := job_on_the_calendar(view, record))

        def advice() -> Advice:
            from craftwright.rulesets.hourly.odds.advice import advise

            return advise(job, goal_of(job, choices), barred)

        return advice

    def outlook(self, view: View, record: HourlyRecord) -> tuple[object, Callable[[], Outlook]]:
        job, chosen = _job_in_turn(view, record), choices_document(view, under_order(record, record.waiting))
        choices = HourlyChoices.model_validate(chosen)
        target = job.plan.target
        # With no deadline or budget, the work so far does not matter, so more jobs can share a forecast.
        if not goal_of(job, choices).has_limits:
            job = HourlyJob(replace(job.plan, target=max(job.remaining, 0)), job.progress.without_totals())
        plan, barred = job.plan, tuple(Means(view, record).unpaid(job))
        owed = record.owed * plan.rules.materials_price

        def line() -> Outlook:
            from craftwright.rulesets.hourly.odds.summaries import outlook

            return outlook(job, choices, barred, owed, target)

        rolled = plan.activity, plan.bonus, plan.doubled, plan.take_mint, plan.target, target
        return (record.rulebook, rolled, job.progress, repr(chosen), barred, owed), line

    def verdict(self, view: View, record: HourlyRecord) -> Verdict | None:
        job = record.job_of(view.rulebook(record.rulebook), record.name, 0, 0, False, 0)  # No roll is left.
        return None if job.remaining > 0 else verdict(job)

    def item_facts(self, view: View, item: HourlyItem) -> Document:
        state = ["Mint" if condition == "mint" else condition for condition in item.conditions]
        state += ["amateurish"] if item.amateurish else []
        state += [f"{view.rules.coins.show(item.pool)} left to salvage"] if item.pool else []
        facts: Document = {"state": ", ".join(state), "conditions": item.conditions}
        with suppress(Refusal):
            facts["salvage"] = None if item.gone else item.salvage_pool(view.rules)
        return facts

    def character_facts(self, character: HourlyCharacter) -> Document:
        edges = {"slight": character.slight, "favour": character.favour}
        marks = [counted(count, name) for name, count in edges.items() if count]
        return {name: getattr(character, name) for name in HourlyCharacterFacts.model_fields} | {
            "abilities": f"EDU {signed(character.edu)}, DEX {signed(character.dex)}",
            "marks": [*marks, "damaged tools"] if character.tools_owed else marks,
        }

    def campaign_facts(self, view: View) -> tuple[Document, list[Table]]:
        sources = view.here(Source)
        rows = tuple((s.name, listed(s.suits) or "anything", value_text(s.in_community)) for s in sources)
        noises = aftermath.noise_list(view)
        heard = tuple((str(noise.job), noise.text) for noise in noises)
        to_settle = Table("Noise for the GM to deal with", ("Job", "What happened"), heard)
        return {"sources": sources, "sources_elsewhere": view.elsewhere(Source), "noises": noises}, [
            to_settle,
            Table("Sources", ("Name", "Suits", "In the community"), rows),
        ]

    def town_conditions(self, town: Town) -> str:
        return f"{'friendly' if town.friendly else 'not friendly'}, {'' if town.tools else 'no '}proper tools"

    def amenities(self, view: View) -> list[Table]:
        rows = []
        for source in view.here(Source):
            where = "in the community" if source.in_community else "outside the community"
            rows.append((source.name, listed(source.suits) or "anything", where))
        return [Table("Places to gather materials", ("Place", "Good for", "Where"), tuple(rows))]

    def conditions(self, view: View, downtime: Downtime) -> str:
        effect, factor = "work is not doubled", view.rules.downtime_factor
        if is_doubled(downtime) and factor > 1:
            effect = "work is doubled" if factor == 2 else f"work counts {factor} times"
        place = "a friendly community" if downtime.friendly else "no friendly community"
        return f", with {place} and {'proper' if downtime.tools else 'no proper'} tools, so {effect}"

    def form_facts(
        self, pack: Pack, article: object, typed: Mapping[str, str], view: View | None
    ) -> Document:
        return {"described": bool(typed.get("price")), "usual": {} if view else {"edu": "1", "dex": "1"}}

    def upgrade(
        self, kind: str, old: Document, keep_rules: Callable[[Document], str], known: list[HourlyRules]
    ) -> Document:
        if kind != HourlyRecord.kind:
            return old
        plan = old["plan"]
        return {**plan, **old["progress"], **old} | {
            "rulebook": keep_rules(plan["rules"]),
            "place": old["source"],
        }


BENCH = HourlyBench()
