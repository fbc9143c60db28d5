"""The slash commands. Each offers the commonest options of its request, whose declarations describe them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, NamedTuple

from craftwright import rulesets
from craftwright.app.importing.import_options import ImportOptions
from craftwright.app.outfit.request import Outfit
from craftwright.app.reports.inventory import ItemStatus
from craftwright.bot import do
from craftwright.bot.do_lines import do_lines
from craftwright.bot.play import Call, one_off_model
from craftwright.bot.reply import Post
from craftwright.bot.typed import declared
from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.jobs import Begin
from craftwright.campaign.state.records import Artisan, Character, Town
from craftwright.core.errors import Refusal
from craftwright.core.model import Document, Request
from craftwright.core.names import key
from craftwright.engine.options import Option
from craftwright.rulesets import commands as c
from craftwright.rulesets.combined import Choices

GROUPS = {
    "job": "Plan, start and follow jobs.",
    "item": "Buy, sell and give.",
    "gm": "Run the campaign.",
    "gms": "Share the running of the campaign.",
}
_HELP = {
    "more": "Other options, such as --fast 2 --queue. Type --help to list them.",
    "member": "Type @ and pick them from the list.",
    "rules": "Which rules.",
    "who": "A character. By default, your own.",
    "search": "Part of an article's name, or its trade.",
    "campaign": "A new name, one of this server's campaigns, or the code from the bot's terminal.",
    "character": "The character's name.",
    "item": "An item's name or number.",
    "job": "A job's name or number.",
    "command": "As on the command line, such as: damage Brand broadsword. Type help to list them.",
    "file": "A price list (CSV, XLSX, ODS, Markdown or JSON) or a Foundry export.",
    "wants": "With ; between: 2 x dagger; suit of mail; bow=60 (make only). Empty plans the kept list again.",
}


class Slash(NamedTuple):
    """One slash command.

    `options` has its options' names, with a star after each required one, and `models` declare them. A user
    can run only one slow command at a time.
    """

    words: str
    help: str
    options: str
    run: Callable[[Call, Document], list[Post]]
    models: tuple[type[Request], ...] = ()
    is_slow: bool = False

    def describe(self, name: str) -> tuple[str, bool]:
        """Return an option's help, and whether it takes a yes or no."""
        found = next(filter(None, (declared(model, name) for model in self.models)), None)
        if name in _HELP or not found:
            return _HELP[name], False
        return found.option.help, bool in found.kinds


class _LogOptions(Request):
    rolls: Annotated[bool, Option("Show every roll, with the number that a correction needs.")] = False


class _LinkOptions(Request):
    new: Annotated[bool, Option("Make a new link, so that your old one stops working.")] = False


class _TownOptions(Request):
    name: Annotated[str | None, Option("An article, to ask each artisan's fee and date for it.")] = None


def _doing(words: str, model: type[Command], options: str, text: str = "") -> Slash:
    return Slash(words, text or model.summary(), options, lambda call, typed: call.do(model, typed), (model,))


def _planning(words: str, text: str, model: type[Begin], options: str) -> Slash:
    return Slash(words, text, options, lambda call, typed: call.plan(model, typed), (model,), is_slow=True)


_ONE_OFF = tuple(map(one_off_model, reversed(rulesets.NAMES)))
_A_JOB = "name* rules price skill stars edu dex"
MENU = [
    Slash("odds", "The exact odds of making something.", f"{_A_JOB} within more", Call.odds, _ONE_OFF, True),
    Slash("roll", "Roll one job, outside any campaign.", f"{_A_JOB} dice more", Call.roll, _ONE_OFF),
    Slash("catalogue", "Search the articles.", "search*", Call.catalogue),
    Slash("claim", "Ask the GM for a character, or switch to another of yours.", "character*", Call.claim),
    Slash("release", "Stop playing a character. A GM can release anyone's.", "character*", Call.release),
    Slash("status", "Where the party stands, and what waits on you.", "", Call.status, is_slow=True),
    Slash("town", "Artisans, the market and places to work.", "name who", Call.town, (_TownOptions,)),
    _doing("work", c.Work, "hours real dice job who more", "Work through your jobs."),
    Slash(
        "outfit",
        "Plan a wish list for the whole party.",
        "wants within budget more",
        Call.outfit,
        (Outfit,),
        True,
    ),
    Slash("do", "Any command of the command line.", "command*", do.run),
    Slash("link", "Get a private link to your own web page.", "new", Call.link, (_LinkOptions,)),
    _planning(
        "job plan",
        "See the odds of making something, and start it.",
        c.Start,
        "name* price count assistant within who more",
    ),
    _planning(
        "job repair", "See the odds of a repair, and start it.", c.Repair, "item* count field who more"
    ),
    _planning(
        "job gather", "See the odds of gathering, and start it.", c.Gather, "source* hours amount who more"
    ),
    _planning(
        "job salvage", "See what an item would yield, and salvage it.", c.Salvage, "item* count who more"
    ),
    Slash("job odds", "The odds of a job under way.", "job* within more", Call.job_odds, (Choices,), True),
    Slash("job can-make", "What you can make from what the party carries.", "who", Call.can_make),
    _doing("job edit", c.EditJob, "job* first crafter more"),
    _doing("job correct", c.Correct, "dice* roll then who"),
    _doing("job abandon", c.Abandon, "job*"),
    _doing("job slight", c.ClearSlight, "reason who"),
    Slash("job log", "What has happened lately.", "who rolls", Call.log, (_LogOptions,)),
    Slash("item list", "Everyone's items, or one item's card.", "item who", Call.items),
    _doing("item buy", c.Buy, "name count materials price who"),
    _doing("item sell", c.Sell, "item* price count who more", "Sell an item, at the market or for a price."),
    _doing("item give", c.Give, "to* item coin materials count who"),
    _doing("item use", c.Use, "item* count dice who more", "Use an item. A pot rolls its die."),
    _doing("item note", c.NoteItem, "item* note count"),
    _doing("item share", c.Share, "coin"),
    _doing("item commission", c.Commission, "by* name mend count price who more"),
    Slash("gm bind", "Play a campaign in this channel, as one of its GMs.", "campaign* rules", Call.bind),
    Slash("gms add", "Make someone another GM of this campaign.", "member*", Call.add_gm),
    Slash("gms remove", "Take away someone's rights as a GM.", "member*", Call.remove_gm),
    _doing("gm character", c.AddCharacter, "name* coin skill edu dex materials more"),
    _doing("gm workshop", c.AddWorkshop, "name* stars* kind rent town"),
    _doing("gm source", c.AddSource, "name* suits town more", "Add a natural source of materials."),
    _doing("gm hire", c.Hire, "name* ml* wage* count", "Hire an assistant or a crew."),
    _doing("gm open", c.OpenDowntime, "days* place friendly tools more"),
    _doing("gm extend", c.ExtendDowntime, "days*"),
    _doing("gm town", c.AddTown, "name* friendly tools", "Add a town."),
    _doing("gm edit-town", c.EditTown, "town* name friendly tools", "Rename or change a town."),
    _doing("gm pass", c.PassTime, "days*"),
    _doing("gm damage", c.Damage, "who* item* points condition count", "Damage an item."),
    _doing("gm mend", c.Mend, "who* item* more"),
    _doing("gm skill", c.EditCharacter, "who* skill edu dex reason more", "Change a character's skills."),
    Slash(
        "gm import",
        "Import an attached price list or Foundry file.",
        "file* coin name_column price_column column table_coin skip_table "
        "quality_means namesake keep skip_unclear",
        Call.import_file,
        (ImportOptions,),
        is_slow=True,
    ),
    _doing("gm travel", c.Travel, "town days away"),
    _doing("gm close", c.CloseDowntime, ""),
    _doing("gm calendar", c.EditCalendar, "months starts today more", "Name the months and set the date."),
    _doing("gm noise", c.ClearNoise, "job reason"),
    _doing("gm retire", c.Remove, "character* heir", "Retire a character, and leave everything to an heir."),
    _doing("gm adjust", c.Adjust, "who* reason* coin materials more"),
    _doing(
        "gm approve", c.Approve, "proposal* price absent", "Agree, offer another price, or agree for someone."
    ),
    _doing("gm undo", c.Undo, "more", "Take back the last command, or another: --command 12"),
    _doing("gm redo", c.Redo, "more"),
    Slash("gm report", "Post the latest downtime's report.", "", Call.report),
]
COMPLETED = {
    *("name", "search", "item", "mend", "job", "proposal", "source", "town", "place", "campaign", "command"),
    *("who", "to", "character", "assistant", "crafter", "heir", "by"),
}
"""The options for which Discord suggests values as the user types."""


def _item_choice(row: ItemStatus, rows: list[ItemStatus]) -> tuple[str, str]:
    """Return the label of an inventory row, and the value that choosing it fills in."""
    shown = f"{row.name} #{row.number}" + (f" ×{row.count:,}" if row.count > 1 else "")
    shown += f" ({row.state})" if row.state else ""
    # With no count, a name sells or gives the whole row, and a number may mean only part of it.
    is_only_one = sum(key(other.name) == key(row.name) for other in rows) == 1
    return shown, row.name if row.numbers[1:] and is_only_one and len(row.name) <= 100 else str(row.number)


def _suggestions(call: Call, option: str) -> dict[str, str]:
    """Return every value that could be suggested for an option, by its label."""
    if option == "command":
        ruleset = call.channels.campaign(call.binding).rules.ruleset
        is_gm = call.caller.user in call.binding.gms
        return {words: words for words, line in do_lines().items() if line.is_offered(ruleset, is_gm)}
    if option == "campaign":
        if not (call.caller.server and call.caller.may_manage):
            return {}
        return {name: name for name in call.channels.names(call.caller.server).values()}
    campaign = call.channels.campaign(call.binding) if option == "character" else call.campaign
    own = None if call.caller.user in call.binding.gms else call.binding.seats.get(call.caller.user)
    if option == "proposal":
        proposals = campaign.status(forecasts=False).proposals
        return {f"{each.number}: {each.detail}": str(each.number) for each in proposals}
    if option in ("item", "mend"):
        rows = campaign.items(own).items
        return dict(_item_choice(row, rows) for row in rows)
    with campaign.view() as view:
        if option == "job":
            return {job.title: job.number for job in view.jobs(own)}
        kinds: dict[str, Any] = {"by": Artisan, "source": view.bench.kinds.get("source", Artisan)}
        if option in ("town", "place"):
            return {town.name: town.name for town in view.all(Town)}
        if option in kinds:
            return {record.name: record.name for record in view.here(kinds[option])}
        records = view.workers() if option == "assistant" else view.all(Character)
    names = [record.name for record in records] + (["stash"] if option in ("who", "to") else [])
    return {name: name for name in names}


def completions(call: Call, option: str, text: str) -> dict[str, str]:
    """Return the suggestions for an option that contain the text typed so far, as labels and values."""
    with suppress(Refusal):
        if option in ("name", "search"):
            return {article.name: article.name for article in call.articles(text, 25).articles}
        return {
            shown: value
            for shown, value in _suggestions(call, option).items()
            if key(text) in key(shown) or text.lower() in shown.lower()
        }
    return {}
