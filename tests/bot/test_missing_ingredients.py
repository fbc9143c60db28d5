"""Discord says what a job is missing, and offers to buy it."""

from tests.bot.server import on_a_server
from tests.bot.test_playing import hourly_table
from tests.campaign.test_recipes import PACK, SHIELD
from tests.support import who


@on_a_server
async def test_one_button_buys_what_is_missing_and_starts_the_job(server):
    await hourly_table(server)
    pack = server.campaign.path.with_name("wyverns.toml")
    pack.write_text(PACK.format(ruleset="hourly", shield=SHIELD["hourly"]), encoding="utf-8")
    server.campaign.adopt(pack)
    shown = await server.say(server.ann, "job plan", name="scale shield")
    assert "Mira is missing 3 × Wyvern scale and Rivet set" in shown.text
    assert "Mira pays 41 cp" in shown.text
    await server.press(server.ann, "Buy what is missing and start")
    mira = who(server.campaign, "Mira")
    assert (mira.coin, [job.name for job in mira.jobs]) == (459, ["Scale shield"])
