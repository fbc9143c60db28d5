"""Campaign commands for items, coin and materials."""

from typing import Annotated

import typer

from craftwright.cli.asking import ask
from craftwright.cli.frame import argument, command, option
from craftwright.cli.jobs import Item
from craftwright.cli.options import Conditions, Price, Reason, Shaping
from craftwright.cli.party import Holder, Money, Name, Rename
from craftwright.cli.session import Session, request
from craftwright.core.errors import Malformed
from craftwright.core.lists import entries

PANEL = "Items and coin (with -c FILE)"
app = typer.Typer()
items = typer.Typer(help="Show, add or change one item.", no_args_is_help=True)
app.add_typer(items, name="item", rich_help_panel=PANEL)

Count = Annotated[int | None, option("How many of a batch.", metavar="N")]
Quality = Annotated[int | None, option("Its quality as made.", metavar="N")]


@command(app, "items", panel=PANEL)
def inventory(
    session: Session, who: Annotated[str | None, argument("A character, or “stash”.")] = None
) -> None:
    """List everyone's items, or one holder's."""
    session.show(session.open().items(who))


@command(items, "show")
def show_item(item: Item, session: Session) -> None:
    """Who made an item, when and how."""
    session.show(session.open().item(item))


@command(items, "add", "-c game.craft item add Mira sword --value 3gp --condition dented")
def add_item(
    who: Holder,
    name: Name,
    session: Session,
    count: Count = None,
    value: Money = None,
    conditions: Conditions = None,
    quality: Quality = None,
    reason: Reason = "",
) -> None:
    """Give someone an item for nothing: loot, or what they began with."""
    session.do(
        "add-item",
        who=who,
        name=name,
        count=count,
        value=value,
        conditions=entries(conditions),
        quality=quality,
        reason=reason,
    )


@command(items, "edit")
def edit_item(
    item: Item,
    session: Session,
    name: Rename = None,
    value: Money = None,
    conditions: Conditions = None,
    quality: Quality = None,
    lost: Annotated[int | None, option("Set the points of quality lost.", metavar="N")] = None,
    reason: Reason = "",
) -> None:
    """Rename or adjust an item."""
    session.do(
        "edit-item",
        item=item,
        name=name,
        value=value,
        conditions=conditions and entries(conditions),
        quality=quality,
        lost=lost,
        reason=reason,
    )


@command(items, "remove")
def remove_item(item: Item, session: Session, reason: Reason = "") -> None:
    """Take an item out of play."""
    session.do("edit-item", item=item, remove=True, reason=reason)


@command(app, "buy", "-c game.craft buy Mira --materials 50", "-c game.craft buy Brand dagger", panel=PANEL)
def buy(
    who: Holder,
    session: Session,
    name: Annotated[str | None, argument("An item.")] = None,
    materials: Money = None,
    count: Count = None,
    price: Price = None,
) -> None:
    """Buy an item, or raw materials."""
    if (name is None) == (materials is None) or (materials and (count or price)):
        raise Malformed("Buy one thing at a time.", "Name an item, or give --materials alone.")
    if materials is None:
        session.do("buy", who=who, name=name, count=count, price=price)
    else:
        session.do("buy-materials", who=who, amount=materials)


@command(app, "sell", '-c game.craft sell Brand dagger --price "2s 6d"', panel=PANEL)
def sell(who: Holder, item: Item, session: Session, price: Price = None, count: Count = None) -> None:
    """Sell an item. A sale always asks its price."""
    if price is not None:
        session.do("sell", who=who, item=item, price=price, count=count)
        return
    campaign = session.open()
    held = campaign.item(item, who).item
    worth = (
        ""
        if held.value is None
        else f" It is worth {campaign.rules.coins.show(held.value * (count or held.count) / held.count)}."
    )
    if not session.can_ask:
        raise Malformed(f"A sale needs its price.{worth}", "Give what the buyer pays.", "price")
    question = f"Selling {held.name}.{worth} For how much?"
    session.tell(
        ask(
            question,
            lambda text: campaign.do(request("sell", who=who, item=held.id, price=text, count=count)),
        )
    )


@command(
    app,
    "give",
    "-c game.craft give Mira stash --coin 2gp",
    "-c game.craft give Isolde Brand arrows --count 6",
    panel=PANEL,
)
def give(
    who: Holder,
    to: Holder,
    session: Session,
    item: Annotated[str | None, argument("An item.")] = None,
    coin: Money = None,
    materials: Money = None,
    count: Count = None,
) -> None:
    """Hand over an item, coin or materials."""
    session.do("give", who=who, to=to, item=item, coin=coin, materials=materials, count=count)


@command(app, "use", panel=PANEL)
def use(who: Holder, item: Item, session: Session, count: Count = None) -> None:
    """Use an item, which ends Mint; or with --count, use some up."""
    session.do("use", who=who, item=item, count=count)


@command(
    app,
    "damage",
    "-c game.craft damage Mira bow --condition dented",
    "-c game.craft damage Brand spear --points 2",
    panel=PANEL,
)
def damage(
    who: Holder,
    item: Item,
    session: Session,
    condition: Annotated[str | None, option("dented, broken, damaged or destroyed.", metavar="NAME")] = None,
    points: Annotated[int | None, option("Points of quality lost. By default, 1.", metavar="N")] = None,
) -> None:
    """Damage an item."""
    session.do("damage", who=who, item=item, condition=condition, points=points)


@command(app, "mend", panel=PANEL)
def mend(who: Holder, item: Item, price: Price, session: Session) -> None:
    """Pay someone else to make an item whole."""
    session.do("mend", who=who, item=item, price=price)


@command(
    app,
    "article",
    '-c game.craft article "Cloak pin" --trade metalwork --materials 2½d --hours 5 --price "1s 6d"',
    panel=PANEL,
)
def set_article(name: Name, shaping: Shaping, session: Session) -> None:
    """Put an article in the campaign's catalogue, or complete one."""
    session.do("set-article", name=name, design=shaping.design)
