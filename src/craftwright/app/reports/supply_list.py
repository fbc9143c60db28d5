"""A planned job's ingredients and tools as a checklist, for the pages and Discord."""

from dataclasses import dataclass

from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.commands.jobs import BaseStart, Begin
from craftwright.campaign.goods.supplies import where_to_get
from craftwright.campaign.state.view import View


@dataclass(frozen=True)
class SupplyLine:
    """One ingredient or tool. `advice` says where to get it, and is empty if the crafter has enough."""

    name: str
    is_tool: bool
    needed: int
    held: int
    advice: str


@dataclass(frozen=True)
class SupplyList:
    """What a job needs. `price` is that of buying all that is missing, or "" if that cannot be done."""

    lines: tuple[SupplyLine, ...] = ()
    price: str = ""

    @property
    def is_short(self) -> bool:
        return any(line.advice for line in self.lines)


def supply_list(view: View, command: Begin) -> SupplyList:
    """Return what the jobs that a command would start need, against what their crafter has."""
    own = bench_of(view).command(command.verb, command)
    if not isinstance(own, BaseStart):
        return SupplyList()
    lack = own.shortfall(view)
    lines = tuple(
        SupplyLine(s.name, s.is_tool, s.needed, s.held, where_to_get(view, s) if s.missing else "")
        for s in lack.supplies
    )
    return SupplyList(lines, view.rules.coins.show(lack.cost) if lack and lack.cost is not None else "")
