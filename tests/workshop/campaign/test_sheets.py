"""Keeping a character in step with their Foundry sheet, in both directions."""

from fractions import Fraction

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.state.draft import Draft
from craftwright.engine.findings import Actor, Gear
from craftwright.rulesets.workshop.campaign.merge import Merge
from craftwright.rulesets.workshop.campaign.records import LastRead
from craftwright.rulesets.workshop.rules.skill_test import MAX_ML
from tests.exchange.test_foundry import actor, part, skill
from tests.support import do
from tests.workshop.campaign.steps import person, work

SKILLS = [skill("Weaponcraft", 72), skill("Metalcraft", 61), skill("Mineralogy", 48)]


def entry(source="a", name="Knife", count=1, value=6, quality=10):
    figures = {"quantity": count, "valueBase": value, "durabilityBase": quality, "qualityBase": 0}
    return part("weapongear", name, **figures) | {"_id": source}


def dagger(source="d", count=1, value=24, quality=11):
    return entry(source, "Dagger", count, value, quality)


def sheet(*gear, pence=100, skills=SKILLS):
    return actor(*skills, part("miscgear", "Pence", quantity=pence, valueBase=1), *gear)


def take(campaign, *gear, keep=None, **figures):
    """Import Hild's sheet, and return what the log says has changed."""
    answers = {"keep": keep} if keep else {}
    done = campaign.store(campaign.read(sheet(*gear, **figures), **answers))
    return " ".join(line for line in done.lines if line.startswith("Hild")).removeprefix(
        "Hild is brought up to date: "
    )


def questions(campaign, *gear, **figures):
    return {each.id: each.figures for each in campaign.read(sheet(*gear, **figures)).unanswered}


def held(campaign):
    """Return the name, count, whole value and present quality of each of Hild's items."""
    with campaign.view() as view:
        items = view.all(view.bench.kinds["item"], view.character("Hild").id)
    return [(item.name, item.count, item.value, item.quality_now) for item in items]


def to_change(campaign):
    return [change.instruction for change in campaign.sheet("Hild").characters[0].changes]


def make_daggers(campaign, *dice):
    for faces in dice:
        campaign.do(c.Start(who="Hild", name="dagger"))
        work(campaign, "Hild", dice=faces)


PLAIN, FINE = "11,9,9,9", "11,1,9,9"


def test_an_import_says_each_thing_that_it_changed(workshop):
    assert take(workshop, entry(count=2), entry("b", "Club", 3)) == "Hild joins the party."
    skills = [skill("Weaponcraft", 73), skill("Metalcraft", 61), skill("Cookery", 1)]
    told = take(workshop, entry(count=5), dagger(count=2), pence=101, skills=skills)
    assert told.lower() == (
        "cookery now 1, mineralogy now 0, weaponcraft now 73, coin from 8s 4d to 8s 5d, "
        "knife from 2 to 5, loses club, gains 2 × dagger."
    )
    assert held(workshop) == [("Knife", 5, 30, 10), ("Dagger", 2, 48, 11)]
    assert person(workshop, "Hild").skills == {"Weaponcraft": 73, "Metalcraft": 61, "Cookery": 1}


def test_a_new_name_value_and_quality_on_the_sheet_change_the_same_item(workshop):
    take(workshop, entry(count=3))
    assert take(workshop, entry("a", "Sting", 3, value=8, quality=12)) == (
        "Knife name from Knife to Sting, Sting value from 6d to 8d, Sting quality from 10 to 12."
    )
    assert held(workshop) == [("Sting", 3, 24, 12)]
    assert take(workshop, entry("copied", "Sting", 3, value=8, quality=12)) == "nothing changes."


@pytest.mark.parametrize(("on_sheet", "state"), [(6, "quality 6 of 10"), (12, "quality 12")])
def test_a_damaged_item_can_still_be_mended_to_its_best(workshop, on_sheet, state):
    take(workshop, entry())
    workshop.do(c.Damage(who="Hild", item="knife", points=2))
    assert list(questions(workshop, entry(quality=on_sheet))) == ["hild-knife-quality"]
    take(workshop, entry(quality=on_sheet), keep="sheet")
    assert workshop.item("knife").item.state == state


def test_a_figure_that_is_kept_against_the_sheet_is_told(workshop):
    take(workshop, entry())
    workshop.do(c.EditItem(item="knife", value=9))
    assert questions(workshop, entry(value=7)) == {"hild-knife-value": {"sheet": "7d", "here": "9d"}}
    assert take(workshop, entry(value=7), keep="here") == "Knife value stays at 9d."
    assert to_change(workshop) == ["Knife value: change 7d to 9d."]


@pytest.mark.parametrize(("value", "differs"), [(6.005, False), (5.995, False), (6.00502, True)])
def test_a_value_within_half_a_hundredth_of_the_sheets_is_the_same(workshop, value, differs):
    take(workshop, entry(count=2))
    workshop.do(c.EditItem(item="knife", value=2 * value))
    assert bool(to_change(workshop)) == bool(questions(workshop, entry(count=2, value=7))) == differs


@pytest.mark.parametrize(
    ("was", "here", "on_sheet", "both"),
    [
        (40, 45, 43, 48),
        (40, 10, 20, 0),
        (40, MAX_ML, 50, MAX_ML),
        (0, 5, 7, 12),
        (40, 45, 0, 5),
        (40, 0, 45, 5),
    ],
)
def test_both_changes_to_a_skill_are_added_within_its_limits(workshop, was, here, on_sheet, both):
    def skills(ml):
        return [skill("Brewing", ml)] if ml else []

    take(workshop, skills=skills(was))
    workshop.do(c.EditCharacter(who="Hild", skills={"brewing": here}))
    figures = {"sheet": str(on_sheet), "here": str(here), "both": str(both)}
    assert questions(workshop, skills=skills(on_sheet)) == {"hild-brewing-ml": figures}


def test_questions_about_like_figures_get_ids_of_their_own():
    merge = Merge("Hild", {})
    kept = [merge.figure(what, 1, 2, 3) for what in ("Knife value",) * 3 + ("x" * 100,)]
    ids = ["hild-knife-value", "hild-knife-value-2", "hild-knife-value-3", "hild-" + "x" * 75]
    assert (kept, [conflict.id for conflict in merge.conflicts]) == ([2] * 4, ids)


def test_a_namesake_is_the_same_person_or_joins_under_another_name(workshop):
    workshop.do(c.AddCharacter(name="Hild", skills={"brewing": 30, "metalcraft": 20}, coin=7))
    with pytest.raises(cw.Ambiguous, match="There is already a Hild here"):
        workshop.store(workshop.read(sheet()))
    workshop.store(workshop.read(sheet(), namesakes="Hild=other"))
    assert (person(workshop, "Hild (Foundry)").coin, person(workshop, "Hild").coin) == (100, 7)
    workshop.do(c.Undo())
    done = workshop.store(workshop.read(sheet(), namesakes="Hild=same"))
    hild = person(workshop, "Hild")
    assert (hild.coin, hild.skills["Brewing"], hild.skills["Metalcraft"]) == (7, 30, 61)
    assert "The coin and gear held here are kept" in " ".join(done.lines)


def test_a_smaller_count_is_taken_from_each_part_in_turn(workshop):
    take(workshop, entry(count=5))
    workshop.do(c.Damage(who="Hild", item="knife", count=3))
    take(workshop, entry(count=4))
    assert sum(count for _, count, _, _ in held(workshop)) == 4
    take(workshop, entry(count=1))
    assert [(count, value) for _, count, value, _ in held(workshop)] == [(1, 6)]


def test_an_item_on_the_bench_stays_when_it_leaves_the_sheet(workshop):
    take(workshop, dagger(count=3))
    do(workshop, c.Damage(who="Hild", item="dagger"), c.Repair(who="Hild", item="dagger"))
    take(workshop)
    assert held(workshop) == [("Dagger", 1, 24, 10)]


def test_what_was_given_away_is_not_changed_by_the_givers_sheet(workshop):
    take(workshop, entry())
    workshop.do(c.Give(who="Hild", to="Brand", item="knife"))
    assert to_change(workshop) == ["Knife quantity: change 1 to 0."]
    take(workshop, entry(value=9))
    assert workshop.item("knife").item.value == 6


def test_entries_of_like_gear_are_counted_together_and_keep_their_own_items(workshop):
    take(workshop, entry("a", count=2), entry("b", count=3))
    assert take(workshop, entry("a", count=4), entry("b", count=1)) == "nothing changes."
    assert (held(workshop), to_change(workshop)) == ([("Knife", 5, 30, 10)], [])
    workshop.do(c.Use(who="Hild", item="knife", count=1))
    assert to_change(workshop) == ["Knife quantity: change 5 to 4."]


def test_each_of_two_entries_changes_only_the_item_that_came_from_it(workshop):
    take(workshop, entry("a"), entry("b", quality=9))
    take(workshop, entry("a"), entry("b"))
    take(workshop, entry("a"), entry("b", "Sting"))
    assert held(workshop) == [("Knife", 1, 6, 10), ("Sting", 1, 6, 10)]


def test_part_of_a_stack_that_was_altered_here_moves_to_its_own_entry(workshop):
    take(workshop, entry(count=3))
    workshop.do(c.Damage(who="Hild", item="knife", points=2))
    assert to_change(workshop) == ["Knife quality: change 10 to 8 (only 1 of them, so split the stack)."]
    assert take(workshop, entry(count=2), entry("b", quality=8)) == "nothing changes."
    assert (sorted(held(workshop)), to_change(workshop)) == ([("Knife", 1, 6, 8), ("Knife", 2, 12, 10)], [])


def test_things_made_here_are_matched_with_their_entries_by_quality_and_value(workshop):
    take(workshop)
    make_daggers(workshop, PLAIN, FINE, "11,1,1,9")
    entries = dagger("x", value=72, quality=12), dagger("y", value=48, quality=12), dagger("z")
    assert take(workshop, *entries, pence=91) == (
        "the file's Dagger is Dagger #1, the file's Dagger is Dagger #2, the file's Dagger is Dagger #3."
    )
    take(workshop, *entries[1:], pence=91)
    assert held(workshop) == [("Dagger", 1, 24, 11), ("Dagger", 1, 48, 12)]


def test_a_thing_bought_here_may_be_entered_at_its_quality_as_made(workshop):
    take(workshop)
    do(workshop, c.AddItem(who="Hild", name="dagger"), c.Damage(who="Hild", item="dagger"))
    take(workshop, dagger())
    assert to_change(workshop) == ["Dagger quality: change 11 to 10."]


@pytest.mark.parametrize(
    ("keep", "expected"),
    [
        ("sheet", [("Dagger", 3, 72, 9)]),
        ("here", [("Dagger", 2, 48, 11)]),
        ("both", [("Dagger", 2, 48, 11), ("Dagger", 3, 72, 9)]),
    ],
)
def test_new_gear_that_differs_only_in_quality_is_asked_about(workshop, keep, expected):
    take(workshop)
    workshop.do(c.AddItem(who="Hild", name="dagger", count=2))
    assert questions(workshop, dagger(value=30, quality=9)) == {}
    assert questions(workshop, entry(value=24, quality=9)) == {}
    assert questions(workshop, dagger(quality=9), dagger("e", count=2)) == {}
    (figures,) = questions(workshop, dagger(count=3, quality=9)).values()
    assert (figures["here"], figures["sheet"]) == ("2 of quality 11", "3 of quality 9")
    told = take(workshop, dagger(count=3, quality=9), keep=keep)
    assert (held(workshop), "Dagger quality from 11 to 9" in told) == (expected, keep == "sheet")


def test_the_sheet_is_told_of_new_coin_and_skills(workshop):
    take(workshop)
    do(
        workshop,
        c.Adjust(who="Hild", coin="+2", reason="a gift"),
        c.EditCharacter(who="Hild", skills={"weaponcraft": 74, "mineralogy": 0, "brewing": 1}),
    )
    assert [line.lower() for line in to_change(workshop)] == [
        "coin: change 8s 4d to 8s 6d.",
        "brewing ml: change 0 to 1.",
        "mineralogy ml: change 48 to 0.",
        "weaponcraft ml: change 72 to 74.",
    ]


def test_new_things_are_listed_with_what_to_enter(workshop):
    take(workshop)
    make_daggers(workshop, "11,1,1,9")
    do(
        workshop,
        c.Damage(who="Hild", item="dagger", points=2),
        c.AddItem(who="Hild", name="spear", count=2),
        c.AddItem(who="Hild", name="Pebble"),
    )
    assert to_change(workshop)[1:] == [
        "Add 1 × Dagger (Quality: 1; Durability: 9; Value for one, in pence: 72; Modifier: +1 impact).",
        "Add 2 × Spear (quality 11, worth 5s each).",
        "Add 1 × Pebble.",
    ]
    workshop.do(c.Damage(who="Hild", item="dagger", points=10))
    assert "(Quality: 0; Durability: 0;" in to_change(workshop)[1]


def test_a_flaw_lowers_the_durability_and_a_thing_with_no_quality_is_told_by_its_state(workshop):
    take(workshop, skills=[skill("Metalcraft", 25), skill("Ceramics", 45)])
    do(workshop, c.Start(who="Hild", name="spade"), c.Start(who="Hild", name="brick"))
    work(workshop, "Hild", dice="11,11")
    assert to_change(workshop)[1:] == [
        "Add 1 × Spade (Quality: 0; Durability: 6; Value for one, in pence: 15.43).",
        "Add 1 × Brick (sound; Quality: 0; Value for one, in pence: 6).",
    ]


def test_a_masterwork_that_is_on_the_sheet_stays_with_its_entry_when_its_value_changes(workshop):
    take(workshop)
    make_daggers(workshop, "11,1,1,9")
    take(workshop, dagger(value=72, quality=12), pence=97)
    workshop.do(c.EditItem(item="dagger", value=60))
    assert to_change(workshop) == ["Dagger value: change 6s to 5s."]


def test_more_of_the_same_joins_its_entry_unless_it_has_a_modifier(workshop):
    take(workshop, dagger(value=40, quality=12))
    make_daggers(workshop, FINE)
    assert to_change(workshop)[1:] == ["Dagger quantity: change 1 to 2."]
    make_daggers(workshop, "11,1,1,9")
    assert [line[:14] for line in to_change(workshop)[1:]] == ["Dagger quantit", "Add 1 × Dagger"]
    workshop.do(c.EditItem(item="3", value=Fraction(40)))
    assert to_change(workshop)[1:] == ["Dagger quantity: change 1 to 3."]


def test_a_character_from_the_first_release_is_matched_by_the_items_that_their_gear_became(workshop):
    """That release stored no figures for gear, and took coin with an unusual name for gear."""
    workshop.do(c.AddCharacter(name="Hild", coin=7))
    for name, count, value in (("Silver", 5, 60), ("Tokens", 2, None), ("Knife", 2, 12), ("Club", 3, 36)):
        workshop.do(c.AddItem(who="Hild", name=name, count=count, value=value))
    became = {"s": "item:1", "t": "item:2", "k": "item:3", "c": "item:4"}
    # The clubs have a new id, and are the same gear only if their value is read as 12d for one.
    gear = Gear("k", "Knife", 9, Fraction(6), 10), Gear("new", "Club", 4, Fraction(12), 9)
    with workshop.view() as view:
        draft = Draft(view)
        hild = draft.change(draft.character("Hild"), origin=LastRead(id="a1", skills={}, gear=became))
        assert draft.bench.receive(draft, Actor("a1", "Hild", Fraction(60), {}, gear, ("s", "t")), {}) == []
        items = [(item.id, item.count) for item in draft.all(draft.bench.kinds["item"], hild.id)]
        assert (draft.character("Hild").coin, items) == (67, [("item:3", 2), ("item:4", 4)])


def test_a_figure_that_the_sheet_lacks_is_called_unknown(workshop):
    take(workshop, part("miscgear", "Idol", quantity=2))
    assert (held(workshop), to_change(workshop)) == ([("Idol", 2, None, None)], [])
    workshop.do(c.EditItem(item="idol", value=10))
    assert to_change(workshop) == ["Idol value: change unknown to 5d."]


def test_only_the_first_quality_made_here_is_taken_for_worn_gear(workshop):
    take(workshop)
    do(workshop, *(c.AddItem(who="Hild", name="dagger", quality=quality) for quality in (11, 13)))
    take(workshop, dagger(quality=9), keep="sheet")
    assert [quality for *_, quality in held(workshop)] == [9, 13]


def test_a_purchase_that_the_sheet_does_not_have_yet_outlasts_other_changes(workshop):
    take(workshop, dagger(), entry())
    workshop.do(c.AddItem(who="Hild", name="dagger", value=30))
    assert take(workshop, dagger(), entry(count=2)) == "Knife from 1 to 2."
    assert to_change(workshop) == ["Dagger quantity: change 1 to 2."]
    assert take(workshop, dagger(count=2), entry(count=2)) == "the file's Dagger is Dagger #3."
    assert to_change(workshop) == []


def test_a_purchase_is_taken_for_the_entry_whose_count_has_changed(workshop):
    take(workshop, dagger("a", value=20), dagger("b", value=22))
    workshop.do(c.AddItem(who="Hild", name="dagger"))
    take(workshop, dagger("a", value=20), dagger("b", 2, value=22))
    assert [(count, value) for _, count, value, _ in held(workshop)] == [(1, 20), (1, 22), (1, 24)]


def test_parts_of_a_stack_share_one_question_and_one_line(workshop):
    take(workshop, entry(count=3))
    do(workshop, c.EditItem(item="knife", name="Sting"), c.Damage(who="Hild", item="sting"))
    renamed = entry(name="Biter", count=3)
    assert list(questions(workshop, renamed)) == ["hild-knife-name"]
    assert take(workshop, renamed, keep="sheet") == "Sting name from Sting to Biter."
    assert {name for name, *_ in held(workshop)} == {"Biter"}


def test_both_changes_to_a_count_or_a_purse_stop_at_nothing(workshop):
    take(workshop, entry(count=5))
    do(workshop, c.Use(who="Hild", item="knife", count=3), c.Adjust(who="Hild", coin="-70", reason="dice"))
    asked = questions(workshop, entry(count=1), pence=60)
    assert [figures["both"] for figures in asked.values()] == ["0d", "0"]
    asked = questions(workshop, entry(count=4), pence=101)
    assert [figures["both"] for figures in asked.values()] == ["2s 7d", "1"]
