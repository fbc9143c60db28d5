"""What a plan is asked for with."""

from typing import Annotated

from pydantic import Field

from craftwright.core.model import Amount, Request
from craftwright.engine.options import Argument, Names, Option
from craftwright.rulesets.combined import PlanChoices

_WANTS = Argument(
    "What is wanted: a name, a set, NAME=PRICE, or like “2 x bow=60 (mint, make only, for Mira)”. "
    "With none, the kept list is planned again.",
    shape="WANT...",
)
_WITHIN = Option(
    "The deadline, like “4 days” or “day 30”. By default, the kept list's, or the end of the downtime.",
    "TIME",
)
_PICK = Option("Take another plan from the table of cheaper or surer plans, by its number.", "N")


class Outfit(Request):
    """Equip the party: who makes what, what to buy, and the exact chance of being ready."""

    wants: Annotated[Names, _WANTS] = ()
    within: Annotated[Amount | None, _WITHIN] = None
    budget: Annotated[Amount | None, Option("The most to spend. By default, all the party has.", "MONEY")] = (
        None
    )
    confidence: Annotated[Amount | None, Option("The chance to be ready. By default, 0.9.", "0.9")] = None
    add: Annotated[bool, Option("Add these wants to the kept list, instead of replacing it.")] = False
    pick: Annotated[int | None, _PICK] = None
    no_helpers: Annotated[bool, Option("Let everyone work alone.")] = False
    choices: PlanChoices = Field(default_factory=PlanChoices)
