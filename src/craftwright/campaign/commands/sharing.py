"""Sharing out the stash's coin."""

from fractions import Fraction
from typing import Annotated

from craftwright.campaign.commands.base import Command, in_coins, money
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import COIN, Character, Stash
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, listed
from craftwright.core.model import Amount, Document
from craftwright.engine.options import Option


class Share(Command):
    """Share the stash's coin evenly among the characters. Any remainder stays in the stash."""

    verb, subject, rights, confirm = "share", "goods", "proposal", "always"
    examples = ["", "--coin 120"]
    coin: Annotated[Amount | None, Option("How much to share out in all. By default, all.", "MONEY")] = None

    def _amount(self, view: View) -> Fraction:
        held = view.get(Stash, Stash.kind).coin
        if not held:
            raise Illegal("The stash has no coin to share.", "Give it some first.", "coin")
        if self.coin is None or str(self.coin).strip().lower() == "all":
            return held
        amount = in_coins(view, money(view, self.coin, "coin"), "coin")
        if amount > held:
            cause = f"The stash has only {view.rules.coins.show(held)}."
            raise Illegal(cause, "Share no more than that, or leave the amount out.", "coin")
        return amount

    def pinned(self, view: View) -> Document:
        coins = view.rules.coins
        return {"coin": f"{coins.receivable(self._amount(view))} {coins.symbol}"}

    def apply(self, draft: Draft) -> None:
        party, coins = draft.all(Character), draft.rules.coins
        if not party:
            raise Illegal("There is no one to share it among.", "Add a character first.")
        amount = self._amount(draft)
        each = coins.receivable(amount / len(party))
        if not each:
            cause = f"{coins.show(amount)} is too little to give everyone a coin."
            raise Illegal(cause, "Share more, or give it to one character.", "coin")
        draft.move(Stash.kind, COIN, -each * len(party), "shares")
        for character in party:
            draft.move(character.id, COIN, each, "shares")
        names = listed(character.name for character in party)
        text = f"{names} {'each get' if party[1:] else 'gets'} {coins.show(each)} from the stash."
        if left := draft.get(Stash, Stash.kind).coin:
            text += f" It keeps {coins.show(left)}."
        draft.note("share", text)
