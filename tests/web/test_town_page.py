"""The Town page explains artisans in the words of the campaign's own rules."""

from craftwright import commands as c
from tests.web.serving import client_for


def test_the_hourly_rules_explain_an_artisans_bonuses(hourly):
    hourly.do(c.AddArtisan(name="Orrin", edu=2, dex=1))
    client, _ = client_for(hourly)
    assert "Artisans make anything in the catalogue." in client.get("/town").text


def test_the_workshop_rules_explain_an_artisans_stars(workshop):
    workshop.do(c.AddArtisan(name="Orrin", skills={"Weaponcraft": 70}, stars=3))
    client, _ = client_for(workshop)
    assert "Artisans make what their skills cover." in client.get("/town").text
