"""Helpers for testing the rules themselves, with no campaign round them."""

from contextlib import contextmanager
from functools import reduce

import pydantic
import pytest

from craftwright.core.errors import Refusal
from craftwright.packs.load import builtin
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan, check_plan
from craftwright.rulesets.workshop.rules.skill_test import Hands

HOURLY = builtin("hourly").rules
WORKSHOP = builtin("workshop").rules

# With an ML from 50 to 59, or a secondary at 50, these rolls give each level of success.
CS, MS, MF, CF = 5, 1, 99, 100

SWORD = {"name": "Sword", "trade": "weapon", "materials": 12, "hours": 100, "price": 120, "quality": 12}
POT = {"name": "Pot", "trade": "metalwork", "materials": 4, "hours": 20, "price": 40}
ARROW = {"name": "Arrow", "trade": "projectile", "materials": 6, "hours": 60, "price": 24, "batch": 12}
ALE = {"name": "Ale", "trade": "brewing", "materials": 2, "hours": 20, "price": 8}
WINE = {"name": "Wine", "trade": "winemaking", "materials": 18, "hours": 30, "price": 20}
TONIC = {"name": "Tonic", "trade": "potion", "materials": 0, "hours": 2, "price": 16}
BOMB = {"name": "Bomb", "trade": "incendiary", "materials": 12, "hours": 10}
LOCK = {"name": "Lock", "trade": "lock", "complexity": 6}
RING = {"name": "Ring", "trade": "jewellery", "material": "silver"}
BOAT = {"name": "Boat", "trade": "ship", "worker_months": 5, "materials": 100}
WALL = {"name": "Wall", "trade": "structure", "worker_months": 2, "materials": 100}
TOWER = WALL | {"name": "Tower", "design_days": 10, "design_test": "Engineering"}


def changed(rules, changes):
    """The rules with some figures replaced, each named by its dotted key, and checked as a pack's are."""
    document = rules.model_dump(mode="json")
    for path, value in changes.items():
        *tables, last = path.split(".")
        reduce(dict.__getitem__, tables, document)[last] = value
    return type(rules).model_validate(document)


def fault_in(rules, changes):
    """What a pack's author is told about these changes."""
    with pytest.raises(pydantic.ValidationError) as caught:
        changed(rules, changes)
    return caught.value.errors()[0]["msg"].removeprefix("Value error, ")


@contextmanager
def refusal(message, field=None):
    with pytest.raises(Refusal) as caught:
        yield
    assert (str(caught.value), caught.value.field) == (message, field)


def article(figures):
    return WorkshopArticle(**figures)


def planned(figures, ml=50, rules=WORKSHOP, hands=None, **asked):
    """A checked plan in a 3-star workshop. The tested skill is at `ml`, and every other skill is at 50."""
    made = article(figures)
    skills = dict.fromkeys([*rules.skill_names(), "Engineering", "Mathematics"], 50)
    skills[rules.tests_of(made)[0].tested] = ml
    given = Hands(**{"skills": skills, "stars": 3} | (hands or {}))
    return check_plan(WorkshopPlan(rules, made, given, **asked))


def played(plan, *answers):
    """The job after these answers. A number is one die, a list is several, and text is a choice."""
    job = job_for(plan)
    for answer in answers:
        job = job.advance([answer] if isinstance(answer, int) else answer)
    return job


def lines(figures):
    return [str(figure) for figure in figures]


def line(job, label):
    """One line of a finished job's working, or None if it has no such line."""
    return next((str(figure) for figure in job.working() if figure.label == label), None)
