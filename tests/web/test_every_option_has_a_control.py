"""Each option that a seat may use is on a page that its links lead to, and the drawn forms work."""

from collections import defaultdict
from html.parser import HTMLParser
from urllib.parse import urlsplit

import pytest

from craftwright import commands as c
from craftwright import rulesets
from craftwright.campaign.state.records import GM
from craftwright.engine.options import options_of
from craftwright.rulesets.commands import VERBS
from tests.support import SMITH, who
from tests.web.serving import client_for, confirm, submit

# An option may lack a control only for the reason given here.
EXCUSED = {
    "last_job": "keeps a bot's late request safe",
    "downtime": "keeps a stale page from working in the next downtime, and is sent unseen",
    "hold_dice": "is for a terminal that asks questions between the dice",
    "stack": "is a count of “all”",
    "design.price": "is `price`",
    "design.decorated": "is one of `design.options`",
    "design.bought_heads": "is one of `design.options`",
    "correct then": "is asked for only once a correction needs it, as test_correcting.py shows",
}
# The Equip page makes this command from a plan. No one types its fields.
PLANNED = "outfit"


class Page(HTMLParser):
    """The links of a page, and the fields of each of its forms as a browser would send them untouched."""

    def __init__(self, text):
        super().__init__()
        self.links, self.forms, self._select = set(), [], None
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "a" and "download" not in attrs:
            self.links.add(urlsplit(attrs["href"]).path)
        elif tag == "form":
            self.forms.append({})
        elif tag in ("input", "select", "textarea", "button") and "name" in attrs:
            sent = self.forms[-1].setdefault(attrs["name"], [])
            self._select = sent
            if tag == "input" and (attrs.get("type") not in ("checkbox", "radio") or "checked" in attrs):
                sent.append(attrs.get("value", ""))
        elif tag == "option" and self._select is not None and (not self._select or "selected" in attrs):
            self._select[:] = [attrs["value"]]

    def handle_endtag(self, tag):
        if tag == "select":
            self._select = None


def seated(campaign, seat, tmp_path):
    client, site = client_for(campaign, tmp_path / "keys")
    client.get(site.link("", seat, "").url)
    return client


def send(client, path, verb, **typed):
    """Fill in a command's form, leave the rest as it was drawn, and agree to any preview."""
    form = next(form for form in Page(client.get(path).text).forms if form.get("verb") == [verb])
    assert typed.keys() <= form.keys()
    answer = client.post(path, data=form | typed)
    return confirm(client, answer) if 'id="confirm"' in answer.text else answer


@pytest.fixture(params=rulesets.NAMES)
def busy(request):
    """A campaign with one of everything, whose first character has a question and proposals waiting."""
    campaign = request.getfixturevalue(request.param)
    me, other = campaign.status().characters
    campaign.do(c.AddTown(name="Ford"))
    campaign.do(c.SetMarket(pays="50%", takes=5))
    campaign.do(c.OpenDowntime(days=30, place="Ford"))
    if request.param == "hourly":
        campaign.do(c.AddSource(name="Wood"))
        campaign.do(c.AddArtisan(name="Hob", edu=1, dex=1))
        campaign.do(c.AddItem(who=me.id, name="pot", value=20))
        campaign.do(c.Start(who=me.id, name="bow", price=60))
        campaign.do(c.Start(who=other.id, name="peg", price=5))
        campaign.do(c.Work(who=me.id, dice="1,1"))
    else:
        campaign.do(c.Hire(name="Lad", ml=40, wage="1d"))
        campaign.do(c.AddArtisan(name="Hob", skills=SMITH))
        campaign.do(c.AddItem(who=me.id, name="Spear"))
        campaign.do(c.Start(who=me.id, name="Dagger"))
        campaign.do(c.Start(who=other.id, name="Dagger", queue=True, proxies={"mineralogy": "Lad"}))
        campaign.do(c.Work(who=me.id, dice="35"))
    player = campaign.as_player(me.id)
    player.do(c.Sell(who=me.id, item="1", price=9))
    campaign.do(c.Decline(proposal=1))
    player.do(c.Sell(who=me.id, item="1", price=8))
    campaign.as_player(other.id).do(c.EditJob(job="2", crafter=me.id))
    return campaign


def controls_reached(client):
    """Follow every link from the first page. Return the names of the fields found, by verb."""
    found, seen, waiting = defaultdict(set), set(), {"/"}
    while waiting:
        seen.add(path := waiting.pop())
        response = client.get(path)
        assert response.status_code == 200, path
        page = Page(response.text)
        for form in page.forms:
            found[form.get("verb", [""])[0]] |= form.keys()
        # The desk's own pages hold no commands, and some are slow.
        waiting |= {link for link in page.links if link.startswith("/") and "/desk/" not in link} - seen
    return found


@pytest.mark.parametrize("is_gm", [True, False], ids=["gm", "player"])
def test_every_option_that_a_seat_may_use_is_on_a_page(busy, is_gm, tmp_path):
    found = controls_reached(seated(busy, GM if is_gm else "character:1", tmp_path))
    missing = []
    for verb, command in rulesets.bench(busy.rules.ruleset).verbs.items():
        if verb not in VERBS or verb == PLANNED or (command.rights == "gm" and not is_gm):
            continue
        if verb == "dismiss" and is_gm:
            continue  # Answers to proposals are told to players.
        if verb not in found:
            missing.append(verb)
        for declared in options_of(command):
            name = ".".join(declared.path)
            if {name, f"{verb} {name}"} & EXCUSED.keys() or (declared.option.gm == "only" and not is_gm):
                continue
            if not any(field == name or field.startswith(f"{name}.") for field in found[verb]):
                missing.append(f"{verb} {name}")
    assert missing == []


def test_a_drawn_form_that_is_sent_untouched_acts_or_says_why_not(busy):
    client = client_for(busy)[0]
    paths = sorted(link for link in Page(client.get("/actions").text).links if "/actions/" in link)
    assert len(paths) > 30
    for path in paths:
        forms = [form for form in Page(client.get(path).text).forms if form.get("form") == ["action"]]
        for form in forms:
            answer = client.post(path, data=form)
            assert answer.status_code == 200 or 'class="error"' in answer.text, path
            assert "have no use for" not in answer.text, path


def test_a_player_is_offered_nothing_that_is_the_gm_s_alone(hourly, tmp_path):
    client = seated(hourly, "character:1", tmp_path)
    assert "/actions/adjust" not in Page(client.get("/actions").text).links
    assert client.get("/actions/adjust").status_code == 404
    page = client.get("/actions/edit-character").text
    assert 'name="day_hours"' in page
    assert 'name="edu"' not in page
    assert "Tobin" not in page


def test_a_drawn_form_changes_only_what_was_filled_in(hourly):
    hourly.do(c.EditCharacter(who="Mira", real_dice=True))
    send(client_for(hourly)[0], "/actions/edit-character?who=character:1", "edit-character", edu="3")
    mira = who(hourly, "Mira")
    assert (mira.name, mira.edu, mira.dex, mira.real_dice) == ("Mira", 3, 2, True)


def test_a_refused_form_keeps_what_was_typed_and_marks_the_field(hourly):
    page = submit(client_for(hourly)[0], "/actions/adjust", "action", who="Mira", reason="Bet", coin="lots")
    assert page.status_code == 422
    assert 'aria-describedby="action-coin-why"' in page.text
    assert 'value="Bet"' in page.text


def test_a_hireling_s_form_starts_at_their_terms_and_changes_one(workshop):
    workshop.do(c.Hire(name="Lad", ml=40, wage="1s 2d"))
    client = client_for(workshop)[0]
    (form,) = (form for form in Page(client.get("/desk").text).forms if form.get("verb") == ["edit-hireling"])
    assert (form["name"], form["ml"]) == (["Lad"], ["40"])
    send(client, "/desk", "edit-hireling", ml="55")
    (lad,) = workshop.status().hirelings
    assert (lad.name, lad.ml, lad.wage) == ("Lad", 55, 14)


def test_a_form_with_nothing_to_choose_says_so(hourly):
    assert "there is no job to choose" in client_for(hourly)[0].get("/actions/abandon").text


@pytest.mark.parametrize("path", ["/actions/start", "/plan?name=Dagger"])
def test_a_job_can_be_started_to_sell_as_one_works(workshop, path):
    workshop.do(c.SetMarket(pays="50%", takes=5))
    send(client_for(workshop)[0], path, "start", name="Dagger", sell="true")
    with workshop.view() as view:
        assert view.job("1").sell


def test_a_job_under_way_can_be_marked_for_sale_on_its_page(hourly):
    hourly.do(c.SetMarket(pays="50%", takes=5))
    hourly.do(c.Start(who="Mira", name="bow", price=60))
    for form, is_for_sale in (("sell-it", True), ("keep-it", False)):
        submit(client_for(hourly)[0], "/job/1", form)
        with hourly.view() as view:
            assert view.job("1").sell == is_for_sale
