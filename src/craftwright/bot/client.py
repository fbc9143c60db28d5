"""The connection to Discord. It acknowledges at once, and leaves all work to threads."""

import asyncio
import inspect
import logging
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.ext import tasks

from craftwright import rulesets
from craftwright.app.channels import Binding, Channels
from craftwright.app.outfit.patience import patience
from craftwright.bot import menu
from craftwright.bot.embeds import PREFIX, custom_id, cut, messages
from craftwright.bot.play import Call
from craftwright.bot.reply import Caller, Post
from craftwright.bot.waiting import backup_news, news
from craftwright.core.card import Card
from craftwright.core.errors import Refusal
from craftwright.core.model import build_all

_DICE_FORMS = {"dice": "answer", "more-dice": "correct"}
"""The buttons that open a form for typing dice, each with the action that its form then takes."""
POLL_SECONDS = 4
_DIRECT_SECONDS, _COMPLETE_SECONDS = 0.6, 2
_PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, embed_links=True, send_messages_in_threads=True
)
log = logging.getLogger("craftwright")
Act = Callable[[Call], list[Post]]


def _refused(cause: str, remedy: str) -> list[Post]:
    return [Post(Card("Nothing was changed", f"{cause}\n{remedy}".strip()), is_private=True, tone="bad")]


def _caller(interaction: discord.Interaction, request_id: object = None) -> Caller:
    place = interaction.channel_id or 0, interaction.guild_id
    return Caller(
        interaction.user.id, *place, interaction.permissions.manage_guild, str(request_id or interaction.id)
    )


class Bot(discord.Client):
    """It has no privileged intent, and reads no messages. `on_connected` is given the invitation."""

    def __init__(self, channels: Channels, on_connected: Callable[[str], None] = lambda link: None) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self.channels, self._on_connected, self.tree = channels, on_connected, app_commands.CommandTree(self)
        # Slow odds have threads of their own, and each user one turn at them, so they hold up no one's play.
        self._quick, self._slow = ThreadPoolExecutor(4), ThreadPoolExecutor(2)
        self._thinking: set[int] = set()

        self._telling: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        groups = {
            name: app_commands.Group(name=name, description=text, guild_only=True)
            for name, text in menu.GROUPS.items()
        }
        for slash in menu.MENU:
            group, _, name = slash.words.rpartition(" ")
            (groups[group] if group else self.tree).add_command(self._command(name, slash))
        for each in groups.values():
            self.tree.add_command(each)
        build_all()

    def _command(self, name: str, slash: menu.Slash) -> app_commands.Command[Any, ..., None]:
        async def run(interaction: discord.Interaction, /, **typed: Any) -> None:
            given = {option: value for option, value in typed.items() if value is not None}
            given |= {"user_name": interaction.user.display_name} if slash.run is Call.claim else {}
            await self._answer(
                interaction, _caller(interaction), lambda call: slash.run(call, given), slash.is_slow
            )

        described = {
            option.rstrip("*"): slash.describe(option.rstrip("*")) for option in slash.options.split()
        }
        parameters = [inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
        for option, (_, is_switch) in described.items():
            default = inspect.Parameter.empty if f"{option}*" in slash.options.split() else None
            kind = bool if is_switch else app_commands.Range[str, 1, 1000]
            parameters.append(
                inspect.Parameter(option, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)
            )
        run.__signature__, run.__qualname__ = inspect.Signature(parameters), "run"  # type: ignore[attr-defined]
        app_commands.describe(**{option: cut(text, 100) for option, (text, _) in described.items()})(run)
        if "rules" in described:
            app_commands.choices(rules=[app_commands.Choice(name=n, value=n) for n in rulesets.NAMES])(run)
        callback: Any = run
        command: Any = app_commands.Command(name=name, description=cut(slash.help, 100), callback=callback)
        for option in menu.COMPLETED & described.keys() - (
            {"name"} if slash.words.startswith("gm") else set()
        ):
            command.autocomplete(option)(self._completer(option))
        return command  # type: ignore[no-any-return]

    def _completer(self, option: str) -> Any:
        async def complete(interaction: discord.Interaction, text: str) -> list[app_commands.Choice[str]]:
            work = partial(menu.completions, Call(self.channels, _caller(interaction)), option, text[:100])
            try:
                found = await asyncio.wait_for(
                    self.loop.run_in_executor(self._quick, work), _COMPLETE_SECONDS
                )
            except TimeoutError:
                return []
            fitting = [(shown, value) for shown, value in found.items() if cut(value, 100) == value]
            return [app_commands.Choice(name=cut(shown, 100), value=value) for shown, value in fitting[:25]]

        complete.__qualname__ = "complete"
        return complete

    async def setup_hook(self) -> None:
        await self.tree.sync()
        self._on_connected(discord.utils.oauth_url(self.application_id or 0, permissions=_PERMISSIONS))
        self._follow.start()

    async def close(self) -> None:
        self._follow.cancel()
        await super().close()
        for pool in (self._quick, self._slow):
            pool.shutdown(wait=False, cancel_futures=True)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data: Any = interaction.data or {}
        prefix, *action = str(data.get("custom_id", "")).split(":")
        if prefix != PREFIX:
            return
        if submits := _DICE_FORMS.get(action[0]):
            form = discord.ui.Modal(title="Your roll", custom_id=custom_id((submits, *action[1:])))
            form.add_item(
                discord.ui.TextInput(label="The faces, like 4 5", custom_id="faces", max_length=100)
            )
            form.stop()
            await interaction.response.send_modal(form)
            return
        await interaction.response.defer()
        if interaction.type is discord.InteractionType.modal_submit:
            action.append(data["components"][0]["components"][0]["value"])
        # However often a message's button is pressed, it is one request.
        caller = _caller(interaction, interaction.message and interaction.message.id)
        await self._answer(
            interaction, caller, lambda call: call.press(*action), is_slow=action[0] == "outfit"
        )

    def _act(self, caller: Caller, act: Act) -> list[Post]:
        try:
            return act(Call(self.channels, caller, patience()))
        except Refusal as refusal:
            cause = refusal.cause.replace(str(self.channels.folder), "")  # The host's paths are the host's.
            return _refused(cause, f"{refusal.remedy} {refusal.to_type}")

    async def _replies(self, caller: Caller, act: Act, is_slow: bool) -> list[Post]:
        if is_slow and caller.user in self._thinking:
            return _refused("Your last question is still being worked out.", "Wait for its answer.")
        self._thinking |= {caller.user} if is_slow else set()

        try:
            replies = await self.loop.run_in_executor(
                self._slow if is_slow else self._quick, self._act, caller, act
            )

        except Exception:
            log.exception("A command failed.")
            replies = [
                Post(
                    Card("Something went wrong", "See /status before you try again."),
                    is_private=True,
                    tone="bad",
                )
            ]
        finally:
            self._thinking -= {caller.user} if is_slow else set()

        return replies

    async def _answer(
        self, interaction: discord.Interaction, caller: Caller, act: Act, is_slow: bool
    ) -> None:
        """A quick command is answered at once. Any other is put off in private, as it may be refused."""
        work, is_press = (
            asyncio.ensure_future(self._replies(caller, act, is_slow)),
            interaction.response.is_done(),
        )
        if not (is_press or is_slow):
            await asyncio.wait([work], timeout=_DIRECT_SECONDS)
        if is_put_off := not (is_press or work.done()):
            await interaction.response.defer(ephemeral=True, thinking=True)
        replies = await work
        sends = [(reply.is_private, message) for reply in replies for message in messages(reply)]
        if is_put_off:
            await interaction.edit_original_response(
                **sends.pop(0)[1] if sends[0][0] else {"content": "It is below."}
            )
        elif not is_press:
            is_private, message = sends.pop(0)
            await interaction.response.send_message(**message, ephemeral=is_private)
        for is_private, message in sends:
            await interaction.followup.send(**message, ephemeral=is_private)
        first = replies[0]
        is_spent = (
            first.changed or first.replaces_buttons or not first.is_private
        ) and not first.leaves_buttons
        if is_press and interaction.message and is_spent:
            with suppress(discord.HTTPException):  # Its buttons are spent, and would only be refused.
                await interaction.edit_original_response(view=None)
        if any(reply.changed for reply in replies):
            await self._catch_up(caller.channel, caller.user)

    async def _catch_up(self, channel: int, present: int | None = None) -> None:
        """Tell a channel what it has not heard."""
        async with self._telling[channel]:
            if not (binding := self.channels.find(channel)):
                return

            try:
                replies, after = await self.loop.run_in_executor(
                    self._quick, news, self.channels, binding, present
                )
                if after == binding:
                    return
                for message in (message for reply in replies for message in messages(reply)):
                    await self.get_partial_messageable(channel).send(**message)
            except (discord.Forbidden, discord.NotFound) as error:
                log.warning("Nothing can be posted in channel %s: %s", channel, error.text)
            except (Refusal, discord.HTTPException, OSError) as error:
                log.warning("Channel %s will be told later: %s", channel, error)
                return

            heard = {"told": after.told, "asked": after.asked, "is_behind": after.is_behind}
            told = partial(self.channels.change, binding, **heard)
            await self.loop.run_in_executor(self._quick, told)

    async def _warn_of_backups(self, binding: Binding) -> None:
        posts, warned = backup_news(self.channels, binding)
        with suppress(discord.HTTPException, OSError):  # It is tried again at the next poll.
            for message in (message for post in posts for message in messages(post)):
                await self.get_partial_messageable(binding.channel).send(**message)
            if warned != binding.warned:
                self.channels.change(binding, warned=warned)

    @tasks.loop(seconds=POLL_SECONDS)
    async def _follow(self) -> None:
        for binding in self.channels.bindings:
            await self._warn_of_backups(binding)
            await self._catch_up(binding.channel)
