"""What the bot has to say, before it is cut to Discord's sizes."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from pydantic import TypeAdapter

from craftwright.app.previews.preview import Preview
from craftwright.core.card import Card, Table


class Button(NamedTuple):
    """Its `action` is all that a press has to go on, so that it outlasts a restart."""

    label: str
    action: tuple[object, ...]
    style: Literal["primary", "secondary", "success", "danger"] = "secondary"
    url: str = ""  # It opens this address, and has no action.


@dataclass(frozen=True)
class Post:
    """`mention` has the users whom it waits on. It `changed` the campaign, or only looked."""

    card: Card
    buttons: tuple[Button, ...] = ()
    is_private: bool = False
    mention: tuple[int, ...] = ()
    changed: bool = False
    leaves_buttons: bool = False  # Others have yet to press them.
    replaces_buttons: bool = False  # The button that was pressed is out of date.
    tone: Literal["plain", "good", "waiting", "bad"] = "plain"


POST = TypeAdapter(Post)


class Caller(NamedTuple):
    """Who gave a command or pressed a button, and where. A repeat has the same `request_id`.

    In a thread, `parent` is its channel. `bot_lacks` names the permissions that the bot needs to post there.
    """

    user: int
    channel: int
    server: int | None
    may_manage: bool
    request_id: str
    parent: int | None = None
    bot_lacks: tuple[str, ...] = ()


CHANGED = "Things have changed, so nothing was done yet"


def as_list(title: str, lines: list[str]) -> tuple[Table, ...]:
    """Return sentences as the tables of a card: one list, or none if there are no sentences."""
    return (Table(title, ("",), tuple((line,) for line in lines)),) if lines else ()


def with_preview(card: Card, preview: Preview) -> Card:
    """Return a card that ends with what its button will do, and who must agree."""
    lines = list(preview.lines)
    if preview.needs:
        lines.append(f"It waits for {preview.waits_for} to agree.")
    return replace(card, tables=(*card.tables, *as_list("If you go ahead", lines)))


def label(preview: Preview, acting: str, proposing: str = "Propose it") -> str:
    """Return a button's label, which says whether it acts at once or makes a proposal."""
    return proposing if preview.needs else acting
