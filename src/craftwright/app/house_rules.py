"""Changing a campaign's rules: the command, and what it would do."""

import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from craftwright import rulesets
from craftwright.app.background.deferred import Deferred, sealed
from craftwright.app.background.workers import in_worker
from craftwright.app.base_rules import EDITED, base_of
from craftwright.app.campaign import Campaign
from craftwright.app.pack_checks.balance import Balance, balance
from craftwright.app.play import forecast
from craftwright.campaign.commands.rules import Adopt
from craftwright.campaign.state.records import Listing
from craftwright.core.card import Card, Table, with_rows
from craftwright.core.errors import Illegal, Refusal
from craftwright.core.files import File
from craftwright.core.model import Document
from craftwright.core.names import key
from craftwright.core.numbers import counted
from craftwright.engine.options import narrowed
from craftwright.engine.pack import Articles, Pack
from craftwright.packs.changes import figures_of, with_figures
from craftwright.packs.load import resolve
from craftwright.packs.writing import pack_text


def pack_in_force(campaign: Campaign) -> Pack:
    """Return the campaign's rules and its packs' articles, without any that were imported or typed in."""
    with campaign.view() as view:
        articles = {key(each.name): each.article for each in view.all(Listing) if not each.imported}
        return replace(view.pack, articles=Articles(articles))


@in_worker
def text_in_force(campaign: Campaign) -> str:
    """Return the pack in force, written out as TOML."""
    return pack_text(pack_in_force(campaign))


@in_worker
def balance_in_force(campaign: Campaign) -> Balance:
    """Report how much each trade earns under the campaign's rules and whole catalogue."""
    return balance(campaign.pack)


def adopting(campaign: Campaign, source: File | str) -> Adopt:
    """Return the command that adopts a pack's file or a built-in pack, if it is for the same ruleset."""
    return campaign.adopting(resolve(source, campaign.rules.ruleset))


def adoption(campaign: Campaign, file: File) -> Deferred:
    """Return the command that reads a pack's file and adopts it, whatever rules are then in force."""
    return Deferred(build=partial(_over_any_rules, campaign, file))


def _over_any_rules(campaign: Campaign, file: File) -> Adopt:
    # Without `over`, the rules that it replaces, a retry is the same command as the first try.
    return campaign.adopting(file).model_copy(update={"over": None})


def editing(campaign: Campaign, figures: Document) -> Adopt:
    """Return the command that changes these figures of the rules in force."""
    now = pack_in_force(campaign)
    edited = with_figures(now, figures, "The change")
    if figures_of(edited.rules) == figures_of(now.rules):
        raise Illegal("Those are the rules in force.", "Change a figure first.")
    if not now.source:
        edited = replace(edited, name=EDITED)
    with campaign.view() as view:
        return Adopt(pack=edited, base=base_of(view), over=now.rules)


@in_worker
def offer(campaign: Campaign, build: Callable[[], Adopt]) -> tuple[list[Card], Deferred]:
    """Build a change of rules. Return its preview, and the command for a server to hold meanwhile."""
    adopt = build()
    return preview(campaign, adopt), sealed(adopt)


def preview(campaign: Campaign, adopt: Adopt) -> list[Card]:
    """Do a dry run of adopting a pack, and return cards that say what would change."""
    before, after = campaign.pack, campaign.trial(adopt)
    report = balance(after, before)
    lead = f"It makes {counted(len(report.changes or ()), 'change')} to the rules and catalogue in force."
    tables = list(report.card.tables)
    changed = [tables.pop()] if report.changes else []
    notes = ("Jobs under way keep the rules that they began with.",)
    return [
        Card(after.name, lead, tables=tuple(changed), notes=notes),
        Card("The odds", tables=with_rows(_sample_odds(before, after), *tables), notes=report.card.notes),
    ]


def _sample_odds(before: Pack, after: Pack) -> Table:
    """Compare the odds of one ordinary job under two packs."""
    ruleset = rulesets.named(before.rules.ruleset)
    sample = tomllib.loads((ruleset.folder / "sample.toml").read_text(encoding="utf-8"))

    def facts(pack: Pack) -> dict[str, str]:
        with suppress(Refusal):
            job = narrowed(ruleset.tasks["craft"], sample["options"], ruleset.name).job(pack)
            return {fact.label: fact.value for fact in forecast(job).card.facts}
        return {}

    old, new = facts(before), facts(after)
    rows = tuple((label, old.get(label, "—"), new.get(label, "—")) for label in old | new)
    return Table(f"Making {sample['title']}", ("Figure", "Before", "After"), rows)
