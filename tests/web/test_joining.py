"""From an invitation to a running downtime, and from the group's link to a seat at the table."""

import re

import pytest
from starlette.testclient import TestClient

from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.joining import MOST_WAITING, Joining
from craftwright.app.server.seats import Seat, Seats
from craftwright.app.server.tokens import Tokens
from craftwright.core.errors import Illegal
from craftwright.rulesets.commands import AddCharacter, Approve, CloseDowntime, OpenDowntime, Start
from craftwright.web.application import create_app
from craftwright.web.site import Site
from tests.web.serving import hidden, submit

ADDRESS = "http://127.0.0.1:8000"
STATS = {"edu": 1, "dex": 1}


class Server:
    def __init__(self, folder, is_open=False):
        self.seats = Seats(CampaignFolder(folder / "campaigns"), Tokens(folder / "links"), is_open=is_open)
        self.site = Site(self.seats, ADDRESS)
        self.app = create_app(self.site)

    def browser(self, link=None):
        client = TestClient(self.app, base_url=ADDRESS)
        if link:
            client.landed = client.get(link)
        return client

    def start(self, rules="hourly"):
        self.invitation = self.site.url(self.seats.invite().token)
        self.gm = self.browser(self.invitation)
        self.welcome = submit(self.gm, "/new", "new", name="Salt Road", rules=rules, days="7 days")
        (self.slug,) = self.seats.slugs()
        self.base, self.campaign = self.site.base(self.slug), self.seats.campaign(self.slug, Seat())
        self.links, self.joining = f"{self.base}/desk/links", f"{self.base}/joining"
        self.group_link = link_in(self.gm.get(self.links), "group-url")
        return self

    def ask(self, form="make", **typed):
        player = self.browser(self.group_link)
        stats = STATS if self.campaign.rules.ruleset == "hourly" else {}
        player.asked = submit(player, self.joining, form, **stats | typed)
        return player

    def let_in(self, **typed):
        player = self.ask(**typed)
        submit(self.gm, self.links, "agree-1")
        return player

    def names(self):
        return [character.name for character in self.seats.players(self.slug)]


def link_in(page, box):
    return re.search(rf'id="{box}" value="([^"]+)"', page.text)[1]


@pytest.fixture
def table(tmp_path):
    return Server(tmp_path).start()


@pytest.mark.parametrize(
    ("rules", "typed", "shown"),
    [
        ("hourly", {"edu": "2", "coin": "5 gp"}, "Coin 5 gp · EDU 2"),
        ("workshop", {"skills.row0.key": "Weaponcraft", "skills.row0.value": "72"}, "Weaponcraft 72"),
    ],
)
def test_an_invitation_leads_to_a_running_downtime_that_a_player_joins(tmp_path, rules, typed, shown):
    table = Server(tmp_path).start(rules)
    player = table.ask(name="Mira", player="Sam", **typed)
    assert "Waiting for the GM" in player.asked.text
    assert table.names() == []
    assert player.get(f"{table.base}/api/status").status_code == 403
    assert "Sam asks to join" in table.gm.get(f"{table.base}/").text
    assert shown in table.gm.get(table.links).text
    submit(table.gm, table.links, "agree-1")
    home = player.get(f"{table.base}/").text
    assert "Mira, no one is waiting" in home
    assert "Switch seat" not in home
    assert table.campaign.status().characters[0].hours_left > 0
    assert player.get(table.links).status_code == 403


def test_a_new_gm_is_reminded_of_their_link_until_they_have_saved_it(table):
    link = link_in(table.welcome, "gm-url")
    assert table.browser(link).get(f"{table.base}/desk").status_code == 200
    assert link in table.gm.get(f"{table.base}/desk/my-link").text
    assert "Save it now" in table.gm.get(f"{table.base}/").text
    submit(table.gm, f"{table.base}/desk/welcome", "saved")
    assert "Save it now" not in table.gm.get(f"{table.base}/").text


def test_a_used_invitation_says_so_and_a_refused_form_does_not_use_one(table):
    assert "This invitation has been used" in table.browser(table.invitation).landed.text
    other = table.browser(table.site.url(table.seats.invite().token))
    assert submit(other, "/new", "new", name="Fen", rules="hourly", days="soon").status_code == 422
    assert len(table.seats.slugs()) == 1
    form = hidden(other.get("/").text, "new") | {"name": "Fen", "rules": "hourly"}
    assert other.post("/new", data=form).url == other.post("/new", data=form).url
    assert len(table.seats.slugs()) == 2


def test_an_open_server_offers_anyone_the_odds_and_a_campaign(tmp_path):
    server = Server(tmp_path, is_open=True)
    first = server.browser()
    assert "Keep your link" in submit(first, "/new", "new", name="Salt Road", rules="hourly").text
    assert "Keep your link" in submit(first, "/new", "new", name="Fen", rules="workshop").text
    stranger = server.browser("/")
    assert "Just the odds" in stranger.landed.text
    assert "Salt Road" not in stranger.landed.text
    assert stranger.get("/planner?rules=hourly&price=100").status_code == 200


def test_one_link_opens_all_of_a_players_characters(table):
    table.campaign.do(AddCharacter(name="Brand", **STATS))
    player = table.let_in(name="Mira", player="Sam")
    link = link_in(player.get(table.joining), "own-url")
    submit(player, table.joining, "pick", character="character:1")
    submit(table.gm, table.links, "agree-1")
    phone = table.browser(link)
    assert "You play Mira and Brand" in phone.get(table.joining).text
    assert link_in(phone.get(table.joining), "own-url") == link
    assert "Brand, no one is waiting" in submit(phone, "/seats", "sit-2").text
    submit(table.gm, table.links, "player-1", characters="character:2")
    assert "You play Mira<" in phone.get(table.joining).text


def test_a_declined_player_is_told_and_is_shut_out_by_a_new_group_link(table):
    friend, stranger = table.let_in(name="Mira", player="Sam"), table.ask(name="Grub", player="Anon")
    submit(table.gm, table.links, "decline-1")
    assert "The GM said no to Grub" in stranger.get(f"{table.base}/").text
    submit(table.gm, table.links, "group")
    assert stranger.get(table.joining).status_code == 401
    assert friend.get(f"{table.base}/api/status").status_code == 200
    assert table.names() == ["Mira"]


def test_asking_or_agreeing_twice_acts_once_and_an_old_form_gives_no_seat(table):
    player = table.browser(table.group_link)
    form = hidden(player.landed.text, "make") | STATS | {"name": "Mira", "player": "Sam"}
    for _ in range(2):
        player.post(table.joining, data=form)
    assert len(Joining(table.seats, table.slug).requests()) == 1
    agree = hidden(table.gm.get(table.links).text, "agree-1")
    assert [table.gm.post(table.links, data=agree).status_code for _ in range(2)] == [200, 422]
    other = table.browser(table.group_link)
    other.post(table.joining, data=form | {"name": "Tam"})
    assert other.get(f"{table.base}/api/status").status_code == 403
    assert table.names() == ["Mira"]


def test_a_bad_character_is_refused_before_the_gm_is_asked(table):
    table.campaign.do(AddCharacter(name="Mira", **STATS))
    for typed in ({"name": "Mira"}, {"name": "Tam", "coin": "heaps"}, {"name": "Tam", "player": " "}):
        assert table.ask(**{"player": "Sam"} | typed).asked.status_code == 422
    assert not Joining(table.seats, table.slug).requests()


def test_only_so_many_can_wait_and_they_outlast_a_restart(table, tmp_path):
    for number in range(MOST_WAITING):
        Joining(table.seats, table.slug).ask("Sam", AddCharacter(name=f"Tam {number}", **STATS))
    with pytest.raises(Illegal, match="already waiting"):
        Joining(Server(tmp_path).seats, table.slug).ask("Sam", AddCharacter(name="Late", **STATS))


def test_a_waiting_page_learns_of_the_answer(table):
    player = table.ask(name="Mira", player="Sam")
    mark = re.search(r'data-mark="(\w+)"', player.asked.text)[1]
    assert player.get(f"{table.joining}/version").text == mark
    submit(table.gm, table.links, "agree-1")
    assert player.get(f"{table.joining}/version?after={mark}").text != mark


def test_a_second_gm_has_a_link_of_their_own_that_can_be_taken_back(table):
    submit(table.gm, table.links, "add-gm", name="Jo")
    (issued,) = table.seats.issued(table.slug)
    jo = table.browser(table.site.url(issued.token))
    page = jo.get(table.links)
    assert page.status_code == 200
    assert link_in(table.welcome, "gm-url") not in page.text + jo.get(f"{table.base}/desk/my-link").text
    assert jo.post(table.links, data={"do": "add-gm", "name": "Jo again"}).status_code == 403
    submit(table.gm, table.links, f"remove-{issued.holder}")
    assert jo.get(table.links).status_code == 401


@pytest.mark.parametrize("rules", ["hourly", "workshop"])
def test_the_first_downtime_is_friendly_and_has_tools_as_at_the_desk(tmp_path, rules):
    server = Server(tmp_path, is_open=True)
    gm = server.browser()
    ticked = re.findall(r'name="(friendly|tools)" value="([^"]+)"[^>]* checked', gm.get("/new").text)
    submit(gm, "/new", "new", name="Fen", rules=rules, days="7 days", **dict(ticked))
    with server.seats.campaign(*server.seats.slugs(), Seat()).view() as view:
        downtime = view.settings.downtime
    assert (len(ticked), downtime.friendly and downtime.tools) == (2, rules == "hourly")


def test_a_stale_form_does_not_extend_a_later_downtime(table):
    desk = f"{table.base}/desk"
    stale = hidden(table.gm.get(desk).text, "extend") | {"days": "3"}
    table.campaign.do(CloseDowntime())
    table.campaign.do(OpenDowntime(days=5))
    assert "That downtime is over" in table.gm.post(desk, data=stale).text
    assert "extended by 3 days" in submit(table.gm, desk, "extend", days="3").text


def test_the_gms_offer_is_said_to_wait_for_the_player(table):
    player = table.let_in(name="Mira", player="Sam")
    table.campaign.as_player("Mira").do(Start(who="Mira", name="bow", price=100))
    table.campaign.do(Approve(proposal="1", price=60))
    assert "The GM's offer waits for you." in player.get(f"{table.base}/").text
    assert "The GM's offer waits for Mira." in table.gm.get(f"{table.base}/").text
