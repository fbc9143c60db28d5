"""The typed commands that only read a campaign, which the terminal and Discord's `/do` share.

Each function takes the campaign and then the command's options. Its docstring is the command's help.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from craftwright import rulesets
from craftwright.app.campaign import MAX_LOG_PAGE, Campaign
from craftwright.campaign.commands.base import WhichItem, WhichJob
from craftwright.core.errors import Illegal
from craftwright.core.model import Report
from craftwright.engine.options import Argument, Option, given
from craftwright.rulesets.commands import Choices, Rank


class LookUp(NamedTuple):
    """One such command. `is_for` says whether the ruleset of that name has a use for it."""

    answer: Callable[..., Report]
    subject: str
    examples: tuple[str, ...] = ()
    is_slow: bool = False
    is_for: Callable[[str], bool] = lambda ruleset: True


def _log(
    campaign: Campaign,
    who: Annotated[str | None, Option("Only this character.", "NAME", "--character --who")] = None,
    job: Annotated[str | None, Option("Only this job.", "NAME")] = None,
    day: Annotated[str | None, Option("Only this day, by its number or its date.", "DAY")] = None,
    money: Annotated[bool, Option("Add up where the money went.")] = False,
    rolls: Annotated[bool, Option("Show every roll and payment, and not only what was done.")] = False,
    limit: Annotated[int | None, Option("How many of the latest lines. By default, 40.")] = None,
    everything: Annotated[bool, Option("Go back to the beginning.", flag="--all")] = False,
) -> Report:
    """Show what has happened, and where the money went."""
    if money and limit is not None:
        raise Illegal("The money is shown as sums of every event.", "Leave the limit out.", "limit")
    if money:
        return campaign.money(who=who, job=job, day=day)
    most = 40 if limit is None else limit
    read = campaign.log if rolls else campaign.story
    return read(who=who, job=job, day=day, limit=MAX_LOG_PAGE if everything else most)


def _town(
    campaign: Campaign,
    name: Annotated[str | None, Argument("An article to ask each artisan about.", shape="ARTICLE")] = None,
    who: Annotated[str | None, Option("Who would order it.", "NAME", "--for")] = None,
) -> Report:
    """Show the artisans, market and places to work where the party is."""
    return campaign.town(name, who=who)


def _odds(campaign: Campaign, job: WhichJob, choices: Choices) -> Any:
    """Show the odds of a job under way. A deadline counts from today, and a budget from its start."""
    return campaign.forecast(job, choices)


def _advise(campaign: Campaign, job: WhichJob, choices: Choices) -> Report:
    """Get advice on the choice that a job is waiting for."""
    return campaign.advise(job, choices)


def _rank(campaign: Campaign, asked: Rank) -> Any:
    """Find the most profitable things for a character to make, with their hours, coin and workshops."""
    return campaign.rank(**given(asked))


def _can_make(
    campaign: Campaign, who: Annotated[str | None, Argument("Only what this character can make.")] = None
) -> Report:
    """List what can be made from the ingredients and tools that the party carries."""
    return campaign.can_make(who)


def _sets(campaign: Campaign) -> Report:
    """List the named wish lists that `outfit` takes."""
    return campaign.sets()


def _items(
    campaign: Campaign, who: Annotated[str | None, Argument("A character, or “stash”.")] = None
) -> Report:
    """List everyone's items, or one holder's."""
    return campaign.items(who)


def _sheet(campaign: Campaign, who: Annotated[str | None, Argument("A character.")] = None) -> Report:
    """List what to change on each Foundry sheet since it was imported."""
    return campaign.sheet(who)


def _item(campaign: Campaign, item: WhichItem) -> Report:
    """Show who made an item, when and how."""
    return campaign.item(item)


LOOK_UPS = {
    "log": LookUp(_log, "record", ("--character Mira --day 3", "--money")),
    "town show": LookUp(_town, "people", ("dagger --for Brand",)),
    "odds": LookUp(_odds, "jobs", ('bow --within "9 days"',), is_slow=True),
    "advise": LookUp(_advise, "jobs", is_slow=True),
    "rank": LookUp(_rank, "jobs", is_slow=True, is_for=lambda ruleset: rulesets.bench(ruleset).ranks),
    "can-make": LookUp(_can_make, "jobs", ("Brand",)),
    "sets": LookUp(_sets, "goods"),
    "items": LookUp(_items, "goods"),
    "sheet": LookUp(_sheet, "goods", is_for=lambda ruleset: rulesets.named(ruleset).reads_foundry),
    "item show": LookUp(_item, "goods"),
}
