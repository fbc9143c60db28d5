"""Carrying out an order to work, with a ruleset whose jobs do just what a test says."""

from fractions import Fraction

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.state.records import Order
from craftwright.campaign.work import orders
from craftwright.campaign.work.stint import Halt, Stint, WorkSession
from craftwright.core.dice import Cup
from craftwright.core.needs import Choice, Roll
from tests.sketches import ANN, BO, CY, refusal

ROLL, CHOICE = Roll("test", 2, 6, "to try"), Choice("pace", ("0", "1"), "How fast?")
STUCK, HOLDS = Halt(cw.Illegal("Stuck.")), Halt(cw.Illegal("No time."), holds=True)
WAITS = Halt(cw.Illegal("Waits."), waits=True)


def order(**fields):
    return Order(**{"period": "1/0"} | fields)


class Script(WorkSession):
    """Each time that a job is worked it ends in the next of its `halts`. With none left, it is finished."""

    def __init__(self, sketch, halts=None):
        super().__init__(sketch, self._work)
        self.halts, self.worked, self.stints = halts or {}, [], []

    def _work(self, draft, record, stint):
        self.worked.append(int(record.number))
        self.stints.append(stint)
        if halts := self.halts.get(int(record.number)):
            return halts.pop(0)
        draft.change(record, gone=True)
        draft.note("finish", "Finished.", record.owner)
        return None

    def crafter(self, first="", **fields):
        return orders.work_crafter(self, self.draft.character("Ann"), order(**fields), Cup(), first)


@pytest.mark.parametrize(
    ("jobs", "halts", "asked", "worked", "ending"),
    [
        ([{}, {}], {}, {}, [1, 2], Halt()),
        ([{}, {}, {}], {}, {"job": "job:2"}, [2], Halt()),
        ([{}, {}, {}], {}, {"last_job": 2}, [1, 2], Halt()),
        ([{}, {}], {}, {"first": "job:2"}, [2, 1], Halt()),
        ([{}, {}], {1: [Halt()]}, {}, [1], Halt()),
        ([{}, {}], {1: [HOLDS]}, {}, [1], HOLDS),
        ([{}, {}], {1: [STUCK]}, {}, [1, 2, 1], Halt()),
        ([{}, {"queued": True}], {1: [STUCK]}, {}, [1], STUCK),
        ([{"priority": 1}, {"queued": True}], {1: [HOLDS, HOLDS]}, {}, [1, 2, 1], HOLDS),
        ([{}, {}], {1: [STUCK], 2: [WAITS]}, {}, [1, 2], WAITS),
    ],
)
def test_the_order_in_which_a_crafters_jobs_are_tried(sketch, jobs, halts, asked, worked, ending):
    for fields in jobs:
        sketch.new_job(**fields)
    script = Script(sketch, {number: list(each) for number, each in halts.items()})
    assert (script.crafter(**asked), script.worked) == (ending, worked)


@pytest.mark.parametrize(("activity", "ranks"), [("gather", [0, 1]), ("craft", [1, 2])])
def test_a_job_that_yields_materials_moves_ahead_of_one_that_is_stuck(sketch, activity, ranks):
    sketch.new_job(), sketch.new_job(activity=activity)
    Script(sketch, {1: [STUCK], 2: [Halt()]}).crafter()
    assert [job.rank for job in sketch.jobs()] == ranks


@pytest.mark.parametrize(
    ("prefers", "virtual_only", "waiting", "asked", "is_real"),
    [
        (False, False, None, {}, False),
        (True, False, None, {}, True),
        (True, True, None, {}, False),
        (True, False, None, {"seed": 0}, False),
        (True, False, None, {"real": False}, False),
        (False, False, order(), {}, False),
        (False, False, order(real=True), {"hours": 1}, True),
        (False, False, order(real=True, period="long ago"), {}, True),
        (False, False, order(real=True, period="long ago"), {"hours": 1}, False),
    ],
)
def test_when_real_dice_are_used(sketch, prefers, virtual_only, waiting, asked, is_real):
    sketch.set(ANN, real_dice=prefers), sketch.set("campaign", virtual_only=virtual_only)
    sketch.new_job(waiting=waiting)
    (script := Script(sketch)).crafter(**asked)
    assert script.stints[0].cup.real is is_real


def test_an_order_from_a_time_that_is_over_has_no_hours_left(sketch):
    now, old = (order(period=period, hours=5, others={BO: None}) for period in ("1/0", "0/0"))
    live = [orders.live_order(sketch, sketch.new_job(waiting=waiting)) for waiting in (None, now, old)]
    assert live == [None, now, order(period="0/0", hours=0)]


def test_joint_work_goes_first_and_those_who_waited_try_again(forge_sketch):
    forge_sketch.set(ANN, hours_worked=Fraction(3)), forge_sketch.set(BO, hours_worked=Fraction(9))
    forge_sketch.new_job(), forge_sketch.new_job(owner=BO), forge_sketch.new_job(owner=CY, assistants=(BO,))
    script = Script(forge_sketch, {1: [WAITS], 2: [STUCK]})
    halts = orders.work_party(script, order(others={BO: 8, ANN: 8, CY: None}), {})
    assert (script.worked, halts) == ([3, 1, 2, 1], {CY: Halt(), ANN: Halt(), BO: STUCK})
    assert [stint.hours for stint in script.stints] == [None, 5, 0, 5]


@pytest.mark.parametrize(("until", "worked"), [(8, [1]), (None, [1, 2])])
def test_a_helper_with_limited_hours_waits_for_the_joint_jobs_answer(forge_sketch, until, worked):
    forge_sketch.new_job(assistants=(BO,)), forge_sketch.new_job(owner=BO)
    script = Script(forge_sketch, {1: [Halt(need=ROLL)]})
    halt = orders.work_party(script, order(others={ANN: until, BO: until}), {})[BO]
    assert (script.worked, halt.waits) == (worked, until is not None)
    assert until is None or halt.refusal.cause == "Bo is helping with Bow #1, which waits for an answer."


def test_resumed_work_leaves_anothers_open_question_alone(sketch):
    sketch.new_job(owner=BO, waiting=order(real=True))
    script = Script(sketch)
    assert orders.work_party(script, order(others={BO: None}), {ANN: Halt()})[BO].need.dice == "2d6"
    assert script.worked == []
    orders.work_party(script, order(others={BO: None}), {})
    assert script.worked == [1]


@pytest.mark.parametrize(
    ("need", "halt", "wanted", "resumed"),
    [
        (ROLL, WAITS, "2d6", {CY: 5}),
        (CHOICE, STUCK, "a choice", {}),
        (ROLL, Halt(need=ROLL), "2d6", {}),
    ],
)
def test_a_question_is_stored_with_the_work_of_those_who_wait(sketch, need, halt, wanted, resumed):
    job, script = sketch.new_job(), Script(sketch)
    for who, day in ((ANN, 2), (ANN, 3), (BO, 4)):
        sketch.note("stint", "", who, day=day)
    script.asked[job.id] = need, order(others={CY: 5})
    orders.put_questions(script, {CY: halt})
    job, event = sketch.job("1"), sketch.events[-1]
    assert (job.waiting.others, job.prompt) == (resumed, f"{sketch.storage.last_entry() + 1}.1")
    assert (event.text, event.day, sketch.dice_decide) == (f"Ann, Bow #1: waits for {wanted}.", 3, False)


@pytest.mark.parametrize(
    ("days", "hours", "until", "most"),
    [
        (None, 4, 9, {ANN: 4, BO: 10, CY: 6}),
        (None, 4, None, {ANN: 4, BO: None, CY: None}),
        (None, None, 9, {ANN: None, BO: None, CY: 6}),
        (None, 4, 1, {ANN: 4, BO: 4}),
        (1, None, 9, {ANN: 10, BO: 10, CY: 6}),
        (1, 1, 30, {ANN: 1, BO: 10, CY: 10}),
    ],
)
def test_a_dry_run_knows_the_most_hours_that_the_rest_could_take(forge_sketch, days, hours, until, most):
    sketch, sketch.dry_run = forge_sketch, True
    if days:
        sketch.open_downtime(days)
    sketch.set(CY, hours_worked=Fraction(3))
    job, script = sketch.new_job(assistants=(BO,)), Script(sketch)
    sketch.new_job(owner=CY, assistants=(BO,))
    script.asked[job.id] = ROLL, order(hours=hours, others={CY: until})
    orders.put_questions(script, {CY: Halt(need=ROLL)})
    assert (sketch.most_hours, sketch.dice_decide) == (most, True)


def test_work_is_refused_only_if_none_was_done_and_no_one_waits(sketch):
    script = Script(sketch)
    assert refusal(orders.conclude, script, {ANN: STUCK, BO: Halt()}) is STUCK.refusal
    assert refusal(orders.conclude, script, {ANN: STUCK, BO: HOLDS}).cause == "Stuck.\nNo time."
    for waiting in (WAITS, Halt(need=ROLL)):
        orders.conclude(script, {ANN: STUCK, BO: waiting})
    assert (sketch.told, sketch.facts["waits"]) == ([], {ANN: "Stuck.", BO: ""})
    orders.conclude(script, {ANN: Halt()})
    orders.conclude(script, {ANN: STUCK})
    assert sketch.told == ["The work stops."]


def test_work_is_summed_up_for_one_crafter_or_several(sketch):
    sketch.new_job(), sketch.new_job("Axe", owner=CY)
    sketch.note("stint", "", ANN, BO, job="job:1", hours=Fraction(3))
    orders.conclude(Script(sketch), {})
    assert sketch.facts["summary"] == "Ann works 3 hours on Bow."
    sketch.note("stint", "", CY, job="job:2", hours=Fraction(2))
    orders.conclude(Script(sketch), {})
    assert sketch.facts["summary"] == "Ann and Cy work 5 hours in all on Bow and Axe."


def stint_on(sketch, job, **fields):
    session = WorkSession(sketch, lambda *_: None)
    stint = Stint(session, sketch.character("Ann"), order(**fields), Cup())
    stint.work(job)
    return stint


def test_a_stint_has_room_for_the_least_of_what_is_wanted_asked_and_left(sketch):
    sketch.open_downtime(1)
    job, ann = sketch.new_job(), sketch.character("Ann")
    short, long = stint_on(sketch, job, hours=3), stint_on(sketch, job, hours=20)
    assert (short.room(), short.room(Fraction(9)), long.room(Fraction(9))) == (1, 3, 8)
    short.spend([ann], Fraction(3)), long.spend([ann], Fraction(8))
    assert (short.room(), long.room(), short.held_up(), long.rest().hours) == (0, 0, Halt(), 12)
    halt, no_coin = long.held_up(), long.short_of_coin()
    assert (halt.refusal.cause, halt.waits, halt.holds) == (
        "Ann has no hours left in this downtime.",
        False,
        True,
    )
    assert (no_coin.waits, no_coin.holds) == (True, True)


@pytest.mark.parametrize(("hours", "day"), [("1/2", 1), ("8", 1), ("17/2", 2), ("9", 2), ("16", 2), ("0", 1)])
def test_work_is_dated_by_its_last_hour(sketch, hours, day):
    assert stint_on(sketch, sketch.new_job()).spend([sketch.character("Ann")], Fraction(hours)) == day


@pytest.mark.parametrize(("ann_from", "bo_from", "ann_to"), [(4, 0, 10), (0, 7, 13)])
def test_between_downtimes_a_crafter_waits_while_others_work(forge_sketch, ann_from, bo_from, ann_to):
    forge_sketch.set(ANN, spent_to=Fraction(ann_from))
    bo = forge_sketch.set(BO, spent_to=Fraction(bo_from), day_hours=5, hours_worked=Fraction(1))
    stint_on(forge_sketch, forge_sketch.new_job(assistants=(BO,))).spend([bo], Fraction(3))
    people = [(worker.spent_to, worker.hours_worked) for worker in forge_sketch.workers()]
    assert people == [(ann_to, 0), (bo_from + 6, 4), (0, 0)]


def test_in_a_downtime_a_waiting_crafter_keeps_their_hours_but_the_job_has_had_the_time(forge_sketch):
    forge_sketch.set("campaign", day=2, hour=Fraction(10))
    forge_sketch.open_downtime(9)
    forge_sketch.set(BO, day_hours=5)
    stint = stint_on(forge_sketch, forge_sketch.new_job(assistants=(BO,)))
    assert [stint.spend([forge_sketch.character("Bo")], Fraction(3)) for _ in range(2)] == [2, 3]
    ann = forge_sketch.character("Ann")
    assert (forge_sketch.hours_left(ann), ann.shared, stint.day(ann)) == (90, {"job:1": 12}, 3)


def test_only_a_roll_that_was_undone_is_marked_as_made_again(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=300))
    hourly.do(c.Work(who="Mira", hours=2, dice="4,4,4,4"))
    hourly.do(c.Undo())
    hourly.do(c.Work(who="Mira", hours=3, dice="5,5,5,5,5,5"))
    throws = [event.throw for event in hourly.latest_rolls("job:1", 9)]
    assert [(throw.turn, throw.again) for throw in throws] == [(1, True), (2, True), (3, False)]


def test_a_question_leaves_out_the_dice_that_were_typed_already(sketch):
    assert orders.question(sketch, sketch.new_job(waiting=order(faces=("4",)))).dice == "d6"


def test_a_helper_does_not_wait_for_a_job_that_asks_nothing_or_is_not_theirs(forge_sketch):
    forge_sketch.new_job(assistants=(BO,)), forge_sketch.new_job(owner=CY, waiting=order())
    forge_sketch.new_job(owner=BO)
    assert orders.work_party(Script(forge_sketch), order(others={BO: 8}), {}) == {BO: Halt()}


def test_a_job_goes_on_from_the_dice_that_its_seed_has_already_given(hourly):
    def rolls(*spells):
        for hours in spells:
            hourly.do(c.Work(who="Mira", hours=hours, seed=3, choices={"bad_thing": "noise"}))
        rolled = [event.throw.answer for event in hourly.latest_rolls("job:1", 9)]
        for _ in spells:
            hourly.do(c.Undo())
        return rolled

    hourly.do(c.Start(who="Mira", name="bow", price=300))
    assert rolls(1, 2) == rolls(3)


@pytest.mark.parametrize(
    ("by_outcome", "outcomes", "real", "asks"),
    [
        (True, [], None, True),
        (True, ["success"], None, False),
        (False, [], None, False),
        (False, [], True, True),
    ],
)
def test_the_rest_of_the_work_asks_for_dice_once_named_outcomes_run_out(
    sketch, by_outcome, outcomes, real, asks
):
    stint = stint_on(sketch, sketch.new_job(), real=real)
    stint.cup.by_outcome = by_outcome
    stint.cup.outcomes.extend(outcomes)
    assert (stint.rest().real, list(stint.rest().outcomes)) == (asks, outcomes)


def test_a_choice_is_not_a_roll_and_is_never_marked_as_made_again(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=300))
    hourly.do(c.Work(who="Mira", hours=1, dice="1,1", choices={"bad_thing": "noise"}))
    (choice,) = (e.throw for e in hourly.log().events if e.throw and e.throw.source == "chosen")
    assert (choice.answer, choice.turn, choice.again) == ("noise", None, False)


@pytest.mark.parametrize(("dice", "stops_early"), [({}, True), ({"real": True}, False)])
def test_a_dry_run_stops_early_only_where_a_real_run_would_roll(sketch, dice, stops_early):
    sketch.dry_run, session = True, WorkSession(sketch, sketch.bench.work)
    sketch.new_job()
    halt = orders.work_crafter(session, sketch.character("Ann"), order(**dice), Cup())
    assert (halt.need.dice, session.stopped_early) == ("2d6", stops_early)
