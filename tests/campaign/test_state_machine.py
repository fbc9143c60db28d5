"""Random sequences of every command, held to what a campaign promises."""

import json
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import craftwright as cw
from craftwright import commands as c
from tests.previews import assert_as_previewed, holdings

pick = st.sampled_from
PEOPLE, NUMBER, SMALL = pick(["Ann", "Bo"]), st.integers(1, 4).map(str), st.integers(1, 12)
COUNT = pick([None, None, 2, "all"])
HOLDERS = pick(["Ann", "Bo", "stash"])
SKILLS = {"weaponcraft": 55, "metalcraft": 50, "mineralogy": 50, "fletching": 30, "woodworking": 50}
ABILITIES = {"hourly": {"edu": 0, "dex": 0}, "workshop": {"skills": SKILLS}}
TINY = cw.File(
    "tiny.toml",
    b'extends = "workshop"\n[articles]\n'
    + "".join(
        f'"{a.name}" = false\n'
        for a in cw.articles().articles
        if a.name not in ("Dagger", "Standard Arrow", "Fence", "Mild herb", "Strong herb", "Great herb")
    ).encode(),
)


def build(model, **fields):
    return st.fixed_dictionaries(
        {name: v if isinstance(v, st.SearchStrategy) else st.just(v) for name, v in fields.items()}
    ).map(lambda given: model(**given))


def command(model, **fields):
    """A verb, and a strategy for commands with it."""
    return model.verb, build(model, **fields)


def anywhere(standing, **place):
    return [
        command(c.EditCharacter, who=PEOPLE, real_dice=st.booleans()),
        command(c.Adjust, who=HOLDERS, coin=st.integers(-30, 30), reason="so"),
        command(c.Remove, character="Cy"),
        command(c.Configure, name=pick(["One", "Two"])),
        command(c.OpenDowntime, days=SMALL, **place),
        command(c.ExtendDowntime, days=pick([1, "3 hours"])),
        command(c.CloseDowntime),
        command(c.PassTime, days=1),
        command(c.AddSet, name="Kit", wants=pick([[], ["2 x rope=5"]])),
        command(
            c.SetRecipe, name="Dagger", tools=pick([[], ["Whetstone"]]), new=pick([{}, {"Whetstone": 2}])
        ),
        command(c.DropWishes),
        command(c.AddTown, name=pick(["Kaldor", "Tashal"])),
        command(c.EditTown, town="Kaldor", name="Tashal"),
        command(c.Travel, town=pick(["Kaldor", "Tashal"]), days=st.none() | SMALL),
        command(c.EditArtisan, artisan="Osric", town=pick(["Kaldor", "everywhere"])),
        command(c.EditCalendar, months=pick(["Thaw 3, Frost 4", "Thaw 9"]), today="2 Thaw"),
        command(c.SetArticle, name="Dagger", design=build(cw.Design, price=SMALL)),
        command(c.AddItem, who=HOLDERS, name="Dagger", count=SMALL, value=60),
        command(c.EditItem, item=NUMBER, count=COUNT, name=pick(["Dagger", "Sting"]), remove=st.booleans()),
        command(c.Buy, who=HOLDERS, name="Rope", price=SMALL),
        command(c.Sell, who=HOLDERS, item=NUMBER, price=SMALL, count=st.none() | st.just(1)),
        command(c.SetMarket, pays=pick(["50%", "100%"]), takes=st.integers(1, 2), goods=st.booleans()),
        command(c.SetMarket, close=True),
        command(c.EditJob, job=NUMBER, sell=st.booleans()),
        command(c.Give, who=HOLDERS, to=HOLDERS, coin=SMALL, item=st.none() | NUMBER),
        command(c.Use, who=PEOPLE, item=NUMBER, count=st.none() | st.just(1)),
        command(c.Mend, who=PEOPLE, item=NUMBER, count=COUNT, price=SMALL),
        command(c.EditArtisan, artisan="Osric", fee=pick([0, 1, 2])),
        command(c.Commission, who=PEOPLE, name="Dagger", by="Osric", price=SMALL, seed=SMALL),
        command(c.Commission, who=PEOPLE, mend=NUMBER, count=COUNT, by="Osric", fee=SMALL, seed=SMALL),
        command(c.EditJob, job=NUMBER, first=True),
        command(c.Abandon, job=NUMBER),
        command(c.EditJob, job=NUMBER, crafter=PEOPLE),
        command(c.Remove, character="Cy", heir=HOLDERS),
        command(c.Share, coin=st.none() | SMALL),
        command(c.NoteItem, item=NUMBER, note=pick(["", "Cursed"]), count=COUNT),
        command(c.Work, who=st.none() | PEOPLE, hours=st.none() | SMALL, seed=SMALL, choices=standing),
        command(c.Work, who=PEOPLE, hours=st.none() | SMALL, real=True),
        command(c.Correct, who=PEOPLE, dice=pick(["1,1", "6,6", "90", "5"])),
        command(c.Undo, command=st.none() | st.integers(1, 30)),
        command(c.Redo, command=st.none() | st.integers(1, 30)),
        command(c.Approve, proposal=NUMBER),
        command(c.Decline, proposal=NUMBER),
        command(c.Dismiss),
    ]


COMMANDS = {
    "hourly": [
        *anywhere(
            pick([{}, {"bad_thing": "waste"}, {"bad_thing": "tools"}, {"bad_thing": "mar,injury"}]),
            friendly=st.booleans(),
            tools=True,
        ),
        command(c.AddCharacter, name="Cy", edu=0, dex=0),
        command(c.Adjust, who=PEOPLE, favour=st.integers(0, 2), materials=st.integers(-9, 9), reason="so"),
        command(c.AddArtisan, name="Osric", edu=1, dex=1),
        command(c.AddSource, name="Pit"),
        command(c.EditSource, source="Wood", town="Kaldor"),
        command(c.ClearNoise, job=st.none() | NUMBER),
        command(c.ClearSlight, who=PEOPLE),
        command(c.EditSource, source="Wood", suits=pick([[], ["bow"]])),
        command(c.BuyMaterials, who=HOLDERS, amount=SMALL),
        command(c.Give, who=HOLDERS, to=HOLDERS, materials=SMALL),
        command(c.Damage, who=PEOPLE, item=NUMBER, count=COUNT, condition="dented"),
        command(c.Start, who=PEOPLE, name=pick(["bow", "pot"]), price=SMALL, count=st.integers(1, 2)),
        command(c.Gather, who=PEOPLE, source="Wood", hours=SMALL),
        command(c.Salvage, who=PEOPLE, item=NUMBER, count=COUNT),
    ],
    "workshop": [
        *anywhere(pick([{}, {"fast": 1}])),
        command(c.AddCharacter, name="Cy", skills=SKILLS),
        command(c.AddArtisan, name="Osric", skills=SKILLS),
        command(c.Configure, fate=st.booleans()),
        command(c.Hire, name="Di", ml=40, wage=1),
        command(c.EditHireling, hireling="Tam", ml=pick([10, 60])),
        command(c.AddWorkshop, name="Shed", stars=1),
        command(c.EditWorkshop, workshop="Forge", town="Kaldor"),
        command(c.EditWorkshop, workshop="Forge", stars=st.integers(1, 5), rent=pick([0, "2¼d"])),
        command(c.Damage, who=PEOPLE, item=NUMBER, count=COUNT, points=st.integers(1, 2)),
        command(
            c.Start,
            who=PEOPLE,
            name=pick(["dagger", "standard arrow", "fence"]),
            assistants=pick([[], ["Bo"], ["Tam"]]),
            queue=st.booleans(),
        ),
        command(c.Repair, who=PEOPLE, item=NUMBER, count=COUNT, field=st.booleans()),
        command(c.Leave, who=pick(["Bo", "Tam"]), job=NUMBER),
    ],
}
ANY_COMMAND = {name: st.one_of([strategy for _, strategy in each]) for name, each in COMMANDS.items()}


def verbs(ruleset):
    return {verb for verb, _ in COMMANDS[ruleset]} | {c.Answer.verb}


def must_succeed(given, status):
    """Whether the GM's command is known to be allowed, from what `status` shows."""
    holders = {each.name: each for each in status.characters} | {"stash": status.stash}
    match given:
        case c.AddItem():
            return True
        case c.OpenDowntime() | c.PassTime():
            return status.downtime is None
        case c.CloseDowntime() | c.ExtendDowntime():
            return status.downtime is not None
        case c.Buy():
            return holders[given.who].coin >= given.price
        case c.Adjust() if given.coin:
            return holders[given.who].coin + given.coin >= 0
        case c.Give(item=None) if given.coin:
            return given.who != given.to and holders[given.who].coin >= given.coin
    return False


# An errand is a run of commands that must all succeed in any state, since it makes what it needs: `who` is
# a newcomer with 100 in coin and one item, and no downtime or market is open.


def trade(campaign, who, item):
    yield c.EditCharacter(who=who, real_dice=True)
    yield c.SetArticle(name="Dagger", design=cw.Design(price=12 + int(item.partition(":")[2])))
    yield c.SetRecipe(name="Dagger", ingredients=[f"{who}'s charm"], new={f"{who}'s charm": 2})
    yield c.SetRecipe(name="Dagger")
    yield c.Buy(who=who, name="Rope", price=5)
    yield c.Sell(who=who, item="Rope", price=3)
    yield c.SetMarket(pays="75%", takes=1, goods=True)
    yield c.Buy(who=who, name="Rope", price=4)
    yield c.Sell(who=who, item="Rope")
    yield c.SetMarket(close=True)
    yield c.EditItem(item=item, name="Sting")
    yield c.Use(who=who, item=item)
    yield c.NoteItem(item=item, note="Sharp")
    yield c.Give(who=who, to="stash", coin=20)
    yield c.Share(coin=20)
    yield c.Give(who=who, to="Bo", item=item)
    yield c.Undo()
    yield c.Redo()


def bargain(campaign, who, item):
    for reply in (c.Decline, c.Approve):
        campaign.as_player(who).do(c.Sell(who=who, item=item, price=7))
        yield reply(proposal=campaign.status(forecasts=False).proposals[-1].id)
    campaign.do(c.AddItem(who=who, name="Cup"))
    campaign.as_player(who).do(c.Sell(who=who, item="Cup", price=7))
    offer = campaign.status(forecasts=False).proposals[-1].id
    yield c.Approve(proposal=offer, price=5)
    campaign.as_player(who).do(c.Approve(proposal=offer))
    yield c.Dismiss()


def wait(campaign, who, item):
    yield c.Configure(name=who)
    yield c.EditCalendar(months=f"Thaw {10 + int(item.partition(':')[2])}", starts="1 Thaw 720")
    yield c.AddCharacter(name=f"{who}'s twin", **ABILITIES[campaign.status(forecasts=False).ruleset])
    yield c.Remove(character=f"{who}'s twin")
    yield c.AddSet(name=f"{who}'s kit", wants=["rope=1 (for " + who + ")"])
    yield campaign.outfit(f"{who}'s kit", within="1 h", confidence=1).command
    yield c.DropWishes()
    yield c.PassTime(days=2)
    yield c.OpenDowntime(days=3)
    yield c.ExtendDowntime(days="2 hours")
    yield c.CloseDowntime()


def order(campaign, who, item):
    smith = f"{who}'s smith"
    yield c.AddArtisan(name=smith, **ABILITIES[campaign.status(forecasts=False).ruleset])
    yield c.EditArtisan(artisan=smith, fee=2)
    yield c.Commission(who=who, name="Dagger", by=smith, price=9, seed=1)
    yield c.Remove(artisan=smith)


def journey(campaign, who, item):
    town = f"{who}'s home"
    yield c.AddTown(name=f"{who}'s camp")
    yield c.EditTown(town=f"{who}'s camp", name=town)
    yield c.SetMarket(pays="50%", takes=1, town=town)
    yield c.Travel(town=town, days=2)
    yield c.Sell(who=who, item=item)
    yield c.Remove(town=town)


def job_of(campaign, name):
    return next(each for each in campaign.status(forecasts=False).characters if each.name == name).jobs[-1].id


def make_a_pot(campaign, who, item):
    yield c.BuyMaterials(who=who, amount=5)
    yield c.Start(who=who, name="pot", price=20)
    yield c.Work(who=who, hours=1, real=True)
    yield c.Answer(who=who, answer="4,4")
    yield c.Correct(who=who, dice="6,6")
    yield c.EditJob(job=job_of(campaign, who), choices=cw.Choices(bad_thing="noise"))
    yield c.Work(who=who, hours=1, dice="1,1")
    yield c.ClearNoise(job=job_of(campaign, who))
    yield c.Adjust(who=who, slight=1, reason="so")
    yield c.ClearSlight(who=who)
    yield c.Abandon(job=job_of(campaign, who))


def forage(campaign, who, item):
    yield c.Damage(who=who, item=item, condition="dented")
    yield c.Mend(who=who, item=item, price=2)
    yield c.Salvage(who=who, item=item)
    yield c.Abandon(job=job_of(campaign, who))
    yield c.AddSource(name=f"{who}'s marsh")
    yield c.EditSource(source=f"{who}'s marsh", suits=["basket"])
    yield c.Gather(who=who, source=f"{who}'s marsh", hours=2)
    yield c.Abandon(job=job_of(campaign, who))


def forge_a_dagger(campaign, who, item):
    shop, hand = f"{who}'s smithy", f"{who}'s hand"
    yield c.AddWorkshop(name=shop, stars=1, kinds=["weaponcraft"])
    yield c.EditWorkshop(workshop=shop, stars=2)
    yield c.Hire(name=hand, ml=10, wage=1)
    yield c.EditHireling(hireling=hand, ml=40)
    yield c.Start(who=who, name="dagger", workshop=shop, assistants=[hand])
    yield c.Leave(who=hand, job=job_of(campaign, who))
    yield c.EditJob(job=job_of(campaign, who), modifier=5)
    yield c.Abandon(job=job_of(campaign, who))
    yield c.Remove(workshop=shop)
    yield c.Remove(hireling=hand)


def patch_up(campaign, who, item):
    yield c.Damage(who=who, item=item, points=2)
    yield c.Mend(who=who, item=item, price=2)
    yield c.Damage(who=who, item=item, points=1)
    yield c.Repair(who=who, item=item, field=True)
    yield c.Work(who=who, real=True)
    yield c.Answer(who=who, answer="90")
    yield c.Correct(who=who, dice="11")


ERRANDS = {
    "hourly": [journey, trade, bargain, wait, order, make_a_pot, forage],
    "workshop": [journey, trade, bargain, wait, order, forge_a_dagger, patch_up],
}


def is_expected(refusal, given, as_player):
    if isinstance(refusal, cw.Forbidden):
        return as_player
    if isinstance(refusal, cw.Malformed):
        # A damaged file is Malformed too. The only ill-formed input here is a correction's faces.
        return isinstance(given, c.Correct) and refusal.field == "dice"
    return isinstance(refusal, cw.Illegal | cw.Unknown | cw.Ambiguous)


def state(campaign):
    """Every record, straight from the file. An export at each step would read the whole log again."""
    with closing(sqlite3.connect(campaign.path)) as file:
        rows = file.execute("SELECT id, data FROM records WHERE data IS NOT NULL")
        return {record_id: json.loads(data) for record_id, data in rows}


def last_command(campaign):
    with closing(sqlite3.connect(campaign.path)) as file:
        return file.execute("SELECT max(command) FROM events").fetchone()[0]


def told(refusal):
    return refusal and (type(refusal), refusal.cause, refusal.remedy, refusal.field)


class Table(RuleBasedStateMachine):
    def __init__(self, ruleset):
        super().__init__()
        self.ruleset, self.succeeded = ruleset, set()
        self.folder = tempfile.TemporaryDirectory()
        hourly = self.ruleset == "hourly"
        self.campaign = cw.Campaign.new(
            Path(self.folder.name, "c.craft"), self.ruleset, pack=None if hourly else TINY
        )
        self.newcomers = 0
        for name in ("Ann", "Bo"):
            self.campaign.do(
                c.AddCharacter(name=name, coin=300, materials=12 if hourly else 0, **ABILITIES[self.ruleset])
            )
            self.campaign.do(c.AddItem(who=name, name="Dagger", value=40))
        places = (
            [c.AddSource(name="Wood", suits=["bow"])]
            if hourly
            else [
                c.AddWorkshop(name="Forge", stars=3, kinds=["weaponcraft", "fletching"]),
                c.Hire(name="Tam", ml=50, wage="1¼d"),
            ]
        )
        for each in (*places, c.Start(who="Ann", name="dagger", price=9)):
            self.campaign.do(each)

    @rule(data=st.data(), as_player=pick([False, False, False, True]))
    def give_a_command(self, data, as_player):
        given = data.draw(ANY_COMMAND[self.ruleset])
        sure = not as_player and must_succeed(given, self.campaign.status(forecasts=False))
        self.attempt(given, as_player=as_player, sure=sure)

    @rule(data=st.data())
    def answer_or_work(self, data):
        if prompts := self.campaign.status(forecasts=False).prompts:
            asked = prompts[0]
            faces = st.lists(st.integers(1, max(asked.sides, 1)), min_size=asked.count, max_size=asked.count)
            answer = data.draw(faces if asked.kind == "roll" else pick(asked.options))
            self.attempt(c.Answer(who=asked.who, prompt=asked.id, answer=answer), sure=True)
        else:
            self.attempt(c.Work(who=data.draw(PEOPLE), real=True))

    # Errands are long, so a few in each game leave the time to the random commands.
    @precondition(lambda self: self.newcomers < 3)
    @rule()
    def run_an_errand(self):
        self.newcomers += 1
        who = f"Guest {self.newcomers}"
        if self.campaign.status(forecasts=False).downtime:
            self.attempt(c.CloseDowntime(), sure=True)
        if self.campaign.status(forecasts=False).town:
            self.attempt(c.Travel(away=True), sure=True)
        if self.campaign.status(forecasts=False).market:
            self.attempt(c.SetMarket(close=True), sure=True)
        self.attempt(c.AddCharacter(name=who, **ABILITIES[self.ruleset]), sure=True)
        self.attempt(c.Adjust(who=who, coin=100, reason="so"), sure=True)
        self.attempt(c.AddItem(who=who, name="Dagger", value=40), sure=True)
        for given in self.errands.pop()(self.campaign, who, self.campaign.items(who).items[0].id):
            self.attempt(given, sure=True)

    @initialize(data=st.data())
    def shuffle_the_errands(self, data):
        self.errands = data.draw(st.permutations(ERRANDS[self.ruleset]))

    def attempt(self, given, *, as_player=False, sure=False):
        campaign, before = self.campaign, state(self.campaign)
        seat = campaign.as_player("Ann") if as_player else campaign
        foreseen, last = seat.check(given), last_command(campaign)
        preview, had = None if foreseen else seat.preview(given), holdings(campaign)
        assert state(campaign) == before
        try:
            done = seat.do(given, terms=preview and preview.terms)
        except cw.Refusal as refusal:
            assert not sure, given
            assert told(refusal) == told(foreseen)
            assert refusal.cause and refusal.remedy
            assert is_expected(refusal, given, as_player), refusal
            assert state(campaign) == before
            return
        assert foreseen is None
        assert_as_previewed(preview, done, had, holdings(campaign))
        if done.command is None:
            assert state(campaign) == before
            return
        if not done.proposed:
            self.succeeded.add(given.verb)
        if given.verb not in ("undo", "redo", "dismiss"):
            after = state(campaign)
            campaign.do(c.Undo())
            # An answer is undone with the command that asked for it.
            assert (state(campaign) == before) == (done.command > last)
            campaign.do(c.Redo())
            assert state(campaign) == after

    @invariant()
    def the_promises_hold(self):
        status = self.campaign.status()
        self.purses_balance_and_nothing_is_negative(status)
        self.a_newly_opened_campaign_agrees_with(status)

    def purses_balance_and_nothing_is_negative(self, status):
        moved = Counter()
        for line in self.campaign.log(limit=10_000).events:
            for move in line.moves:
                moved[move.holder, move.what == "coin"] += move.amount
        for holder in (*status.characters, status.stash):
            assert (moved[holder.name, True], moved[holder.name, False]) == (holder.coin, holder.materials)
            assert (
                min(
                    holder.coin,
                    holder.materials,
                    *holder.restricted.values(),
                    getattr(holder, "hours_left", 0) or Fraction(0),
                )
                >= 0
            )
        assert all(item.lost >= 0 and (item.quality or 0) >= 0 for item in self.campaign.items().items)

    def a_newly_opened_campaign_agrees_with(self, status):
        assert status.model_dump() == cw.Campaign(self.campaign.path).status().model_dump()

    def teardown(self):
        with self.folder:
            self.campaign.verify()
            text = self.campaign.export_text()
            assert json.loads(text)["records"] == state(self.campaign)
            restored = cw.Campaign.restore(
                cw.File("export", text.encode()), Path(self.folder.name, "again.craft")
            )
            assert json.loads(restored.export_text()) == json.loads(text)


@pytest.mark.parametrize("ruleset", COMMANDS)
def test_any_sequence_of_commands_keeps_the_promises(ruleset):
    run_state_machine_as_test(
        lambda: Table(ruleset),
        settings=settings(max_examples=14, stateful_step_count=45, phases=[Phase.generate]),
    )


@pytest.mark.parametrize("ruleset", COMMANDS)
def test_every_command_succeeds_and_keeps_the_promises(ruleset):
    # What the machine draws differs between versions of Python, so it cannot vouch for this.
    table = Table(ruleset)
    table.errands = list(ERRANDS[ruleset])
    while table.errands:
        table.run_an_errand()
        table.the_promises_hold()
    table.teardown()
    assert table.succeeded == verbs(ruleset) | {"outfit"}


def test_the_machine_knows_every_command():
    assert set().union(*map(verbs, COMMANDS)) == set(c.VERBS)
