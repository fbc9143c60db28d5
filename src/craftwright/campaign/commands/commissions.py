"""Commands about artisans, and the work that is ordered from them."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import ceil
from typing import Annotated, Any, NamedTuple

from craftwright.campaign.commands.base import (
    Command,
    Name,
    Rename,
    WhoHolds,
    described,
    money,
    note_changes,
)
from craftwright.campaign.commands.goods import OneUnlessSaid, mending_fee, pick_to_mend
from craftwright.campaign.commands.jobs import choices_in
from craftwright.campaign.draft import Draft
from craftwright.campaign.records import COIN, Artisan, Item
from craftwright.campaign.stacks import Picked, take
from craftwright.campaign.view import View
from craftwright.core.dice import Cup
from craftwright.core.errors import Illegal, Malformed, about
from craftwright.core.model import Amount, Document, Label
from craftwright.core.numbers import exact, show
from craftwright.engine.driver import Answers, drive
from craftwright.engine.options import Argument, Option, given

Play = Callable[[Any], Any]
"""Plays a job to its end."""


class Handiwork(NamedTuple):
    """What an artisan did: the hours that it took, and the item's fields."""

    hours: Fraction
    fields: Document


class _OnArtisan(Command):
    fee: Annotated[Amount | None, Option("Their share of an article's price, like 1.5.", "SHARE")] = None

    def traits(self, view: View, artisan: Any) -> Document:
        """The ruleset's own fields to set. There is no `artisan` yet when one is being added."""
        raise NotImplementedError

    def figures(self, view: View, artisan: Artisan | None) -> Document:
        fields = given(self, "name") | self.traits(view, artisan)
        if self.fee is not None:
            with about("fee"):
                fields["fee"] = exact(self.fee)
            if fields["fee"] < 0:
                raise Illegal("A fee cannot be below zero.", "Give a share of the price, like 1.5.", "fee")
        return fields


class BaseAddArtisan(_OnArtisan):
    """Add a townsperson who makes and mends to order. By default, the fee is the article's price."""

    verb, words = "add-artisan", "artisan add"
    name: Name

    def apply(self, draft: Draft) -> None:
        artisan = draft.add(Artisan, **self.figures(draft, None))
        terms = f"{artisan.abilities}, for {show(artisan.fee)} × the price"
        draft.note("artisan", f"New artisan: {artisan.name}, with {terms}.")


class BaseEditArtisan(_OnArtisan):
    """Change an artisan. What is already on order stays as it is."""

    verb, words = "edit-artisan", "artisan edit"
    artisan: Name
    name: Rename = None

    def apply(self, draft: Draft) -> None:
        artisan = draft.find(Artisan, self.artisan, "artisan")
        draft.change(artisan, **(fields := self.figures(draft, artisan)))
        note_changes(draft, artisan.name, described(fields, artisan))


class BaseCommission(Command):
    """Pay an artisan to make or mend something, in their own time."""

    verb, subject, rights = "commission", "goods", "own"
    examples = ["Brand dagger --by Osric", "Brand --mend spear --count 2 --by Osric"]
    confirm = "always"
    who: WhoHolds
    name: Annotated[Label | None, Argument("What to make.", shape="ARTICLE")] = None
    by: Annotated[Label, Option("The artisan.", "NAME")]
    mend: Annotated[Label | None, Option("An item to mend instead.", "ITEM")] = None
    count: OneUnlessSaid = None
    price: Annotated[
        Amount | None, Option("The price of one, if it is not listed.", "MONEY", gm="agrees")
    ] = None
    fee: Annotated[Amount | None, Option("A sum in place of the usual fee.", "MONEY", gm="agrees")] = None
    seed: Annotated[int | None, Option("Repeat the same virtual dice.", panel="Dice", gm="agrees")] = None

    def standing(self) -> Document:
        """The standing choices that the artisan works by."""
        return choices_in(self) or {}

    def article(self, job: Any) -> tuple[str, Fraction | None]:
        """Return the name and the price of what a job makes."""
        raise NotImplementedError

    def made(self, job: Any, play: Play) -> Handiwork:
        raise NotImplementedError

    def check_can_mend(self, view: View, artisan: Any, item: Any) -> None:
        """Refuse, without rolling, an item that this artisan could not begin to mend."""

    def mended(self, view: View, artisan: Any, picked: Picked, play: Play) -> Handiwork:
        raise NotImplementedError

    def remarks(self, view: View) -> list[str]:
        if not self.mend:
            return []
        client, artisan = view.holder(self.who), view.find(Artisan, self.by, "by")
        picked = pick_to_mend(view, self.mend, client.id, self.count, "mend")
        return [
            f"{client.name} leaves {picked.named} with {artisan.name} to be mended.",
            "The dice decide how long the mending takes.",
        ]

    def _player(self, view: View) -> Play:
        ruleset, cup, choices = view.bench.ruleset, Cup(seed=self.seed), self.standing()

        def play(job: Any) -> Any:
            ruleset.goal(job, ruleset.read_choices(choices))
            answers = Answers(ruleset, cup, choices, lambda _, need: getattr(need, "default", None))
            return drive(job, answers, lambda *_: None)

        return play

    def _fee(self, view: View, artisan: Artisan, price: Fraction | None) -> Fraction:
        if self.fee is not None:
            return Fraction(view.rules.coins.payable(money(view, self.fee, "fee")))
        if price is None:
            raise Malformed("There is no price to reckon the fee by.", "Give the price, or the fee.", "price")
        return artisan.fee_for(view.rules, price)

    def apply(self, draft: Draft) -> None:
        client, artisan = draft.holder(self.who), draft.find(Artisan, self.by, "by")
        price = None if self.price is None else money(draft, self.price, "price")
        picked, play, calendar = None, self._player(draft), draft.rules.calendar
        if self.name and not self.mend:
            if self.count not in (None, 1):
                cause = "An artisan takes one order at a time, and the count is for mending."
                raise Illegal(cause, "Leave the count out, and order again for each one.", "count")
            job = draft.bench.artisan_job(draft, artisan, self.name, price)
            name, usual = self.article(job)
            usual = usual if price is None else price
            do_work = partial(self.made, job, play)
        elif self.mend and not self.name:
            picked = pick_to_mend(draft, self.mend, client.id, self.count, "mend")
            self.check_can_mend(draft, artisan, picked.first)
            name, usual = picked.named, mending_fee(draft, picked, price)
            do_work = partial(self.mended, draft, artisan, picked, play)
        else:
            raise Malformed("A commission is for one thing.", "Name an article, or an item to mend.", "name")
        fee = self._fee(draft, artisan, usual)
        draft.move(client.id, COIN, -fee, "commissions")
        paid = draft.rules.coins.show(fee)
        text = f"{client.name} pays {artisan.name} {paid} to {'mend' if self.mend else 'make'} {name}."
        if draft.dry_run:
            draft.dice_decide = True
            draft.note("commission", text, client.id)
            return
        work = do_work()
        end = artisan.begins(draft) + work.hours / calendar.day_hours
        draft.change(artisan, free_from=end)
        fields = work.fields | {"due": ceil(end)}
        if picked:
            item = take(draft, picked, **fields)[0]
        else:
            how = f"Made to order in {calendar.show(work.hours)}, for {paid}"
            item = draft.add(Item, owner=client.id, maker=artisan.id, day=ceil(end), how=how, **fields)
        subject = "They are" if picked and picked.count > 1 else "It is"
        draft.note("commission", f"{text} {subject} item {item.number}, due on day {item.due:,}.", client.id)
