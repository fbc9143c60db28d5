"""What the bot must be allowed to do in a channel, in the words of Discord's settings."""

import discord

WANTED = discord.Permissions(
    view_channel=True, send_messages=True, embed_links=True, send_messages_in_threads=True
)
"""What the invitation link asks for."""


def missing(interaction: discord.Interaction) -> tuple[str, ...]:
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
