"""What `/do` does for each command of the command line, except those that need the host's files."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial, wraps
from typing import Annotated, Any, NamedTuple

from craftwright import rulesets
from craftwright.app import play
from craftwright.app.outfit.request import Outfit
from craftwright.app.typed_commands.command_words import Spelling, spellings
from craftwright.app.typed_commands.look_ups import LOOK_UPS, LookUp
from craftwright.bot.play import Call
from craftwright.bot.reply import Post
from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.jobs import Begin
from craftwright.core.model import Report, Request
from craftwright.engine.choices import BaseChoices
from craftwright.engine.options import Argument, Option, given
from craftwright.engine.ruleset import Query, Rolling, Ruleset, Task

Answer = list[Post] | Report


class DoLine(NamedTuple):
    """One command. `run` takes the call and then the command's options, as `Parser` describes."""

    run: Callable[..., Answer]
    requests: Mapping[str, type[Request]] = {}
    is_slow: bool = False
    command: type[Command] | None = None  # The command that it gives, if it changes the campaign.
    is_for: Callable[[str], bool] = lambda ruleset: True

    def is_offered(self, ruleset: str, to_gm: bool) -> bool:
        """Return whether to suggest this command, in a campaign with the ruleset of this name."""
        return self.is_for(ruleset) and (to_gm or self.command is None or self.command.rights != "gm")


class _Confirming(Request):
    preview: Annotated[bool, Option("Show what it would do, with a button to do it.")] = False
    yes: Annotated[bool, Option("Go ahead without asking.", flag="--yes -y")] = False


def _change(spelling: Spelling, call: Call, command: Request, how: _Confirming) -> Answer:
    return call.give(spelling.build(command), preview=how.preview, yes=how.yes)


def _begin(
    call: Call,
    command: Begin,
    how: _Confirming,
    odds: Annotated[bool, Option("Show the odds, and start nothing.")] = False,
) -> Answer:
    return call.show_plan(command) if odds else call.give(command, preview=how.preview, yes=how.yes)


def _outfit(
    call: Call,
    asked: Outfit,
    how: _Confirming,
    start: Annotated[bool, Option("Start it all. Without --yes, you get a button.")] = False,
) -> Answer:
    options = asked.model_dump(mode="json", exclude_defaults=True)
    return call.plan_outfit(options.pop("wants", []), options, start=start and how.yes and not how.preview)


def _report(call: Call, number: Annotated[int | None, Argument("Which downtime.")] = None) -> Answer:
    return [Post(call.campaign.report(number).card)]


def _looking_up(look_up: LookUp) -> DoLine:
    @wraps(look_up.answer)  # So that it takes the same options.
    def run(call: Call, **options: Any) -> Answer:
        return look_up.answer(call.campaign, **options)

    return DoLine(run, is_slow=look_up.is_slow, is_for=look_up.is_for)


def _articles(
    call: Call,
    words: Annotated[list[str] | None, Argument("Words to search for.", shape="ARTICLE")] = None,
    trade: Annotated[str | None, Option("Only this trade.", "NAME")] = None,
) -> Answer:
    return call.articles(" ".join(words or ()), 20, trade)


def _one_off_lines(ruleset: Ruleset) -> Iterator[tuple[str, DoLine]]:
    def roll(call: Call, task: Task, choices: BaseChoices, rolling: Rolling) -> Answer:
        return call.roll_job(task.job(call.pack(ruleset.name)), choices, given(rolling))

    def odds(call: Call, task: Task, choices: BaseChoices) -> Answer:
        return play.forecast(task.job(call.pack(ruleset.name)), choices)

    def advise(call: Call, task: Task, choices: BaseChoices, rolling: Rolling) -> Answer:
        job = play.play_to_choice(task.job(call.pack(ruleset.name)), **given(rolling))
        return play.advise(job, choices)

    def answer(call: Call, query: Query) -> Answer:
        return query.answer(call.pack(ruleset.name))

    asked: dict[str, type[Request]] = {"task": ruleset.any_task, "choices": ruleset.choices}
    rolled = asked | {"rolling": ruleset.rolling}
    for name, task in ruleset.tasks.items():
        yield name, DoLine(roll, rolled | {"task": task}, is_slow=True)
    yield "odds", DoLine(odds, asked, is_slow=True)
    yield "advise", DoLine(advise, rolled, is_slow=True)
    for name, query in ruleset.queries.items():
        yield name, DoLine(answer, {"query": query}, is_slow=True)


@cache
def do_lines() -> dict[str, DoLine]:
    """Return every command that `/do` takes, by its words."""
    lines = {
        "status": DoLine(lambda call: call.status({}), is_slow=True),
        "report": DoLine(_report),
        "outfit": DoLine(_outfit, is_slow=True),
        "articles": DoLine(_articles),
    }
    lines |= {words: _looking_up(look_up) for words, look_up in LOOK_UPS.items()}
    for each in spellings():
        begins = issubclass(each.command, Begin)
        run: Any = _begin if begins else partial(_change, each)
        lines[each.words] = DoLine(run, {"command": each.request}, begins, each.command, each.is_for)
    for ruleset in rulesets.every():
        lines |= {f"{ruleset.name} {name}": line for name, line in _one_off_lines(ruleset)}
    return lines
