"""In Discord, a button does only what was shown above it, and everyone concerned hears of it."""

import re

from craftwright import commands as c
from tests.bot.server import Said, on_a_server, text_of
from tests.bot.test_playing import hourly_table
from tests.support import SMITH, who


@on_a_server
async def test_a_commission_shows_its_fee_before_it_is_paid(server):
    await hourly_table(server)
    server.campaign.do(c.SetArticle(name="helm", price=40))
    server.campaign.do(c.AddArtisan(name="Osric", edu=1, dex=1, fee="1.5"))
    shown = await server.say(server.ann, "item commission", by="Osric", name="helm")
    assert "Mira pays 60 cp" in shown.text
    assert (shown.is_private, who(server.campaign, "Mira").coin) == (True, 500)
    await server.restart()
    await server.press(server.ann, "Do it now")
    assert who(server.campaign, "Mira").coin == 440


@on_a_server
async def test_an_old_start_button_shows_the_new_price_and_starts_nothing(server):
    await hourly_table(server)
    server.campaign.do(c.SetArticle(name="helm", price=20))
    assert "20 cp of work" in (await server.say(server.ann, "job plan", name="helm")).text
    server.campaign.do(c.SetArticle(name="helm", price=400))
    assert "400 cp of work" in (await server.press(server.ann, "Start it")).text
    assert not who(server.campaign, "Mira").jobs
    await server.press(server.ann, "Start it")
    assert [job.progress for job in who(server.campaign, "Mira").jobs] == ["0 of 400 cp"]


@on_a_server
async def test_a_button_from_the_last_release_shows_a_preview_first(server):
    await hourly_table(server)
    await server.say(server.gm, "job plan", name="helm", price="20", who="Mira")
    channels = server.env.bot.channels
    channels._database.execute("UPDATE kept SET data = json_remove(data, '$.shown')")
    assert "20 cp of work" in (await server.press(server.gm, "Start it")).text
    assert not who(server.campaign, "Mira").jobs


@on_a_server
async def test_an_old_work_button_does_not_work_on_another_job(server):
    await hourly_table(server)
    server.campaign.do(c.Start(who="Mira", name="knife", price=20))
    await server.say(server.ann, "status")
    server.campaign.do(c.Abandon(job="knife"))
    server.campaign.do(c.Start(who="Mira", name="coach", price=900))
    assert "coach" in (await server.press(server.ann, "The whole downtime")).text
    assert who(server.campaign, "Mira").hours_worked == 0


@on_a_server
async def test_an_old_plan_button_shows_the_new_plan(server):
    await hourly_table(server)
    server.campaign.do(c.SetArticle(name="helm", price=20))
    await server.say(server.gm, "outfit", wants="helm", within="1 h")
    server.campaign.do(c.SetArticle(name="helm", price=400))
    version = server.campaign.version
    assert "pays 400 cp" in (await server.press(server.gm, "Start it all")).text
    assert server.campaign.version == version


@on_a_server
async def test_another_plan_can_be_seen_and_started(server):
    await hourly_table(server)
    last = server.campaign.outfit("helm=60", within="4 days").tradeoffs[-1].pick
    await server.say(server.gm, "outfit", wants="helm=60", within="4 days")
    assert "It costs 60 cp" in (await server.press(server.gm, f"See plan {last}")).text
    await server.press(server.gm, "Start it all")
    assert [item.name for item in server.campaign.items().items] == ["helm"]


@on_a_server
async def test_a_players_plan_says_whether_it_acts_or_proposes(server):
    await hourly_table(server)
    await server.say(server.ann, "outfit", wants="helm=30")
    await server.press(server.ann, "Propose it")
    assert len(server.campaign.status().proposals) == 1
    server.campaign.do(c.Decline(proposal="1"))
    server.campaign.do(c.SetArticle(name="helm", price=30))
    await server.say(server.ann, "outfit", wants="helm (for Mira)")
    await server.press(server.ann, "Start it all")
    assert [job.name for job in who(server.campaign, "Mira").jobs] == ["helm"]


@on_a_server
async def test_a_helper_is_mentioned_with_her_hours(server):
    await server.say(server.gm, "gm bind", campaign="Kaldor", rules="workshop")
    server.campaign.do(c.AddCharacter(name="Brand", skills=SMITH, coin="£2"))
    server.campaign.do(c.AddCharacter(name="Isolde", skills={"weaponcraft": 55}))
    server.campaign.do(c.AddWorkshop(name="Forge", stars=3, kinds=["weaponcraft"]))
    await server.seat(server.ann, "Brand")
    await server.seat(server.bob, "Isolde")
    await server.say(server.ann, "job plan", name="broadsword", assistant="Isolde")
    await server.press(server.ann, "Propose it")
    asked = server.channel.last_message
    assert [user.id for user in asked.mentions] == [server.bob.id]
    assert re.search(r"takes from Isolde\W+Up to \d+ hours", text_of(asked))


@on_a_server
async def test_every_answer_is_posted_and_stays_until_it_is_marked_as_read(server):
    await hourly_table(server)
    for number in range(1, 14):
        server.campaign.as_player("Mira").do(c.Buy(who="Mira", name=f"ring {number}", price=2))
        server.campaign.do(c.Decline(proposal=str(number)))
    await server.say(server.ann, "item buy", materials="10")
    await server.wait()
    assert server.heard().count("The answer to proposal") == 13
    assert "ring 13" in (await server.say(server.ann, "status")).text
    message, button = server.offer(server.ann, "I have read")
    server.campaign.as_player("Mira").do(c.Buy(who="Mira", name="cloak", price=2))
    server.campaign.do(c.Decline(proposal="14"))
    assert not Said(await server.ann.click(message, custom_id=button), is_press=True).is_refusal
    status = (await server.say(server.ann, "status")).text
    assert ("ring 13" in status, "cloak" in status) == (False, True)
