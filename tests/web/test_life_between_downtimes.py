"""The pages' controls for noise, slights, notes, shares, handovers and heirs."""

from craftwright import commands as c
from tests.support import who
from tests.web.serving import client_for, confirm, hidden, submit


def test_the_gm_clears_only_the_noise_that_the_page_showed(hourly):
    client = client_for(hourly)[0]
    noisy = c.Work(who="Mira", hours=1, dice="1,1", choices={"bad_thing": "noise"})
    hourly.do(c.Start(who="Mira", name="bow", price=30))
    hourly.do(noisy)
    button = hidden(client.get("/desk").text, "noise-1")
    hourly.do(noisy)
    client.post("/", data=button)
    assert [noise["times"] for noise in client.get("/api/status").json()["noises"]] == [1]
    assert "unwanted attention on" not in submit(client, "/", "noise-1").text


def test_a_slight_is_cleared_at_the_bench(hourly):
    hourly.do(c.Adjust(who="Mira", slight=1, reason="a fall"))
    submit(client_for(hourly)[0], "/bench/1", "slight")
    assert who(hourly, "Mira").slight == 0


def test_a_note_is_shown_as_text_and_can_be_removed(hourly):
    client = client_for(hourly)[0]
    hourly.do(c.AddItem(who="Mira", name="ring"))
    submit(client, "/items/1", "note", note="<b>Cursed</b>")
    assert "&lt;b&gt;Cursed" in client.get("/items").text
    submit(client, "/items/1", "note", note="")
    assert hourly.items().items[0].note == ""


def test_coin_is_shared_a_job_is_passed_on_and_an_heir_inherits(hourly):
    client = client_for(hourly)[0]
    hourly.do(c.Adjust(who="stash", coin=21, reason="loot"))
    hourly.do(c.Start(who="Mira", name="bow", price=30))
    confirm(client, submit(client, "/items", "share", coin=""))
    submit(client, "/job/1", "pass-on", crafter="character:2")
    assert (who(hourly, "Tobin").coin, len(who(hourly, "Tobin").jobs)) == (10, 1)
    confirm(client, submit(client, "/desk", "retire-2", heir="character:1"))
    assert [(each.coin, len(each.jobs)) for each in hourly.status().characters] == [(520, 1)]
