from craftwright import commands as c
from tests.bot.server import on_a_server
from tests.bot.test_playing import hourly_table
from tests.support import who


@on_a_server
async def test_noise_a_slight_and_an_heir_are_settled_in_the_channel(server):
    await hourly_table(server)
    server.campaign.do(c.AddCharacter(name="Pip", edu=0, dex=0))
    server.campaign.do(c.Start(who="Mira", name="bow", price=30))
    for bad_thing in ("noise", "injury"):
        server.campaign.do(c.Work(who="Mira", hours=1, dice="1,1", choices={"bad_thing": bad_thing}))
    assert "used the slight" in (await server.say(server.ann, "job slight")).text
    assert "unwanted attention" in (await server.say(server.gm, "status")).text
    assert "dealt with" in (await server.say(server.gm, "gm noise")).text
    asked = await server.say(server.gm, "gm retire", character="Mira", heir="Pip")
    assert "Pip takes over the work on bow" in asked.text
    await server.press(server.gm, "Do it now")
    assert [job.name for job in who(server.campaign, "Pip").jobs] == ["bow"]
