import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import craftwright as cw
from craftwright import commands as c
from tests.support import state, who

TOWN = c.OpenDowntime(days=3, friendly=True, tools=True)


def work(campaign, name="Mira", things="", **fields):
    return campaign.do(c.Work(who=name, choices=cw.Choices(bad_thing=things), **fields))


def start(campaign, name="Mira", item="bow", price=100, **fields):
    return campaign.do(c.Start(who=name, name=item, price=price, **fields))


def progress(campaign, name="Mira"):
    return [job.progress for job in who(campaign, name).jobs]


def test_ordinary_work_uses_stock_and_hours_and_is_not_doubled(hourly):
    start(hourly)
    work(hourly, hours=2, dice="6,6,3,3")
    mira = who(hourly, "Mira")
    assert (mira.coin, mira.materials, mira.hours_worked, progress(hourly)) == (500, 298, 2, ["6 of 100 cp"])
    assert mira.jobs[0].forecast.startswith("About 9 days to go.")


@pytest.mark.parametrize(
    ("friendly", "tools", "done"), [(True, True, 10), (True, False, 5), (False, True, 5)]
)
def test_doubling_follows_from_the_place(hourly, friendly, tools, done):
    start(hourly)
    hourly.do(c.OpenDowntime(days=1, friendly=friendly, tools=tools))
    work(hourly, hours=1, dice="6,6")
    assert progress(hourly) == [f"{done} of 100 cp"]


@pytest.mark.parametrize(("in_community", "gained"), [(True, 10), (False, 5)])
def test_a_source_says_whether_it_is_in_the_community(hourly, in_community, gained):
    for command in (
        TOWN,
        c.AddSource(name="Wood", in_community=in_community),
        c.Gather(who="Tobin", source="wood", hours=1),
    ):
        hourly.do(command)
    work(hourly, "Tobin", dice="6,6")
    assert who(hourly, "Tobin").materials == gained


def test_a_downtime_holds_its_hours_and_closing_it_forfeits_the_rest(hourly):
    start(hourly, price=1000)
    hourly.do(TOWN)
    work(hourly, things="injury", seed=1)
    assert (who(hourly, "Mira").hours_worked, who(hourly, "Tobin").hours_left) == (24, 24)
    with pytest.raises(cw.Illegal, match="no hours left"):
        work(hourly, hours=1)
    assert "Tobin 24 h" in hourly.do(c.CloseDowntime()).summary
    assert (hourly.status().day, who(hourly, "Tobin").day) == (4, 4)


def test_a_downtime_begins_after_all_the_work_done_before_it(hourly):
    start(hourly)
    work(hourly, things="injury", hours=9, seed=1)
    hourly.do(TOWN)
    assert (hourly.status().day, who(hourly, "Mira").hours_left, who(hourly, "Tobin").hours_left) == (
        3,
        24,
        24,
    )


def test_an_injury_slights_the_next_roll_on_any_job_and_can_be_cleared(hourly):
    start(hourly)
    start(hourly, item="knife")
    work(hourly, things="injury", hours=1, dice="1,1")
    assert work(hourly, job="knife", hours=1, real=True).prompts[0].count == 3
    hourly.do(c.Adjust(who="Mira", slight=0, reason="She climbed a wall first"))
    assert hourly.status().prompts[0].count == 2


def test_damaged_tools_block_every_job_until_they_are_paid_for(hourly):
    hourly.do(c.Adjust(who="Tobin", materials="+5", reason="gift"))
    start(hourly, "Tobin")
    start(hourly, "Tobin", "knife")
    assert "tools" in work(hourly, "Tobin", "tools", hours=3, dice="1,1").waits[0]
    with pytest.raises(cw.Illegal, match="tools"):
        work(hourly, "Tobin", job="knife", hours=1)
    hourly.do(c.Give(who="Mira", to="Tobin", coin=12))
    work(hourly, "Tobin", hours=1, dice="6,6")
    assert (who(hourly, "Tobin").coin, who(hourly, "Tobin").tools_owed) == (2, 0)


def test_waste_blocks_only_its_own_job_and_abandoning_refunds_nothing(hourly):
    hourly.do(c.Adjust(who="Tobin", materials="+5", reason="gift"))
    start(hourly, "Tobin")
    start(hourly, "Tobin", "knife")
    work(hourly, "Tobin", "waste", hours=2, dice="1,1,6,6,6,6,6")
    assert progress(hourly, "Tobin") == ["0 of 100 cp", "5 of 100 cp"]
    assert "18 cp of wasted" in who(hourly, "Tobin").jobs[0].waits
    hourly.do(c.Abandon(job="bow"))
    assert who(hourly, "Tobin").materials == 3


def test_a_penniless_gatherer_pays_waste_out_of_later_yield(hourly):
    hourly.do(c.AddSource(name="Wood"))
    hourly.do(c.Gather(who="Tobin", source="Wood", hours=3))
    work(hourly, "Tobin", "waste", dice="1,1,2,2,3,6,6,6,6")
    assert (who(hourly, "Tobin").materials, progress(hourly, "Tobin")) == (3, [])


def test_restricted_stock_serves_only_what_it_suits_and_is_used_first(hourly):
    hourly.do(c.AddSource(name="Wood", suits=["bows", "staff"]))
    hourly.do(c.Adjust(who="Tobin", materials="+2", source="Wood", reason="gathered"))
    start(hourly, "Tobin", "sword")
    with pytest.raises(cw.Illegal, match="no materials"):
        work(hourly, "Tobin", hours=1)
    hourly.do(c.Give(who="Mira", to="Tobin", materials=5))
    start(hourly, "Tobin", "Yew bow")
    work(hourly, "Tobin", job="yew bow", hours=1, dice="4,4")
    assert (who(hourly, "Tobin").materials, who(hourly, "Tobin").restricted) == (6, {"Wood": 1})
    hourly.do(c.EditJob(job="sword", allow=["Wood"]))
    work(hourly, "Tobin", hours=1, dice="4,4")
    assert who(hourly, "Tobin").restricted == {}


def test_materials_are_bought_as_needed_only_where_the_place_allows(hourly):
    hourly.do(c.Give(who="Mira", to="Tobin", coin=2))
    start(hourly, "Tobin")
    hourly.do(c.OpenDowntime(days=1))
    for command in (c.Work(who="Tobin", buy=True), c.BuyMaterials(who="Tobin", amount=1)):
        assert isinstance(hourly.check(command), cw.Illegal)
    hourly.do(c.CloseDowntime())
    hourly.do(TOWN)
    assert "not the coin" in work(hourly, "Tobin", dice="4,4,4,4").waits[0]
    assert (who(hourly, "Tobin").coin, who(hourly, "Tobin").hours_worked) == (0, 2)


def test_an_item_knows_its_maker_and_use_ends_mint(hourly):
    start(hourly, price=5)
    work(hourly, dice="6,6")
    hourly.do(c.EditCharacter(who="Mira", name="Mirabel"))
    item = hourly.item("bow").item
    assert (item.conditions, item.maker, item.day, item.value) == (("mint",), "Mirabel", 1, 5)
    hourly.do(c.Use(who="Mirabel", item="bow"))
    assert hourly.item("bow").item.conditions == ("intact",)


def test_salvage_marks_an_item_once_and_uses_it_up(hourly):
    hourly.do(c.AddItem(who="Tobin", name="sword", value=45, conditions="dented"))
    hourly.do(c.Salvage(who="Tobin", item="sword"))
    assert "on the bench" in str(hourly.check(c.Sell(who="Tobin", item="sword", price=5)))
    work(hourly, "Tobin", hours=1, dice="6,6")
    hourly.do(c.Abandon(job="1"))
    assert hourly.item("sword").item.conditions == ("destroyed",)
    hourly.do(c.Salvage(who="Tobin", item="sword"))
    work(hourly, "Tobin", dice="6,6,6,6")
    assert (who(hourly, "Tobin").materials, hourly.items().items) == (13, [])


def test_an_empty_pool_marks_nothing(hourly):
    hourly.do(c.AddItem(who="Tobin", name="spoon", value=2))
    with pytest.raises(cw.Illegal):
        hourly.do(c.Salvage(who="Tobin", item="spoon"))
    assert hourly.item("spoon").item.conditions == ("intact",)


def test_a_half_done_job_is_entered_from_paper_at_no_cost(hourly):
    start(hourly, done=97, worked=60, excelled=True)
    work(hourly, dice="5,5")
    assert (who(hourly, "Mira").materials, hourly.item("bow").item.conditions) == (299, ("mint",))


def test_a_choice_waits_in_the_file_and_cannot_be_dodged(hourly):
    start(hourly)
    start(hourly, item="knife")
    asked = work(hourly, hours=3, dice="1,1").prompts[0]
    assert cw.Campaign(hourly.path).status().prompts == [asked]
    assert "Bad Thing" in str(hourly.check(c.Abandon(job="bow")))
    assert work(hourly, job="knife", hours=1).prompts[0].job == asked.job
    with pytest.raises(cw.Illegal, match="moved on"):
        hourly.do(c.Answer(who="Mira", answer="noise", prompt=asked.id))


def test_an_answer_carries_on_with_the_hours_and_seed_that_were_given(hourly):
    start(hourly, price=60)
    done = work(hourly, seed=4)
    while done.prompts:
        done = hourly.do(c.Answer(who="Mira", answer="waste"))
    alone = cw.play(cw.hourly_craft("bow", 60, edu=1, dex=2), seed=4, choices=cw.Choices(bad_thing="waste"))
    assert alone.bad_things
    assert (who(hourly, "Mira").hours_worked, 300 - who(hourly, "Mira").materials) == (
        alone.hours,
        alone.materials_cp,
    )


@settings(max_examples=15)
@given(
    st.integers(1, 40),
    st.sampled_from(["injury", "mar,waste", "tools", "best"]),
    st.booleans(),
    st.integers(0, 10**6),
)
def test_one_off_and_campaign_jobs_agree_on_the_same_dice(tmp_path_factory, price, things, doubled, seed):
    campaign = cw.Campaign.new(tmp_path_factory.mktemp("c") / "c.craft", "hourly")
    campaign.do(c.AddCharacter(name="Mira", edu=0, dex=1, coin=1000, materials=1000))
    if doubled:
        campaign.do(c.OpenDowntime(days=100, friendly=True, tools=True))
    start(campaign, price=price)
    work(campaign, things=things, seed=seed)
    alone = cw.play(
        cw.hourly_craft("bow", price, edu=0, dex=1, downtime=doubled),
        seed=seed,
        choices=cw.Choices(bad_thing=things),
    )
    mira = who(campaign, "Mira")
    assert (mira.hours_worked, 1000 - mira.materials, 1000 - mira.coin) == (
        alone.hours,
        alone.materials_cp,
        alone.coin_cp,
    )
    assert (campaign.item("bow").item.conditions == ("mint",)) == alone.mint


@pytest.mark.parametrize(
    ("dice", "words"), [("6,6,7,1", "cannot show"), ("6,6,5,5,1,1", "left over"), ("6,6,5", "2d6")]
)
def test_bad_faces_change_nothing(hourly, dice, words):
    start(hourly)
    before = state(hourly)
    with pytest.raises(cw.Refusal, match=words):
        work(hourly, hours=2, dice=dice)
    assert state(hourly) == before


def test_the_party_works_on_and_says_what_each_crafter_waits_for(hourly):
    hourly.do(c.AddCharacter(name="Wren", edu=1, dex=1, materials=50, real_dice=True))
    for name in ("Mira", "Tobin", "Wren"):
        start(hourly, name, price=1000)
    hourly.do(TOWN)
    done = hourly.do(c.Work(choices=cw.Choices(bad_thing="injury")))
    assert [c.hours_worked for c in hourly.status().characters] == [24, 0, 0]
    assert ["Tobin has no materials" in wait for wait in done.waits] == [False, True]
    assert [(prompt.name, prompt.kind) for prompt in done.prompts] == [("Wren", "roll")]


def test_a_three_week_downtime(hourly):
    for command in (
        c.AddSource(name="Old wood", suits=["bow", "arrows"], in_community=True),
        c.OpenDowntime(days="3 weeks", place="Millbrook", friendly=True, tools=True),
        c.Start(who="Mira", name="Longsword", price="3 gp", choices={"bad_thing": "tools"}),
        c.Start(who="Mira", name="Plate armour", price="1,500 gp", queue=True),
        c.Gather(who="Tobin", source="Old wood", hours="1 day"),
        c.Start(who="Tobin", name="Arrows", price=12, count=3),
        c.Work(
            who="Mira", outcomes=["complete-success"] * 10 + ["complete-failure"] + ["success"] * 34, hours=45
        ),
        c.Work(who="Tobin", outcomes=["partial"] * 8 + ["success"] * 6),
        c.Sell(who="Mira", item="longsword", price="2 gp 5 sp"),
        c.Give(who="Tobin", to="stash", item="3"),
        c.Work(who="Mira", outcomes=["partial"] * 123),
        c.CloseDowntime(),
    ):
        hourly.do(command)
    mira, tobin = hourly.status().characters
    assert (mira.coin, mira.materials, mira.hours_worked, progress(hourly)) == (
        740,
        132,
        168,
        ["246 of 150,000 cp"],
    )
    assert (tobin.restricted, tobin.hours_worked, [i.owner_name for i in hourly.items().items]) == (
        {"Old wood": 10},
        14,
        ["Tobin", "Party stash"],
    )
    assert hourly.money(who="Mira").by_reason == {"tools": -10, "sales": 250, "starting out": 500}
    report = cw.to_markdown(hourly.report().card)
    assert all(
        text in report
        for text in (
            "Days 1 to 21",
            "Worked 168 h",
            "Day 6: Mira finishes Longsword",
            "246 of 150,000 cp",
            "Tobin 154 h",
        )
    )
    assert hourly.verify().events > 180
