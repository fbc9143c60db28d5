"""The bot on a server for many groups: its limits, its idle campaigns, and those that have gone."""

from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import craftwright as cw
from craftwright import commands as c
from craftwright.app.backups import delete_with_backups
from craftwright.app.server.channels import Channels
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.hosting import Hosting
from craftwright.app.server.limits import Limits
from craftwright.app.server.page_links import PageLinks
from craftwright.app.server.seats import Seats
from craftwright.app.server.tokens import Tokens
from tests.bot.server import buttons, on_a_server
from tests.support import who


def add_pages(server, **limits):
    channels = server.env.bot.channels
    seats = Seats(CampaignFolder(Path("campaigns")), Tokens(Path("links.json")), limits=Limits(**limits))
    PageLinks(channels, seats, "https://table.example/join/{}".format)
    return seats


async def table(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
    server.campaign.do(c.AddCharacter(name="Mira", edu=1, dex=1, coin=500))
    await server.seat(server.ann, "Mira")
    return server.campaign.path


async def token(server, user):
    return buttons((await server.say(user, "link")).messages[0])[0]["url"].rpartition("/")[2]


@on_a_server
async def test_a_full_campaign_can_be_read_but_not_added_to(server):
    await table(server)
    await server.say(server.gm, "job plan", name="helm", price="20", who="Mira")
    add_pages(server, campaign_megabytes=0)
    for said in [
        await server.press(server.gm, "Start it"),
        await server.attempt(server.ann, "item buy", materials="5"),
        await server.attempt(server.gm, "do", command="pass 3"),
        await server.attempt(server.gm, "gm import", file=("market.csv", b"name,price\nZither,40 cp\n")),
    ]:
        assert "limit of 0 MB" in said.text
    assert who(server.campaign, "Mira").materials == 0
    assert "Mira" in (await server.say(server.ann, "status")).text


@on_a_server
async def test_campaigns_made_in_discord_count_among_the_hosts(server):
    seats = add_pages(server, campaigns=1)
    await table(server)
    assert [each.name for each in Hosting(seats, seats.folder).campaigns()[0]] == ["Saltmarsh"]
    said = await server.attempt(server.gm, "gm bind", campaign="Another", rules="hourly")
    assert "This server is full" in said.text


@on_a_server
async def test_commands_use_up_the_same_requests_as_the_groups_pages(server):
    await table(server)
    seats = add_pages(server, seat_requests_a_minute=2, group_requests_a_minute=3)
    clock = SimpleNamespace(monotonic=lambda: 100.0)
    with patch("craftwright.app.server.limits.time", clock):
        seat = seats.seat(await token(server, server.ann))
        await server.say(server.ann, "item list")
        assert "Wait 30 seconds" in (await server.attempt(server.ann, "item buy", materials="5")).text
        seats.room.count_request(seat, seat.slug)
        assert "Too many requests" in (await server.attempt(server.gm, "item list")).text
        clock.monotonic = lambda: 160.0
        await server.say(server.ann, "item buy", materials="5")
    assert who(server.campaign, "Mira").materials == 5


@on_a_server
async def test_an_idle_campaign_is_left_closed_until_another_program_changes_it(server):
    path = await table(server)
    await server.wait()
    with patch.object(Channels, "campaign") as opened:
        await server.wait()
    assert not opened.called
    cw.Campaign(path).do(c.Buy(who="Mira", materials=37))
    await server.wait()
    assert server.heard().count("37 cp of") == 1


@on_a_server
async def test_a_campaign_deleted_while_the_bot_was_off_frees_its_channel(server):
    delete_with_backups(await table(server))
    await server.restart()
    assert "No campaign is played" in (await server.attempt(server.ann, "status")).text


def replace_campaign(path):
    delete_with_backups(path)
    cw.Campaign.new(path, "hourly", name="Saltmarsh").do(c.AddCharacter(name="Secret", edu=1, dex=1))


@on_a_server
async def test_a_new_campaign_of_the_same_name_inherits_no_channel(server):
    replace_campaign(await table(server))
    await server.restart()
    await server.wait()
    assert "Secret" not in server.heard()
    assert "No campaign is played" in (await server.attempt(server.gm, "status")).text


@on_a_server
async def test_a_link_outlasts_a_restart_but_not_its_campaign(server):
    add_pages(server)
    path = await table(server)
    link = await token(server, server.gm)
    await server.restart()
    seats = add_pages(server)
    assert seats.names(seats.seat(link)) == ("The GM", "Saltmarsh")
    assert not list(Path("campaigns").iterdir())
    replace_campaign(path)
    seats = add_pages(server)
    assert (seats.seat(link), seats.slugs()) == (None, [])


@on_a_server
async def test_binding_a_new_campaign_of_the_same_name_brings_no_old_gm_or_player(server):
    path = await table(server)
    await server.say(server.gm, "gms add", member=f"<@{server.bob.id}>")
    replace_campaign(path)
    await server.say(server.gm, "gm bind", campaign="Saltmarsh")
    for user in (server.ann, server.bob):
        assert "no character" in (await server.attempt(user, "item list")).text
