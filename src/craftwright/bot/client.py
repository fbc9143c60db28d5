"""The connection to Discord. It acknowledges each command at once, and runs it in a thread."""

import asyncio
import inspect
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import discord
from discord import app_commands
from discord.ext import tasks

from craftwright import rulesets
from craftwright.app.background.worker_pool import Abandoned, Asker, WorkLimits
from craftwright.app.background.workers import asking
from craftwright.app.server.channels import Channels
from craftwright.app.server.limits import TooOften
from craftwright.bot import do, menu
from craftwright.bot.courier import SEND_ERRORS, Courier
from craftwright.bot.embeds import PREFIX, custom_id, cut, messages
from craftwright.bot.play import Call
from craftwright.bot.reply import Caller, Post
from craftwright.bot.seating import cannot_post
from craftwright.bot.uploads import Upload
from craftwright.core.card import Card
from craftwright.core.errors import Illegal, Refusal
from craftwright.core.model import build_all

_DICE_FORMS = {"dice": "answer", "more-dice": "correct"}
"""The buttons that open a form for typing dice, each with the action that its form then takes."""
_PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, embed_links=True, send_messages_in_threads=True
)
"""What the invitation link asks for."""
POLL_SECONDS = 4
_DOWNLOAD_SECONDS = 20
_DIRECT_SECONDS, _COMPLETE_SECONDS = 0.6, 2
_SPARE_THREADS = 4
log = logging.getLogger("craftwright")
Act = Callable[[Call], list[Post]]


def _refused(cause: str, remedy: str = "", title: str = "Nothing was changed") -> list[Post]:
    return [Post(Card(title, f"{cause}\n{remedy}".strip()), is_private=True, tone="bad")]


def _missing_permissions(interaction: discord.Interaction) -> tuple[str, ...]:
    """Return the permissions that the bot lacks for posting where a command was given.

    A reply to a command needs none of them, so replies get through where notices would not.
    """
    has = interaction.app_permissions
    needed = {"View Channel": has.view_channel}
    if isinstance(interaction.channel, discord.Thread):
        needed["Send Messages in Threads"] = has.send_messages_in_threads
    else:
        needed["Send Messages"] = has.send_messages
    needed["Embed Links"] = has.embed_links
    return tuple(name for name, is_allowed in needed.items() if not is_allowed)


def _caller(interaction: discord.Interaction, request_id: object = None) -> Caller:
    channel = interaction.channel
    return Caller(
        user=interaction.user.id,
        channel=interaction.channel_id or 0,
        server=interaction.guild_id,
        may_manage=interaction.permissions.manage_guild,
        request_id=str(request_id or interaction.id),
        parent=channel.parent_id if isinstance(channel, discord.Thread) else None,
        bot_lacks=_missing_permissions(interaction),
    )


class Bot(discord.Client):
    """The bot, which reads no messages. Once logged in, it gives `on_connected` its invitation link."""

    def __init__(self, channels: Channels, on_connected: Callable[[str], None] = lambda link: None) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self.channels, self._on_connected, self.tree = channels, on_connected, app_commands.CommandTree(self)
        # There are threads to spare even if as many as possible are waiting for the workers.
        self._threads = ThreadPoolExecutor(WorkLimits().requests + _SPARE_THREADS)
        self._turns: WeakValueDictionary[tuple[int, bool], asyncio.Lock] = WeakValueDictionary()
        self._users_waiting: set[int] = set()
        self._courier = Courier(self, channels)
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
            if slash.words in ("claim", "link"):
                given["user_name"] = interaction.user.display_name
            if attached := given.get("file"):
                given["file"] = Upload(attached.filename, attached.size, partial(self._download, attached))
            is_slow = do.is_slow(given["command"]) if slash.run is do.run else slash.is_slow
            await self._answer(
                interaction, _caller(interaction), lambda call: slash.run(call, given), is_slow
            )

        described = {
            option.rstrip("*"): slash.describe(option.rstrip("*")) for option in slash.options.split()
        }
        parameters = [inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
        for option, (_, is_switch) in described.items():
            default = inspect.Parameter.empty if f"{option}*" in slash.options.split() else None
            kind: Any = bool if is_switch else app_commands.Range[str, 1, 1000]
            if option == "file":
                kind = discord.Attachment
            parameters.append(
                inspect.Parameter(option, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)
            )
        run.__signature__, run.__qualname__ = inspect.Signature(parameters), "run"  # type: ignore[attr-defined]
        app_commands.describe(**{option: cut(text, 100) for option, (text, _) in described.items()})(run)
        if "rules" in described:
            app_commands.choices(rules=[app_commands.Choice(name=n, value=n) for n in rulesets.NAMES])(run)
        callback: Any = run
        command: Any = app_commands.Command(name=name, description=cut(slash.help, 100), callback=callback)
        for option in menu.COMPLETED & described.keys():
            if not (option == "name" and slash.words.startswith("gm")):  # There it is a new name.
                command.autocomplete(option)(self._completer(option))
        return command  # type: ignore[no-any-return]

    def _download(self, attachment: discord.Attachment) -> bytes:
        """Fetch an attached file, from one of the working threads."""
        fetching = asyncio.wait_for(attachment.read(), _DOWNLOAD_SECONDS)
        try:
            return asyncio.run_coroutine_threadsafe(fetching, self.loop).result()
        except (discord.HTTPException, OSError):
            raise Illegal("Discord did not hand over that file.", "Attach it again.") from None

    def _completer(self, option: str) -> Any:
        async def complete(interaction: discord.Interaction, text: str) -> list[app_commands.Choice[str]]:
            caller = _caller(interaction)
            work = partial(menu.completions, Call(self.channels, caller), option, text[:100])
            try:
                self._count(caller)
                found = await asyncio.wait_for(
                    self.loop.run_in_executor(self._threads, work), _COMPLETE_SECONDS
                )
            except (TimeoutError, TooOften):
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
        self._courier.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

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
            interaction, caller, lambda call: call.press(*action), is_slow=action[0] in ("outfit", "keep")
        )

    def _asker(self, caller: Caller) -> Asker:
        """Return whose share of the workers to use: the channel's campaign's, or else the server's."""
        binding = self.channels.find(caller.channel, caller.parent)
        return Asker(binding.channel if binding else caller.server or caller.user, self.is_closed)

    def _count(self, caller: Caller) -> None:
        """Count a request against the server's limits. A campaign's channel and pages are one group."""
        if room := self.channels.room:
            binding = self.channels.find(caller.channel, caller.parent)
            room.count_request(caller.user, binding.page_slug if binding else ("server", caller.server))

    def _act(self, caller: Caller, act: Act) -> list[Post]:
        try:
            with asking(self._asker(caller)):
                return act(Call(self.channels, caller))
        except Abandoned:
            return _refused("The bot is stopping.", "Try again when it is back.")
        except Refusal as refusal:
            cause = refusal.cause.replace(str(self.channels.folder), "")  # The host's paths are the host's.
            return _refused(cause, f"{refusal.remedy} {refusal.to_type}")

    async def _replies(self, caller: Caller, act: Act, is_slow: bool) -> list[Post]:
        try:
            self._count(caller)
        except TooOften as refusal:
            return _refused(refusal.cause, refusal.remedy)
        if is_slow and caller.user in self._users_waiting:
            return _refused("Your last question is still being worked out.", "Wait for its answer.")
        self._users_waiting |= {caller.user} if is_slow else set()
        try:
            # A user's commands wait behind each other, so that no one can take every thread.
            async with self._turns.setdefault((caller.user, is_slow), asyncio.Lock()):
                return await self.loop.run_in_executor(self._threads, self._act, caller, act)
        except Exception:
            log.exception("A command failed.")
            return _refused("See /status before you try again.", title="Something went wrong")
        finally:
            self._users_waiting -= {caller.user} if is_slow else set()

    async def _answer(
        self, interaction: discord.Interaction, caller: Caller, act: Act, is_slow: bool
    ) -> None:
        """Run a command and reply. A slow reply is deferred in private, because it may be a refusal."""
        work = asyncio.ensure_future(self._replies(caller, act, is_slow))
        is_press = interaction.response.is_done()
        if not (is_press or is_slow):
            await asyncio.wait([work], timeout=_DIRECT_SECONDS)
        is_deferred, is_reachable = not (is_press or work.done()), True
        if is_deferred:
            try:
                await interaction.response.defer(ephemeral=True, thinking=True)
            except SEND_ERRORS as error:  # The work has begun, so its result must still be told.
                log.warning("A command in channel %s could not be acknowledged: %s", caller.channel, error)
                is_reachable = False
        replies = await work
        unsent = await self._reply(interaction, replies, is_deferred) if is_reachable else replies
        first = replies[0]
        is_spent = first.changed or first.replaces_buttons or not first.is_private
        if is_press and interaction.message and is_spent and not first.leaves_buttons:
            with suppress(*SEND_ERRORS):  # Its buttons are spent, and would only be refused.
                await interaction.edit_original_response(view=None)
        await self._tell_channel(interaction, caller, replies, unsent)

    async def _reply(
        self, interaction: discord.Interaction, replies: list[Post], is_deferred: bool
    ) -> list[Post]:
        """Send a command's replies, and return those that Discord did not take."""
        for sent, reply in enumerate(replies):
            try:
                for page, message in enumerate(messages(reply)):
                    if is_deferred and sent == page == 0:
                        if reply.is_private:
                            await interaction.edit_original_response(**message)
                            continue
                        await interaction.edit_original_response(content="It is below.")
                    if interaction.response.is_done():
                        await interaction.followup.send(**message, ephemeral=reply.is_private)
                    else:
                        await interaction.response.send_message(**message, ephemeral=reply.is_private)
            except SEND_ERRORS as error:
                log.warning("A reply in channel %s could not be sent: %s", interaction.channel_id, error)
                return replies[sent:]
        return []

    async def _tell_channel(
        self, interaction: discord.Interaction, caller: Caller, replies: list[Post], unsent: list[Post]
    ) -> None:
        """After a command, post its public replies that failed, and then whatever notices are due."""
        if not (binding := self.channels.find(caller.channel, caller.parent)):
            return
        is_news = any(reply.changed or reply.mention for reply in replies)
        if is_news and (public := [reply for reply in unsent if not reply.is_private]):
            await self._courier.post_later(binding, public)
        is_here = caller.channel == binding.channel
        if is_news or self._courier.is_failing(binding.channel):
            await self._courier.catch_up(binding, caller.user if is_here and not unsent else None)
        if is_here and caller.bot_lacks and self._courier.is_failing(binding.channel):
            refusal = cannot_post(caller)
            told = _refused(refusal.cause, refusal.remedy, "Notices are waiting to be posted")
            await self._reply(interaction, told, is_deferred=False)

    @tasks.loop(seconds=POLL_SECONDS)
    async def _follow(self) -> None:
        await self._courier.poll()
