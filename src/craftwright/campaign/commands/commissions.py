"""Commands about artisans, and the work that is ordered from them."""

from fractions import Fraction
from math import ceil
from typing import Annotated, Any

from craftwright.campaign.commands.base import Command, Name, Rename, WhoHolds, money, note_changes
from craftwright.campaign.commands.goods import OneUnlessSaid, mending_fee, pick_to_mend
from craftwright.campaign.commands.jobs import choices_in
from craftwright.campaign.commands.new_names import WHEN_ORDERING, check_plain_name
from craftwright.campaign.commands.towns import WhichTown, described_with_town, town_field
from craftwright.campaign.goods.deliveries import first_free_day
from craftwright.campaign.goods.stacks import Picked, take
from craftwright.campaign.goods.supplies import missing_lines, shortfall, to_bring, use_up
from craftwright.campaign.goods.towns import in_town
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import COIN, Artisan, Item, Promise
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, Malformed, about, listed
from craftwright.core.model import Amount, Document, Label
from craftwright.core.numbers import exact, show
from craftwright.engine.options import Argument, Option, given
from craftwright.engine.recipe_book import price_of_work


class _OnArtisan(Command):
    fee: Annotated[Amount | None, Option("Their share of an article's price, like 1.5.", "SHARE")] = None
    town: WhichTown = None

    def traits(self, view: View, artisan: Any) -> Document:
        """Return the ruleset's own fields to set. `artisan` is None when one is being added."""
        raise NotImplementedError

    def figures(self, view: View, artisan: Artisan | None) -> Document:
        fields = given(self, "name") | self.traits(view, artisan) | town_field(view, self.town)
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
        draft.note("artisan", f"New artisan: {artisan.name}{in_town(draft, artisan)}, with {terms}.")


class BaseEditArtisan(_OnArtisan):
    """Change an artisan. What is already on order stays as it is."""

    verb, words = "edit-artisan", "artisan edit"
    artisan: Name
    name: Rename = None

    def apply(self, draft: Draft) -> None:
        artisan = draft.find(Artisan, self.artisan, "artisan")
        draft.change(artisan, **(fields := self.figures(draft, artisan)))
        note_changes(draft, artisan.name, described_with_town(draft, fields, artisan))


def _bring_ingredients(draft: Draft, client: str, name: str, batches: int) -> str:
    """Take an article's ingredients from whoever orders it. Return words such as ", from 3 × Scale"."""
    if not (recipe := to_bring(draft, name).times(batches)):
        return ""
    if lack := shortfall(draft, client, recipe):
        cause = f"{draft.name(client)} has to bring the ingredients of {name}, and is missing some."
        raise Illegal("\n".join([cause, *missing_lines(draft, lack)]), "Get them, and then order it.", "name")
    use_up(draft, client, recipe)
    return f", from {listed(recipe.ingredients)}"


class BaseCommission(Command):
    """Pay an artisan to make or mend something by a promised day."""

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

    def standing_choices(self) -> Document:
        """Return the standing choices that the artisan will follow."""
        return choices_in(self) or {}

    def article(self, job: Any) -> tuple[Document, Fraction | None]:
        """Return the fields that an item has before it is made, such as its name, and its usual price."""
        raise NotImplementedError

    def for_several(self, job: Any) -> Any:
        """Return the job that makes the `count` asked for in one batch, or refuse if none can."""
        cause = "An artisan takes one order at a time, and the count is for mending, potions and pots."
        raise Illegal(cause, "Leave the count out, and order again for each one.", "count")

    def mending(self, view: View, artisan: Any, picked: Picked) -> tuple[int, Document]:
        """Return the hours promised for mending and the mended items' fields, or refuse the work."""
        raise NotImplementedError

    def remarks(self, view: View) -> list[str]:
        client, artisan = view.holder(self.who), view.find(Artisan, self.by, "by")
        remarks = []
        if self.mend:
            picked = pick_to_mend(view, self.mend, client.id, self.count, "mend")
            remarks.append(f"{client.name} leaves {picked.named} with {artisan.name} to be mended.")
        else:
            remarks.append("The dice decide how well it is made, when it is delivered.")
        if artisan.town:
            remarks.append(f"It must be collected in {view.name(artisan.town)}.")
        return remarks

    def _fee(self, view: View, artisan: Artisan, price: Fraction | None) -> Fraction:
        if self.fee is not None:
            return Fraction(view.rules.coins.payable(money(view, self.fee, "fee")))
        if price is None:
            raise Malformed("There is no price to reckon the fee by.", "Give the price, or the fee.", "price")
        return artisan.fee_for(view.rules, price)

    def _promise(self, view: View, artisan: Artisan, client: str, hours: int, **work: Any) -> Document:
        """Return the fields that put an item on order, behind this client's earlier ones."""
        ends = first_free_day(view, artisan, client) + Fraction(hours, view.rules.calendar.day_hours)
        commission = Promise(artisan=artisan.id, ends=ends, town=artisan.town, **work)
        return {"due": ceil(ends), "commission": commission}

    def quote(self, view: View, artisan: Artisan, client: str, name: str) -> tuple[Fraction, int]:
        """Return the fee and the promised day for a listed article, whether or not the client can pay."""
        job = view.bench.artisan_job(view, artisan, name, None)
        hours = view.bench.promised_hours(job, self.standing_choices())
        promise = self._promise(view, artisan, client, hours)
        fields, usual = self.article(job)
        work = usual and price_of_work(view.pack, fields["name"], usual)
        return self._fee(view, artisan, work), promise["due"]

    def _order_new(
        self, draft: Draft, artisan: Artisan, client: str, name: str, price: Fraction | None
    ) -> tuple[Item, str]:
        """Take the fee for a new article. Return the item on order, and what was agreed in words."""
        check_plain_name(draft, name, WHEN_ORDERING)
        ruleset, choices = draft.bench.ruleset, self.standing_choices()
        job = draft.bench.artisan_job(draft, artisan, name, price)
        listed_batch = self.article(job)[0].get("count", 1)
        if self.count not in (None, 1):
            job, price = self.for_several(job), None
        ruleset.goal(job, ruleset.read_choices(choices))  # A bad goal is refused now, not on delivery.
        fields, usual = self.article(job)
        batches = Fraction(fields.get("count", 1), listed_batch)
        brought = _bring_ingredients(draft, client, fields["name"], ceil(batches))
        price = usual if price is None else price
        price = price and price_of_work(draft.pack, fields["name"], price / batches) * batches
        paid = self._pay(draft, artisan, client, price)
        hours = draft.bench.promised_hours(job, choices)
        work = {"job": ruleset.save(job), "choices": choices, "seed": self.seed}
        fields |= self._promise(draft, artisan, client, hours, **work)
        how = f"Made to order for {paid}"
        item = draft.add(Item, owner=client, maker=artisan.id, day=fields["due"], how=how, **fields)
        return item, f"{paid} to make {item.name}{brought}. It is"

    def _order_mending(
        self, draft: Draft, artisan: Artisan, client: str, name: str, price: Fraction | None
    ) -> tuple[Item, str]:
        """Take the fee for mending. Return the first item on order, and what was agreed in words."""
        picked = pick_to_mend(draft, name, client, self.count, "mend")
        hours, fields = self.mending(draft, artisan, picked)
        paid = self._pay(draft, artisan, client, mending_fee(draft, picked, price))
        item = take(draft, picked, **fields, **self._promise(draft, artisan, client, hours))[0]
        return item, f"{paid} to mend {picked.named}. {'The order is' if picked.count > 1 else 'It is'}"

    def _pay(self, draft: Draft, artisan: Artisan, client: str, price: Fraction | None) -> str:
        fee = self._fee(draft, artisan, price)
        draft.move(client, COIN, -fee, "commissions")
        return str(draft.rules.coins.show(fee))

    def apply(self, draft: Draft) -> None:
        client, artisan = draft.holder(self.who), draft.find_here(Artisan, self.by, "by")
        price = None if self.price is None else money(draft, self.price, "price")
        if self.name and not self.mend:
            item, agreed = self._order_new(draft, artisan, client.id, self.name, price)
        elif self.mend and not self.name:
            item, agreed = self._order_mending(draft, artisan, client.id, self.mend, price)
        else:
            raise Malformed("A commission is for one thing.", "Name an article, or an item to mend.", "name")
        number = "" if draft.dry_run else f" item {item.number},"
        text = f"{client.name} pays {artisan.name} {agreed}{number} due on {draft.date(item.due or 0)}."
        draft.note("commission", text, client.id)
