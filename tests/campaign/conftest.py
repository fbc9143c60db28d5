"""Sketches of a campaign with Ann, Bo and Cy in it. Nothing is stored, so all tests share its file."""

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.app.running import decide
from craftwright.campaign.state.records import GM
from tests.recipe_packs import HOURLY
from tests.sketches import Sketch
from tests.support import SMITH


def _with_usual_job(campaign, start):
    with campaign.view() as view:
        (job,) = decide(view, GM, start)[1].jobs()
    return campaign, {name: value for name, value in job if name != "id"}


@pytest.fixture(scope="session")
def _hourly_scene(tmp_path_factory):
    path, pack = tmp_path_factory.mktemp("scene") / "hourly.craft", cw.File("wyverns.toml", HOURLY.encode())
    campaign = cw.Campaign.new(path, "hourly", pack=pack)
    for name in ("Ann", "Bo", "Cy"):
        campaign.do(c.AddCharacter(name=name, edu=0, dex=0, coin=100, materials=50))
    return _with_usual_job(campaign, c.Start(who="Ann", name="Bow", price=30))


@pytest.fixture(scope="session")
def _workshop_scene(tmp_path_factory):
    campaign = cw.Campaign.new(tmp_path_factory.mktemp("scene") / "workshop.craft", "workshop")
    for name in ("Ann", "Bo", "Cy"):
        campaign.do(c.AddCharacter(name=name, skills=SMITH, coin=100))
    campaign.do(c.AddWorkshop(name="Forge", stars=3, kinds=["weaponcraft"]))
    return _with_usual_job(campaign, c.Start(who="Ann", name="dagger"))


@pytest.fixture
def sketch(_hourly_scene):
    """By the hourly rules: a day has 8 hours, and each character has 100 cp and 50 cp of materials."""
    campaign, job = _hourly_scene
    with campaign.view() as view:
        yield Sketch(view, job)


@pytest.fixture
def forge_sketch(_workshop_scene):
    """By the workshop rules: a day has 10 hours, and each character has 100d."""
    campaign, job = _workshop_scene
    with campaign.view() as view:
        yield Sketch(view, job)
