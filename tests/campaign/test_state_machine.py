"""Random sequences of every command, held to what a campaign promises."""

import json
import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

import craftwright as cw
from craftwright import commands as c

pick = st.sampled_from
PEOPLE, NUMBER, SMALL = pick(["Ann", "Bo"]), st.integers(1, 4).map(str), st.integers(1, 12)
HOLDERS = pick(["Ann", "Bo", "stash"])
SKILLS = {"weaponcraft": 55, "metalcraft": 50, "mineralogy": 50, "fletching": 30, "woodworking": 50}
TINY = cw.File(
    "tiny.toml",
    b'extends = "workshop"\n[articles]\n'
    + "".join(
        f'"{a.name}" = false\n'
        for a in cw.articles().articles
        if a.name not in ("Dagger", "Standard Arrow", "Fence")
    ).encode(),
)


def command(model, **fields):
    return st.fixed_dictionaries(
        {name: v if isinstance(v, st.SearchStrategy) else st.just(v) for name, v in fields.items()}
    ).map(lambda given: model(**given))


def anywhere(standing):
    return [
        command(c.EditCharacter, who=PEOPLE, real_dice=st.booleans()),
        command(c.Adjust, who=HOLDERS, coin=st.integers(-30, 30), reason="so"),
        command(c.Remove, character="Cy"),
        command(c.Configure, name=pick(["One", "Two"])),
        command(c.OpenDowntime, days=SMALL, friendly=st.booleans(), tools=True),
        command(c.CloseDowntime),
        command(c.PassTime, days=1),
        command(c.SetArticle, name="Dagger", design=command(cw.Design, price=SMALL)),
        command(c.AddItem, who=HOLDERS, name="Dagger", count=SMALL, value=60),
        command(c.EditItem, item=NUMBER, name=pick(["Dagger", "Sting"]), remove=st.booleans()),
        command(c.Buy, who=HOLDERS, name="Rope", price=SMALL),
        command(c.Sell, who=HOLDERS, item=NUMBER, price=SMALL, count=st.none() | st.just(1)),
        command(c.Give, who=HOLDERS, to=HOLDERS, coin=SMALL, item=st.none() | NUMBER),
        command(c.Use, who=PEOPLE, item=NUMBER, count=st.none() | st.just(1)),
        command(c.Mend, who=PEOPLE, item=NUMBER, price=SMALL),
        command(c.EditJob, job=NUMBER, first=True),
        command(c.Abandon, job=NUMBER),
        command(c.Work, who=st.none() | PEOPLE, hours=st.none() | SMALL, seed=SMALL, choices=standing),
        command(c.Work, who=PEOPLE, hours=st.none() | SMALL, real=True),
        command(c.Correct, who=PEOPLE, dice=pick(["1,1", "6,6", "90", "5"])),
        command(c.Undo, command=st.none() | st.integers(1, 30)),
        command(c.Redo, command=st.none() | st.integers(1, 30)),
        command(c.Approve, proposal=NUMBER),
        command(c.Decline, proposal=NUMBER),
    ]


COMMANDS = {
    "hourly": [
        *anywhere(pick([{}, {"bad_thing": "waste"}, {"bad_thing": "tools"}, {"bad_thing": "mar,injury"}])),
        command(c.AddCharacter, name="Cy", edu=0, dex=0),
        command(c.Adjust, who=PEOPLE, favour=st.integers(0, 2), materials=st.integers(-9, 9), reason="so"),
        command(c.AddSource, name="Pit"),
        command(c.EditSource, source="Wood", suits=pick([[], ["bow"]])),
        command(c.BuyMaterials, who=HOLDERS, amount=SMALL),
        command(c.Give, who=HOLDERS, to=HOLDERS, materials=SMALL),
        command(c.Damage, who=PEOPLE, item=NUMBER, condition="dented"),
        command(c.Start, who=PEOPLE, name=pick(["bow", "pot"]), price=SMALL, count=st.integers(1, 2)),
        command(c.Gather, who=PEOPLE, source="Wood", hours=SMALL),
        command(c.Salvage, who=PEOPLE, item=NUMBER),
    ],
    "workshop": [
        *anywhere(pick([{}, {"fast": 1}])),
        command(c.AddCharacter, name="Cy", skills=SKILLS),
        command(c.Configure, fate=st.booleans()),
        command(c.Hire, name="Di", ml=40, wage=1),
        command(c.EditHireling, hireling="Tam", ml=pick([10, 60])),
        command(c.AddWorkshop, name="Shed", stars=1),
        command(c.EditWorkshop, workshop="Forge", stars=st.integers(1, 5)),
        command(c.Damage, who=PEOPLE, item=NUMBER, points=st.integers(1, 2)),
        command(
            c.Start,
            who=PEOPLE,
            name=pick(["dagger", "standard arrow", "fence"]),
            assistants=pick([[], ["Bo"], ["Tam"]]),
            queue=st.booleans(),
        ),
        command(c.Repair, who=PEOPLE, item=NUMBER, field=st.booleans()),
        command(c.Leave, who=pick(["Bo", "Tam"]), job=NUMBER),
    ],
}


def records(campaign):
    with campaign.view() as view:
        return dict(view.book.all_documents())


class Table(RuleBasedStateMachine):
    ruleset = "hourly"

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        hourly = self.ruleset == "hourly"
        self.campaign = cw.Campaign.new(
            Path(self.folder.name, "c.craft"), self.ruleset, pack=None if hourly else TINY
        )
        for name in ("Ann", "Bo"):
            self.campaign.do(
                c.AddCharacter(
                    name=name,
                    coin=300,
                    **{"edu": 0, "dex": 0, "materials": 12} if hourly else {"skills": SKILLS},
                )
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
        self.attempt(data.draw(st.one_of(COMMANDS[self.ruleset])), as_player)

    @rule(data=st.data())
    def answer_or_work(self, data):
        if prompts := self.campaign.status(forecasts=False).prompts:
            asked = prompts[0]
            faces = st.lists(st.integers(1, max(asked.sides, 1)), min_size=asked.count, max_size=asked.count)
            self.attempt(
                c.Answer(
                    who=asked.who,
                    prompt=asked.id,
                    answer=data.draw(faces if asked.kind == "roll" else pick(asked.options)),
                )
            )
        else:
            self.attempt(c.Work(who=data.draw(PEOPLE), real=True))

    def attempt(self, given, as_player=False):
        campaign, before = self.campaign, records(self.campaign)
        try:
            done = (campaign.as_player("Ann") if as_player else campaign).do(given)
        except cw.Refusal as refusal:
            assert "damaged:" not in refusal.cause
            assert records(campaign) == before
            return
        if done.command is None:
            assert records(campaign) == before
        elif given.verb not in ("undo", "redo"):
            after = records(campaign)
            campaign.do(c.Undo())
            assert records(campaign) == before
            campaign.do(c.Redo())
            assert records(campaign) == after

    @invariant()
    def purses_balance_and_nothing_is_negative(self):
        status, moved = self.campaign.status(), Counter()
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

    @invariant()
    def a_campaign_kept_open_sees_what_a_newly_opened_one_does(self):
        assert self.campaign.status().model_dump() == cw.Campaign(self.campaign.path).status().model_dump()

    def teardown(self):
        with self.folder:
            self.campaign.verify()
            text = self.campaign.export_text()
            restored = cw.Campaign.restore(
                cw.File("export", text.encode()), Path(self.folder.name, "again.craft")
            )
            assert json.loads(restored.export_text()) == json.loads(text)


@pytest.mark.parametrize("ruleset", COMMANDS)
def test_any_sequence_of_commands_keeps_the_promises(ruleset):
    run_state_machine_as_test(
        type("Table", (Table,), {"ruleset": ruleset}),
        settings=settings(max_examples=20, stateful_step_count=50, phases=[Phase.generate]),
    )


def test_the_machine_knows_every_command():
    source = Path(__file__).read_text(encoding="utf-8")
    assert [verb for verb, model in c.VERBS.items() if f"c.{model.__name__}" not in source] == []
