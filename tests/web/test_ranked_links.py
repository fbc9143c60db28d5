"""The links from what pays best to the plan for each article."""

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.commands.rules import Prune
from tests.web.serving import client_for


def test_an_article_ranked_at_each_complexity_links_to_its_listed_name_and_that_complexity(tmp_path):
    campaign = cw.Campaign.new(tmp_path / "locks.craft", "workshop")
    campaign.do(c.AddCharacter(name="Wren", skills={"lockcraft": 80, "metalcraft": 80}, coin="£5"))
    campaign.do(c.AddWorkshop(name="Forge", stars=3, kinds=["lockcraft"]))
    others = [each.name for each in campaign.rank("Wren").articles if each.trade != "lock"]
    campaign.do(Prune(names=others))
    page = client_for(campaign)[0].get("/plan?rank=1").text
    assert 'name=Lock&amp;design.complexity=5"><b>Lock, Complexity 5</b>' in page
