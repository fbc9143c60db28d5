"""Setting up a one-off job."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypedDict, Unpack

from craftwright.core.errors import Illegal, Malformed, about
from craftwright.core.lists import split
from craftwright.core.model import Label, Request
from craftwright.core.numbers import Typed
from craftwright.engine.pack import Pack
from craftwright.packs.load import PackSource, resolve
from craftwright.rulesets.hourly.rules import job as hourly
from craftwright.rulesets.hourly.rules.figures import Count, HourlyRules, Stat, read_conditions
from craftwright.rulesets.workshop.design import Design
from craftwright.rulesets.workshop.rules import job as workshop
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.plan import Activity, plan_for
from craftwright.rulesets.workshop.rules.skill_test import Gang, Hands


class HourlyOptions(TypedDict, total=False):
    """`downtime` asserts all three conditions for doubled work.

    `slight` and `favour` are for the first roll.
    """

    downtime: bool
    slight: int
    favour: int
    preset: str | None
    bands: str | Sequence[int]
    pack: PackSource


class WorkshopOptions(TypedDict, total=False):
    """`crew` is a number of workers, or (number, ML) pairs.

    With `fate`, the job stops for a shift after its roll.
    """

    stars: int | None
    assistants: Sequence[int]
    proxies: Mapping[str, int]
    crew: int | Sequence[tuple[int, int | None]]
    modifier: int
    shift: int
    fate: bool
    design: Design | None
    pack: PackSource


class _Crafter(Request):
    name: Label
    edu: Stat
    dex: Stat
    downtime: bool = False
    slight: Count = 0
    favour: Count = 0


def _hourly_setting(options: HourlyOptions) -> tuple[Pack, HourlyRules]:
    pack = resolve(options.get("pack"), "hourly")
    return pack, pack.rules_for(HourlyRules).with_dice(
        options.get("preset"), split(options.get("bands") or ())
    )


def _hourly_job(
    rules: HourlyRules,
    activity: hourly.Activity,
    name: str,
    target: int,
    edu: int,
    dex: int,
    options: HourlyOptions,
    progress: hourly.Progress | None = None,
    take_mint: bool = True,
) -> hourly.HourlyJob:
    rest = {key: value for key, value in options.items() if key not in ("pack", "preset", "bands")}
    crafter = _Crafter.model_validate({"name": name, "edu": edu, "dex": dex} | rest)
    plan = hourly.HourlyPlan(
        rules, activity, crafter.name, target, crafter.edu, crafter.dex, crafter.downtime, take_mint
    )
    return hourly.HourlyJob(
        plan, replace(progress or hourly.Progress(), edge=crafter.favour - crafter.slight)
    )


def _priced(pack: Pack, rules: HourlyRules, name: str, price: Typed | None) -> tuple[str, int]:
    if price is not None:
        return name, rules.price(price)
    if not pack.articles:
        raise Malformed(f"{name} has no price.", f"Give its price, like {rules.coins.example}.", "price")
    article = pack.article(name, "For anything unlisted, give its price.")
    return article.name, int(article.price or 0)


def hourly_craft(
    name: str,
    price: Typed | None = None,
    *,
    edu: int,
    dex: int,
    done: Typed = 0,
    excelled: bool = False,
    marred: bool = False,
    take_mint: bool = True,
    **options: Unpack[HourlyOptions],
) -> hourly.HourlyJob:
    """A job to craft an item. `done`, `excelled` and `marred` describe one that is already under way."""
    pack, rules = _hourly_setting(options)
    name, target = _priced(pack, rules, name, price)
    with about("done"):
        if (work := rules.money(done)) >= target:
            raise Illegal(
                "That much work has finished it already.", f"Give less than {rules.coins.show(target)}."
            )
    progress = hourly.Progress(work=work, excelled=excelled, marred=marred)
    return _hourly_job(rules, "craft", name, target, edu, dex, options, progress, take_mint)


def hourly_gather(hours: Typed, *, edu: int, dex: int, **options: Unpack[HourlyOptions]) -> hourly.HourlyJob:
    """A job to gather materials from a natural source for so many hours."""
    _, rules = _hourly_setting(options)
    with about("hours"):
        return _hourly_job(rules, "gather", "Gathering", rules.hours(hours), edu, dex, options)


def hourly_salvage(
    name: str,
    price: Typed | None = None,
    condition: str | Iterable[str] = "intact",
    *,
    edu: int,
    dex: int,
    **options: Unpack[HourlyOptions],
) -> hourly.HourlyJob:
    """A job to recover the materials of an object in one or more conditions."""
    pack, rules = _hourly_setting(options)
    name, worth = _priced(pack, rules, name, price)
    names = [
        word for text in ([condition] if isinstance(condition, str) else condition) for word in split(text)
    ]
    return _hourly_job(rules, "salvage", name, rules.pool(worth, read_conditions(names)), edu, dex, options)


def hands_of(skills: Mapping[str, int], options: WorkshopOptions) -> Hands:
    crew = options.get("crew", ())
    gangs = [Gang(count=crew)] if isinstance(crew, int) else [Gang(count=count, ml=ml) for count, ml in crew]
    rest = {key: value for key, value in options.items() if key not in ("pack", "design")}
    return Hands.model_validate(rest | {"skills": skills, "crew": gangs})


def _workshop_job(
    name: str, skills: Mapping[str, int], activity: Activity, lost: int, options: WorkshopOptions
) -> workshop.WorkshopJob:
    pack, design = resolve(options.get("pack"), "workshop"), options.get("design") or Design()
    article, rules = pack.designed(name, design), pack.rules_for(WorkshopRules)
    return job_for(plan_for(rules, article, hands_of(skills, options), activity, design.options, lost))


def workshop_craft(
    article: str, skills: Mapping[str, int], **options: Unpack[WorkshopOptions]
) -> workshop.WorkshopJob:
    """A job to make an article, or to build a structure."""
    return _workshop_job(article, skills, "craft", 0, options)


def workshop_repair(
    article: str,
    skills: Mapping[str, int],
    *,
    lost: int,
    field: bool = False,
    **options: Unpack[WorkshopOptions],
) -> workshop.WorkshopJob:
    """A job to restore lost quality: in the `field`, or in a workshop of so many `stars`."""
    if field and options.get("stars") is not None:
        raise Illegal("A repair is made in the field or in a workshop, not both.", "Leave one out.", "stars")
    return _workshop_job(article, skills, "field-repair" if field else "repair", lost, options)
