"""The commands that change a campaign, each drawn from its class."""

from functools import partial
from typing import Annotated

from craftwright.campaign.commands.base import Command, Name, Reason, WhichItem
from craftwright.campaign.commands.jobs import Begin
from craftwright.campaign.commands.work import Working
from craftwright.cli.asking import Stopped, ask
from craftwright.cli.frame import Line
from craftwright.cli.session import Session
from craftwright.engine.options import Option, flags_of, given, options_of
from craftwright.rulesets import commands

PANELS = {
    "record": "The campaign's record (with -c FILE)",
    "jobs": "Jobs (with -c FILE)",
    "goods": "Items and coin (with -c FILE)",
    "people": "People, places and time (with -c FILE)",
}
OddsOnly = Annotated[bool, Option("Show the odds, and start nothing.")]


def _do(command: Command, out: Session) -> None:
    out.show_done(out.open().do(command))


def _begin(command: Begin, out: Session, odds: OddsOnly = False) -> None:
    if odds:
        out.show(out.open().forecast(command))
    else:
        _do(command, out)


def _work(command: Working, out: Session) -> None:
    if isinstance(command, commands.Work) and out.can_ask:
        command = commands.Work.model_validate(given(command) | {"hold_dice": True})
    campaign = out.open()
    out.show_done(out.converse(campaign, campaign.do(command)))


def _sell(command: commands.Sell, out: Session) -> None:
    campaign = out.open()
    if out.can_ask and command.price is None and (lack := campaign.check(command)) and lack.field == "price":
        sale = partial(commands.Sell, **given(command))
        out.show_done(ask(f"{lack.cause} For how much?", lambda text: campaign.do(sale(price=text))))
    else:
        _do(command, out)


def _salvage(command: commands.Salvage, out: Session, odds: OddsOnly = False) -> None:
    if out.can_ask and not odds and not (campaign := out.open()).check(command):
        item = campaign.item(command.item, command.who).item
        pool = campaign.status(forecasts=False).rules.coins.show(item.salvage or 0)
        question = f"Salvage destroys {item.name} #{item.number} at once, for {pool} of materials."
        if ask(f"{question} Go on? (yes or no):", str.lower) not in ("y", "yes"):
            raise Stopped("Nothing was salvaged.")
    _begin(command, out, odds)


def _remove_item(item: WhichItem, out: Session, reason: Reason = "") -> None:
    _do(commands.EditItem(item=item, remove=True, reason=reason), out)


def _remove(kind: str, name: Name, out: Session) -> None:
    _do(commands.Remove.model_validate({kind: name}), out)


def lines() -> list[Line]:
    found = []
    runners = {commands.Salvage: _salvage, Begin: _begin, Working: _work, commands.Sell: _sell, Command: _do}
    for model in commands.VERBS.values():
        words, panel, text = model.words or model.verb, PANELS[model.subject], model.summary()
        if model is commands.Remove:
            for each in options_of(model):
                noun = flags_of(each)[0].removeprefix("--")
                found.append(Line(f"{noun} remove", partial(_remove, each.path[0]), panel, help=text))
        else:
            run = next(run for kind, run in runners.items() if issubclass(model, kind))
            examples = tuple(f"-c game.craft {words} {example}" for example in model.examples)
            found.append(Line(words, run, panel, examples, text, {"command": model}))  # type: ignore[arg-type]
    found.append(Line("item remove", _remove_item, PANELS["goods"], help="Take an item out of play."))
    return sorted(found, key=lambda each: list(PANELS.values()).index(each.panel))
