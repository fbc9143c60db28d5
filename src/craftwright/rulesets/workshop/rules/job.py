"""A workshop job: a plan and the answers so far. Everything else is derived from those."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Literal, Self

from craftwright.core.card import Figure
from craftwright.core.errors import Illegal, listed
from craftwright.core.needs import Answer, Choice, Need, Roll
from craftwright.core.numbers import counted, show
from craftwright.rulesets.workshop.rules.expense import Expense
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan
from craftwright.rulesets.workshop.rules.skill_test import Reading, Throws, success_throws

Grade = Literal["flawed", "sound", "masterwork"]
Answers = dict[str, tuple[int, ...]]
Factors = list[tuple[Fraction, str]]
Amount = Literal["hours", "delay", "money", "quality"]
"""What a roll sets, if it only sets a quantity and never changes what the job asks for next.

The odds rely on these facts. A result's hours are linear in `hours` and `delay`, and its materials and value
in `money`. `quality` is the points that a flaw costs. Only `hours` and `money` are rolled before a choice.
"""

_SHIFTS = tuple(str(steps) for steps in range(-3, 4))


@dataclass(frozen=True)
class Result:
    """How a job came out. A figure that does not apply, or is unknown, is None."""

    reading: Reading
    hours: Fraction
    materials: Fraction | None
    grade: Grade | None = None
    diamonds: int = 0
    fast: int = 0
    mws: int = 0
    quality_change: int = 0
    modifier_change: int = 0
    value: Fraction | None = None
    complexity: int | None = None
    restored: int | None = None
    design_hours: Fraction | None = None
    junk: bool = False
    effect: int | None = None
    may_be_dud: bool = False


@dataclass(frozen=True)
class WorkshopJob(ABC):
    """A job under the workshop rules: what is being done, and the rolls and choices made so far.

    A job never changes. Its `need` is the `Roll` or `Choice` that it waits for, or None once it is settled.
    `advance` returns the job as it is after an answer.
    """

    plan: WorkshopPlan
    answers: Answers = field(default_factory=dict)

    @cached_property
    def need(self) -> Need | None:
        """The roll or choice that the job waits for, or None when all is settled."""
        return self._next_need()

    def advance(self, answer: Answer) -> Self:
        """Answer the roll or choice that the job waits for.

        Args:
            answer: The faces rolled, or the option chosen.

        Returns:
            The job after that answer. This one is not changed.
        """
        need = self.need
        if need is None:
            raise Illegal("This job is settled.", "Start another.")
        given = need.check(answer) if isinstance(need, Roll) else (int(need.check(answer)),)
        return type(self)(self.plan, self.answers | {need.purpose: given})

    def step(self, answer: Answer) -> tuple[Self, Need | None]:
        """Answer as `advance` does, and also say what was answered.

        Args:
            answer: The faces rolled, or the option chosen.

        Returns:
            The job after that answer, and the roll or choice that it had been waiting for.
        """
        return self.advance(answer), self.need

    def throws(self, roll: Roll) -> Throws:
        """List the results of a roll that the odds must tell apart.

        Args:
            roll: The roll that the job waits for. It must be one for which `amount` returns None.

        Returns:
            One example from each group of results that the rules treat alike, with the group's chance.
        """
        return self.plan.target.throws()

    def amount(self, roll: Roll) -> Amount | None:
        """Say whether a roll only sets a quantity, so that the odds need not branch on it.

        Args:
            roll: The roll that the job waits for.

        Returns:
            The quantity that it sets, or None if it can change what happens next.
        """
        return None

    @cached_property
    def result(self) -> Result:
        if self.need is not None:
            raise Illegal("This job is not finished.", f"It waits for this: {self.need}.")
        return self._result()

    def _next_need(self) -> Need | None:
        return self._test_need()

    @abstractmethod
    def _result(self) -> Result: ...

    @property
    @abstractmethod
    def hours_due(self) -> Fraction:
        """The hours to be worked before the next roll or choice. For a settled job, its whole time."""

    @property
    @abstractmethod
    def materials_due(self) -> Fraction | None:
        """The cost of the materials, going by the rolls made so far."""

    @property
    @abstractmethod
    def usual_hours(self) -> Fraction:
        """The time if the work goes normally."""

    @abstractmethod
    def working(self) -> list[Figure]:
        """Return the steps by which a finished job's figures were reached."""

    @property
    def sv_bonus(self) -> tuple[int, str]:
        """What is added to the SV, and why."""
        return self.plan.options_sv

    @cached_property
    def reading(self) -> Reading:
        shift = self.plan.hands.shift + self.total("shift")
        penalty = self.plan.trade.failure_penalty
        return self.plan.target.read(self.total("test"), shift, self.sv_bonus, penalty)

    def total(self, purpose: str) -> int:
        """Add up the dice of one roll.

        Args:
            purpose: The roll's `purpose`.

        Returns:
            The sum of its faces, or 0 if it has not been rolled.
        """
        return sum(self.answers.get(purpose, ()))

    def grade(self, sv: int) -> Grade:
        """Find how good an article a test makes.

        Args:
            sv: The test's success value (SV).

        Returns:
            "flawed", "sound" or "masterwork".
        """
        ladder = self.plan.ladder
        if sv >= ladder.masterwork:
            return "masterwork"
        return "sound" if sv >= ladder.sound else "flawed"

    def diamonds_for(self, sv: int) -> int:
        """Count the diamonds that a test earns.

        Args:
            sv: The test's success value (SV).

        Returns:
            The number of diamonds, which is 0 for anything less than a masterwork.
        """
        return max(0, min(sv - self.plan.ladder.masterwork + 1, self.plan.rules.masterwork.diamonds))

    def _test_need(self, test: str = "test", shift: str = "shift", reason: str = "") -> Need | None:
        plan = self.plan
        if test not in self.answers:
            reason = reason or f"for {plan.test.tested}, against {plan.target.eml}"
            return Roll(test, 1, plan.rules.test.die, reason)
        if plan.hands.fate and shift not in self.answers:
            question = f"The roll is {self.total(test)}. By how many steps does Fate or the GM shift it?"
            return Choice(shift, _SHIFTS, question)
        return None


class BenchJob(WorkshopJob):
    """A job whose diamonds are split between fine work and speed."""

    @property
    def diamonds(self) -> int:
        return self.diamonds_for(self.reading.sv)

    @property
    def successes(self) -> int:
        return sum(face <= self.plan.stars for face in self.answers.get("masterwork", ()))

    @property
    def hours_due(self) -> Fraction:
        if self.need is None:
            return self.result.hours
        # The test is made at the earliest possible finish, so that no hour is ever worked in vain.
        fine = self.plan.rules.masterwork
        return self.usual_hours * (1 - fine.fast_cut * min(fine.fast_diamonds, fine.diamonds))

    @property
    def expense(self) -> Expense:
        return self.plan.expense

    @property
    def materials_due(self) -> Fraction | None:
        plain = self.expense.materials
        if plain is None:
            return None
        return scaled(plain, self._materials_factors()) + self.plan.ingredients_cost

    @abstractmethod
    def _materials_factors(self) -> Factors: ...

    def throws(self, roll: Roll) -> Throws:
        return success_throws(roll, self.plan.stars) if roll.purpose == "masterwork" else super().throws(roll)

    def _diamond_need(self) -> Need | None:
        fine, diamonds = self.plan.rules.masterwork, self.diamonds
        if (most := min(diamonds, fine.fast_diamonds)) and "fast" not in self.answers:
            question = f"{counted(diamonds, 'diamond')} to spend. How many go on speed?"
            return Choice("fast", tuple(map(str, range(most + 1))), question, standing="fast")
        rolls = diamonds - self.total("fast")
        takes_rolls = self.plan.trade.masterwork_rolls or self.plan.activity != "craft"
        if rolls and takes_rolls and "masterwork" not in self.answers:
            reason = f"for masterwork, against {counted(self.plan.stars, 'star')}"
            return Roll("masterwork", rolls, fine.die, reason)
        return None

    def _luck_factors(self) -> Factors:
        delay = self.plan.ladder.failure_time if self.reading.level == "CF" else Fraction(1)
        speed = 1 - self.plan.rules.masterwork.fast_cut * self.total("fast")
        return [(delay, "critical failure"), (speed, "speed")]

    def _dice_working(self) -> list[Figure]:
        figures = [self.plan.target.working, *self.reading.working]
        faces = self.answers.get("masterwork", ())
        if self.diamonds:
            spent = f"{self.total('fast')} on speed, {len(faces)} on masterwork"
            figures.append(Figure("Diamonds", str(self.diamonds), spent))
        if self.diamonds and faces:
            rolled = f"{', '.join(map(str, faces))} against {counted(self.plan.stars, 'star')}"
            figures.append(Figure("Successes", str(self.successes), rolled))
        return figures

    def _materials_working(self, ruling: bool) -> list[Figure]:
        expense, plain = self.expense, self.plan.rules.coins.plain
        if expense.materials is None or self.result.materials is None:
            return []
        how = product_text(plain(expense.materials), expense.materials_how, self._materials_factors())
        if cost := self.plan.ingredients_cost:
            bought = f"{plain(cost)} for {listed(self.plan.recipe.ingredients)}"
            how = f"{plain(self.result.materials - cost)} ({how}) + {bought}" if expense.materials else bought
        return [Figure("Materials", plain(self.result.materials), how, ruling)]


def scaled(amount: Fraction, factors: Factors) -> Fraction:
    return prod((factor for factor, _ in factors if factor != 1), start=amount)


def product_text(amount: str, how: str, factors: Factors) -> str:
    """Write out how a figure was multiplied, like `240 h listed × 0.8 speed`."""
    terms = [f"× {show(factor)} {why}" for factor, why in factors if factor != 1]
    if not terms:
        return "as listed" if how == "listed" else how
    return " ".join([f"{amount} listed" if how == "listed" else f"{amount} ({how})", *terms])
