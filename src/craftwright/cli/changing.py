"""Changing a campaign from the command line: `--preview`, and asking a person before anything unexpected."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated

from craftwright.app.campaign import Campaign
from craftwright.app.previews.preview import Changed
from craftwright.app.reports.done import Done
from craftwright.campaign.commands.base import Command
from craftwright.cli.asking import Stopped, ask, say, yes_or_no
from craftwright.cli.session import Session
from craftwright.core.card import Card
from craftwright.core.model import Report
from craftwright.engine.options import Option

_PREVIEW = Option("Show what it would do. Nothing is stored, and no dice are rolled.")
_YES = Option("Go ahead without asking.", flag="--yes -y")


class Changing(Session):
    """The options of every command that changes a campaign."""

    preview: Annotated[bool, _PREVIEW] = False
    yes: Annotated[bool, _YES] = False

    @property
    def can_ask(self) -> bool:
        return super().can_ask and not self.preview

    @property
    def asks_first(self) -> bool:
        """Whether a person is there to confirm a command, and has not said yes already."""
        return self.can_ask and not self.yes

    @contextmanager
    def opened(self) -> Iterator[Campaign]:
        """Open the campaign. A preview does not even upgrade an older file."""
        if self.preview:
            with self.untouched() as campaign:
                yield campaign
        else:
            yield self.open()

    def show_preview(self, preview: Report, *cards: Card, **extra: object) -> None:
        """Print the answer to `--preview`."""
        card = replace(preview.card, notes=(*preview.card.notes, "Nothing has been changed."))
        self.show(preview.model_copy(update={"card": card}), *cards, **extra)

    def confirm(self, preview: Report) -> None:
        """Show a preview to the person at the terminal, and stop unless they say yes."""
        from craftwright.cli.terminal import print_cards

        print_cards(preview.card, stderr=True)
        if not ask("\nGo ahead? (yes or no):", yes_or_no):
            raise Stopped("Nothing was changed.")

    def carry_out(self, campaign: Campaign, command: Command) -> None:
        """Give a command and print what it did, or with `--preview` print what it would do."""
        if self.preview:
            self.show_preview(campaign.preview(command))
        else:
            self.show_done(self.do(campaign, command))

    def do(self, campaign: Campaign, command: Command) -> Done:
        """Give a command. If it needs confirming, show its preview first, and do only what was shown."""
        if not self.asks_first or not (preview := campaign.preview(command)).needs_confirming:
            return campaign.do(command)
        while True:
            self.confirm(preview)
            try:
                return campaign.do(command, terms=preview.terms)
            except Changed as changed:
                say(changed.cause)
                preview = changed.preview
