"""The commands that say where a campaign is played, who its GMs are, and who plays each character."""

import re

from craftwright.app.server.channels import Binding, Channels
from craftwright.bot.reply import Button, Caller, Post
from craftwright.campaign.state.records import Character
from craftwright.core.card import Card
from craftwright.core.errors import Forbidden, Illegal, Malformed, listed
from craftwright.core.model import Document

_MENTION = re.compile(r"<@!?([0-9]{1,20})>")


def cannot_post(caller: Caller) -> Forbidden:
    """Return the refusal that names the permissions which the bot lacks where the caller is."""
    return Forbidden(
        f"The bot cannot post notices here. It needs {listed(caller.bot_lacks, 'and')}.",
        "Open Edit Channel, then Permissions. Add the bot there and allow what it needs.",
    )


class Seating:
    """The base of `Call`: who is calling, from which channel, and the commands about seats."""

    def __init__(self, channels: Channels, caller: Caller) -> None:
        self.channels, self.caller = channels, caller

    @property
    def binding(self) -> Binding:
        """What is known of the campaign that is played in the caller's channel."""
        return self.channels.bound(self.caller.channel, self.caller.parent)

    def _character(self, name: str) -> Character:
        with self.channels.campaign(self.binding).view() as view:
            return view.character(name)

    def _check_is_gm(self, action: str) -> None:
        if self.caller.user not in self.binding.gms:
            raise Forbidden(f"Only a GM can {action}.", "Ask one of them.")

    def bind(self, typed: Document) -> list[Post]:
        caller = self.caller
        if caller.server is None or not caller.may_manage:
            raise Forbidden("Only someone who may manage the server can bind a channel.", "Ask one of them.")
        if caller.bot_lacks:
            raise cannot_post(caller)
        before = self.channels.bindings
        binding = self.channels.bind(
            caller.server, caller.channel, caller.user, typed["campaign"], typed.get("rules"), caller.parent
        )
        status = self.channels.campaign(binding).status(forecasts=False)
        lines = [f"It uses the {status.ruleset} rules."]
        if binding.players:
            lines.append("Its players keep their characters.")
        else:
            lines.append("The GM adds each /gm character, and players /claim them.")
        if len(binding.gms) > 1:
            lines.append(f"It has {len(binding.gms)} GMs, and you are one of them.")
        if binding.channel == caller.parent:
            lines.append("This thread is part of its channel, where its notices are still posted.")
        for old in before:
            is_same = (old.server, old.slug) == (binding.server, binding.slug)
            if is_same and old.channel != binding.channel:
                lines.append("It is no longer played in the channel where it was before.")
            if not is_same and old.channel == binding.channel:
                lines.append("The campaign that was played here is kept. Use /gm bind to go back to it.")
        return [Post(Card(f"{status.name} is played here", "\n".join(lines)), changed=True, tone="good")]

    def claim(self, typed: Document) -> list[Post]:
        binding, user = self.binding, self.caller.user
        character = self._character(typed["character"])
        if binding.seats.get(user) == character.id:
            raise Illegal(f"{character.name} is yours already.", "Try /status.")
        if character.id in binding.characters(user):
            self.channels.seat(binding, user, character.id)
            lead = "Your commands are for this character, unless you name another of yours with who."
            return [Post(Card(f"You now play {character.name}", lead), is_private=True)]
        kept = self.channels.keep({"user": user, "character": character.id, "name": character.name})
        if user in binding.gms:
            return self.press_claim(kept, "yes")
        taken = " Another player has that character now." if character.id in binding.players else ""
        card = Card(f"{typed['user_name']} asks to play {character.name}", f"It waits for the GM.{taken}")
        buttons = (
            Button("Agree", ("claim", binding.mark, kept, "yes"), "success"),
            Button("Decline", ("claim", binding.mark, kept, "no")),
        )
        return [Post(card, buttons, mention=binding.gms, tone="waiting")]

    def press_claim(self, kept: str, answer: str) -> list[Post]:
        """Agree to a claim, or decline it."""
        self._check_is_gm("settle a claim")
        claim = self.channels.kept(kept, once=True)
        if answer != "yes":
            return [Post(Card(f"The GM declines the claim to {claim['name']}"), mention=(claim["user"],))]
        told = {claim["user"], *self.binding.users(claim["character"])} - {self.caller.user}
        self.channels.seat(self.binding, claim["user"], claim["character"])
        lead = "Try /status, /job plan and /work."
        if len(self.binding.characters(claim["user"])) > 1:
            lead = (
                f"They keep their other characters. Their commands are now for {claim['name']}, "
                "unless they name another with who, or switch with /claim."
            )
        card = Card(f"{claim['name']} has a new player", lead)
        return [Post(card, mention=tuple(told), changed=True, tone="good")]

    def release(self, typed: Document) -> list[Post]:
        binding, character = self.binding, self._character(typed["character"])
        player = binding.players.get(character.id)
        if player is None:
            raise Illegal(f"No one plays {character.name}.", "A player can ask to with /claim.")
        if player != self.caller.user:
            self._check_is_gm("take a character from its player")
        self.channels.unseat(binding, character.id)
        card = Card(f"{character.name} has no player now", "The GM acts for them until someone uses /claim.")
        return [Post(card, mention=tuple({player} - {self.caller.user}), changed=True)]

    def _named_member(self, typed: Document) -> int:
        if match := _MENTION.fullmatch(typed["member"].strip()):
            return int(match[1])
        raise Malformed("That is not one member of this server.", "Type @ and pick them from the list.")

    def add_gm(self, typed: Document) -> list[Post]:
        self._check_is_gm("add a GM")
        member = self._named_member(typed)
        self.channels.add_gm(self.binding, member)
        card = Card("You are now a GM of this campaign", "Type /gm to see what you can do.")
        return [Post(card, mention=(member,), changed=True, tone="good")]

    def remove_gm(self, typed: Document) -> list[Post]:
        self._check_is_gm("remove a GM")
        member = self._named_member(typed)
        self.channels.remove_gm(self.binding, member)
        card = Card("You are no longer a GM of this campaign", "You keep any characters that you play.")
        return [Post(card, mention=(member,), changed=True)]
