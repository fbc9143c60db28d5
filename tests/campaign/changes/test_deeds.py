"""How the log and undo sum a command up."""

from fractions import Fraction

import pytest

from craftwright.campaign.changes.deeds import Deed, deeds_of, name_for_undo, payments
from craftwright.campaign.state.events import Correction, Event, Move, Throw
from tests.sketches import ANN, BO, CY

ROLL = Throw("attempt", (4, 4), "typed", ANN)


def event(kind, job=1, who=(ANN,), day=1, **fields):
    """Jobs 1 and 2 are Ann's bows, 3 is her axe and 4 is Bo's bow. The start of job 9 was undone."""
    return Event(kind, f"The {kind} of {job}.", day, who=who, job=job and f"job:{job}", **fields)


def stint(hours, job=1, **fields):
    return event("stint", job, hours=Fraction(hours), **fields)


@pytest.fixture
def told(sketch):
    for name, owner in (("Bow", ANN), ("Bow", ANN), ("Axe", ANN), ("Bow", BO)):
        sketch.new_job(name, owner=owner)
    return lambda *events: deeds_of(sketch, events)


@pytest.mark.parametrize(
    ("events", "text", "work"),
    [
        ([stint(2), event("mishap"), stint(3)], "Ann works 5 hours on Bow.", "5 hours of work on Bow"),
        ([stint(2), stint(3, 2)], "Ann works 5 hours on 2 × Bow.", "5 hours of work on 2 × Bow"),
        ([stint(2), event("finish")], "The finish of 1.", "2 hours of work on Bow"),
        (
            [stint(2), event("finish"), stint(1, 2)],
            "Ann works 3 hours on Bow, and finishes 1.",
            "3 hours of work on 2 × Bow",
        ),
        (
            [stint(2, who=(ANN, BO, CY))],
            "Ann works 2 hours on Bow, with Bo and Cy.",
            "2 hours of work on Bow",
        ),
        (
            [event("roll", who=(CY,)), event("roll"), stint(2, who=(BO, ANN))],
            "Ann works 2 hours on Bow, with Cy and Bo.",
            "2 hours of work on Bow",
        ),
        (
            [stint(1, who=(BO,)), stint(1, who=(CY,)), stint(1)],
            "Ann works 3 hours on Bow, with Bo and Cy.",
            None,
        ),
        ([event("roll", throw=ROLL)], "Ann carries on with Bow.", "rolls and choices on Bow"),
        ([event("wait")], "Ann gets ready to work on Bow.", "order to work on Bow"),
        ([stint(2, 9)], "Ann works 2 hours on a job that was later undone.", None),
    ],
)
def test_work_on_jobs_of_one_name_is_one_deed(told, events, text, work):
    (deed,) = told(*events)
    assert (deed.text, list(deed.events)) == (text, events)
    assert work is None or deed.work == f"Ann's {work}"


@pytest.mark.parametrize(
    ("events", "texts"),
    [
        ([event("start")], ["Ann takes on Bow."]),
        ([event("start", who=(ANN, BO)), event("start", 2)], ["Ann takes on 2 × Bow, with Bo."]),
        (
            [event("start"), event("start", 3), event("start", 4, (BO,))],
            ["Ann takes on Bow.", "Ann takes on Axe.", "Bo takes on Bow."],
        ),
        ([event("start", 9), event("start", 8)], ["The start of 9.", "The start of 8."]),
        ([event("payment"), event("payment")], ["The payment of 1.", "The payment of 1."]),
        ([stint(1), event("sell")], ["Ann works 1 hour on Bow.", "The sell of 1."]),
        ([event("wait", None)], ["The wait of None."]),
        ([event("sell"), event("wait", None)], ["The sell of 1."]),
        ([stint(1), event("correction", correction=Correction((1,)))], ["The correction of 1."]),
    ],
)
def test_everything_else_is_told_in_order(told, events, texts):
    assert [deed.text for deed in told(*events)] == texts


def test_a_deed_is_dated_by_its_last_day(told):
    assert told(stint(1, day=3), stint(1, day=2))[0].day == 3


@pytest.mark.parametrize(
    ("works", "named"),
    [
        ([""], "“The deed”"),
        (["", ""], "“The summary”"),
        (["", "A"], "A"),
        ("ABC", "A, B and C"),
        ("ABCD", "A, B and the work on 2 other jobs"),
        ("ABCDEFG", "A, B and the work on 5 other jobs"),
    ],
)
def test_undo_names_at_most_three_things(works, named):
    assert name_for_undo([Deed("The deed.", (), work) for work in works], "The summary.") == named


@pytest.mark.parametrize(
    ("moves", "said"),
    [
        ([("coin", 1, "sales")], ["Ann gets 1 cp (sales)."]),
        ([("coin", -1, "rent"), ("coin", -2, "rent")], ["Ann pays 3 cp (rent)."]),
        ([("coin", -1, "rent"), ("coin", 1, "rent"), ("coin", 2, "gift")], ["Ann gets 2 cp (gift)."]),
        ([("coin", -2, "materials")], ["Ann pays 2 cp (materials)."]),
        ([("materials", -2, "materials"), ("source:1", -1, "materials")], ["Ann uses 3 cp of materials."]),
        ([("materials", -2, "waste")], ["Ann uses 2 cp of materials (waste)."]),
        (
            [("coin", 1, "undo"), ("materials", -1, "undo")],
            ["Ann gets back 1 cp.", "Ann gives up 1 cp of materials."],
        ),
        ([("coin", 1, "redo")], ["Ann gets 1 cp."]),
    ],
)
def test_payments_are_added_up_by_purse_and_reason(sketch, moves, said):
    assert payments(sketch, [Move(ANN, what, Fraction(amount), why) for what, amount, why in moves]) == said
