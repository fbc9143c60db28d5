from craftwright import commands as c
from tests.bot.server import on_a_server
from tests.bot.test_playing import hourly_table


@on_a_server
async def test_a_delivery_is_posted_once_and_stays_until_it_is_marked_as_read(server):
    await hourly_table(server)
    server.campaign.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    server.campaign.do(c.Commission(who="Mira", name="helm", price=40, by="Osric"))
    server.campaign.do(c.CloseDowntime())
    server.campaign.do(c.PassTime(days=30))
    await server.say(server.ann, "item buy", materials="10")
    await server.wait()
    assert server.heard().count("A delivery") == 1
    assert "Osric delivers helm to Mira" in (await server.say(server.ann, "status")).text
    message, button = server.offer(server.ann, "I have read")
    await server.ann.click(message, custom_id=button)
    assert "delivers" not in (await server.say(server.ann, "status")).text
