"""The stated chances against seeded play of whole campaigns, whose downtimes open and close."""

import shutil
from collections import Counter
from math import sqrt

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH

CRAFTERS, CAMPAIGNS = 12, 12


def assert_true_to_play(campaign, tmp_path, next_downtime):
    """Play copies of a campaign, in which every crafter has the same two jobs, and see how the last ends."""
    timing = campaign.status().characters[0].jobs[-1].timing
    last_jobs = {crafter.jobs[-1].id for crafter in campaign.status(forecasts=False).characters}
    days, in_downtime = Counter(), 0
    for seed in range(CAMPAIGNS):
        played = cw.Campaign(shutil.copy(campaign.path, tmp_path / f"{seed}.craft"))
        finished = played.do(c.Work(seed=seed)).finished
        in_downtime += sum(job.job in last_jobs for job in finished)
        played.do(c.CloseDowntime())
        played.do(next_downtime)
        if not played.check(c.Work()):  # Everything may be finished already.
            played.do(c.Work(seed=seed))
        played.do(c.CloseDowntime())
        for job in last_jobs:
            days[max(event.day for event in played.log(job=job, limit=2).events)] += 1
    plays = CRAFTERS * CAMPAIGNS

    def error(chance):
        return 3 * sqrt(chance * (1 - chance) / plays)

    def share_by(day):
        return sum(count for each, count in days.items() if each <= day) / plays

    seen = [(timing.p_done, in_downtime / plays), (timing.p_deadline, share_by(timing.deadline_day))]
    for stated, share in seen:
        assert 0.02 < stated < 0.98
        assert abs(stated - share) < error(stated)
    for percent, day in timing.end_days.items():
        chance = percent / 100
        assert share_by(day - 1) - error(chance) < chance < share_by(day) + error(chance)


def test_hourly_chances_come_true_across_the_end_of_doubling(tmp_path):
    campaign = cw.Campaign.new(tmp_path / "hourly.craft", "hourly")
    campaign.do(c.OpenDowntime(days=2, friendly=True, tools=True))
    for name in (f"Crafter {n}" for n in range(CRAFTERS)):
        campaign.do(c.AddCharacter(name=name, edu=1, dex=1, materials=300))
        campaign.do(c.Start(who=name, name="cup", price=20, choices={"bad_thing": "injury"}))
        choices = {"bad_thing": "injury", "within_hours": "3 days"}
        campaign.do(c.Start(who=name, name="knife", price=32, choices=choices))
    assert_true_to_play(campaign, tmp_path, c.OpenDowntime(days=20))


def test_workshop_chances_come_true_from_one_downtime_to_the_next(tmp_path):
    campaign = cw.Campaign.new(tmp_path / "workshop.craft", "workshop")
    campaign.do(c.AddWorkshop(name="Forge", stars=3, kinds=["weaponcraft"]))
    campaign.do(c.OpenDowntime(days=10))
    for name in (f"Smith {n}" for n in range(CRAFTERS)):
        campaign.do(c.AddCharacter(name=name, skills=SMITH, coin=200))
        campaign.do(c.Start(who=name, name="dagger", choices={"fast": 3}))
        campaign.do(c.Start(who=name, name="spear", choices={"fast": 3, "within_hours": "12 days"}))
    assert_true_to_play(campaign, tmp_path, c.OpenDowntime(days=30))
