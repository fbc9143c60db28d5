import pytest

from craftwright import commands as c
from tests.support import SMITH, who
from tests.web.serving import api_description, client_for


def test_the_description_covers_every_command_and_the_cdn_pages_are_off(hourly):
    client, _ = client_for(hourly)
    paths = api_description()["paths"]
    assert {f"/api/commands/{verb}" for verb in c.VERBS} <= paths.keys()
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404


def test_a_bot_plays_a_job_through(workshop):
    client, _ = client_for(workshop)

    def post(path, **body):
        response = client.post(f"/api/{path}", json=body, headers={"Idempotency-Key": "k"})
        assert response.status_code == 200, response.text
        return response.json()

    assert post("plan", who="Brand", name="dagger")["eml"] == 72
    for _ in range(2):
        post("commands/start", who="Brand", name="dagger")
    prompt = post("commands/work", who="Brand", dice=[35])["prompts"][0]
    best = post(f"jobs/{prompt['job']}/advice", within_hours=5)["best"]  # From now, 24½ hours in.
    assert post("commands/answer", who="Brand", prompt=prompt["id"], answer=best)["prompts"][0]["count"] == 2
    assert post("jobs/1/odds")["mean_hours"] == pytest.approx(28)
    assert post("commands/answer", who="Brand", answer=[1, 9])["results"][0]["title"] == "Dagger"
    assert (who(workshop, "Brand").coin, client.get("/api/items/dagger").json()["item"]["value"]) == (237, 48)
    paths = [
        "status",
        "log",
        "story",
        "town?name=dagger&who=Brand",
        "money",
        "items",
        "articles?search=axe",
        "rank?who=Brand",
        "ledger.csv",
        "export",
        "verify",
        "balance",
        "catalogue",
    ]
    assert {client.get(f"/api/{path}").status_code for path in paths} == {200}


def test_one_off_jobs_need_no_campaign(hourly):
    client, _ = client_for(hourly)
    bow, sword = (
        {"rules": "hourly", "price": 100, "edu": 1, "dex": 2},
        {"rules": "workshop", "name": "broadsword", "skills": SMITH, "stars": 3},
    )
    assert client.post("/api/odds", json=bow).json()["mean_hours"] == pytest.approx(73.33047552)
    assert client.post("/api/advice", json=bow).json()["best"] == "injury"
    assert client.post("/api/play", json=sword | {"dice": "90,1"}).json()["value_d"] == 312
    assert "command line" in client.post("/api/play", json=bow | {"price": 10**7}).json()["remedy"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"who": "Mra", "amount": 1}, "who"),
        ({"who": "Mira"}, "amount"),
        ({"who": "Mira", "amount": "lots"}, "amount"),
        ({"who": "Mira", "amount": 1, "amuont": 1}, "amuont"),
        ({"who": "Mira", "amount": True}, "amount"),
    ],
)
def test_a_refusal_is_json_with_its_cause_remedy_and_field(hourly, body, field):
    response = client_for(hourly)[0].post("/api/commands/buy-materials", json=body)
    assert (response.status_code, response.json()["field"], all(response.json().values())) == (
        422,
        field,
        True,
    )
