"""The commands that change a campaign, each drawn from its class."""

from functools import partial
from typing import Annotated

from craftwright.campaign.commands.base import Command, Name, Reason, WhichItem, Who
from craftwright.campaign.commands.goods import AllUnlessSaid
from craftwright.campaign.commands.jobs import Begin
from craftwright.campaign.commands.people import Heir
from craftwright.campaign.commands.work import Working
from craftwright.campaign.rework import NeedsAnswer
from craftwright.cli.asking import ask
from craftwright.cli.changing import Changing
from craftwright.cli.frame import Line
from craftwright.core.model import Request
from craftwright.engine.options import Option, flags_of, given, options_of
from craftwright.rulesets import commands

PANELS = {
    "record": "The campaign's record (with -c FILE)",
    "jobs": "Jobs (with -c FILE)",
    "goods": "Items and coin (with -c FILE)",
    "people": "People, places and time (with -c FILE)",
}
OddsOnly = Annotated[bool, Option("Show the odds, and start nothing.")]


def _do(command: Command, out: Changing) -> None:
    with out.opened() as campaign:
        out.carry_out(campaign, command)


def _begin(command: Begin, out: Changing, odds: OddsOnly = False) -> None:
    with out.opened() as campaign:
        if not odds:
            out.carry_out(campaign, command)
        elif out.preview:
            forecast = campaign.forecast(command)
            out.show_preview(campaign.preview(command), forecast.card, odds=forecast.model_dump(mode="json"))
        else:
            out.show(campaign.forecast(command))


def _work(command: Working, out: Changing) -> None:
    if not out.can_ask:
        _do(command, out)
        return
    if isinstance(command, commands.Work):
        command = commands.Work.model_validate(given(command) | {"hold_dice": True})
    campaign = out.open()
    out.show_done(out.converse(campaign, out.do(campaign, command)))


def _sell(command: commands.Sell, out: Changing) -> None:
    def at_price(text: str) -> commands.Sell:
        campaign.preview(sale := commands.Sell(**given(command), price=text))  # A bad price is asked again.
        return sale

    with out.opened() as campaign:
        lack = campaign.check(command) if out.can_ask and command.price is None else None
        if lack and lack.field == "price":
            command = ask(f"{lack.cause} For how much?", at_price)
        out.carry_out(campaign, command)


def _correct(command: commands.Correct, out: Changing) -> None:
    """Correct a roll. A terminal asks for each roll or choice that the job newly needs."""
    with out.opened() as campaign:
        while out.can_ask and isinstance(needed := campaign.check(command), NeedsAnswer):
            command = command.answered(needed.accepted, ask(str(needed), str))
        if out.can_ask:
            out.show_done(out.converse(campaign, out.do(campaign, command)))
        else:
            out.carry_out(campaign, command)


class _Removal(Request):
    item: WhichItem
    count: AllUnlessSaid = None
    reason: Reason = ""


def _remove_item(asked: _Removal, out: Changing) -> None:
    _do(commands.EditItem(remove=True, **given(asked)), out)


def _remove(kind: str, name: Name, out: Changing) -> None:
    _do(commands.Remove.model_validate({kind: name}), out)


class _Retirement(Request):
    name: Who
    heir: Heir = None


def _remove_character(asked: _Retirement, out: Changing) -> None:
    _do(commands.Remove(character=asked.name, heir=asked.heir), out)


def lines() -> list[Line]:
    found = []
    runners = {Begin: _begin, Working: _work, commands.Sell: _sell, commands.Correct: _correct, Command: _do}
    for model in commands.VERBS.values():
        words, panel, text = model.words or model.verb, PANELS[model.subject], model.summary()
        if model is commands.Remove:
            for each in options_of(model):
                noun = flags_of(each)[0].removeprefix("--")
                if noun == "character":
                    found.append(Line("character remove", _remove_character, panel, help=text))
                elif noun != "heir":
                    found.append(Line(f"{noun} remove", partial(_remove, each.path[0]), panel, help=text))
        else:
            run = next(run for kind, run in runners.items() if issubclass(model, kind))
            examples = tuple(f"-c game.craft {words} {example}" for example in model.examples)
            found.append(Line(words, run, panel, examples, text, {"command": model}))  # type: ignore[arg-type]
    found.append(Line("item remove", _remove_item, PANELS["goods"], help="Take an item out of play."))
    return sorted(found, key=lambda each: list(PANELS.values()).index(each.panel))
