"""A game's coins. Amounts are exact numbers of the coin worth 1."""

import re
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import Self

from pydantic import ConfigDict, Field, RootModel, model_validator

from craftwright.core.errors import Ambiguous, KeysAtFault, quoted
from craftwright.core.model import Label, Model, Positive
from craftwright.core.numbers import Typed, measure, show, tidy

# 2/6 may be two shillings and sixpence; only a half or a quarter is surely a fraction.
_SLASHED = re.compile(r"\s*(?!1/2\s*$|[13]/4\s*$)\d+/\d+\s*")


def _int_if_whole(number: Fraction) -> Fraction | int:
    """Return a whole amount as an int, with which arithmetic is much quicker."""
    return number.numerator if number.denominator == 1 else number


class Coin(Model):
    value: Positive = Field(description="Its worth in the coin whose value is 1.")
    names: tuple[Label, ...] = Field(default=(), description="Other words that players type for it.")
    shown: str | None = Field(
        default=None,
        pattern=r"^[^{}\x00-\x1f]*\{\}[^{}\x00-\x1f]*$",
        max_length=20,
        description="How an amount is written, with {} for the number. Without it, the coin is only read.",
    )


class Coinage(RootModel[dict[Label, Coin]]):
    """Coins by their symbols."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if sum(coin.value == 1 and coin.shown is not None for coin in self.root.values()) != 1:
            raise KeysAtFault("Exactly one coin must have value = 1 and a {} form.", "shown")
        spellings = [tidy(word) for symbol, coin in self.root.items() for word in {symbol, *coin.names}]
        if twice := {word for word in spellings if spellings.count(word) > 1}:
            raise ValueError(f"Two coins answer to {quoted(min(twice))}. Rename one.")
        return self

    @cached_property
    def units(self) -> dict[str, Fraction]:
        """The worth of every word that names a coin."""
        return {tidy(word): c.value for symbol, c in self.root.items() for word in (symbol, *c.names)}

    def payable(self, cost: Fraction) -> Fraction:
        """Round a cost up to the smallest coin. Money received is a negative cost, and so is rounded down."""
        return ceil(cost / self._smallest) * self._smallest

    def receivable(self, amount: Fraction) -> Fraction:
        """Return an amount that someone receives, rounded down to the smallest coin."""
        return -self.payable(-amount)

    def estimate(self, cost: float) -> str:
        """Write a likely cost in coins that exist: the nearest amount that someone could really pay."""
        if cost >= 10:
            return self.show(round(cost))
        count = max(round(cost / self._smallest), 1 if cost > 0 else 0)
        return self.show(count * self._smallest)

    @cached_property
    def _smallest(self) -> Fraction:
        return min(coin.value for coin in self.root.values())

    @cached_property
    def symbol(self) -> str:
        """The symbol of the coin that amounts are counted in."""
        return next(symbol for symbol, coin in self.root.items() if coin.value == 1 and coin.shown)

    @cached_property
    def _forms(self) -> list[tuple[Fraction | int, str]]:
        coins = [coin for coin in self.root.values() if coin.value >= 1]
        forms = [(_int_if_whole(coin.value), coin.shown) for coin in coins if coin.shown]
        return sorted(forms, reverse=True)

    @cached_property
    def example(self) -> str:
        # A pack lists its everyday coins first.
        largest, coin = max(list(self.root.items())[:3], key=lambda entry: entry[1].value)
        form = coin.shown or "{} " + largest
        small = self.plain(5)
        return small if largest == self.symbol else f"{small} or {form.format(3)} {small}"

    def read(self, amount: Typed, bare: Fraction = Fraction(1)) -> Fraction:
        """Read money as players write it. A number with no coin counts in units of `bare`."""
        if isinstance(amount, str) and _SLASHED.fullmatch(amount):
            cause = f"{quoted(amount)} could be a fraction or two kinds of coin."
            raise Ambiguous(cause, f"Write it like {self.example}.")
        return measure(amount, self.units, bare, "money", self.example)

    def show(self, amount: Fraction | int | float) -> str:
        """Write an amount in the game's coins. A float is an estimate, and is rounded to suit."""
        if not isinstance(amount, int | float):
            amount = _int_if_whole(amount)
        if amount < 0:
            return "−" + self.show(-amount)
        if isinstance(amount, float):
            amount = round(amount, 0 if amount >= 10 else 1 if amount >= 2 else 2)
        elif amount and amount < 1 and show(amount) == "0":
            return f"under {self.plain(0.01)}"
        parts: list[str] = []
        for value, form in self._forms[:-1]:
            # A coin between two others is written even when there are none: £1 10d reads as £1 10s.
            if (count := int(amount // value)) or (parts and amount):
                parts.append(form.format(show(count)))
                amount -= count * value
        if amount or not parts:
            parts.append(self.plain(amount))
        return " ".join(parts)

    def plain(self, amount: Fraction | int | float) -> str:
        """Write an amount in the base coin alone, like `250d`, for use in a sum."""
        return self._forms[-1][1].format(show(amount))
