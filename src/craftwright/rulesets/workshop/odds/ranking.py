"""What to make: a catalogue ranked for one crafter."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Unpack

from craftwright.app.jobs import WorkshopOptions, hands_of
from craftwright.core.card import Card, Table
from craftwright.core.errors import Illegal, about
from craftwright.core.model import Report
from craftwright.core.numbers import Typed, counted
from craftwright.engine.choices import Choices
from craftwright.engine.pack import Pack
from craftwright.packs.load import resolve
from craftwright.rulesets.workshop.odds.prospects import Prospect, priced, prospects
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.skill_test import Hands


class Ranking(Report):
    """`implausible` holds the articles whose listed price is too good to be true."""

    articles: list[Prospect]
    implausible: list[Prospect]


def rank(
    skills: Mapping[str, int],
    *,
    days: Typed | None = None,
    coin: Typed | None = None,
    fast: int | str | None = None,
    top: int = 15,
    **options: Unpack[WorkshopOptions],
) -> Ranking:
    """What to make: every priced article that the crafter can finish and pay for, by
    expected profit a day.
    """
    pack, hands = resolve(options.get("pack"), "workshop"), hands_of(skills, options)
    rules = pack.rules_for(WorkshopRules)
    if not 1 <= (hands.stars or 0) <= rules.masterwork.stars:
        raise Illegal(
            "Ranking needs a workshop.", f"Give its stars, from 1 to {rules.masterwork.stars}.", "stars"
        )
    pack.check_spelling([*hands.skills, *hands.proxies])
    if hands.crew:
        raise Illegal("A crew builds structures, which have no price to rank by.", "Leave it out.", "crew")
    found = prospects(rules, pack.workshop_articles, hands, Choices.model_validate({"fast": fast}).fast)
    with about("days"):
        hours = None if days is None else rules.calendar.read(days, bare_days=True)
    with about("coin"):
        purse = None if coin is None else rules.money(coin)
    return ranking_of(rules, found, hours, purse, top)


def rank_at(
    pack: Pack,
    skills: dict[str, int],
    shops: list[tuple[int, tuple[str, ...]]],
    stars: int | None,
    hours: Fraction | None,
    purse: Fraction,
    top: int,
) -> Ranking:
    """The ranking where each article is made in the best of these (stars, kinds) that
    serves it, or at `stars`.
    """
    rules = pack.rules_for(WorkshopRules)
    if stars is not None:
        return rank(
            skills,
            stars=stars,
            days=hours and hours / rules.calendar.day_hours,
            coin=purse,
            top=top,
            pack=pack,
        )
    if not shops:
        raise Illegal("No workshop is at hand.", "Add one, or give the stars of a borrowed one.", "stars")
    by_stars: dict[int, list[WorkshopArticle]] = {}
    for article, *_ in priced(rules, pack.workshop_articles):
        trade, tested = rules.trades[article.trade], rules.tests_of(article)[0].tested
        if serving := [n for n, kinds in shops if trade.is_served(article.trade, tested, kinds)]:
            by_stars.setdefault(max(serving), []).append(article)
    found = [
        p for n, group in by_stars.items() for p in prospects(rules, group, Hands(skills=skills, stars=n))
    ]
    return ranking_of(rules, sorted(found, key=lambda p: -p.profit_a_day), hours, purse, top)


def ranking_of(
    rules: WorkshopRules, found: list[Prospect], hours: Fraction | None, purse: Fraction | None, top: int
) -> Ranking:
    fitting = [
        p
        for p in found
        if (hours is None or p.hours <= float(hours)) and (purse is None or p.materials <= float(purse))
    ]
    sound, doubtful = ([p for p in fitting if p.implausible == flag] for flag in (False, True))
    coins, calendar = rules.coins, rules.calendar

    def table(title: str, rows: list[Prospect]) -> list[Table]:
        cells = tuple(
            (
                p.name,
                coins.show(p.profit_a_day),
                coins.show(p.materials),
                calendar.roughly(p.hours),
                coins.show(p.value),
            )
            for p in rows[:top]
        )
        return (
            [Table(title, ("Article", "Profit a day", "Materials", "Mean time", "Mean value"), cells)]
            if rows
            else []
        )

    if sound:
        lead = (
            f"{sound[0].name} pays best, at about {coins.show(sound[0].profit_a_day)} a day. "
            f"{counted(len(sound), 'article')} can be made."
        )
    elif found:
        lead = "Nothing plausible can be made within that time and coin."
    else:
        lead = "This crafter can make nothing that has a price: each article needs every skill of its test."
    notes = [
        "A price is implausible if the plain article would earn over "
        f"{coins.plain(rules.plausible_earnings)} a day."
    ]
    tables = (*table("", sound), *table("Listed apart: implausible prices", doubtful))
    return Ranking(
        card=Card("What to make", lead, tables=tables, notes=tuple(notes if doubtful else ())),
        articles=sound,
        implausible=doubtful,
    )
