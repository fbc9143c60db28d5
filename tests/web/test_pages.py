import html
import re
from collections import Counter

import httpx2
import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.app.server.folder import CampaignFolder
from tests.support import state, who
from tests.web.serving import client_for, hidden, serving, submit

NASTY = "<script>alert(1)</script>\"'{{7*7}}"


def test_the_first_page_names_the_characters_and_acts_through_ordinary_forms(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=100, choices={"bad_thing": "injury"}))
    client, _ = client_for(hourly)
    assert "Tobin" in client.get("/").text
    assert "Mira works 8 hours" in submit(client, "/", "day-1").text
    assert who(hourly, "Mira").hours_worked == 8


def test_a_double_tap_acts_once_and_a_stale_page_cannot_answer(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=100))
    hourly.do(c.Work(who="Mira", hours=5, real=True))
    client, _ = client_for(hourly)
    tap, stale = (
        hidden(client.get("/bench/1").text, "answer") | {"answer.1": "4", "answer.2": "5"} for _ in range(2)
    )
    assert [client.post("/bench/1", data=data).status_code for data in (tap, tap, stale)] == [200, 200, 422]
    assert who(hourly, "Mira").hours_worked == 1


def test_a_refused_form_keeps_what_was_typed_and_shows_the_reason_beside_the_field(hourly):
    client, _ = client_for(hourly)
    page = submit(client, "/desk", "add-character", name="Wren", edu="2", dex="1", coin="3 groats")
    assert page.status_code == 422
    assert 'value="Wren"' in page.text
    assert re.search(
        r'name="coin" aria-invalid="true"[^>]*value="3 groats".*\s*<p class="error" '
        r'id="add-character-coin-why">.*unknown unit',
        page.text,
    )


def crawl(client, start="/"):
    """Fetch every page that links lead to. Of the many comparisons of two articles, a few stand for all."""
    seen, queue, comparisons = {}, [start], Counter()

    def is_worth_following(link):
        fields = tuple(httpx2.URL(link).params)
        if len(fields) == 2 and "compare.1" in fields and "script" not in link:
            comparisons[fields] += 1
            return comparisons[fields] <= 3
        return link.count("&") < 2

    while queue:
        url = queue.pop()
        response = seen[url] = client.get(url)
        assert response.status_code == 200, url
        if "html" in response.headers["content-type"]:
            found = {
                str(response.url.join(html.unescape(href)))
                for href in re.findall(r'(?:href|src)="([^"]+)"', response.text)
            }
            queue += [
                link
                for link in sorted(found)
                if link not in seen and link not in queue and is_worth_following(link)
            ]
    return seen


@pytest.mark.parametrize("ruleset", ["hourly", "workshop"])
def test_every_page_loads_nothing_from_outside_and_names_stay_text(request, ruleset):
    campaign, hourly = request.getfixturevalue(ruleset), ruleset == "hourly"
    for command in (
        c.Configure(name=NASTY),
        c.AddCharacter(
            name=NASTY,
            coin=99,
            **{"edu": 1, "dex": 1} if hourly else {"skills": {NASTY: 5, "metalcraft": 60}},
        ),
        c.OpenDowntime(days=9, place=NASTY, **{"friendly": True} if hourly else {}),
        c.AddItem(who=NASTY, name=NASTY, reason=NASTY),
        c.AddSource(name=NASTY) if hourly else c.AddWorkshop(name=NASTY, stars=1),
        c.SetArticle(
            name=NASTY, design={"price": 9} if hourly else {"trade": "metalwork", "materials": 1, "hours": 4}
        ),
        c.Start(who=NASTY, name=NASTY),
        c.Work(who=NASTY, real=True),
    ):
        campaign.do(command)
    pages = crawl(client_for(campaign)[0])
    assert len(pages) > 25
    assert all(url.startswith(("/", "http://127.0.0.1:8000/")) for url in pages)
    assert not any(
        "<script>alert" in page.text for page in pages.values() if "html" in page.headers["content-type"]
    )
    assert all("default-src 'self'" in page.headers["content-security-policy"] for page in pages.values())


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("name=broadsword", "Odds: Broadsword"),
        ("name=sword", "Shortsword"),
        ("name=lock&design.complexity=5", "Complexity 5"),
        ("name=ring&design.material=gold&design.stones=pearl+8", "Odds: Ring"),
        ("name=small+keep&crew=50", "Odds: Keep, small"),
        ("name=pin&design.trade=metalwork&design.materials=1&design.hours=5", "Odds: pin"),
        ("name=standard+arrow&design.options.bought-heads=70", "Odds: 12"),
        ("name=wool+carpet&design.options.decorated=on", "12 days"),
        ("name=dagger&assistants.1=5", "not qualified"),
        ("name=lock", "Give its complexity"),
        ("rules=hourly&name=bow&price=100&edu=1&dex=2", "Making it saves about 27 cp"),
        ("rules=hourly&name=bow&price=lots", "cannot be read as money"),
    ],
)
def test_the_planner_works_with_no_campaign(tmp_path, query, words):
    assert words in client_for(CampaignFolder(tmp_path))[0].get(f"/planner?{query}").text


def test_the_check_that_would_refuse_a_job_explains_the_disabled_button(workshop):
    workshop.do(c.Adjust(who="Brand", coin="-£1", reason="robbed"))
    page = client_for(workshop)[0].get("/plan?name=dagger").text
    assert workshop.check(c.Start(who="Brand", name="dagger")).cause in page
    assert '<button class="big" disabled>' in page


def test_an_upload_is_shown_before_it_is_stored(hourly):
    client, _ = client_for(hourly)
    uploads = [
        ("import", "files", "a.csv", b"name,price\nNet,2 sp", "20 cp", "/upload/import"),
        ("pack", "pack", "p.toml", b'extends = "hourly"\nwork.partial = 2', "work.partial", "/desk/confirm"),
    ]
    for path, field, name, content, shown, confirm in uploads:
        before, page = state(hourly), client.post(f"/upload/{path}", files={field: (name, content)}).text
        assert (shown in page, state(hourly)) == (True, before)
        client.post(confirm, data=hidden(page, "confirm") | {"store": "true"})
    assert (hourly.articles().articles[0].price, hourly.rules.work.partial) == (20, 2)
    assert (
        "is a range"
        in client.post(
            "/upload/import", data={"form": "import"}, files={"files": ("a.csv", b"name,price\nNet,2-5")}
        ).text
    )


def test_the_page_takes_uploads_and_never_a_path(hourly, tmp_path):
    (tmp_path / "a.csv").write_text("name,price\nNet,2")
    client, _ = client_for(hourly)
    assert "No file was chosen" in client.post("/upload/import", data={"files": str(tmp_path / "a.csv")}).text
    assert client.post("/api/upload/import", data={"files": str(tmp_path / "a.csv")}).status_code == 422


def test_a_gm_creates_and_opens_campaigns_in_the_browser(tmp_path, hourly):
    client, _ = client_for(CampaignFolder(tmp_path / "shelf"))
    tap = hidden(client.get("/").text, "new") | {"name": "../Über Land", "rules": "workshop"}
    assert [client.post("/", data=tap).url.path for _ in range(2)] == ["/c/uber-land/"] * 2
    backup = client_for(hourly)[0].get("/desk/backup").content
    for content in (backup, hourly.export_text().encode()):
        assert "Mira" in client.post("/upload/campaign", files={"file": ("old.craft", content)}).text
    assert (
        "junk.craft is damaged"
        in client.post("/upload/campaign", files={"file": ("junk.craft", backup[:9000])}).text
    )
    assert sorted(path.name for path in (tmp_path / "shelf").glob("[!.]*")) == [
        "hourly-2.craft",
        "hourly.craft",
        "uber-land.craft",
    ]
    assert client.get("/c/..%2Fhourly/").status_code == client.get("/c/nope/").status_code == 404


def test_the_demo_is_on_loopback_has_both_rulesets_and_leaves_nothing(tmp_path):
    with serving(tmp_path, "serve", "--demo", TMPDIR=str(tmp_path)) as said:
        (address,) = re.findall(r"http://127\.0\.0\.1:\d+", said)
        bases = httpx2.get(f"{address}/api/campaigns", trust_env=False).json()
        assert [
            httpx2.get(f"{address}{base}/api/status", trust_env=False).json()["ruleset"] for base in bases
        ] == ["hourly", "workshop"]
    assert ("throwaway" in said, list(tmp_path.iterdir())) == (True, [])


def test_a_copy_made_while_a_server_has_the_file_open_is_whole(hourly, tmp_path):
    with serving(tmp_path, "-c", hourly.path, "serve") as said:
        httpx2.post(
            re.findall(r"http://\S+", said)[0] + "api/commands/buy-materials",
            json={"who": "Mira", "amount": 5},
            trust_env=False,
        )
        (tmp_path / "copy.craft").write_bytes(hourly.path.read_bytes())
    assert who(cw.Campaign("copy.craft"), "Mira").materials == 305


def test_the_desks_forms_still_work_after_a_refused_upload(hourly):
    page = client_for(hourly)[0].post("/upload/import", files={"files": ("a.png", b"\0")}).text
    assert '<form method="post" id="adjust" class="fields" action="/desk">' in page


def test_the_planner_drops_what_was_typed_for_another_article(workshop):
    page = client_for(workshop)[0].get(
        "/plan?drawn_for=Carpet&name=broadsword&design.trade=weapon&design.hours=30"
    )
    assert "takes about 24 days" in page.text


@pytest.mark.parametrize("typed", ["Weaponcraft 72 Metalcraft 61", "weaponcraft: 72; metalcraft=61"])
def test_skills_are_read_however_they_are_parted(workshop, typed):
    client, _ = client_for(workshop)
    submit(client, "/desk", "add-character", name="Odo", skills=typed)
    assert who(workshop, "Odo").skills == {"Weaponcraft": 72, "Metalcraft": 61}
    assert (
        "Did you mean Weaponcraft"
        in submit(client, "/desk", "add-character", name="Udo", skills="weaponcarft 7").text
    )


def test_a_choice_is_offered_even_when_there_is_no_advice(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", fate=True))
    workshop.do(c.Work(who="Brand", dice="35"))
    client, _ = client_for(workshop)
    assert "No shift" in client.get("/bench/1").text
    submit(client, "/bench/1", "answer", answer="0")
    page = client.get("/bench/1?within_hours=soon").text
    assert ('name="answer" value="3"' in page, "cannot be read as a time" in page) == (True, True)
