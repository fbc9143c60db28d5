"""The public names. Import them from `craftwright`."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, cast, overload

from craftwright.app.campaign import Campaign
from craftwright.app.importing.imports import Understood, read_foundry, read_prices
from craftwright.app.outfit.report import OutfitPlan
from craftwright.app.pack_checks.balance import Balance, PackCheck, balance, check_pack
from craftwright.app.play import ChoicesLike, advise, dump_job, load_job
from craftwright.app.previews.preview import Changed, Preview
from craftwright.app.reports.catalogue import Catalogue, articles
from craftwright.app.reports.done import Done
from craftwright.app.reports.status import Prompt, Status
from craftwright.campaign.work.rework import NeedsAnswer
from craftwright.core.card import Card
from craftwright.core.errors import Ambiguous, Forbidden, Illegal, Malformed, Refusal, TooLarge, Unknown
from craftwright.core.files import File
from craftwright.core.model import Document, Report
from craftwright.core.needs import Choice, Roll
from craftwright.core.numbers import Typed
from craftwright.engine.choices import Advice
from craftwright.engine.distribution import Distribution
from craftwright.engine.options import narrowed
from craftwright.engine.pack import RulePack as Pack
from craftwright.engine.ruleset import Task
from craftwright.exchange.markdown import to_markdown, to_messages
from craftwright.packs.authoring import pack_schema, starter_pack
from craftwright.packs.load import PackSource, open_pack, resolve
from craftwright.rulesets import commands
from craftwright.rulesets.combined import Choices
from craftwright.rulesets.hourly.odds.report import HourlyOdds
from craftwright.rulesets.hourly.options import CraftTask, GatherTask, SalvageTask
from craftwright.rulesets.hourly.results import HourlyResult
from craftwright.rulesets.hourly.rules.job import HourlyJob
from craftwright.rulesets.workshop.design import Design
from craftwright.rulesets.workshop.odds.ranking import Ranking, RankQuery
from craftwright.rulesets.workshop.odds.report import WorkshopOdds
from craftwright.rulesets.workshop.options import RepairTask, WorkshopTask
from craftwright.rulesets.workshop.results import WorkshopResult
from craftwright.rulesets.workshop.rules.job import WorkshopJob

if TYPE_CHECKING:

    @overload
    def play(job: HourlyJob, **options: Any) -> HourlyResult: ...
    @overload
    def play(job: WorkshopJob, **options: Any) -> WorkshopResult: ...
    def play(job: Any, **options: Any) -> Any: ...

    @overload
    def forecast(job: HourlyJob, choices: ChoicesLike = None) -> HourlyOdds: ...
    @overload
    def forecast(job: WorkshopJob, choices: ChoicesLike = None) -> WorkshopOdds: ...
    def forecast(job: Any, choices: ChoicesLike = None) -> Any: ...

else:
    from craftwright.app.play import forecast, play

Odds = HourlyOdds | WorkshopOdds
Result = HourlyResult | WorkshopResult
Skills = Mapping[str, int] | str


def _job(ruleset: str, task: type[Task], options: Document, **fields: Any) -> Any:
    pack = resolve(options.pop("pack", None), ruleset)
    return narrowed(task, {k: v for k, v in (options | fields).items() if v is not None}, ruleset).job(pack)


def hourly_craft(name: str, price: Typed | None = None, **options: Any) -> HourlyJob:
    """A job to craft an item. It takes `pack`, and the options of `craftwright hourly craft`."""
    return cast(HourlyJob, _job("hourly", CraftTask, options, name=name, price=price))


def hourly_gather(hours: Typed, **options: Any) -> HourlyJob:
    """A job to gather materials from a natural source for so many hours."""
    return cast(HourlyJob, _job("hourly", GatherTask, options, hours=hours))


def hourly_salvage(
    name: str, price: Typed | None = None, condition: str | Iterable[str] = "intact", **options: Any
) -> HourlyJob:
    """A job to recover the materials of an object in one or more conditions."""
    return cast(HourlyJob, _job("hourly", SalvageTask, options, name=name, price=price, condition=condition))


def workshop_craft(article: str, skills: Skills, **options: Any) -> WorkshopJob:
    """A job to make an article or build a structure. It takes the options of `craftwright workshop craft`."""
    return cast(WorkshopJob, _job("workshop", WorkshopTask, options, name=article, skills=skills))


def workshop_repair(article: str, skills: Skills, **options: Any) -> WorkshopJob:
    """A job to restore `lost` quality: in the `field`, or in a workshop of so many `stars`."""
    return cast(WorkshopJob, _job("workshop", RepairTask, options, name=article, skills=skills))


def rank(skills: Skills, *, pack: PackSource = None, **options: Any) -> Ranking:
    """What to make: the priced articles that the crafter can finish and pay for, by expected profit a day."""
    return narrowed(RankQuery, options | {"skills": skills}, "workshop").answer(resolve(pack, "workshop"))


__all__ = [
    "Advice",
    "Ambiguous",
    "Balance",
    "Campaign",
    "Card",
    "Catalogue",
    "Changed",
    "Choice",
    "Choices",
    "Design",
    "Distribution",
    "Done",
    "File",
    "Forbidden",
    "HourlyJob",
    "HourlyOdds",
    "HourlyResult",
    "Illegal",
    "Malformed",
    "NeedsAnswer",
    "OutfitPlan",
    "Pack",
    "PackCheck",
    "Preview",
    "Prompt",
    "Ranking",
    "Refusal",
    "Report",
    "Roll",
    "Status",
    "TooLarge",
    "Understood",
    "Unknown",
    "WorkshopJob",
    "WorkshopOdds",
    "WorkshopResult",
    "advise",
    "articles",
    "balance",
    "check_pack",
    "commands",
    "dump_job",
    "forecast",
    "hourly_craft",
    "hourly_gather",
    "hourly_salvage",
    "load_job",
    "open_pack",
    "pack_schema",
    "play",
    "rank",
    "read_foundry",
    "read_prices",
    "starter_pack",
    "to_markdown",
    "to_messages",
    "workshop_craft",
    "workshop_repair",
]
