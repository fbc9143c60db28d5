"""A wish list as people write it: `2 x bow=60 (mint, make only, for Mira)`, or the name of a set."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import ceil

from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.goods.want_text import EXAMPLE, WantReader
from craftwright.campaign.state.records import Want, WantSet
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, Malformed, Refusal, TooLarge, about, quoted
from craftwright.core.model import Document
from craftwright.core.names import key

MAX_JOBS = 60


def sets(view: View) -> dict[str, tuple[str, ...]]:
    """Return the pack's sets and the campaign's own, which replace any of the pack's with the same name."""
    found = [*view.rules.sets.items(), *((each.name, each.wants) for each in view.all(WantSet))]
    return dict({key(name): (name, wants) for name, wants in found}.values())


def want_reader(view: View) -> WantReader:
    """Return a reader of wish-list lines that knows this campaign's articles, sets and people."""
    known = {key(name) for name in sets(view)}

    def is_known(name: str) -> bool:
        return bool(view.pack.listed(name) or key(name) in known or view.pack.also_called(name))

    def is_holder(name: str) -> bool:
        try:
            view.holder(name)
        except Refusal:
            return False
        return True

    return WantReader(is_known, is_holder)


def _expanded(view: View, texts: Iterable[str]) -> Iterator[tuple[str, Document]]:
    """Yield each line with its parts. A set's name is replaced by the lines that it holds."""
    known, reader = {key(name): wants for name, wants in sets(view).items()}, want_reader(view)
    for text in texts:
        fields = reader.read(text)
        if "price_is_for" in fields and "price" not in fields:
            raise Malformed(f"{quoted(text)} has no price.", EXAMPLE)
        if "price" in fields or view.pack.listed(fields["name"]) or key(fields["name"]) not in known:
            yield text, fields
            continue
        shared = {field: value for field, value in fields.items() if field not in ("name", "count")}
        for _ in range(min(fields.get("count", 1), MAX_JOBS + 1)):
            yield from ((member, reader.read(member) | shared) for member in known[key(fields["name"])])


def _price_for_one_job(view: View, price: Fraction, is_for: str | None, batch: int, jobs: int) -> Fraction:
    if is_for == "each":
        return price * batch
    if is_for != "all":
        return price
    if view.rules.rounded(price / jobs) != price / jobs:
        cause = f"{view.rules.coins.show(price)} does not divide evenly among {jobs}."
        raise Illegal(cause, "Give the price of one.")
    return price / jobs


def _price_note(view: View, text: str, want: Want, price: Fraction, jobs: int) -> str:
    """Say how a price was read, where it could have been for each thing or for all of them."""
    each, in_all = view.rules.coins.show(price), view.rules.coins.show(price * jobs)
    unit = "each" if want.count == 1 else f"for each batch of {want.count}"
    return (
        f"{quoted(text)} is read as {jobs * want.count:,} × {want.name} at {each} {unit}, "
        f"which makes {in_all}. If {each} is the price of them all, write “in all” after it."
    )


def check_size(jobs: int) -> None:
    if jobs > MAX_JOBS:
        raise TooLarge(
            f"A plan is for at most {MAX_JOBS} jobs' worth of things.", "Plan it in parts.", "wants"
        )


def read_wish_list(view: View, texts: Iterable[str]) -> tuple[list[Want], list[str]]:
    """Read a wish list.

    Returns:
        One want for each job that it would take to make everything, in the order given, and a note on
        each line that could have been meant in another way.
    """
    wants: list[Want] = []
    notes: list[str] = []
    with about("wants"):
        for text, fields in _expanded(view, texts):
            count, owner = fields.pop("count", None), fields.pop("owner", None)
            is_for, bracket = fields.pop("price_is_for", None), fields.pop("bracket", None)
            if "price" in fields:
                fields["price"] = view.rules.price(fields["price"])
            want = bench_of(view).outfitter.resolved(
                view, Want(owner=owner and view.holder(owner).id, **fields)
            )
            jobs = ceil((count or want.count) / want.count)
            check_size(len(wants) + jobs)
            if want.price is not None:
                price = _price_for_one_job(view, want.price, is_for, want.count, jobs)
                want = want.model_copy(update={"price": price})
                if jobs > 1 and not is_for:
                    notes.append(_price_note(view, text, want, price, jobs))
            if bracket:
                notes.append(f"In {quoted(text)}, “({bracket})” is read as part of the name.")
            wants += [want] * jobs
    return wants, list(dict.fromkeys(notes))


def read_wants(view: View, texts: Iterable[str]) -> list[Want]:
    """Return one want for each job that it would take to make them all, in the order given."""
    return read_wish_list(view, texts)[0]
