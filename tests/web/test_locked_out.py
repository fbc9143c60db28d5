"""Whoever has no working link is told who can give them one."""

import pytest

from craftwright.app.server.folder import CampaignFolder
from craftwright.campaign.state.records import GM
from tests.web.serving import client_for
from tests.web.test_hosting import Server

ASK_THE_HOST = "ask whoever runs this server"


@pytest.fixture
def server(tmp_path):
    return Server(tmp_path)


def test_a_gm_on_a_new_device_is_told_how_to_get_back_in(server):
    _, base, _ = server.group("Salt Road")
    refused = server.client().get(f"{base}/desk")
    assert refused.status_code == 401
    assert "Open your link again" in refused.text
    assert ASK_THE_HOST in refused.text


def test_an_invitation_that_was_cut_short_says_so(server):
    refused = server.client().get(f"/join/{server.seats.invite().token[:-3]}")
    assert refused.status_code == 401
    assert "Part of it may be missing" in refused.text
    assert ASK_THE_HOST in refused.text


def test_a_gm_whose_link_was_replaced_is_not_told_that_it_is_another_campaigns(server):
    slug, base, _ = server.group("Salt Road")
    browser = server.client()
    for token in (server.seats.invite().token, server.seats.token(slug, GM)):
        browser.get(f"/join/{token}")
    server.seats.token(slug, GM, renew=True)
    refused = browser.get(f"{base}/desk")
    assert refused.status_code == 403
    assert "no working link to this campaign" in refused.text
    assert ASK_THE_HOST in refused.text


def test_one_groups_server_says_where_the_gms_link_is(tmp_path):
    client, _ = client_for(CampaignFolder(tmp_path / "campaigns"), tmp_path / "links")
    assert "printed when the server starts" in client.get("/join/wrong").text
