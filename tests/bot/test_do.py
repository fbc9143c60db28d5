"""`/do`, the GM's weekly commands, and links to the web pages."""

from functools import partial
from pathlib import Path

from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.hosting import Hosting
from craftwright.app.server.page_links import PageLinks
from craftwright.app.server.seats import Seats
from craftwright.app.server.tokens import Tokens
from craftwright.app.typed_commands.command_line import Parser
from craftwright.bot.do import HOST_COMMANDS, TERMINAL_OPTIONS
from craftwright.bot.do_lines import do_lines
from craftwright.cli.tree import every_line
from craftwright.engine.options import flags_of
from tests.bot.server import buttons, on_a_server
from tests.exchange.test_foundry_round_trip import PLAYED_ON, coin_and_darts, spend_a_downtime


def grammar(parser):
    """A command's arguments in order, and its flags."""
    arguments = [each.path[-1] for each in parser.options if each.option.positional]
    flags = {flag for each in parser.options if not each.option.positional for flag in flags_of(each)}
    return arguments, flags - TERMINAL_OPTIONS


def test_do_takes_every_command_and_option_that_needs_no_file():
    terminal = {line.words: line for line in every_line("") if line.words.split()[0] not in HOST_COMMANDS}
    assert terminal.keys() == do_lines().keys()
    for words, line in do_lines().items():
        parser = Parser(partial(line.run, None), line.requests)
        assert grammar(parser) == grammar(Parser(terminal[words].run, terminal[words].requests)), words
        assert not any(Path in each.kinds for each in parser.options)


async def begin(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="workshop")
    for text in ("character add Brand --coin 500 --skill weaponcraft=70", "item add Brand broadsword"):
        await server.say(server.gm, "do", command=text)
    await server.seat(server.ann, "Brand")


@on_a_server
async def test_commands_are_typed_as_on_the_command_line(server):
    await begin(server)

    async def do(text):
        return (await server.say(server.gm, "do", command=text)).text

    assert "Check this first" in await do("damage Brand broadsword —preview")
    assert "broadsword" in (await do("damage Brand broadsword")).lower()
    assert "3 days" in await do("craftwright pass 3")
    assert "Port Royal" in await do("town add “Port Royal”")
    assert "Port Royal" in await do("town remove 'Port Royal' -y")
    assert "--points" in await do("damage --help")
    assert "%" in await do("hourly odds knife --price 10 --edu 1 --dex 1")
    await do("character edit Brand --skill metalcraft=60,mineralogy=50")
    assert "pays best" in await do("rank Brand --stars 3")
    for text in ("rank --stars 3", "rank --stars 3 Brand"):
        assert "pays best" in (await server.say(server.ann, "do", command=text)).text


@on_a_server
async def test_a_bad_command_is_explained_and_changes_nothing(server):
    await begin(server)
    before = server.campaign.log().events
    for user, text, told in [
        (server.gm, "damage Brand", "/do damage WHO ITEM"),
        (server.gm, "damge Brand", "damage"),
        (server.gm, "town", "town add"),
        (server.gm, "item add Brand Mira's", "never closed"),
        (server.gm, "export copy.json", "cannot run it"),
        (server.gm, "articles --pack=house.toml", "only in a terminal"),
        (server.gm, "-c other.craft status", "only in a terminal"),
        (server.ann, "pass 3", "GM"),
        (server.bob, "items", "no character"),
    ]:
        said = await server.attempt(user, "do", command=text)
        assert said.is_refusal
        assert told in said.text
    assert server.campaign.log().events == before


@on_a_server
async def test_the_weekly_chores_have_commands(server):
    await begin(server)
    gm = server.gm
    assert "3 days" in (await server.say(gm, "gm pass", days="3")).text
    assert "roadsword" in (await server.say(gm, "gm damage", who="Brand", item="broadsword")).text
    assert "75" in (await server.say(gm, "gm skill", who="Brand", skill="weaponcraft=75")).text
    await server.say(gm, "gm town", name="Tashal")
    assert "Coranan" in (await server.say(gm, "gm edit-town", town="Tashal", name="Coranan")).text


@on_a_server
async def test_an_attached_price_list_is_stored_only_when_the_gm_agrees(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
    file = ("market.csv", b"name,price\nZither,40 cp\n")
    assert (await server.attempt(server.ann, "gm import", file=file)).is_refusal
    huge = ("huge.csv", bytes(6_000_000))
    assert "over 5 MB" in (await server.attempt(server.gm, "gm import", file=huge)).text
    assert "Zither" in (await server.say(server.gm, "gm import", file=file)).text
    assert (await server.attempt(server.gm, "catalogue", search="Zither")).is_refusal
    assert not (await server.press(server.gm, "Store it")).is_refusal
    assert [each.name for each in server.campaign.articles("Zither").articles] == ["Zither"]


@on_a_server
async def test_the_gm_is_asked_about_each_figure_that_foundry_changed_too(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="workshop")
    spend_a_downtime(server.campaign)
    assert "change 20 to 8" in (await server.say(server.gm, "do", command="sheet Hild")).text
    asked = await server.say(server.gm, "gm import", file=("hild.json", PLAYED_ON.data))
    assert "coin was 4s 2d" in asked.text
    await server.press(server.gm, "5s 8d, as on the Foundry sheet")
    await server.press(server.gm, "8, as in Craftwright")
    assert coin_and_darts(server.campaign) == (58, 8)
    await server.press(server.gm, "Store it")
    assert coin_and_darts(server.campaign) == (68, 8)


@on_a_server
async def test_a_link_opens_the_same_campaign_for_as_long_as_its_player_has_the_seat(server):
    await begin(server)
    assert "serve --discord" in (await server.attempt(server.ann, "link")).text
    channels, seats = server.env.bot.channels, Seats(CampaignFolder(Path("campaigns")), Tokens())
    PageLinks(channels, seats, "https://table.example/join/{}".format)

    async def token(user, **options):
        said = await server.say(user, "link", **options)
        assert said.is_private
        return buttons(said.messages[0])[0]["url"].rpartition("/")[2]

    assert (await server.attempt(server.bob, "link")).is_refusal
    first = await token(server.ann)
    assert await token(server.ann) == first
    seat = seats.seat(first)
    assert seats.names(seat) == ("Brand", "Saltmarsh")
    await server.say(server.gm, "do", command="item add Brand dagger")
    assert len(seats.campaign(seat.slug, seat).items().items) == 2
    gms = seats.seat(await token(server.gm))
    assert (gms.is_gm_of(seat.slug), gms.is_host) == (True, False)

    second = await token(server.ann, new=True)
    assert (seats.seat(first), seats.seat(second)) == (None, seat)
    await server.seat(server.bob, "Brand")
    assert seats.seat(second) is None


@on_a_server
async def test_a_campaign_deleted_on_the_web_leaves_its_channel_free_for_another(server):
    await begin(server)
    channels, seats = server.env.bot.channels, Seats(CampaignFolder(Path("campaigns")), Tokens())
    PageLinks(channels, seats, "https://table.example/join/{}".format)
    await server.say(server.gm, "link")
    await server.say(server.bob, "claim", character="Brand")
    (slug,) = seats.slugs()
    Hosting(seats, seats.folder).delete(slug, "Saltmarsh")

    heard = server.heard()
    await server.wait()
    assert (server.heard(), channels.paths()) == (heard, [])
    assert "No campaign is played" in (await server.press(server.gm, "Agree")).text
    assert "No campaign is played" in (await server.attempt(server.ann, "status")).text
    assert "no campaign called" in (await server.attempt(server.gm, "gm bind", campaign="Saltmarsh")).text

    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
    await server.say(server.gm, "do", command="character add Brand --edu 1 --dex 2")
    await server.restart()
    assert server.campaign.rules.ruleset == "hourly"
    assert "no character" in (await server.attempt(server.ann, "do", command="items")).text
