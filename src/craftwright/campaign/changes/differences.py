"""Saying how a command's effects now differ from those that were proposed."""

from collections.abc import Iterator
from fractions import Fraction

from craftwright.campaign.state.effects import Effects, ItemEffect, JobEffect
from craftwright.campaign.state.view import View
from craftwright.core.calendar import hours_in_words
from craftwright.core.errors import listed
from craftwright.core.numbers import counted

_MOST_SENTENCES = 3


def what_changed(view: View, proposed: Effects, now: Effects) -> str:
    """Return a few sentences on what has changed, other than coin, since these effects were proposed."""
    said = [*_items(view, proposed, now), *_jobs(view, proposed, now), *_figures(view, proposed, now)]
    return " ".join(said[:_MOST_SENTENCES]) or "It would no longer do just what was proposed."


def _items(view: View, proposed: Effects, now: Effects) -> Iterator[str]:
    old = [item for item in proposed.items if item not in now.items]
    new = [item for item in now.items if item not in proposed.items]
    # What is given up comes first. Its new owner's gain of the same thing is not news as well.
    for name in dict.fromkeys(item.name for item in (*old, *new)):
        for sign, verb in ((-1, "take"), (1, "give")):
            was, is_now = ([i for i in side if i.name == name and i.count * sign > 0] for side in (old, new))
            if was or is_now:
                instead = _goods(view, was, is_now)
                yield f"It would now {verb} {_goods(view, is_now, was)}, instead of {instead}."
                break


def _goods(view: View, items: list[ItemEffect], others: list[ItemEffect]) -> str:
    """Describe some items. Give their value too if they would otherwise read the same as the `others`."""
    said = []
    for item in items:
        facts = [item.state] if item.state else []
        if item.value_each is not None and any(other.state == item.state for other in others):
            facts.append(f"worth {view.rules.coins.show(item.value_each)}")
        count = f"{abs(item.count):,} × " if abs(item.count) > 1 else ""
        whose = f"{'from' if item.count < 0 else 'to'} {view.name(item.who)}"
        what = f"{count}{item.name} ({', '.join(facts)})" if facts else f"{count}{item.name}"
        said.append(what if any(other.who == item.who for other in others) else f"{what} {whose}")
    return listed(said) or "nothing"


def _jobs(view: View, proposed: Effects, now: Effects) -> Iterator[str]:
    old = {(job.who, job.name): job for job in proposed.jobs if job not in now.jobs}
    new = {(job.who, job.name): job for job in now.jobs if job not in proposed.jobs}
    for who, name in old | new:
        was, is_now = _job(view, old.get((who, name))), _job(view, new.get((who, name)))
        yield f"{view.name(who)}'s work on {name} would now {is_now}. As proposed, it would {was}."


def _job(view: View, job: JobEffect | None) -> str:
    if job is None:
        return "be left alone"
    facts, coins = [], view.rules.coins
    if job.count > 1:
        facts.append(f"{job.count:,} jobs")
    if job.item_owner:
        facts.append(f"for {view.name(job.item_owner)}")
    if job.helpers:
        facts.append(f"with {listed(map(view.name, job.helpers))}")
    if job.size and job.size.price is not None:
        facts.append(f"{coins.show(job.size.price)} of work")
    if job.size and job.size.hours:
        facts.append(hours_in_words(job.size.hours))
    if job.size and job.size.cost_a_day:
        facts.append(f"{coins.show(coins.payable(job.size.cost_a_day))} a day")
    verb = {"starts": "start", "changes": "go on", "ends": "end"}[job.change]
    return f"{verb} ({', '.join(facts)})" if facts else verb


def _figures(view: View, proposed: Effects, now: Effects) -> Iterator[str]:
    def materials(change: Fraction) -> str:
        return f"{'give up' if change < 0 else 'get'} {view.rules.coins.show(abs(change))} of materials"

    def hours(change: Fraction) -> str:
        return f"{'save' if change < 0 else 'spend'} {counted(abs(change), 'hour')}"

    for old, new, words in (
        (proposed.materials, now.materials, materials),
        (proposed.hours, now.hours, hours),
    ):
        for who in old | new:
            was, is_now = old.get(who, Fraction(0)), new.get(who, Fraction(0))
            if was != is_now:
                yield f"{view.name(who)} would now {words(is_now)}, not {words(was)}."
    for who in now.asks_longer_of(proposed):
        limit = hours_in_words(proposed.most_hours.get(who) or 0)
        yield f"It could now take more than the proposed {limit} of {view.name(who)}'s time."
