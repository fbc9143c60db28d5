import gc
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

import craftwright as cw
from craftwright import commands as c
from craftwright.store import database
from tests.support import SMITH

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(100_000, 50, 100)  # As the program does. Collecting more often only slows the tests.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or every process that a test starts compiles the source.


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CRAFTWRIGHT_CAMPAIGN", raising=False)


@pytest.fixture(autouse=True)
def _without_waiting_for_the_disk(request, monkeypatch):
    """Syncing guards against a power cut, which no test causes. Processes that a test starts still sync."""
    if not request.node.get_closest_marker("synced"):
        monkeypatch.setattr(database, "_SETTINGS", (*database._SETTINGS, "synchronous = OFF"))


@pytest.fixture
def hourly(_hourly_file, tmp_path):
    return cw.Campaign(shutil.copy(_hourly_file, tmp_path / "hourly.craft"))


@pytest.fixture
def workshop(_workshop_file, tmp_path):
    return cw.Campaign(shutil.copy(_workshop_file, tmp_path / "workshop.craft"))


@pytest.fixture(scope="session")
def _hourly_file(tmp_path_factory):
    campaign = cw.Campaign.new(tmp_path_factory.mktemp("hourly") / "hourly.craft", "hourly")
    campaign.do(c.AddCharacter(name="Mira", edu=1, dex=2, coin=500, materials=300))
    campaign.do(c.AddCharacter(name="Tobin", edu=0, dex=0))
    return campaign.path


@pytest.fixture(scope="session")
def _workshop_file(tmp_path_factory):
    campaign = cw.Campaign.new(tmp_path_factory.mktemp("workshop") / "workshop.craft", "workshop")
    campaign.do(c.AddCharacter(name="Brand", skills=SMITH, coin="£1"))
    campaign.do(
        c.AddCharacter(
            name="Isolde",
            skills={"fletching": 64, "woodworking": 58, "metalcraft": 30, "weaponcraft": 55},
            coin=100,
        )
    )
    campaign.do(c.AddWorkshop(name="Forge", stars=3, kinds=["weaponcraft"]))
    campaign.do(c.AddWorkshop(name="Loft", stars=4, kinds=["fletching"]))
    return campaign.path
