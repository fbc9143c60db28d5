"""On a server for many groups a second process draws players' busiest pages, and no one can tell."""

import multiprocessing
import re
import sys
import time

import pytest
from starlette.testclient import TestClient

import craftwright as cw
from craftwright import commands as c
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.seats import Seats
from craftwright.app.server.tokens import Tokens
from craftwright.web.application import create_app
from craftwright.web.page import PageRequest
from craftwright.web.page_process import PageProcess
from craftwright.web.site import Site

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has the page process.")


class Club:
    """Mira's browser, on a server with a page process and on the same server without one."""

    def __init__(self, folder, monkeypatch):
        self.seats = Seats(CampaignFolder(folder), Tokens())
        self.game = self.seats.folder.campaign(self.seats.folder.create("Ours", "hourly"))
        self.game.do(c.AddCharacter(name="Mira", edu=1, dex=1, coin=900, materials=400))
        self.game.do(c.OpenDowntime(days=20))
        self.game.do(c.Start(who="Mira", name="Sword", price=200, choices=cw.Choices(bad_thing="injury")))
        site = Site(self.seats, "https://table.example", frozenset({"table.example"}))
        link = {"authorization": f"Bearer {self.seats.token('ours', 'character:1')}"}
        self.browser = TestClient(create_app(site, PageProcess()), base_url=site.address, headers=link)
        self.without = TestClient(create_app(site), base_url=site.address, headers=link)
        self.drawn_here, render = 0, PageRequest.render

        def counted(*arguments, **options):
            self.drawn_here += 1
            return render(*arguments, **options)

        monkeypatch.setattr(PageRequest, "render", counted)

    def drawn_elsewhere(self, path):
        """Load a page until the other process draws it. It has to start first."""
        for _ in range(1_000):
            before, page = self.drawn_here, self.browser.get(path)
            assert page.status_code == 200
            if self.drawn_here == before:
                return page.text
            time.sleep(0.05)
        pytest.fail("The server drew every page itself.")


@pytest.fixture
def club(tmp_path, monkeypatch):
    others, club = set(multiprocessing.active_children()), Club(tmp_path / "club", monkeypatch)
    with club.browser:
        club.drawn_elsewhere("/c/ours/")
        (club.process,) = set(multiprocessing.active_children()) - others
        yield club
    for process in set(multiprocessing.active_children()) - others:
        process.kill()


def without_request_ids(page):
    return re.sub(r'name="request_id" value="[^"]+"', "", page)


def test_it_draws_what_the_server_would_after_each_change(club):
    for _ in range(2):
        hour = {"verb": "work", "who": "character:1", "hours": 1}
        bench = club.browser.post("/c/ours/bench/1", data=hour, follow_redirects=False).headers["location"]
        assert "What happened" in club.drawn_elsewhere(bench)
        for path in (bench, "/c/ours/"):
            expected = without_request_ids(club.without.get(path).text)
            assert without_request_ids(club.drawn_elsewhere(path)) == expected
        assert club.browser.get("/c/ours/version").text == str(club.game.version)


def test_a_removed_player_is_refused(club):
    club.game.do(c.Abandon(job="Sword"))
    club.game.do(c.Remove(character="Mira", heir="stash"))
    for path in ("/c/ours/", "/c/ours/bench/1", "/c/ours/version"):
        assert club.browser.get(path).status_code == 403


def test_a_page_that_needs_a_worker_is_left_to_the_server(club):
    club.game.do(c.EditJob(job="Sword", choices=cw.Choices(budget=260, mint=True)))
    before = club.drawn_here
    assert re.search(r"Goal: Mint, within 260 cp\s*<b>[^<]*\d+%", club.browser.get("/c/ours/bench/1").text)
    assert club.drawn_here == before + 1


def test_pages_go_on_when_it_dies_and_it_is_started_again(club):
    club.process.kill()
    assert "Sword" in club.browser.get("/c/ours/bench/1").text
    assert "Sword" in club.drawn_elsewhere("/c/ours/bench/1")
