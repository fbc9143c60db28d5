"""The JSON API's previews, and acting only on their terms."""

import pytest

from craftwright import commands as c
from tests.support import state, who
from tests.web.serving import api_description, client_for

ORDER = {"who": "Mira", "name": "helm", "by": "Osric"}


@pytest.fixture
def client(hourly):
    hourly.do(c.SetArticle(name="helm", price=20))
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    return client_for(hourly)[0]


def test_every_call_that_changes_a_campaign_has_a_preview_and_takes_its_terms():
    paths = api_description()["paths"]
    acting = {f"commands/{verb}": verb for verb in c.VERBS}
    acting |= {"outfit/start": "outfit", "upload/import": "import", "upload/pack": "pack"}
    for path, name in acting.items():
        call = paths[f"/api/{path}"]["post"]
        assert "terms" in [parameter["name"] for parameter in call["parameters"]]
        assert "409" in call["responses"]
        assert f"/api/preview/{name}" in paths


def test_a_call_with_old_terms_does_nothing_and_gives_the_new_preview(hourly, client):
    before = state(hourly)
    shown = client.post("/api/preview/commission", json=ORDER).json()
    assert (shown["coin"], state(hourly)) == ({"Mira": -20}, before)
    hourly.do(c.SetArticle(name="helm", price=400))
    refusal = client.post("/api/commands/commission", params={"terms": shown["terms"]}, json=ORDER)
    fresh = refusal.json()["preview"]
    assert (refusal.status_code, fresh["coin"], who(hourly, "Mira").coin) == (409, {"Mira": -400}, 500)
    for _ in range(2):
        call = f"/api/commands/commission?terms={fresh['terms']}"
        assert client.post(call, json=ORDER, headers={"Idempotency-Key": "k"}).status_code == 200
    assert who(hourly, "Mira").coin == 100


def test_empty_terms_are_refused_and_not_ignored(hourly, client):
    assert client.post("/api/commands/commission?terms=", json=ORDER).status_code == 422
    assert who(hourly, "Mira").coin == 500


def test_a_preview_has_the_rights_of_its_seat(client):
    assert client.post("/api/preview/commission?seat=Tobin", json=ORDER).status_code == 403
    assert client.post("/api/preview/commission?seat=Mira", json=ORDER | {"fee": 1}).json()["needs"] == ["gm"]
    assert "commission" in client.post("/api/preview/comission", json=ORDER).json()["remedy"]


@pytest.mark.parametrize(
    ("name", "call", "body"),
    [
        ("outfit", "outfit/start", {"json": {"wants": ["helm"], "within": 1}}),
        ("import", "upload/import", {"files": {"files": ("a.csv", b"name,price\nLamp,18 cp\n")}}),
        ("pack", "upload/pack", {"files": {"pack": ("a.toml", b'extends = "hourly"\nname = "Ours"\n')}}),
    ],
)
def test_plans_and_files_are_previewed_too(hourly, client, name, call, body):
    version, terms = hourly.version, client.post(f"/api/preview/{name}", **body).json()["terms"]
    assert client.post(f"/api/{call}?terms=other", **body).status_code == 409
    assert hourly.version == version
    assert client.post(f"/api/{call}?terms={terms}", **body).status_code == 200
    assert hourly.version == version + 1
