"""What a command does to people's coin, hours, items and jobs, as plain data.

A proposal stores its effects, so these classes are part of the file format. People are given by id.
"""

from collections import Counter
from fractions import Fraction
from typing import Literal

from craftwright.core.model import Exact, Model, Signed


class ItemEffect(Model):
    """Someone gains identical items, or loses them if `count` is negative.

    An item that only changes, such as one that is mended, is a loss in its old state and a gain in its new.
    `due` is the promised day of an item on order.
    """

    who: str
    name: str
    count: int
    state: str = ""
    value_each: Exact | None = None
    due: int | None = None


class JobSize(Model):
    """How big a job is, as far as that is known before any dice are rolled."""

    price: Exact | None = None
    hours: Exact | None = None
    cost_a_day: Exact = Fraction(0)


class JobEffect(Model):
    """A job that starts, changes or ends. `item` names an item that it works on, which is `item_owner`'s.

    A job that starts `again` had ended, and is taken up where it then stands.
    One that is `taken_over` ends for one crafter and starts for another.
    """

    who: str
    name: str
    change: Literal["starts", "changes", "ends"]
    count: int = 1
    helpers: tuple[str, ...] = ()
    size: JobSize | None = None
    taken_over: bool = False
    item: str | None = None
    item_owner: str | None = None
    again: bool = False


class Effects(Model):
    """Everything that a command is certain to do, and the limits on what its dice may add.

    `coin` and `materials` are what each purse gains. `hours` is the time that each person spends.
    `most_hours` is the most further time that it can take from each, or None where nothing limits that.
    `hours_over` is the part of any hours saved that lies in the past, and so cannot be used again.
    """

    coin: dict[str, Signed] = {}
    materials: dict[str, Signed] = {}
    hours: dict[str, Signed] = {}
    hours_over: dict[str, Exact] = {}
    most_hours: dict[str, Exact | None] = {}
    items: tuple[ItemEffect, ...] = ()
    jobs: tuple[JobEffect, ...] = ()
    dice_decide: bool = False

    @property
    def takes_from(self) -> list[str]:
        """Everyone who gives something up, or whose job or item is touched."""
        people = [
            *(who for purse in (self.coin, self.materials) for who, change in purse.items() if change < 0),
            *(who for who, hours in self.hours.items() if hours > 0),
            *self.most_hours,
            *(item.who for item in self.items if item.count < 0),
            *(job.who for job in self.jobs),
        ]
        return list(dict.fromkeys(people))

    def asks_longer_of(self, agreed: "Effects") -> list[str]:
        """Return everyone of whom these effects may take more hours than the agreed limit."""
        return [
            who
            for who, hours in self.most_hours.items()
            if (limit := agreed.most_hours.get(who, 0)) is not None and (hours is None or hours > limit)
        ]

    def is_within(self, agreed: "Effects") -> bool:
        """Return whether these are the agreed effects. They may take fewer hours, or have other due days."""
        may_differ = {"most_hours": agreed.most_hours, "hours_over": agreed.hours_over}
        is_same = self._undated().model_copy(update=may_differ) == agreed._undated()
        return is_same and not self.asks_longer_of(agreed)

    def _undated(self) -> "Effects":
        counts = Counter[ItemEffect]()
        for item in self.items:
            counts[item.model_copy(update={"due": None, "count": 1})] += item.count
        items = tuple(item.model_copy(update={"count": count}) for item, count in counts.items())
        return self.model_copy(update={"items": items})
