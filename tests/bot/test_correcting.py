from craftwright import commands as c
from tests.bot.server import Said, on_a_server
from tests.bot.test_playing import hourly_table
from tests.support import who


@on_a_server
async def test_a_correction_asks_with_buttons_and_then_waits_for_the_gm(server):
    await hourly_table(server)
    server.campaign.do(c.Start(who="Mira", name="bow", price=30))
    server.campaign.do(c.Work(who="Mira", hours=2, dice="4,4,5,5"))
    materials = who(server.campaign, "Mira").materials
    assert "Which Bad Thing" in (await server.say(server.ann, "job correct", dice="1 1", roll="1")).text
    await server.press(server.ann, "Waste")
    message, button = server.offer(server.ann, "Enter my dice")
    form = await server.ann.click(message, custom_id=button)
    shown = Said(await server.ann.submit_modal(form, {"faces": "1 2 3"}), is_press=True)
    assert "6 cp of materials" in shown.text
    await server.press(server.ann, "Propose it")
    await server.press(server.gm, "Agree")
    assert who(server.campaign, "Mira").materials == materials - 6
