"""What someone is told when a proposal would no longer do what was agreed."""

from fractions import Fraction

import pytest

from craftwright.campaign.changes.differences import what_changed
from craftwright.campaign.state.effects import Effects, ItemEffect, JobEffect, JobSize
from tests.sketches import ANN, BO, CY


def vase(count, who=ANN, name="Vase", **fields):
    return ItemEffect(who=who, name=name, count=count, **fields)


def bow(change="starts", **fields):
    return JobEffect(who=ANN, name="Bow", change=change, **fields)


@pytest.mark.parametrize(
    ("proposed", "now", "said"),
    [
        ([vase(-1)], [vase(-2)], "take 2 × Vase, instead of Vase."),
        ([vase(2)], [vase(1)], "give Vase, instead of 2 × Vase."),
        ([], [vase(1)], "give Vase to Ann, instead of nothing."),
        ([vase(-1)], [], "take nothing, instead of Vase from Ann."),
        ([vase(-1)], [vase(-1, BO)], "take Vase from Bo, instead of Vase from Ann."),
        ([vase(-1), vase(1, BO)], [vase(-2), vase(2, BO)], "take 2 × Vase, instead of Vase."),
        ([vase(-1), vase(1, BO)], [vase(-1), vase(1, CY)], "give Vase to Cy, instead of Vase to Bo."),
        (
            [vase(1, state="intact", value_each=5)],
            [vase(1, state="dented", value_each=4)],
            "give Vase (dented), instead of Vase (intact).",
        ),
        (
            [vase(1, state="intact", value_each=5)],
            [vase(1, state="intact", value_each=4)],
            "give Vase (intact, worth 4 cp), instead of Vase (intact, worth 5 cp).",
        ),
        (
            [vase(-1)],
            [vase(1, name="Pot")],
            "take nothing, instead of Vase from Ann. It would now give Pot to Ann, instead of nothing.",
        ),
    ],
)
def test_other_items(sketch, proposed, now, said):
    assert what_changed(sketch, Effects(items=proposed), Effects(items=now)) == f"It would now {said}"


@pytest.mark.parametrize(
    ("job", "said"),
    [
        (bow(), "start"),
        (bow("changes"), "go on"),
        (bow("ends", count=2), "end (2 jobs)"),
        (bow(item_owner=BO, helpers=(BO, CY)), "start (for Bo, with Bo and Cy)"),
        (bow(size=JobSize()), "start"),
        (bow(size=JobSize(price=30)), "start (30 cp of work)"),
        (bow(size=JobSize(hours=12, cost_a_day=Fraction(5, 2))), "start (12 hours, 3 cp a day)"),
    ],
)
def test_other_jobs(sketch, job, said):
    same = JobEffect(who=BO, name="Axe", change="starts")
    without, with_it = Effects(jobs=[same]), Effects(jobs=[same, job])
    gained, lost = what_changed(sketch, without, with_it), what_changed(sketch, with_it, without)
    assert gained == f"Ann's work on Bow would now {said}. As proposed, it would be left alone."
    assert lost == f"Ann's work on Bow would now be left alone. As proposed, it would {said}."


@pytest.mark.parametrize(
    ("field", "proposed", "now", "said"),
    [
        ("materials", {ANN: -1}, {}, "Ann would now get 0 cp of materials, not give up 1 cp of materials."),
        ("materials", {}, {ANN: 2}, "Ann would now get 2 cp of materials, not get 0 cp of materials."),
        ("hours", {ANN: 3, BO: 1}, {ANN: -1, BO: 1}, "Ann would now save 1 hour, not spend 3 hours."),
        ("hours", {}, {ANN: 2}, "Ann would now spend 2 hours, not spend 0 hours."),
        ("most_hours", {ANN: 8}, {ANN: 9}, "It could now take more than the proposed 8 hours of Ann's time."),
        ("most_hours", {}, {BO: None}, "It could now take more than the proposed 0 hours of Bo's time."),
        ("coin", {ANN: 1}, {ANN: 2}, "It would no longer do just what was proposed."),
    ],
)
def test_other_figures(sketch, field, proposed, now, said):
    assert what_changed(sketch, Effects(**{field: proposed}), Effects(**{field: now})) == said


def test_no_more_than_three_changes_are_told(sketch):
    now = Effects(items=[vase(1, name=name) for name in "ABCD"])
    assert what_changed(sketch, Effects(), now).count("It would now") == 3


@pytest.mark.parametrize(
    ("effects", "people"),
    [
        (Effects(coin={ANN: Fraction(-1, 4), BO: 0, CY: 1}, materials={CY: -1}), [ANN, CY]),
        (Effects(hours={ANN: Fraction(1, 2), BO: 0, CY: -1}), [ANN]),
        (Effects(items=[vase(-1), vase(0, BO), vase(1, CY)]), [ANN]),
        (Effects(most_hours={BO: None, ANN: 1}, jobs=[bow()]), [BO, ANN]),
    ],
)
def test_who_gives_something_up(effects, people):
    assert effects.takes_from == people


@pytest.mark.parametrize(
    ("agreed", "now", "is_within"),
    [
        ({"most_hours": {ANN: 8}}, {"most_hours": {ANN: 8}}, True),
        ({"most_hours": {ANN: 8}}, {"most_hours": {ANN: 7}, "hours_over": {ANN: 1}}, True),
        ({"most_hours": {ANN: 8}}, {"most_hours": {ANN: 9}}, False),
        ({"most_hours": {ANN: 8}}, {"most_hours": {ANN: None}}, False),
        ({"most_hours": {ANN: None}}, {"most_hours": {ANN: None}}, True),
        ({}, {"most_hours": {ANN: 1}}, False),
        ({}, {"most_hours": {ANN: 0}}, True),
        ({"items": [vase(3, due=5)]}, {"items": [vase(1, due=6), vase(2, due=7)]}, True),
        ({"items": [vase(3, due=5)]}, {"items": [vase(2, due=5)]}, False),
        ({"coin": {ANN: -2}}, {"coin": {ANN: -1}}, False),
    ],
)
def test_agreement_covers_fewer_hours_and_other_due_days_and_nothing_else(agreed, now, is_within):
    assert Effects(**now).is_within(Effects(**agreed)) is is_within
