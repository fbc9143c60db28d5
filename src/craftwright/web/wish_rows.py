"""The wish list as rows of a form, to and from the lines of text that the planner reads."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.commands.wants import check_size, read_wish_list, sets, want_reader
from craftwright.campaign.state.view import View
from craftwright.core.errors import Malformed, Refusal, quoted
from craftwright.core.names import key, label
from craftwright.web.forms import Fields

_PARTS = ("name", "count", "quality", "owner", "price", "price_is_for", "make_only")
_NAME_FIELD = re.compile(r"wish\.(\d{1,6})\.name")


@dataclass(frozen=True)
class WantRow:
    """One thing that is wanted, as typed. Each part is a field of the form."""

    name: str
    count: str = "1"
    quality: str = ""
    owner: str = ""
    price: str = ""
    price_is_for: str = ""
    make_only: str = ""

    @property
    def line(self) -> str:
        """The row as a line of a wish list. Its name is quoted, so that no part of it is read as a count."""
        price = f"={self.price} {'in all' if self.price_is_for == 'all' else self.price_is_for}"
        tags = [self.quality, self.make_only and "make only", self.owner and f"for {self.owner}"]
        conditions = f" ({', '.join(filter(None, tags))})" if any(tags) else ""
        return f'{self.count} x "{self.name}"{price.rstrip() if self.price else ""}{conditions}'


@dataclass
class ShownRow:
    """A row, with the choices to offer in it and whatever is wrong with it."""

    row: WantRow
    qualities: dict[str, str] = field(default_factory=dict)
    holds: list[str] = field(default_factory=list)
    needs_price: bool = False
    refusal: Refusal | None = None


def posted_rows(fields: Fields) -> list[WantRow]:
    """Return the rows that a form sent, in their order."""
    numbers = [found[1] for name in fields if (found := _NAME_FIELD.fullmatch(name))]
    check_size(len(numbers) - 1)  # One too many can still be drawn, and so removed.
    return [WantRow(*(str(fields.get(f"wish.{n}.{part}", "")).strip() for part in _PARTS)) for n in numbers]


def rows_of(view: View, lines: Iterable[str]) -> list[WantRow]:
    """Return a row for each line of a list that was kept, or that came in a link."""
    reader, rows = want_reader(view), []
    for line in lines:
        try:
            parts = reader.read(line)
            owner = view.holder(parts["owner"]).id if "owner" in parts else ""
        except Refusal:
            rows.append(WantRow(line, price_is_for="each"))
            continue
        row = new_row(view, parts["name"])
        quality = f"quality {parts['quality']}" if "quality" in parts else ""
        # A price with nothing after it is the price of one batch, which is usually one thing.
        price_is_for = parts.get("price_is_for", "each" if row.count == "1" or "price" not in parts else "")
        rows.append(
            replace(
                row,
                count=str(parts.get("count", row.count)),
                quality="mint" if parts.get("mint") else quality,
                owner=owner,
                price=parts.get("price", ""),
                price_is_for=price_is_for,
                make_only="on" if parts.get("make_only") else "",
            )
        )
    return rows


def new_row(view: View, name: str) -> WantRow:
    """Return a row for one of this thing, or for one batch if it is made in batches."""
    if article := view.pack.listed(name):
        batch = view.bench.ruleset.entry(view.rules, article).batch
        return WantRow(article.name, str(batch), price_is_for="each")
    return WantRow(label(name), price_is_for="each")


def shown_row(view: View, row: WantRow) -> ShownRow:
    """Return what the page needs to draw a row, having checked the row by itself."""
    shown, outfitter = ShownRow(row), bench_of(view).outfitter
    members = {key(name): lines for name, lines in sets(view).items()}.get(key(row.name), ())
    is_listed = bool(view.pack.listed(row.name) or view.pack.also_called(row.name))
    shown.holds = [] if is_listed else [member.name for member in rows_of(view, members)]
    shown.needs_price = not (is_listed or shown.holds)
    first, *others = (outfitter.qualities(view, name) for name in shown.holds or [row.name])
    shown.qualities = {each: text for each, text in first.items() if all(each in other for other in others)}
    if row.quality:
        shown.qualities.setdefault(row.quality, row.quality.capitalize())
    try:
        if not re.fullmatch(r"[0-9]{1,6}", row.count) or not int(row.count):
            raise Malformed(
                f"{quoted(row.count)} is not a count.", "Give a whole number, 1 or more.", "count"
            )
        if shown.needs_price and not row.price:
            raise Malformed(f"{quoted(row.name)} has no listed price.", "Say what one costs to buy.", "price")
        read_wish_list(view, [row.line])
    except Refusal as refusal:
        shown.refusal = refusal
    return shown
