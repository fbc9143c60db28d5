"""What `/do` does for each command of the command line, except those that need the host's files."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Annotated, Any, NamedTuple

from craftwright import rulesets
from craftwright.app import play
from craftwright.app.campaign import MAX_LOG_PAGE
from craftwright.app.outfit.request import Outfit
from craftwright.app.typed_commands.command_words import Spelling, spellings
from craftwright.bot.play import Call
from craftwright.bot.reply import Post
from craftwright.campaign.commands.base import Command, WhichItem, WhichJob
from craftwright.campaign.commands.jobs import Begin
from craftwright.core.model import Report, Request
from craftwright.engine.choices import BaseChoices
from craftwright.engine.options import Argument, Option, given
from craftwright.engine.ruleset import Query, Rolling, Ruleset, Task
from craftwright.rulesets.combined import Choices
from craftwright.rulesets.commands import Rank

Answer = list[Post] | Report


class DoLine(NamedTuple):
    """One command. `run` takes the call and then the command's options, as `Parser` describes."""

    run: Callable[..., Answer]
    requests: Mapping[str, type[Request]] = {}
    is_slow: bool = False
    spelling: Spelling | None = None

    def is_offered(self, verbs: Mapping[str, type[Command]], to_gm: bool) -> bool:
        """Return whether to suggest this command, in a campaign whose rules have these `verbs`."""
        if self.spelling is None:
            return True
        command, field = verbs.get(self.spelling.command.verb), self.spelling.field
        if command is None or (field and field not in command.model_fields):
            return False
        return to_gm or command.rights != "gm"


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


def _log(
    call: Call,
    who: Annotated[str | None, Option("Only this character.", "NAME", "--character --who")] = None,
    job: Annotated[str | None, Option("Only this job.", "NAME")] = None,
    day: Annotated[str | None, Option("Only this day, by its number or its date.", "DAY")] = None,
    money: Annotated[bool, Option("Where did the money go?")] = False,
    rolls: Annotated[bool, Option("Show every roll and payment.")] = False,
    limit: Annotated[int, Option("How many of the latest lines. By default, 40.")] = 40,
    everything: Annotated[bool, Option("Go back to the beginning.", flag="--all")] = False,
) -> Answer:
    if money:
        return call.campaign.money(who=who, job=job, day=day)
    read = call.campaign.log if rolls else call.campaign.story
    return read(who=who, job=job, day=day, limit=MAX_LOG_PAGE if everything else limit)


def _town(
    call: Call,
    name: Annotated[str | None, Argument("An article to ask each artisan about.", shape="ARTICLE")] = None,
    who: Annotated[str | None, Option("Who would order it.", "NAME", "--for")] = None,
) -> Answer:
    return call.campaign.town(name, who=who)


def _report(call: Call, number: Annotated[int | None, Argument("Which downtime.")] = None) -> Answer:
    return [Post(call.campaign.report(number).card)]


def _odds(call: Call, job: WhichJob, choices: Choices) -> Answer:
    report: Report = call.campaign.forecast(job, choices)
    return report


def _advise(call: Call, job: WhichJob, choices: Choices) -> Answer:
    return call.campaign.advise(job, choices)


def _rank(call: Call, asked: Rank) -> Answer:
    report: Report = call.campaign.rank(**given(asked))
    return report


def _can_make(
    call: Call, who: Annotated[str | None, Argument("Only what this character can make.")] = None
) -> Answer:
    return call.campaign.can_make(who)


def _items(call: Call, who: Annotated[str | None, Argument("A character, or “stash”.")] = None) -> Answer:
    return call.campaign.items(who)


def _sheet(call: Call, who: Annotated[str | None, Argument("A character.")] = None) -> Answer:
    return call.campaign.sheet(who)


def _item(call: Call, item: WhichItem) -> Answer:
    return call.campaign.item(item)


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
        "log": DoLine(_log),
        "town show": DoLine(_town),
        "report": DoLine(_report),
        "odds": DoLine(_odds, is_slow=True),
        "advise": DoLine(_advise, is_slow=True),
        "rank": DoLine(_rank, is_slow=True),
        "can-make": DoLine(_can_make),
        "outfit": DoLine(_outfit, is_slow=True),
        "sets": DoLine(lambda call: call.campaign.sets()),
        "items": DoLine(_items),
        "sheet": DoLine(_sheet),
        "item show": DoLine(_item),
        "articles": DoLine(_articles),
    }
    for each in spellings():
        begins = issubclass(each.command, Begin)
        run: Any = _begin if begins else partial(_change, each)
        lines[each.words] = DoLine(run, {"command": each.request}, begins, each)
    for ruleset in rulesets.every():
        lines |= {f"{ruleset.name} {name}": line for name, line in _one_off_lines(ruleset)}
    return lines
