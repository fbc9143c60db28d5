"""Whole downtimes in Discord, on a simulator that runs the real library."""

import craftwright as cw
from craftwright import commands as c
from tests.bot.server import Said, Server, buttons, on_a_server
from tests.support import who


async def hourly_table(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
    await server.say(server.gm, "gm character", name="Mira", edu="1", dex="2", coin="5 gp", materials="300")
    await server.say(server.gm, "gm character", name="Tobin", edu="0", dex="0", coin="5 gp")
    await server.seat(server.ann, "Mira")
    await server.seat(server.bob, "Tobin")
    await server.say(server.gm, "gm open", days="20", friendly=True, tools=True)


async def bad_thing(server):
    await hourly_table(server)
    await server.say(server.gm, "job plan", name="bow", price="100", who="Mira")
    await server.press(server.gm, "Start it")
    await server.say(server.ann, "work", dice="1 1", hours="1")


@on_a_server
async def test_anyone_has_odds_rolls_and_the_catalogue(server):
    odds = await server.say(server.ann, "odds", name="bow", rules="hourly", price="100", edu="1", dex="2")
    assert cw.forecast(cw.hourly_craft("bow", 100, edu=1, dex=2)).card.lead in odds.text
    skill = "weaponcraft=72, metalcraft=61, mineralogy=48"
    rolled = await server.say(server.ann, "roll", name="broadsword", rules="workshop", skill=skill, stars="3")
    assert not rolled.is_private
    assert "EML" in (await server.press(server.bob, "Working")).text
    assert "broadsword" in (await server.say(server.bob, "catalogue", search="sword")).text.lower()
    assert "/gm bind" in (await server.attempt(server.ann, "status")).text


@on_a_server
async def test_an_hourly_downtime_with_a_restart(server):
    await hourly_table(server)
    ann, bob, gm = server.ann, server.bob, server.gm
    await server.say(ann, "job plan", name="knife", price="20", more="—bad-thing injury")
    await server.press(ann, "Propose it")
    await server.press(gm, "Agree")
    await server.say(bob, "item buy", materials="60")
    await server.restart()
    await server.say(ann, "work")
    assert [item.name for item in server.campaign.items("Mira").items] == ["knife"]
    assert await ann.autocomplete(server.channel, "item give", "item", "kn")
    await server.say(ann, "item give", to="Tobin", item="knife")
    await server.say(bob, "item sell", item="knife", price="15")
    before = who(server.campaign, "Tobin").coin
    await server.press(gm, "Agree")
    assert who(server.campaign, "Tobin").coin == before + 15
    await server.say(gm, "gm undo")
    assert who(server.campaign, "Tobin").coin == before
    plan = await server.say(gm, "outfit", wants="bow=60; 2 x helm=30")
    assert "This plan is done by the end of day 20." in plan.text
    await server.press(gm, "Start it all")
    await server.say(gm, "work")
    await server.say(gm, "gm close")
    assert "knife" in (await server.say(gm, "gm report")).text
    assert "Tobin" in (await server.say(bob, "status")).text
    assert "Meanwhile" not in server.heard()
    server.campaign.verify()


@on_a_server
async def test_a_workshop_downtime_with_real_dice_and_a_restart(server):
    ann, bob, gm = server.ann, server.bob, server.gm
    await server.say(gm, "gm bind", campaign="Kaldor", rules="workshop")
    skill = "weaponcraft=72, metalcraft=61, mineralogy=48"
    await server.say(gm, "gm character", name="Brand", skill=skill, coin="£2")
    await server.say(gm, "gm character", name="Isolde", skill="fletching=64, woodworking=58", coin="£1")
    await server.say(gm, "gm workshop", name="Forge", stars="3", kind="weaponcraft")
    await server.seat(ann, "Brand")
    await server.seat(bob, "Isolde")
    await server.say(gm, "gm open", days="40")
    await server.say(ann, "job plan", name="broadsword")
    await server.press(ann, "Start it")
    await server.say(ann, "work", real=True)
    await server.restart()
    message, custom_id = server.offer(ann, "Enter my dice")
    form = await ann.click(message, custom_id=custom_id)
    assert not Said(await ann.submit_modal(form, {"faces": "5"}), is_press=True).is_refusal
    while prompts := server.campaign.status().prompts:
        label = "Roll for me" if prompts[0].kind == "roll" else "The best"
        assert not (await server.press(ann, label)).is_refusal
    await server.say(ann, "item give", to="Isolde", item="broadsword")
    assert [item.name.lower() for item in server.campaign.items("Isolde").items] == ["broadsword"]
    await server.say(gm, "do", command="damage Isolde broadsword --points 1")
    await server.say(bob, "item give", to="Brand", item="broadsword")
    await server.say(ann, "job repair", item="broadsword")
    await server.press(ann, "Start it")
    assert not (await server.press(ann, "Until it is done")).is_refusal
    await server.say(gm, "gm close")
    assert "Brand" in (await server.say(gm, "gm report")).text
    server.campaign.verify()


@on_a_server
async def test_a_bad_thing_is_its_owners_to_answer_once(server):
    await bad_thing(server)
    message, _ = server.offer(server.ann, "Injury")
    assert sum("costs about" in button["label"] for button in buttons(message)) == 4
    await server.restart()
    await server.wait()
    version = server.campaign.version
    assert (await server.press(server.bob, "Injury")).is_refusal
    assert server.campaign.version == version
    await server.say(server.ann, "status")  # This asks again, so there are two rows of buttons.
    assert not (await server.press(server.ann, "Injury")).is_refusal
    assert (await server.press(server.gm, "Injury")).is_refusal
    assert server.campaign.version == version + 1


@on_a_server
async def test_whoever_is_waited_on_is_mentioned_once_and_typed_text_mentions_no_one(server):
    await hourly_table(server)
    before = server.heard().count(server.gm.mention)
    await server.say(server.ann, "job plan", name=f"@everyone {server.bob.mention}", price="20")
    await server.press(server.ann, "Propose it")
    await server.restart()
    await server.wait()
    assert server.heard().count(server.gm.mention) == before + 1
    last = server.channel.last_message
    assert [user.id for user in last.mentions] == [server.gm.id]
    assert "everyone" in server.heard()
    assert "@everyone" not in server.heard()


@on_a_server
async def test_rights_are_those_of_the_web_table(server):
    await hourly_table(server)
    version = server.campaign.version
    assert (await server.attempt(server.ann, "gm bind", campaign="Mine", rules="hourly")).is_refusal
    assert (await server.attempt(server.ann, "gm adjust", who="Mira", coin="99", reason="gift")).is_refusal
    assert (await server.attempt(server.ann, "item give", who="Tobin", to="Mira", coin="9")).is_refusal
    await server.say(server.ann, "claim", character="Tobin")
    assert (await server.press(server.ann, "Agree")).is_refusal
    assert server.campaign.version == version


@on_a_server
async def test_one_server_never_sees_anothers_campaigns(server):
    await hourly_table(server)
    other = Server(server.env)
    assert await server.gm.autocomplete(server.channel, "gm bind", "campaign", "")
    assert not await other.gm.autocomplete(other.channel, "gm bind", "campaign", "")
    for name in ("Saltmarsh", f"../{server.guild.id}/saltmarsh"):
        assert (await other.attempt(other.gm, "gm bind", campaign=name)).is_refusal


@on_a_server
async def test_a_shared_campaign_is_followed(server):
    shared = cw.Campaign.new("shared.craft", "hourly")
    await server.restart(cw.Campaign("shared.craft"))
    assert (await server.attempt(server.gm, "gm bind", campaign="shared")).is_refusal
    await server.say(server.gm, "gm bind", campaign=server.env.bot.channels.code)
    done = shared.do(c.AddCharacter(name="Wren", edu=1, dex=1))
    await server.wait()
    await server.restart(shared)
    await server.wait()
    assert server.heard().count(done.summary) == 1
    assert str(server.gm.id) not in shared.export_text()


@on_a_server
async def test_a_proposal_keeps_its_buttons_until_everyone_has_agreed(server):
    await hourly_table(server)
    server.campaign.do(c.Start(who="Mira", name="axe", price=500))
    await server.say(server.ann, "outfit", wants="helm=30")
    await server.press(server.ann, "Propose it")
    for user in (server.gm, server.bob):
        assert not (await server.press(user, "Agree")).is_refusal
    assert [job.name for job in who(server.campaign, "Tobin").jobs] == ["helm"]


@on_a_server
async def test_work_that_waits_on_an_answer_only_asks_again(server):
    await bad_thing(server)
    version = server.campaign.version
    again = await server.say(server.ann, "work")
    assert again.is_private
    assert "Which Bad Thing" in again.text
    assert server.campaign.version == version


@on_a_server
async def test_another_price_is_put_to_the_player(server):
    await hourly_table(server)
    coin = who(server.campaign, "Mira").coin
    server.campaign.as_player("Mira").do(c.Buy(who="Mira", name="ring", price=2))
    await server.wait()
    server.campaign.do(c.Approve(proposal="1", price=19))
    await server.wait()
    assert "for Mira to settle" in server.heard()
    assert (await server.press(server.gm, "Agree")).is_refusal
    assert not (await server.press(server.ann, "Agree")).is_refusal
    assert who(server.campaign, "Mira").coin == coin - 19
