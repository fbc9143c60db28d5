"""Gathering changes into events, and folding events into records."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.state.draft import Draft, numbered
from craftwright.campaign.state.events import Edit, Entry, Event, Fold, Inconsistent, Move, reversal
from craftwright.campaign.state.prepared import Prepared
from craftwright.campaign.state.records import Artisan, Character, Item, Town
from craftwright.campaign.state.rehearsal import NotRehearsed, Rehearsal
from craftwright.campaign.state.storage import LoggedCommand
from tests.sketches import ANN, BO, STASH, refusal


def test_a_purse_can_be_emptied_and_no_more(sketch):
    assert str(refusal(sketch.move, ANN, "coin", -101, "rent")) == (
        "Ann has 100 cp, and needs 101 cp for rent. Find 1 cp more first."
    )
    assert refusal(sketch.move, ANN, "materials", -51, "a bow").cause.startswith(
        "Ann has 50 cp of materials,"
    )
    sketch.move(ANN, "coin", 0, "nothing")
    assert not sketch.has_changes
    sketch.move(ANN, "coin", -100, "rent")
    assert (sketch.has_changes, sketch.character("Ann").coin, sketch.character("Ann").materials) == (
        True,
        0,
        50,
    )


def test_a_purse_stays_below_a_million_million(sketch):
    sketch.move(STASH, "coin", 10**12 - 1, "a hoard")
    for amount in (1, 2):
        assert isinstance(refusal(sketch.move, STASH, "coin", amount, "more"), cw.TooLarge)


def test_a_name_is_taken_only_among_its_own_kind_and_only_while_it_is_in_use(sketch):
    sketch.add(Town, name="Ann"), sketch.add(Artisan, name="Party")
    for name in ("bo", "Party"):
        assert str(refusal(sketch.set, ANN, name=name)) == f"The name “{name}” is taken. Choose another."
    sketch.set(BO, gone=True)
    sketch.set(ANN, name="Bo")
    assert refusal(sketch.set, BO, gone=False).field == "name"
    assert sketch.add(Character, name="Bo", gone=True).id == "character:4"


def test_an_event_holds_just_the_changes_since_the_last(sketch):
    sketch.set(ANN, name="Ann")
    assert not sketch.has_changes
    sketch.set(ANN, name="Anna", rolls=2)
    assert sketch.has_changes
    sketch.move(BO, "coin", 1, "luck")
    sketch.note("first", "One.", ANN)
    sketch.set(ANN, rolls=0)
    sketch.note("second", "Two.")
    first, second = sketch.events
    assert (first.who, first.edits) == ((ANN, BO), {ANN: Edit({"name": "Ann"}, {"name": "Anna", "rolls": 2})})
    assert (second.who, second.edits, second.moves) == ((), {ANN: Edit({"rolls": 2}, {})}, ())
    entry = sketch.entry("test")
    assert (entry.summary, entry.command) == ("One.", sketch.storage.last_command() + 1)
    assert entry.claims == ("name:character:ann", "name:character:anna")


def test_an_event_is_dated_by_the_first_person_in_it(sketch):
    sketch.open_downtime(5)
    sketch.set(ANN, spent_to=Fraction(16))
    for who in ((ANN, BO), (BO, ANN), (STASH,), ()):
        sketch.note("test", "", *who)
    sketch.note("test", "", ANN, day=9, downtime=None)
    assert [(event.day, event.downtime) for event in sketch.events] == [
        (3, 1),
        (1, 1),
        (1, 1),
        (1, 1),
        (9, None),
    ]


def test_late_changes_join_only_a_last_event_that_has_none(sketch):
    sketch.amend()
    for change in (lambda: sketch.set(BO, rolls=1), lambda: sketch.move(BO, "coin", 1, "luck")):
        sketch.note("empty", "")
        change()
        sketch.note("full", "")
        sketch.set(ANN, rolls=len(sketch.events))
        sketch.amend()
        assert sketch.has_changes
    sketch.note("full", ""), sketch.note("empty", "")
    sketch.set(ANN, rolls=9)
    sketch.amend()
    assert (sketch.has_changes, list(sketch.events[-1].edits)) == (False, [ANN])


def test_coin_is_taken_back_only_if_it_is_still_there(sketch):
    def gift(amount, job=None):
        return Event("gift", "", 1, who=(ANN,), job=job, moves=(Move(ANN, "coin", Fraction(amount), "gift"),))

    refused = refusal(sketch.take_back, [gift(101)], "undo", "Undone.")
    assert refused.cause == "That would take 1 cp more than Ann has now."
    sketch.take_back([gift(30, "job:1"), gift(20)], "undo", "Undone.")
    sketch.take_back([gift(30, "job:1"), gift(20, "job:2")], "undo", "Undone.")
    assert (sketch.character("Ann").coin, [event.job for event in sketch.events]) == (0, ["job:1", None])
    assert [event.moves for event in sketch.events] == [(Move(ANN, "coin", -50, "undo"),)] * 2


def test_only_what_a_dry_run_makes_has_no_number(sketch):
    real, sketch.dry_run = sketch.item(), True
    assert (real.title, sketch.item().title) == ("Vase #1", "Vase")
    assert [Item.id_in(text) for text in ("7", "a #b # 7", "item:7", "job:7", "vase")] == ["item:7"] * 3 + [
        None
    ] * 2


@pytest.mark.parametrize(
    ("edits", "moves", "cause"),
    [
        ({ANN: Edit(None, {"name": "Ann"})}, [], "not as the event found it"),
        ({BO: Edit({"name": "Bo"}, {"name": "Bob"})}, [], "not as the event found it"),
        ({ANN: Edit({"name": "Anna"}, {"name": "Annie"})}, [], "not as the event found it"),
        ({ANN: Edit({}, {"name": "Annie"})}, [], "not as the event found it"),
        ({ANN: Edit({"name": "Anna"}, None)}, [], "not as the event found it"),
        ({}, [Move(BO, "coin", Fraction(1), "")], "has no purse"),
        ({}, [Move(ANN, "coin", Fraction(-9, 4), "")], "falls below zero"),
    ],
)
def test_an_event_that_does_not_fit_the_records_is_damage(edits, moves, cause):
    with pytest.raises(Inconsistent, match=cause):
        Fold({ANN: {"name": "Ann", "purse": {"coin": 2}}}.get).apply(edits, moves)


@pytest.mark.parametrize(
    ("amount", "stored"), [(1, {"purse": {"coin": 3}}), ("1/2", {"purse": {"coin": "5/2"}}), (-2, {})]
)
def test_a_purse_is_stored_exactly_and_left_out_when_empty(amount, stored):
    fold = Fold({ANN: {"name": "Ann", "purse": {"coin": 2}}}.get)
    fold.apply({}, [Move(ANN, "coin", Fraction(amount), "")])
    assert fold[ANN] == {"name": "Ann"} | stored


def test_an_edit_holds_only_the_fields_that_differ_and_never_a_purse():
    before, after = {"a": 1, "b": 2, "c": 3, "purse": {"coin": 1}}, {"a": 1, "b": 5, "d": 4}
    assert Edit.between(before, after) == Edit({"b": 2, "c": 3}, {"b": 5, "d": 4})
    assert (Edit.between(None, after), Edit.between(after, None)) == (Edit(None, after), Edit(after, None))


@pytest.mark.parametrize(
    ("record", "edit", "written"),
    [
        (ANN, Edit({}, {"rolls": 1}), {ANN}),
        (ANN, Edit(None, {"name": "Ann"}), {ANN, f"present:{ANN}"}),
        (ANN, Edit({"name": "Ann"}, None), {ANN, f"present:{ANN}"}),
        (ANN, Edit({}, {"gone": True}), {ANN, f"present:{ANN}"}),
        (ANN, Edit({"gone": True}, {}), {ANN, f"present:{ANN}"}),
        ("item:1", Edit({}, {"gone": True}), {"item:1"}),
        ("rulebook:ab", Edit(None, {"name": "Rules"}), set()),
    ],
)
def test_what_later_commands_may_depend_on(record, edit, written):
    assert Event("test", "", 1, edits={record: edit}).written == written


def test_an_entry_knows_what_it_changed_from_what_it_only_used():
    entry = Entry(command=1, verb="", summary="", by="", time="", uses=("a", "b"), claims=("c",))
    assert entry.touches(["b"]) == {"a": False, "b": True, "c": True}


def test_a_reversal_leaves_out_what_came_to_nothing():
    there = {ANN: Edit({}, {"rolls": 1}), BO: Edit({}, {"rolls": 1}), "item:1": Edit({"count": 2}, {})}
    events = [
        Event("", "", 1, edits=there, moves=(Move(ANN, "coin", 3, ""), Move(BO, "coin", 1, ""))),
        Event("", "", 1, edits={ANN: Edit({"rolls": 1}, {})}, moves=(Move(ANN, "coin", -3, ""),)),
    ]
    now = {ANN: {"name": "Ann"}, BO: {"name": "Bo", "rolls": 1}, "item:1": {"name": "Vase"}}
    assert reversal(events, now.get, "undo") == (
        {BO: Edit({"rolls": 1}, {}), "item:1": Edit({}, {"count": 2})},
        [Move(BO, "coin", -1, "undo")],
    )


def test_advice_is_worked_out_once_and_only_in_a_rehearsal():
    def too_large():
        raise cw.TooLarge("Too large.")

    rehearsal = Rehearsal()
    with pytest.raises(NotRehearsed):
        rehearsal.advice("first", lambda: "noise")
    with rehearsal.under_way():
        assert rehearsal.advice("first", lambda: "noise") == rehearsal.advice("first", too_large) == "noise"
        refusal(rehearsal.advice, "second", too_large)
    assert refusal(rehearsal.advice, "second", lambda: "noise").cause == "Too large."
    with pytest.raises(NotRehearsed):
        rehearsal.advice("third", lambda: "noise")


def test_a_rehearsal_that_changed_nothing_has_nothing_to_log(sketch):
    prepared = Prepared("work", sketch)
    assert (prepared.still_holds(sketch.storage), prepared.entry(sketch.storage)) == (True, None)


def test_booked_jobs_come_first_by_priority_and_then_the_rest_by_rank(forge_sketch):
    for name, fields in {
        "second own": {"rank": 2},
        "first own": {"rank": -9},
        "first joint": {"rank": 9, "assistants": (BO,)},
        "second joint": {"rank": 1, "assistants": (BO,)},
        "put first": {"rank": 9, "priority": 1},
        "put first since": {"rank": 9, "priority": 2},
    }.items():
        forge_sketch.new_job(name, **fields)
    assert [job.number for job in forge_sketch.jobs()] == list("653421")


@pytest.mark.parametrize(
    ("undone_by", "corrected_by", "depends_on_it", "shares_records", "number"),
    [
        (None, None, False, False, 3),
        (4, None, False, False, 6),
        (None, 4, False, False, 6),
        (None, None, True, False, 6),
        (None, None, False, True, 6),
    ],
)
def test_an_answer_shares_its_commands_number_unless_something_came_between(
    undone_by, corrected_by, depends_on_it, shares_records, number
):
    storage = SimpleNamespace(
        last_command=lambda: 5,
        logged_command=lambda number: LoggedCommand(number, "work", "", undone_by, corrected_by),
        later=lambda number, touches=None: depends_on_it if touches is None else shares_records,
    )
    entry = Entry(command=1, verb="answer", summary="", by=ANN, time="")
    assert [numbered(entry, part_of, {ANN}, storage).command for part_of in (3, None)] == [number, 6]


@pytest.mark.parametrize(
    ("verb", "meanwhile", "holds"),
    [
        ("work", c.Work(who="Tobin", hours=1, dice="4,4"), True),
        ("work", c.Work(who="Mira", hours=1, dice="4,4"), False),
        ("work", c.AddTown(name="Kaldor"), False),
        ("give", c.Work(who="Tobin", hours=1, dice="4,4"), False),
    ],
)
def test_a_rehearsal_holds_only_if_it_was_work_and_others_did_unrelated_work(hourly, verb, meanwhile, holds):
    hourly.do(c.Give(who="Mira", to="Tobin", materials=9))
    for name in ("Mira", "Tobin"):
        hourly.do(c.Start(who=name, name="bow", price=30))
    with hourly.view() as view:
        draft = Draft(view)
        draft.change(draft.character("Mira"), rolls=7)
        draft.note("stint", "Mira works.")
        prepared = Prepared(verb, draft)
        assert draft.written == {ANN}
    hourly.do(meanwhile)
    with hourly.view() as view:
        assert prepared.still_holds(view.storage) is holds
