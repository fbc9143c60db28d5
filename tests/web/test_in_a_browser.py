"""Whole downtimes in Chromium, with the GM and a player each in a browser of their own."""

import re
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import expect

import craftwright as cw
from tests.support import who
from tests.web.browsing import check, fill, press, program, roll, sees, tab
from tests.web.serving import links, serving

pytestmark = pytest.mark.browser


def player_link(gm):
    tab(gm, "Desk")
    gm.get_by_role("link", name="Players and links").click()
    gm.locator("summary").first.click()
    check(gm)
    return re.sub(r"//[\d.]+", "//127.0.0.1", gm.locator("#url-1").input_value())


def close_the_downtime(gm):
    press(gm, "Close the downtime")
    sees(gm, "Nothing happens until you confirm it.")
    check(gm)
    press(gm, "Close the downtime")


def test_an_hourly_downtime(open_page, tmp_path):
    with serving(tmp_path, "serve", "--lan") as said:
        gm = open_page(links(said)["GM"], "desktop")
        check(gm)
        fill(gm, "new", "Start the campaign", name="Millbrook")
        fill(gm, "add-character", "Add character", name="Mira", edu="1", dex="2", coin="3 groats")
        expect(gm.locator("#add-character-coin-why")).to_contain_text("unknown unit")
        check(gm)
        fill(gm, "add-character", "Add character", coin="3 gp")
        mira = open_page(player_link(gm))
        tab(gm, "Desk")
        fill(gm, "open", "Open the downtime", days="1 week")
        check(gm)
        sees(mira, "Downtime: 7 days")

        tab(gm, "Party")
        tab(mira, "Plan")
        mira.get_by_label("What to make").fill("Bow")
        mira.get_by_label("Its price").press_sequentially("40 cp", delay=120)
        sees(mira, "Making it saves about")
        expect(mira.get_by_label("Its price")).to_be_focused()
        check(mira)
        press(mira, "Propose it to the GM")
        sees(gm, "price 40 cp")
        press(gm, "Agree")

        tab(mira, "Bench")
        mira.get_by_label("I roll my own").check()
        press(mira, "A day")
        check(mira)
        roll(mira, 6, 6)
        sees(gm, "10 of 40 cp")
        roll(mira, 1, 1)
        sees(gm, "Which Bad Thing")
        check(gm)
        check(mira)
        press(mira, "Tools")
        campaign = cw.Campaign(tmp_path / "craftwright/campaigns/millbrook.craft")
        campaign.do(cw.commands.Work(who="Mira", dice="6,6,6,6,6,6"))
        sees(mira, "The bench is clear")

        tab(mira, "Items")
        check(mira)
        mira.get_by_role("link", name="Bow").click()
        sees(mira, "Mint")
        fill(mira, "sell", "Propose it to the GM", price="5 sp")
        check(mira)
        sees(gm, "Mira sells Bow")
        press(gm, "Agree")
        tab(gm, "Desk")
        close_the_downtime(gm)
        tab(gm, "Log")
        press(gm, "Undo")
        press(gm, "Redo")
        check(gm)
        gm.get_by_role("link", name="Report").click()
        assert "Mira sells Bow" in gm.locator("#markdown").input_value()
        check(gm)
        assert (campaign.status().characters[0].coin, campaign.status().day) == (300 - 5 - 10 + 50, 8)


def test_a_workshop_downtime(open_page, tmp_path, workshop):
    with serving(tmp_path, "-c", workshop.path, "serve", "--lan") as said:
        assert said.count("█") > 100
        gm, brand = (open_page(links(said)[name]) for name in ("GM", "Brand"))
        isolde = open_page(links(said)["Isolde"], "desktop")
        tab(gm, "Desk")
        fill(gm, "open", "Open the downtime", days="3 weeks")
        fill(gm, "hireling-new", "Hire", name="Tam", ml="50", wage="1d")
        check(gm)
        tab(gm, "Party")

        tab(brand, "Plan")
        check(brand)
        brand.get_by_label("What to make").fill("dagg")
        sees(brand, "None of these")
        brand.locator("#suggestions").get_by_role("link", name="Dagger").first.click()
        brand.get_by_text("Helpers", exact=True).click()
        brand.get_by_role("checkbox", name="Isolde").check()
        expect(brand.locator("summary", has_text="EML")).to_contain_text("77")
        brand.get_by_text("How it is worked out").click()
        brand.locator("summary", has_text="EML").click()
        expect(brand.get_by_text("+ 5 help")).to_be_visible()
        check(brand)
        press(brand, "Propose it to Isolde")
        sees(isolde, "is waiting for you to agree")
        press(isolde, "Agree")

        tab(brand, "Bench")
        brand.get_by_label("I roll my own").check()
        press(brand, "The whole downtime")
        fill(brand, "answer", "Enter the roll", **{'"answer.1"': "35"})
        sees(gm, "4 diamonds")
        check(brand)
        press(brand, "2 on speed")
        roll(brand, 2, 9)
        sees(brand, "Masterwork, +1 quality")
        check(brand)
        sees(isolde, "182 h")
        press(brand, "Let Craftwright roll from now on")

        tab(brand, "Items")
        brand.get_by_role("link", name="Dagger").click()
        fill(brand, "damage", "Record the damage")
        press(brand, "Brand repairs it in the field")
        brand.get_by_role("link", name="Repair of Dagger").first.click()
        check(brand)
        sees(gm, "Repair of Dagger")
        press(gm, "Let everyone work")
        tab(gm, "Desk")
        close_the_downtime(gm)
        sees(isolde, "Day 22")
    assert (workshop.item("dagger").item.quality, workshop.verify().commands) == (12, 15)


CADDYFILE = """{
    admin off
    skip_install_trust
    auto_https disable_redirects
    servers {
        protocols h1 h2
    }
}
https://localhost:PORT {
    bind 127.0.0.1
    tls internal
    reverse_proxy UPSTREAM
}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def caddy(home, port, said):
    """Caddy on loopback, in front of the server that printed `said`."""
    upstream = re.search(r"127\.0\.0\.1:\d+", said)[0]
    (home / "Caddyfile").write_text(CADDYFILE.replace("PORT", str(port)).replace("UPSTREAM", upstream))
    environment = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(home))
    with subprocess.Popen([program("caddy"), "run"], cwd=home, env=environment) as proxy:
        try:
            for _ in range(300):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as plain:
                    trust = ssl.create_default_context(cafile=home / "caddy/pki/authorities/local/root.crt")
                    trust.wrap_socket(plain, server_hostname="localhost").close()
                    break
                time.sleep(0.1)
            else:
                pytest.fail("Caddy did not start.")
            yield
        finally:
            proxy.kill()  # Asked to stop, it would wait 50 seconds for the open page's request for updates.


def test_one_browser_plays_two_seats_through_caddy(phone, hourly, tmp_path):
    port = free_port()
    address = f"https://localhost:{port}"
    with (
        serving(tmp_path, "-c", hourly.path, "serve", "--public-url", address) as said,
        caddy(tmp_path, port, said),
    ):
        link = dict(re.findall(r"^(\w+): (https://\S+)$", said, re.MULTILINE))
        assert list(link) == ["GM", "Mira", "Tobin"]
        assert phone.goto(address).status == 401
        phone.goto(link["GM"])
        phone.goto(link["Mira"])
        assert [(c["secure"], c["httpOnly"]) for c in phone.context.cookies()] == [(True, True)]
        expect(phone.get_by_text("You are Mira here")).to_be_visible()
        check(phone)
        tab(phone, "Items")
        fill(phone, "materials", "Buy", amount="5")
        assert who(hourly, "Mira").materials == 305
        tab(phone, "Desk")
        expect(phone.get_by_text("You are the GM here")).to_be_visible()
        phone.get_by_role("link", name="Switch seat").click()
        expect(phone.get_by_role("heading", name="Your seats")).to_be_visible()
        check(phone)
        press(phone, "Play as the GM")
        expect(phone.get_by_text("You are the GM here")).to_be_visible()
        assert phone.url == f"{address}/"


def test_plain_serve_behind_caddy_gives_nothing_away(phone, hourly, tmp_path):
    port = free_port()
    with serving(tmp_path, "-c", hourly.path, "serve") as said, caddy(tmp_path, port, said):
        assert phone.goto(f"https://localhost:{port}/api/export").status == 403
        assert "--public-url" in phone.content()
