"""The commands that the terminal shares with Discord: those that change a campaign, and the look-ups."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from craftwright.app.typed_commands.command_words import Spelling, spellings
from craftwright.app.typed_commands.look_ups import LOOK_UPS, LookUp
from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.jobs import Begin
from craftwright.campaign.commands.work import Working
from craftwright.campaign.work.rework import NeedsAnswer
from craftwright.cli.asking import ask
from craftwright.cli.frame import PANELS, Line
from craftwright.cli.session import Changing, Session
from craftwright.core.model import Request
from craftwright.engine.options import Option, given
from craftwright.rulesets import commands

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


def _build_and_do(spelling: Spelling, command: Request, out: Changing) -> None:
    _do(spelling.build(command), out)


def _showing(look_up: LookUp) -> Callable[..., None]:
    """Return a function that prints a look-up's answer, and takes the output's options after its own."""
    _campaign, *options = inspect.signature(look_up.answer).parameters.values()

    def run(out: Session, **typed: Any) -> None:
        if out.as_json and look_up is LOOK_UPS["log"]:  # A program is given every event.
            typed["rolls"] = True
        out.show(look_up.answer(out.open(), **typed))

    output = inspect.Parameter("out", inspect.Parameter.KEYWORD_ONLY, annotation=Session)
    run.__signature__ = inspect.Signature([*options, output])  # type: ignore[attr-defined]
    return run


def _lines() -> list[Line]:
    """Return these commands in the order of help's panels."""
    found = []
    for words, look_up in LOOK_UPS.items():
        examples = tuple(f"-c game.craft {words} {example}" for example in look_up.examples)
        panel, text = PANELS[look_up.subject], inspect.getdoc(look_up.answer) or ""
        found.append(Line(words, _showing(look_up), panel, examples, text, is_for=look_up.is_for))
    runners = {Begin: _begin, Working: _work, commands.Sell: _sell, commands.Correct: _correct, Command: _do}
    for each in spellings():
        run: Any = partial(_build_and_do, each)
        examples = ()
        if each.request is each.command:
            run = next(run for kind, run in runners.items() if issubclass(each.command, kind))
            examples = tuple(f"-c game.craft {each.words} {example}" for example in each.command.examples)
        panel = PANELS[each.command.subject]
        requests = {"command": each.request}
        found.append(
            Line(each.words, run, panel, examples, each.help, requests, each.command.verb, each.is_for)
        )
    return sorted(found, key=lambda each: list(PANELS.values()).index(each.panel))


LINES = _lines()
