"""The commands of one ruleset that need no campaign."""

import inspect
from collections.abc import Callable
from contextlib import closing
from typing import Annotated

from craftwright.app import play
from craftwright.cli.asking import TerminalPlayer
from craftwright.cli.frame import Line, Output, PackFile
from craftwright.core.model import Request
from craftwright.engine.choices import BaseChoices
from craftwright.engine.distribution import Distribution
from craftwright.engine.options import Option, given
from craftwright.engine.ruleset import Described, Query, Rolling, Ruleset, Task
from craftwright.packs.load import resolve

Full = Annotated[bool, Option("With --json, add the whole distributions.", panel="Output")]


def one_off_lines(ruleset: Ruleset) -> list[Line]:
    def played(
        task: Task, choices: BaseChoices, rolling: Rolling, out: Output, pack: PackFile = None
    ) -> None:
        job = task.job(resolve(pack, ruleset.name))
        with closing(TerminalPlayer(ruleset, choices)) as player:
            ask = player.ask if out.can_ask else None
            result = play.play(job, choices=choices, ask=ask, watch=player.watch, **given(rolling))
        out.show(result)

    def odds(
        task: Task, choices: BaseChoices, out: Output, pack: PackFile = None, full: Full = False
    ) -> None:
        report = play.forecast(task.job(resolve(pack, ruleset.name)), choices)
        spreads = (pair for pair in report if full and isinstance(pair[1], Distribution))
        out.show(report, **{f"p_{name}": spread.as_table() for name, spread in spreads})

    def advise(
        task: Task, choices: BaseChoices, rolling: Rolling, out: Output, pack: PackFile = None
    ) -> None:
        job = play.play_to_choice(task.job(resolve(pack, ruleset.name)), **given(rolling))
        out.show(play.advise(job, choices))

    def answer(query: Query, out: Output, pack: PackFile = None) -> None:
        out.show(query.answer(resolve(pack, ruleset.name)))

    def line(
        name: str, run: Callable[..., None], model: type[Described], text: str = "", *examples: str
    ) -> Line:
        words, requests = f"{ruleset.name} {name}", dict[str, type[Request]](task=model, query=model)
        requests |= {"choices": ruleset.choices, "rolling": ruleset.rolling}
        wanted = {name: requests[name] for name in requests.keys() & inspect.signature(run).parameters}
        shown = tuple(f"{words} {example}" for example in examples or model.examples)
        return Line(words, run, "Start here", shown, text or inspect.getdoc(model) or "", wanted)

    advice = "Advice on the choice that a job has come to, after any dice that are given."
    return [
        *(line(name, played, task) for name, task in ruleset.tasks.items()),
        line("odds", odds, ruleset.any_task),
        line("advise", advise, ruleset.any_task, advice, ruleset.advice_example),
        *(line(name, answer, query) for name, query in ruleset.queries.items()),
    ]
