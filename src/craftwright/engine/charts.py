"""Distributions as a player wants to see them: percentiles and a chart."""

from collections.abc import Callable, Mapping
from itertools import count
from math import ceil, floor

from craftwright.core.calendar import Calendar
from craftwright.core.card import Bar, Chart, Table
from craftwright.core.numbers import show
from craftwright.engine.distribution import Distribution

PERCENTILES = (10, 25, 50, 75, 90, 99)
_BARS = 12


def percentiles(distribution: Distribution) -> dict[int, float]:
    return {percent: distribution.percentile(percent) for percent in PERCENTILES}


def percentile_table(columns: Mapping[str, tuple[Distribution, Callable[[float], str]]]) -> Table:
    rows = tuple((f"{p}%", *(text(d.percentile(p)) for d, text in columns.values())) for p in PERCENTILES)
    return Table("At most", ("How often", *columns), rows)


def chart(
    title: str,
    axis: str,
    distribution: Distribution,
    scale: int = 1,
    text: Callable[[float], str] | None = None,
) -> Chart:
    """Build a bar chart with a bar for each value or, if there are many, for each range of values."""
    if len(distribution.values) <= _BARS:
        axis = "Amount" if text else axis
        text = text or (lambda v: f"{round(v / scale, 2):,.12g}".replace("-", "−"))
        pairs = zip(distribution.values, distribution.chances, strict=True)
        return Chart(title, axis, tuple(Bar(text(v), p) for v, p in pairs if p > 1e-12))
    low, high = (distribution.percentile(percent) / scale for percent in (0.5, 99.5))
    width = next(w for n in count() for w in (10**n, 2 * 10**n, 5 * 10**n) if high - low < w * (_BARS - 1))
    tops = [step * width for step in range(ceil(low / width), floor(high / width) + 2)]
    tops = tops[:-1] if len(tops) > 1 and tops[-2] >= high else tops
    bars, below = [], 0.0
    for top in tops:
        chance = (1.0 if top == tops[-1] else distribution.at_most(top * scale)) - below
        label = show(top) if width == 1 else f"{show(top - width + 1)}–{show(top)}"
        if top == tops[0] and distribution.values[0] / scale <= top - width:
            label = f"≤ {show(top)}"
        if top == tops[-1] and distribution.values[-1] / scale > top:
            label = f"{show(top - width + 1)}+"
        bars.append(Bar(label, max(chance, 0.0)))
        below += chance
    return Chart(title, axis, tuple(bars))


def time_chart(hours: Distribution, calendar: Calendar) -> Chart:
    spread = hours.percentile(99.5) - hours.percentile(0.5)
    in_days = (hours.values[0] if len(hours.values) <= _BARS else spread / 2.5) >= 2 * calendar.day_hours
    return chart("Time", "Days" if in_days else "Hours", hours, calendar.day_hours if in_days else 1)
