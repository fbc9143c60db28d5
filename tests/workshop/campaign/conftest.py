import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH

FLETCHER = {"fletching": 64, "woodworking": 58, "metalcraft": 30, "weaponcraft": 55}


@pytest.fixture(scope="session")
def _starting_file(tmp_path_factory):
    campaign = cw.Campaign.new(tmp_path_factory.mktemp("start") / "workshop.craft", "workshop")
    campaign.do(c.AddCharacter(name="Brand", skills=SMITH, coin="£1"))
    campaign.do(c.AddCharacter(name="Isolde", skills=FLETCHER, coin=100))
    campaign.do(c.AddWorkshop(name="Forge", stars=3, kinds=["weaponcraft"]))
    campaign.do(c.AddWorkshop(name="Loft", stars=4, kinds=["fletching"]))
    return campaign.backup()


@pytest.fixture
def workshop(tmp_path, _starting_file):
    """The usual workshop campaign, copied because building it takes longer than most of these tests."""
    (tmp_path / "workshop.craft").write_bytes(_starting_file)
    return cw.Campaign(tmp_path / "workshop.craft")
