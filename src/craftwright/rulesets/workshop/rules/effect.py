"""Trades whose result is an effect worked out from the SV, such as a bonus or a Target Number."""

from pydantic import Field

from craftwright.core.model import Label, Model
from craftwright.core.numbers import show


class EffectRule(Model):
    """The SV gives a number, in place of a flawed, sound or masterwork result."""

    name: Label = Field(description="What the number is called, such as Strength.")
    lowest_sv: int | None = Field(
        default=None, ge=-100, le=100, description="Below this SV, nothing is made. Leave out for no limit."
    )
    use_die: int | None = Field(
        default=None,
        ge=2,
        le=100,
        description="Sides of a die rolled on use. At or under the number, it has its full effect.",
    )
    duds: bool | None = Field(
        default=None, description="Whether a critical failure marks them as possible duds."
    )

    def show(self, amount: int) -> str:
        """Return an amount with its name, like `Target Number 5`."""
        return f"{self.name} {show(amount)}"

    def chance_of_full(self, amount: int) -> float:
        """Return the chance that one use has its full effect."""
        if self.use_die is None:
            return 1.0
        return min(max(amount, 0), self.use_die) / self.use_die
