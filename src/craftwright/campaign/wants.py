"""A wish list as people write it: `2 x bow=60 (mint, make only, for Mira)`, or the name of a set."""

import re
from collections.abc import Iterable, Iterator
from math import ceil

from craftwright.campaign.records import Want, WantSet
from craftwright.campaign.view import View
from craftwright.core.errors import Malformed, TooLarge, about, quoted
from craftwright.core.model import Document
from craftwright.core.names import key

MAX_JOBS = 60
_COUNT = re.compile(r"(\d{1,6}) ?[x×] (.+)", re.IGNORECASE)
_TAGS = re.compile(r"(.+?) ?\(([^()]*)\)")
_EXAMPLE = "Write it like: 2 x bow=60 (mint, make only, for Mira), or: dagger (quality 12)."


def _tag(text: str) -> Document | None:
    lowered = text.lower()
    if lowered in ("make only", "make-only", "make"):
        return {"make_only": True}
    if lowered == "mint":
        return {"mint": True}
    if quality := re.fullmatch(r"quality[ =]?(\+?\d{1,3})|(\+\d)( quality)?", lowered):
        return {"quality": quality[1] or quality[2]}
    return {"owner": text[4:]} if lowered.startswith("for ") else None


def _fields(view: View, text: str) -> Document:
    name, fields = " ".join(text.split()), Document()
    if counted := _COUNT.fullmatch(name):
        name, fields["count"] = counted[2], int(counted[1])
    if (tagged := _TAGS.fullmatch(name)) and not view.pack.listed(name):
        name, tags = tagged[1], [(tag, _tag(tag.strip())) for tag in tagged[2].split(",")]
        if unknown := [tag for tag, read in tags if read is None]:
            raise Malformed(
                f"{quoted(unknown[0].strip())} is not something to ask of {quoted(name)}.", _EXAMPLE
            )
        fields |= {field: value for _, read in tags for field, value in (read or {}).items()}
    name, has_price, price = (part.strip() for part in name.partition("="))
    if not name or fields.get("count") == 0:
        raise Malformed(f"{quoted(text)} names nothing.", _EXAMPLE)
    return fields | {"name": name} | ({"price": view.rules.price(price)} if has_price else {})


def sets(view: View) -> dict[str, tuple[str, ...]]:
    """The pack's sets, and then the campaign's own, which come first where a name is in both."""
    found = [*view.rules.sets.items(), *((each.name, each.wants) for each in view.all(WantSet))]
    return dict({key(name): (name, wants) for name, wants in found}.values())


def _expanded(view: View, texts: Iterable[str]) -> Iterator[Document]:
    known = {key(name): wants for name, wants in sets(view).items()}
    for fields in (_fields(view, text) for text in texts):
        if "price" in fields or view.pack.listed(fields["name"]) or key(fields["name"]) not in known:
            yield fields
            continue
        shared = {field: value for field, value in fields.items() if field not in ("name", "count")}
        for _ in range(min(fields.get("count", 1), MAX_JOBS + 1)):
            yield from (_fields(view, member) | shared for member in known[key(fields["name"])])


def read_wants(view: View, texts: Iterable[str]) -> list[Want]:
    """One want for each job that it would take to make them all, in the order given."""
    wants: list[Want] = []
    with about("wants"):
        for fields in _expanded(view, texts):
            count, owner = fields.pop("count", None), fields.pop("owner", None)
            want = view.bench.outfitter.resolved(view, Want(owner=owner and view.holder(owner).id, **fields))
            if len(wants) + (jobs := ceil((count or want.count) / want.count)) > MAX_JOBS:
                raise TooLarge(
                    f"A plan is for at most {MAX_JOBS} jobs' worth of things.", "Plan it in parts."
                )
            wants += [want] * jobs
    return wants
