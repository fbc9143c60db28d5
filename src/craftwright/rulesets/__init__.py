"""The list of rulesets. Each is one folder, loaded on demand.

Only this list, with `commands` and `combined` beside it, and the public names import a ruleset.
"""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from craftwright.core.errors import about
from craftwright.core.names import find
from craftwright.engine.ruleset import Job, Ruleset

if TYPE_CHECKING:
    from craftwright.campaign.commands.bench import Bench

NAMES = ("hourly", "workshop")
WITH_CATALOGUE = "workshop"
"""The ruleset whose built-in articles are meant where no pack or campaign is named."""


@cache
def named(name: str) -> Ruleset:
    with about("rules"):
        ruleset: Ruleset = import_module(f"{__name__}.{find(name, NAMES, 'ruleset')}.ruleset").RULESET
    return ruleset


@cache
def bench(name: str) -> "Bench":
    """A ruleset's part in a campaign."""
    found: Bench = import_module(f"{__name__}.{named(name).name}.campaign.bench").BENCH
    return found


def every() -> list[Ruleset]:
    return [named(name) for name in NAMES]


def of(job: Job) -> Ruleset:
    return named(job.plan.rules.ruleset)
