from craftwright import commands as c
from tests.bot.server import on_a_server
from tests.bot.test_playing import hourly_table


@on_a_server
async def test_a_player_can_read_the_story_its_rolls_and_an_artisans_quote(server):
    await hourly_table(server)
    server.campaign.do(c.AddArtisan(name="Osric", edu=1, dex=1, fee=2))
    server.campaign.do(c.SetArticle(name="Lantern", price=35))
    server.campaign.do(c.Start(who="Mira", name="Lantern"))
    server.campaign.do(c.Work(who="Mira", hours=1, dice="4,4"))
    story = (await server.say(server.ann, "job log")).text
    assert "Mira works 1 hour on Lantern" in story and "typed roll" not in story
    assert "typed roll 1" in (await server.say(server.ann, "job log", rolls=True)).text
    assert "Will make it for 70 cp" in (await server.say(server.ann, "town", name="lantern")).text
