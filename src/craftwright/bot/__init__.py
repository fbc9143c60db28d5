"""The Discord bot. Only `client` and `embeds` know of Discord's library."""
