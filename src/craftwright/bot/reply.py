"""What the bot has to say, before it is cut to Discord's sizes."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from pydantic import TypeAdapter

from craftwright.app.previews.preview import Preview
from craftwright.core.card import Card, bullets, with_rows

Tone = Literal["plain", "good", "waiting", "bad"]


class Button(NamedTuple):
    """A button under a message. Its `action` holds all that a press needs, so it works after a restart."""

    label: str
    action: tuple[object, ...]
    style: Literal["primary", "secondary", "success", "danger"] = "secondary"
    url: str = ""  # A link button has this address, and no action.


@dataclass(frozen=True)
class Post:
    """A card to send, with its buttons."""

    card: Card
    buttons: tuple[Button, ...] = ()
    is_private: bool = False
    mention: tuple[int, ...] = ()  # The users to notify.
    changed: bool = False  # Whether the command that it answers changed anything.
    leaves_buttons: bool = False  # Others have yet to press them.
    replaces_buttons: bool = False  # The button that was pressed is out of date.
    tone: Tone = "plain"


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


def with_preview(card: Card, preview: Preview) -> Card:
    """Return a card that ends with what its button will do, and who must agree."""
    lines = list(preview.lines)
    if preview.needs:
        lines.append(f"It waits for {preview.waits_for} to agree.")
    return replace(card, tables=(*card.tables, *with_rows(bullets("If you go ahead", lines))))


def label(preview: Preview, acting: str, proposing: str = "Propose it") -> str:
    """Return a button's label, which says whether it acts at once or makes a proposal."""
    return proposing if preview.needs else acting
