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
    """Set up a job to craft an item under the hourly rules.

    Args:
        name: What is being made.
        price: Its price, as copper pieces or as text such as "3 gp". Leave it out if the pack lists the item.
        **options: `pack`, and the options of `craftwright hourly craft`, such as `edu` and `dex`.

    Returns:
        The job before its first roll. Give it to `play` or `forecast`.

    Example:
        >>> bow = cw.hourly_craft("bow", "1 gp", edu=1, dex=2)
        >>> print(bow.need)
        Roll 2d6 for the hour
    """
    return cast(HourlyJob, _job("hourly", CraftTask, options, name=name, price=price))


def hourly_gather(hours: Typed, **options: Any) -> HourlyJob:
    """Set up a job to gather materials from a natural source, under the hourly rules.

    Args:
        hours: How long to gather for.
        **options: `pack`, and the options of `craftwright hourly gather`, such as `edu` and `dex`.

    Returns:
        The job before its first roll.
    """
    return cast(HourlyJob, _job("hourly", GatherTask, options, hours=hours))


def hourly_salvage(
    name: str, price: Typed | None = None, condition: str | Iterable[str] = "intact", **options: Any
) -> HourlyJob:
    """Set up a job to recover the materials of an object, under the hourly rules.

    Args:
        name: What is being taken apart.
        price: Its price when new. Leave it out if the pack lists the item.
        condition: The state that it is in, or several states that all apply.
        **options: `pack`, and the options of `craftwright hourly salvage`, such as `edu` and `dex`.

    Returns:
        The job before its first roll.
    """
    return cast(HourlyJob, _job("hourly", SalvageTask, options, name=name, price=price, condition=condition))


def workshop_craft(article: str, skills: Skills, **options: Any) -> WorkshopJob:
    """Set up a job to make an article or build a structure, under the workshop rules.

    Args:
        article: The article's name. One that the catalogue lacks also needs a `design`.
        skills: The crafter's mastery level (ML) in each skill.
        **options: `pack`, a `design`, and the options of `craftwright workshop craft`, such as `stars`.

    Returns:
        The job before its first roll. Give it to `play` or `forecast`.

    Example:
        >>> ring = cw.Design(material="silver", ounces=3, days=11, stones=["pearl=8"])
        >>> job = cw.workshop_craft("ring", {"jewelcraft": 40}, stars=3, design=ring)
        >>> cw.play(job, dice="11").value_d
        Fraction(820, 1)
    """
    return cast(WorkshopJob, _job("workshop", WorkshopTask, options, name=article, skills=skills))


def workshop_repair(article: str, skills: Skills, **options: Any) -> WorkshopJob:
    """Set up a job to repair an article, under the workshop rules.

    Args:
        article: The article's name.
        skills: The crafter's mastery level (ML) in each skill.
        **options: `pack`, and the options of `craftwright workshop repair`. `lost` is the quality to restore.
            Give the workshop's `stars`, or `field=True` for a repair without a workshop.

    Returns:
        The job before its first roll.
    """
    return cast(WorkshopJob, _job("workshop", RepairTask, options, name=article, skills=skills))


def rank(skills: Skills, *, pack: PackSource = None, **options: Any) -> Ranking:
    """Find what is most profitable for a crafter to make, under the workshop rules.

    Args:
        skills: The crafter's mastery level (ML) in each skill.
        pack: House rules to use in place of the built-in ones.
        **options: The workshop's `stars`, the `days` and `coin` available, how many articles to list (`top`),
            and the other options of `craftwright workshop rank`.

    Returns:
        The priced articles that the crafter can finish and pay for, by expected profit a day.
    """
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
