"""Looking after many groups' campaigns: the host's list, moving, deleting, and the limits."""

import os
import re
from contextlib import closing
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest
from starlette.testclient import TestClient

from craftwright.app.backups import keep_backup, put_back
from craftwright.app.server import folder as folders
from craftwright.app.server.channels import Channels
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.limits import Limits
from craftwright.app.server.page_links import PageLinks
from craftwright.app.server.seats import GUEST, Seat, Seats
from craftwright.app.server.tokens import Tokens
from craftwright.campaign.state.records import GM
from craftwright.web import host_pages
from craftwright.web.application import create_app
from craftwright.web.site import Site
from tests.web.serving import submit

ADDRESS = "https://table.example"
OPEN_FILES = Path("/dev/fd")


class Server:
    def __init__(self, home, is_open=False, **limits):
        self.folder = CampaignFolder(home / "campaigns")
        self.seats = Seats(self.folder, Tokens(), is_open=is_open, limits=Limits(**limits))
        self.app = create_app(Site(self.seats, ADDRESS, frozenset({"table.example"})))
        self.host = self.client(self.seats.token("", GM))

    def client(self, token=None, address="203.0.113.1"):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        return TestClient(self.app, base_url=ADDRESS, headers=headers, client=(address, 1))

    def group(self, name):
        """Start a campaign, and return its slug, its address and its GM's client."""
        slug, token = self.seats.start(Seat(), name, "hourly")
        return slug, f"/c/{slug}", self.client(token)

    def files(self):
        return sorted(self.folder.folder.rglob("*"))


@pytest.fixture
def server(tmp_path):
    return Server(tmp_path)


def rename(client, base, name):
    return client.post(f"{base}/api/commands/configure", json={"name": name})


def start(client):
    return client.post("/api/campaigns", json={"name": "New", "rules": "hourly"})


def test_deleting_removes_every_copy_and_link_and_spares_the_neighbour(server):
    _, other, neighbour = server.group("Salt Road")
    assert neighbour.get(f"{other}/").status_code == 200
    before = server.files()
    slug, base, gm = server.group("Salt Road")
    assert gm.get(f"{base}/").status_code == 200
    path, guest = server.folder.path(slug), server.client(server.seats.token(slug, GUEST))
    keep_backup(path, date.today())
    put_back(path.with_name(f"{path.name}.backups") / f"{date.today()}.craft", path)
    for name in (f"{path.name}.format-2-backup", f".{path.name}.warning", f"{path.name}-journal-kept"):
        path.with_name(name).touch()

    refused = submit(gm, f"{base}/desk/campaign", "delete", name="Salt")
    assert refused.status_code == 422
    assert path.exists()
    assert "has been deleted" in submit(gm, f"{base}/desk/campaign", "delete", name=" salt road").text
    assert server.files() == before
    assert gm.get(f"{base}/").status_code == guest.get(f"{base}/").status_code == 401
    assert server.host.get(f"{base}/api/status").status_code == 404
    assert neighbour.get(f"{other}/").status_code == 200


def test_deleting_a_campaign_made_in_discord_removes_its_file_and_frees_its_channel(server, tmp_path):
    with closing(Channels(tmp_path / "discord")) as channels:
        binding = channels.bind(1, 2, 3, "Salt Road", "hourly")
        PageLinks(channels, server.seats, str).link(binding, 3, "Sam")
        keep_backup(channels.path(binding), date.today())
        (slug,) = server.seats.slugs()
        assert server.host.delete(f"/c/{slug}/api/campaign?name=Salt Road").status_code == 204
        assert server.files() == list((tmp_path / "discord" / "1").iterdir()) == []
        assert channels.find(2) is None


def test_only_the_first_gm_or_the_host_deletes(server):
    slug, base, gm = server.group("Salt Road")
    second = server.client(server.seats.issue(slug, [GM], "Sam").token)
    for client in (second, server.group("Other")[2], server.client(server.seats.token(slug, GUEST))):
        assert client.delete(f"{base}/api/campaign?name=Salt Road").status_code == 403
        form = {"do": "delete", "name": "Salt Road"}
        assert client.post(f"{base}/desk/campaign", data=form).status_code == 403
    assert gm.delete(f"{base}/api/campaign?name=Salt Road").status_code == 204
    assert slug not in server.seats.slugs()


def test_the_host_sees_and_removes_a_damaged_campaign(server):
    slug, base, _ = server.group("Salt Road")
    server.folder.path(slug).write_bytes(b"not a campaign" * 100)
    assert "cannot be read" in server.host.get("/host").text
    assert "has been deleted" in submit(server.host, f"{base}/desk/campaign", "delete", name=slug).text
    assert server.files() == []


def test_a_campaign_moves_to_another_server_with_an_invitation(server, tmp_path):
    _, base, gm = server.group("Salt Road")
    download = gm.get(f"{base}/api/backup")
    assert f'filename="salt-road-{date.today()}.craft"' in download.headers["content-disposition"]
    file, there = {"file": ("copy (2).craft", download.content)}, Server(tmp_path / "there")
    invited = there.client(there.seats.invite().token)
    assert invited.post("/api/upload/campaign", files={"file": ("x.craft", b"junk")}).status_code == 422
    moved = invited.post("/api/upload/campaign", files=file).json()
    assert moved["prefix"].startswith("/c/salt-road-")
    arrived = there.client(moved["token"]).get(f"{moved['prefix']}/api/export")
    assert arrived.text == gm.get(f"{base}/api/export").text
    assert invited.post("/api/upload/campaign", files=file).status_code == 403

    browser = there.client()
    assert 'href="/move"' in browser.get(f"/join/{there.seats.invite().token}").text
    landed = browser.post("/upload/move", files=file)
    assert landed.status_code == 200
    assert landed.url.path.endswith("/desk/welcome")
    assert len(there.seats.slugs()) == 2


def test_handing_over_makes_another_gm_the_first(server):
    slug, base, gm = server.group("Salt Road")
    sam, guest = server.seats.issue(slug, [GM], "Sam"), server.seats.issue(slug, [GUEST])
    assert submit(gm, f"{base}/desk/campaign", "hand-over", holder=guest.holder).status_code == 422
    assert "now belongs to Sam" in submit(gm, f"{base}/desk/campaign", "hand-over", holder=sam.holder).text
    assert gm.get(f"{base}/").status_code == 401
    assert server.client(sam.token).delete(f"{base}/api/campaign?name=Salt Road").status_code == 204


def test_after_a_handover_the_new_gm_is_reminded_until_they_save_their_link(server):
    slug, base, gm = server.group("Salt Road")
    link = server.seats.issue(slug, [GM], "Sam")
    sam, third = server.client(link.token), server.client(server.seats.issue(slug, [GM], "Bo").token)

    def reminded():
        return ["only way back in" in each.get(f"{base}/").text for each in (sam, third, server.host)]

    assert reminded() == [False, False, False]
    submit(gm, f"{base}/desk/campaign", "hand-over", holder=link.holder)
    submit(server.host, f"{base}/desk/welcome", "saved")
    assert reminded() == [True, False, False]
    assert link.token in sam.get(f"{base}/desk/welcome").text
    submit(sam, f"{base}/desk/welcome", "saved")
    assert reminded() == [False, False, False]


def test_the_host_replaces_their_own_link_and_no_one_elses(server):
    _, base, gm = server.group("Salt Road")
    browser, told = server.client(), []
    server.app.state.site.tell_host = told.append
    browser.get(f"/join/{server.seats.token('', GM)}")
    (token,) = re.findall(r'/join/([^"]+)', submit(browser, "/host", "replace-link").text)
    assert token in told[-1]
    assert server.host.get("/host").status_code == 401
    assert browser.get("/host").status_code == gm.get(f"{base}/desk").status_code == 200
    assert gm.post("/api/host/link").status_code == 403
    assert gm.post("/host", data={"do": "replace-link"}).status_code == 403
    newest = server.client(token).post("/api/host/link").json()["token"]
    assert [server.client(each).get("/host").status_code for each in (token, newest)] == [401, 200]


def test_the_host_replaces_a_lost_link(server):
    _, base, gm = server.group("Salt Road")
    assert gm.post(f"{base}/api/gm-link").status_code == 403
    (token,) = re.findall(r'/join/([^"]+)', submit(server.host, f"{base}/desk/campaign", "replace-link").text)
    assert gm.get(f"{base}/desk").status_code == 401
    assert server.client(token).get(f"{base}/desk").status_code == 200
    newest = server.host.post(f"{base}/api/gm-link").json()["token"]
    assert server.client(token).get(f"{base}/desk").status_code == 401
    assert server.client(newest).get(f"{base}/desk").status_code == 200
    assert server.host.post("/c/nowhere/api/gm-link").status_code == 404


def test_the_hosts_list_is_paged_and_searched_by_present_name(server, monkeypatch):
    monkeypatch.setattr(host_pages, "CAMPAIGNS_ON_A_PAGE", 2)
    for age, name in enumerate(["Ash", "Birch", "Cedar"]):
        slug, base, gm = server.group(name)
        os.utime(server.folder.path(slug), (1e9 - age, 1e9 - age))
    first = server.host.get("/")
    assert re.findall("<b>(.*?)</b>", first.text) == ["Ash", "Birch"]
    assert "skip=2" in first.text
    assert re.findall("<b>(.*?)</b>", server.host.get("/host?skip=2").text) == ["Cedar"]
    rename(gm, base, "Yew Tree")
    found = server.host.get("/api/host/campaigns?search=yew").json()
    assert [(each["name"], each["prefix"]) for each in found["campaigns"]] == [("Yew Tree", base)]
    for path in ("/host", "/api/host/campaigns", "/api/invitations"):
        assert gm.get(path).status_code == 403


def test_the_host_makes_and_withdraws_invitations(server):
    for name in ("Ann", "Ann", "Bo"):
        submit(server.host, "/host", "invite", label=name)
    ann, bo = server.host.get("/api/invitations").json()
    submit(server.host, "/host", f"withdraw-{ann['id']}")
    assert start(server.client(ann["link"].rpartition("/")[2])).status_code == 401
    assert server.host.get("/api/invitations").json() == [bo]
    server.host.delete(f"/api/invitations/{bo['id']}")
    assert server.host.get("/api/invitations").json() == []


def test_a_full_server_keeps_the_invitation_for_when_there_is_room(tmp_path):
    server = Server(tmp_path, campaigns=1)
    _, base, gm = server.group("Salt Road")
    invited = server.client(server.seats.invite().token)
    assert "server is full" in start(invited).json()["cause"]
    gm.delete(f"{base}/api/campaign?name=Salt Road")
    assert start(invited).status_code == 200


def test_strangers_cannot_fill_an_open_server_in_an_hour(tmp_path):
    server = Server(tmp_path, is_open=True, uninvited_campaigns_an_hour=2)
    assert [start(server.client()).status_code for _ in range(3)] == [200, 200, 429]
    assert start(server.client(server.seats.invite().token)).status_code == 200


def test_one_address_cannot_use_up_everyones_new_campaigns(tmp_path):
    server = Server(tmp_path, is_open=True, address_campaigns_an_hour=1)
    token = start(server.client()).json()["token"]
    assert start(server.client()).status_code == start(server.client(token)).status_code == 429
    assert start(server.client(address="203.0.113.2")).status_code == 200
    assert start(server.client(server.seats.invite().token)).status_code == 200


@pytest.mark.parametrize(
    ("busy", "same", "other"),
    [
        ("203.0.113.1", "::ffff:203.0.113.1", "::ffff:203.0.113.2"),
        ("2001:db8:0:1::1", "2001:db8:0:1::2", "2001:db8:0:2::1"),
    ],
)
def test_each_visitors_address_has_its_own_requests(tmp_path, busy, same, other):
    server = Server(tmp_path, is_open=True, seat_requests_a_minute=1)
    answers = [server.client(address=each).get("/api/campaigns") for each in (busy, same, other)]
    assert [answer.status_code for answer in answers] == [200, 429, 200]


def test_a_visitor_who_retries_from_another_address_starts_one_campaign(tmp_path):
    server = Server(tmp_path, is_open=True)
    for address in ("203.0.113.1", "203.0.113.2"):
        visitor = server.client(address=address)
        visitor.headers["idempotency-key"] = "long-enough-to-be-secret"
        assert start(visitor).status_code == 200
    assert len(server.seats.slugs()) == 1


def test_a_full_campaign_stops_growing_but_can_be_taken_away(tmp_path):
    server = Server(tmp_path, campaign_megabytes=0)
    _, base, gm = server.group("Salt Road")
    assert "limit of 0 MB" in rename(gm, base, "Longer").json()["cause"]
    assert gm.post(f"{base}/desk", data={"verb": "configure", "name": "Longer"}).status_code == 413
    assert gm.get(f"{base}/api/backup").content.startswith(b"SQLite")
    too_large = gm.post(f"{base}/upload/backup", files={"file": ("big.craft", bytes(6_000_000))})
    assert too_large.status_code == 413
    assert "5 MB allowed" in too_large.text
    assert "choose a smaller file" in too_large.text
    assert "has been deleted" in submit(gm, f"{base}/desk/campaign", "delete", name="Salt Road").text


def test_a_nearly_full_disk_is_kept_for_play(server, monkeypatch):
    _, base, gm = server.group("Salt Road")
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    assert "disk is nearly full" in start(server.client(server.seats.invite().token)).text
    assert "disk is nearly full" in gm.post(f"{base}/api/upload/read", files={"files": ("a.csv", b"a")}).text
    assert rename(gm, base, "Still here").status_code == 200


def test_putting_backups_back_keeps_only_a_few_old_files(tmp_path):
    server = Server(tmp_path, spare_copies=2)
    _, base, gm = server.group("Salt Road")
    file = {"file": ("salt.craft", gm.get(f"{base}/api/backup").content)}
    for _ in range(4):
        assert "The backup is in place" in gm.post(f"{base}/upload/backup", files=file).text
    assert len([path for path in server.files() if ".replaced-" in path.name]) == 2


def test_too_many_requests_hold_up_only_their_own_seat_and_group(tmp_path, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 100.0)
    monkeypatch.setattr("craftwright.app.server.limits.time", clock)
    server = Server(tmp_path, is_open=True, seat_requests_a_minute=2, group_requests_a_minute=3)
    slug, _, gm = server.group("Salt Road")

    def answers(client):
        return [client.get("/api/campaigns").status_code for _ in range(3)]

    assert answers(gm) == [200, 200, 429]
    assert gm.get("/api/campaigns").headers["retry-after"] == "30"
    assert answers(server.client(server.seats.issue(slug, [GM]).token)) == [200, 429, 429]
    assert answers(server.client()) == answers(server.group("Other")[2]) == [200, 200, 429]
    assert answers(server.host) == [200, 200, 200]
    clock.monotonic = lambda: 160.0
    assert answers(gm) == [200, 200, 429]


@pytest.mark.skipif(not OPEN_FILES.is_dir(), reason="It counts open files.")
def test_only_the_campaigns_used_last_keep_their_files_open(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "MOST_OPEN_FILES", 2)
    folder = CampaignFolder(tmp_path)
    slugs = [folder.create(f"Game {number}", "hourly") for number in range(8)]
    before = len(list(OPEN_FILES.iterdir()))
    assert len({folder.campaign(slug).version for slug in slugs * 2}) == 1
    assert len(list(OPEN_FILES.iterdir())) <= before + 2
