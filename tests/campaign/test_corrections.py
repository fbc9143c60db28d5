"""A correction works one job out again, and leaves the rest of the campaign alone."""

import random
import re
import shutil
from dataclasses import replace

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.work.rework import NeedsAnswer
from tests.support import ROOT, SMITH, state, who

SEEDS = 8
BUILDER = {"woodworking": 60, "engineering": 70, "mathematics": 60, "masonry": 60, "drawing": 50}


def play(campaign, name, *answers, **order):
    campaign.do(c.Work(who=name, real=True, **order))
    for answer in answers:
        campaign.do(c.Answer(who=name, answer=answer))


def correct(campaign, name, dice, roll=None, then=()):
    """Correct a roll, and check on the way that the correction can be undone and redone."""
    before = state(campaign)
    done = campaign.do(c.Correct(who=name, dice=dice, roll=roll, then=then))
    after = state(campaign)
    campaign.do(c.Undo())
    assert state(campaign) == before
    campaign.do(c.Redo())
    assert state(campaign) == after
    campaign.verify()
    return " ".join(done.lines)


def counting(campaign):
    return [e.throw.answer for e in campaign.log(limit=500).events if e.throw and not e.void]


def bow(campaign, *answers, price=30, **order):
    campaign.do(c.Start(who="Mira", name="bow", price=price))
    play(campaign, "Mira", *answers, **order)


def test_each_choice_stays_with_the_roll_that_it_answered(hourly):
    bow(hourly, "1,1", "tools", "4,4", "1,2", "noise", "5,5", hours=4)
    told = correct(hourly, "Mira", "6,6", 1)
    assert (who(hourly, "Mira").coin, who(hourly, "Mira").hours_worked) == (500, 4)
    assert "Mira gets 10 cp." in told
    assert counting(hourly) == [(4, 4), (1, 2), "noise", (5, 5), (6, 6)]
    assert [event.throw.answer for event in hourly.latest_rolls("job:1", 9)] == [
        (6, 6),
        (4, 4),
        (1, 2),
        (5, 5),
    ]


def test_a_new_failure_asks_for_its_bad_thing_and_keeps_the_later_hours(hourly):
    bow(hourly, "4,4", "4,4", "5,5", hours=3)
    before = state(hourly)
    for then, purpose in (
        ("", "bad-thing"),
        ("waste", "waste"),
        ("waste,9,9,9", "waste"),
        ("injury", "attempt"),
    ):
        with pytest.raises(NeedsAnswer) as asked:
            hourly.do(c.Correct(who="Mira", dice="1,1", roll=2, then=then))
        assert (asked.value.need.purpose, asked.value.field) == (purpose, "then")
    for then in ("waste,virtual", "noise,4", "best"):
        assert hourly.check(c.Correct(who="Mira", dice="1,1", roll=2, then=then)).field == "then"
    assert state(hourly) == before
    correct(hourly, "Mira", "1,1", 2, "waste,1,2,3")
    assert (who(hourly, "Mira").hours_worked, who(hourly, "Mira").materials) == (3, 291)
    correct(hourly, "Mira", "6,6,6")
    assert who(hourly, "Mira").materials == 279


def test_the_last_roll_of_a_job_under_way_asks_in_the_usual_way(hourly):
    bow(hourly, "4,4", "4,4", hours=2)
    correct(hourly, "Mira", "1,1")
    correct(hourly, "Mira", "6,6", 1)
    hourly.do(c.Answer(who="Mira", answer="tools"))
    assert (who(hourly, "Mira").coin, hourly.status().prompts) == (490, [])
    correct(hourly, "Mira", "4,4", 2)
    assert who(hourly, "Mira").coin == 500


def test_a_question_that_no_longer_arises_is_withdrawn(hourly):
    bow(hourly, "1,1", hours=1)
    correct(hourly, "Mira", "4,4")
    assert hourly.status().prompts == []


def test_a_roll_is_corrected_after_its_downtime_under_the_conditions_of_its_day(hourly):
    hourly.do(c.OpenDowntime(days=2, friendly=True, tools=True))
    bow(hourly, "4,4", "4,4", "4,4", "4,4", "4,4", price=10)
    hourly.do(c.CloseDowntime())
    hourly.do(c.EditCharacter(who="Mira", edu=-2))
    hourly.do(c.OpenDowntime(days=1))
    told = correct(hourly, "Mira", "6,6", 1)
    mira = who(hourly, "Mira")
    assert (mira.hours_worked, mira.hours_left, mira.materials) == (1, 8, 299)
    assert (hourly.item("bow").item.state, "cannot be used again" in told) == ("Mint", True)
    report = [row[0] for row in hourly.report(1).card.tables[0].rows]
    assert (report[0], sum("finishes" in line for line in report)) == ("Worked 1 h.", 1)
    correct(hourly, "Mira", "4,4", 1)
    assert (who(hourly, "Mira").hours_worked, who(hourly, "Mira").hours_left) == (5, 8)


def test_a_job_becomes_unfinished_and_finished(hourly):
    bow(hourly, "6,6", price=3)
    assert "no longer has bow #1" in correct(hourly, "Mira", "4,4")
    assert (hourly.items().items, who(hourly, "Mira").jobs[0].progress) == ([], "1 of 3 cp")
    correct(hourly, "Mira", "5,5")
    assert (hourly.item("bow").item.state, who(hourly, "Mira").jobs) == ("intact, amateurish", [])


def test_an_item_that_was_given_away_is_finished_with_new_dice(hourly):
    bow(hourly, "6,6", price=3)
    hourly.do(c.Give(who="Mira", to="Tobin", item="bow"))
    assert "now belongs to Tobin" in hourly.check(c.Correct(who="Mira", dice="4,4")).cause
    correct(hourly, "Mira", "4,4", then="5,5")
    assert (hourly.items("Tobin").items[0].state, who(hourly, "Mira").hours_worked) == (
        "intact, amateurish",
        2,
    )


def test_a_sale_and_later_damage_stand(workshop):
    for _ in range(2):
        workshop.do(c.Start(who="Brand", name="dagger", choices={"fast": 0}))
        workshop.do(c.Work(who="Brand", dice="09,9,9,9"))
    workshop.do(c.Sell(who="Brand", item="1", price=20))
    workshop.do(c.VERBS["damage"](who="Brand", item="2", points=2))
    coin = who(workshop, "Brand").coin
    assert "stay as they were" in correct(workshop, "Brand", "1,1,1", 2)
    correct(workshop, "Brand", "1,1,9", 4)
    (item,) = workshop.items().items
    assert (item.lost, item.quality_as_made, who(workshop, "Brand").coin) == (2, 12, coin)


def test_every_part_of_a_batch_is_corrected_wherever_it_now_is(workshop):
    workshop.do(c.Start(who="Isolde", name="heavy broad arrow", choices={"fast": 0}))
    play(workshop, "Isolde", "100")
    workshop.do(c.Give(who="Isolde", to="Brand", item="1", count=3))
    before = {item.state for item in workshop.items().items}
    correct(workshop, "Isolde", "12", 1, "1,1")
    items = workshop.items().items
    assert (len(items), len({(item.state, item.value / item.count) for item in items})) == (2, 1)
    assert items[0].state not in before


def test_yield_that_has_been_spent_cannot_be_taken_back(hourly):
    hourly.do(c.AddSource(name="Wood"))
    hourly.do(c.Gather(who="Tobin", source="Wood", hours=1))
    play(hourly, "Tobin", "6,6")
    hourly.do(c.Give(who="Tobin", to="Mira", materials=5))
    assert "4 cp of materials more than Tobin has" in hourly.check(c.Correct(who="Tobin", dice="4,4")).cause


def test_materials_that_were_bought_for_the_job_come_back_as_coin(hourly):
    hourly.do(c.Adjust(who="Tobin", coin=50, reason="pay"))
    hourly.do(c.Start(who="Tobin", name="bow", price=30, buy=True))
    play(hourly, "Tobin", "1,1", "waste", "6,6,6", hours=1)
    correct(hourly, "Tobin", "4,4", 1)
    assert (who(hourly, "Tobin").coin, who(hourly, "Tobin").materials) == (49, 0)


def test_correcting_there_and_back_wins_no_fresh_dice(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", choices={"fast": 0}))
    play(workshop, "Brand", "09", "virtual")
    item, rolled = workshop.item("dagger").item, counting(workshop)
    correct(workshop, "Brand", "90", 1)
    correct(workshop, "Brand", "09", 1)
    assert (workshop.item("dagger").item, counting(workshop)) == (item, rolled)


def test_extra_hours_that_a_closed_downtime_never_had_leave_the_job_unfinished(workshop):
    workshop.do(c.OpenDowntime(days=4))
    workshop.do(c.Start(who="Brand", name="dagger", choices={"fast": 0}))
    play(workshop, "Brand", "09", "1,1,1")
    workshop.do(c.CloseDowntime())
    assert "not finished after all" in correct(workshop, "Brand", "100", 1)
    assert (workshop.items().items, who(workshop, "Brand").hours_worked) == ([], 35)
    workshop.do(c.Work(who="Brand"))
    assert (len(workshop.items().items), who(workshop, "Brand").hours_worked > 35) == (1, True)


class Table:
    """A player whose dice are fixed by where they fall in the job, so that a typo shifts none of them."""

    def __init__(self, path, ruleset, seed):
        self.seed, self.campaign = seed, cw.Campaign.new(path, ruleset)
        chance, do = random.Random(seed), self.campaign.do
        if ruleset == "hourly":
            do(c.AddCharacter(name="Ann", edu=0, dex=0, coin=500, materials=chance.choice([4, 300])))
            do(c.AddItem(who="Ann", name="pot", value=30))
            do(c.OpenDowntime(days=90, friendly=True, tools=chance.random() < 0.5))
            do(c.Salvage(who="Ann", item="pot") if seed % 4 == 0 else c.Start(who="Ann", name="bow", price=9))
        else:
            do(c.AddCharacter(name="Ann", skills=SMITH | BUILDER, coin="£900"))
            do(c.AddWorkshop(name="Forge", stars=3, kinds=["weaponcraft"], rent="1¼d"))
            do(c.Hire(name="Tam", ml=50, wage="2d"))
            do(c.Hire(name="Crew", ml=50, wage="1d", count=5))
            do(c.AddItem(who="Ann", name="dagger"))
            do(c.VERBS["damage"](who="Ann", item="dagger", points=2))
            do(c.OpenDowntime(days=900))
            jobs = (
                c.Start(who="Ann", name="dagger", assistants=["Tam"]),
                c.Repair(who="Ann", item="dagger"),
                c.Start(who="Ann", name="large cottage", crew=["Crew"]),
            )
            do(jobs[seed % 3])
        self.ruleset, self.typed = ruleset, []

    @property
    def ann(self):
        return self.campaign.status(forecasts=False).characters[0]

    def answer(self, place, need, typo=False):
        chance = random.Random(f"{self.seed} {place} {need.purpose} {typo}")
        if need.kind == "roll":
            return [str(chance.randint(1, need.sides)) for _ in range(need.count)]
        return [chance.choice(["injury", "tools", "waste", "noise"] if self.ruleset == "hourly" else "01")]

    def finish(self, typo_at=None):
        """Work until the job is done. The answer numbered `typo_at` is mistyped, if it is a roll."""
        if not self.ann.jobs:
            return
        done = self.campaign.do(c.Work(who="Ann", real=True))
        while done.prompts:
            with self.campaign.view() as view:
                hours = view.job("1").hours_done
            need = done.prompts[0]
            place = hours + (need.purpose == "attempt") if self.ruleset == "hourly" else 0
            is_typo = need.kind == "roll" and len(self.typed) == typo_at
            if need.kind == "roll":
                self.typed.append(self.answer(place, need))
            done = self.campaign.do(c.Answer(who="Ann", answer=self.answer(place, need, is_typo)))
            if not done.prompts and self.ann.jobs:
                done = self.campaign.do(c.Work(who="Ann", real=True))

    def put_right(self, roll):
        then = []
        while True:
            try:
                return self.campaign.do(c.Correct(who="Ann", dice=self.typed[roll], roll=roll + 1, then=then))
            except NeedsAnswer as asked:
                hour = re.search(r"in hour (\d+)", asked.cause)
                so_far = re.search(r"to add to roll \d+ \((.*?)\)", asked.cause)
                held = len(re.findall(r"\d+", so_far[1])) if so_far else 0
                need = replace(asked.need, count=asked.need.count + held) if held else asked.need
                then += self.answer(int(hour[1]) if hour else 0, need)[held:]

    def outcome(self):
        ann = self.ann
        items = [(item.state, item.value) for item in self.campaign.items().items]
        return items, ann.hours_worked, ann.hours_left, ann.coin + ann.materials, ann.slight


@pytest.mark.parametrize("ruleset", ["hourly", "workshop"])
def test_correcting_a_typo_gives_the_same_job_as_typing_it_right(ruleset, tmp_path):
    corrected = 0
    for seed in range(SEEDS):
        right, wrong = (Table(tmp_path / f"{name}{seed}.craft", ruleset, seed) for name in ("right", "wrong"))
        right.finish()
        roll = random.Random(seed).randrange(len(right.typed))
        wrong.finish(typo_at=roll)
        if counting(wrong.campaign) != counting(right.campaign):
            wrong.put_right(roll)
            wrong.finish()
            corrected += 1
        assert wrong.outcome() == right.outcome(), seed
    assert corrected > SEEDS / 2


@pytest.mark.parametrize("name", ["v1/hourly", "v1/workshop", "v2/hourly", "v2/workshop"])
def test_the_rolls_of_an_older_format_are_corrected_there_and_back(name, tmp_path):
    campaign = cw.Campaign(shutil.copy(ROOT / f"tests/store/fixtures/{name}.craft", tmp_path))
    lines = [e for e in campaign.log(limit=100_000).events if e.throw and e.throw.source == "typed"]
    throws = [e.throw for e in lines if not e.void and not isinstance(e.throw.answer, str)]

    def snapshot():
        people = campaign.status(forecasts=False).characters
        purses = [(p.coin + p.materials, p.hours_worked, [job.progress for job in p.jobs]) for p in people]
        return purses, sorted((item.name, item.state) for item in campaign.items().items)

    corrected = 0
    for throw in throws[:: len(throws) // 6 + 1]:
        before, which = snapshot(), {"who": throw.by, "roll": throw.turn}
        other = c.Correct(dice=[face - 1 or 2 for face in throw.answer], **which)
        if refusal := campaign.check(other):
            assert isinstance(refusal, cw.Illegal), refusal
            continue
        campaign.do(other)
        campaign.do(c.Correct(dice=throw.answer, **which))
        assert snapshot() == before, throw
        corrected += 1
    assert corrected
    campaign.verify()
