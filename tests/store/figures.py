"""A campaign's figures without its wording, for comparing with what an older version recorded."""

import csv
import io
from collections import Counter
from fractions import Fraction

WORDING = {
    "card",
    "detail",
    "text",
    "question",
    "terms",
    "progress",
    "abilities",
    "waits",
    "waits_for",
    "marks",
}


def without_wording(value):
    if isinstance(value, dict):
        return {key: without_wording(each) for key, each in value.items() if key not in WORDING}
    if isinstance(value, list):
        return [without_wording(each) for each in value]
    return value


def figures(game):
    """The status, the items and the ledger's totals, with an entry for each character and item."""
    status = without_wording(game.status(forecasts=False).model_dump(mode="json"))
    items = without_wording(game.items().model_dump(mode="json"))["items"]
    # Which answers are shown depends on who has seen them. The log holds them all.
    del status["answers"], status["version"]
    characters, totals = status.pop("characters"), Counter()
    for _, _, holder, what, amount, *_ in list(csv.reader(io.StringIO(game.ledger())))[1:]:
        totals[f"{holder}: {what}"] += Fraction(amount)
    return {
        **status,
        **{character["name"]: character for character in characters},
        "items": [item["number"] for item in items],
        **{f"item {item['number']}": item for item in items},
        "ledger": {account: float(total) for account, total in totals.items()},
    }


def outline(game):
    """One line that sums the campaign up, cheaply enough to take after every undo."""
    status = game.status(forecasts=False)
    people = status.characters
    coin, materials, hours = (
        sum(getattr(person, key) for person in people) for key in ("coin", "materials", "hours_worked")
    )
    return (
        f"day {status.day}, {len(people)} people, {coin} coin, {materials} materials, {hours} h, "
        f"{sum(len(person.jobs) for person in people)} jobs, {len(game.items().items)} items, "
        f"{len(status.prompts)} prompts, {len(status.proposals)} proposals, {status.pack}"
    )


def narrowed(found, recorded):
    """`found` without the keys that have been added since `recorded`."""
    if isinstance(found, dict) and isinstance(recorded, dict):
        return {key: narrowed(found[key], recorded[key]) for key in recorded if key in found}
    if isinstance(found, list) and isinstance(recorded, list) and len(found) == len(recorded):
        return [narrowed(*pair) for pair in zip(found, recorded, strict=True)]
    return found


def comparable(figures):
    """The figures without a proposal's wording, or a stack's salvage, which is now given for one item."""
    if isinstance(figures, list):
        return [comparable(each) for each in figures]
    if not isinstance(figures, dict):
        return figures
    left_out = {"detail"} if "needs" in figures else set()
    if figures.get("count", 1) != 1:
        left_out.add("salvage")
    return {key: comparable(each) for key, each in figures.items() if key not in left_out}


def assert_holds(found, recorded):
    found, recorded = comparable(found), comparable(recorded)
    # pytest explains a failed assert only in test modules, so this one names what differs.
    found = narrowed(found, recorded)
    differing = {key: (found.get(key), value) for key, value in recorded.items() if found.get(key) != value}
    assert found == recorded, f"Found, and recorded: {differing}"
