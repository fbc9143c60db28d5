"""The public names. Import them from `craftwright`."""

from craftwright.app.balance import Balance, PackCheck, balance, check_pack
from craftwright.app.campaign import Campaign
from craftwright.app.catalogue import Catalogue, articles
from craftwright.app.imports import Understood, read_foundry, read_prices
from craftwright.app.jobs import hourly_craft, hourly_gather, hourly_salvage, workshop_craft, workshop_repair
from craftwright.app.log import Done
from craftwright.app.odds import Advice, advise, forecast
from craftwright.app.play import play
from craftwright.app.saving import dump_job, load_job
from craftwright.app.status import Prompt, Status
from craftwright.campaign import commands
from craftwright.core.card import Card
from craftwright.core.errors import Ambiguous, Forbidden, Illegal, Malformed, Refusal, TooLarge, Unknown
from craftwright.core.files import File
from craftwright.core.model import Report
from craftwright.core.needs import Choice, Roll
from craftwright.engine.choices import Choices
from craftwright.engine.distribution import Distribution
from craftwright.engine.pack import Pack
from craftwright.exchange.markdown import to_markdown
from craftwright.packs.authoring import pack_schema, starter_pack
from craftwright.packs.load import open_pack
from craftwright.rulesets.hourly.odds.report import HourlyOdds
from craftwright.rulesets.hourly.results import HourlyResult, WorkshopResult
from craftwright.rulesets.hourly.rules.job import HourlyJob
from craftwright.rulesets.workshop.design import Design
from craftwright.rulesets.workshop.odds.ranking import Ranking, rank
from craftwright.rulesets.workshop.odds.report import WorkshopOdds
from craftwright.rulesets.workshop.rules.job import WorkshopJob

__all__ = [
    "Advice",
    "Ambiguous",
    "Balance",
    "Campaign",
    "Card",
    "Catalogue",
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
    "Pack",
    "PackCheck",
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
    "workshop_craft",
    "workshop_repair",
]
