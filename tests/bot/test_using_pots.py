"""A pot is used from Discord."""

from craftwright import commands as c
from tests.bot.server import on_a_server


@on_a_server
async def test_a_player_throws_a_pot_with_their_own_die(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="workshop")
    server.campaign.do(c.AddCharacter(name="Tam", skills={"mineralogy": 45}))
    server.campaign.do(c.AddItem(who="Tam", name="fire pot", count=2, effect=6))
    await server.seat(server.ann, "Tam")
    shown = await server.say(server.ann, "item use", item="fire pot", dice="7")
    assert "shows 7 against Target Number 6" in shown.text
    assert server.campaign.items("Tam").items[0].count == 1
