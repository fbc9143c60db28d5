"""Running a command on the campaign that `-c` names: opening it, previews, confirming and questions."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from craftwright.app.campaign import Campaign
from craftwright.app.previews.preview import Changed
from craftwright.app.reports.done import Done
from craftwright.app.reports.status import Prompt
from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.work import ROLL_THE_REST, STOP, Answer
from craftwright.cli.asking import Stopped, ask, put, say, yes_or_no
from craftwright.cli.frame import Output
from craftwright.core.card import Card
from craftwright.core.errors import Malformed
from craftwright.core.files import scratch_file
from craftwright.core.model import Report
from craftwright.engine.options import Option
from craftwright.store.copies import is_older

_PREVIEW = Option("Show what it would do. Nothing is stored, and no dice are rolled.")
_YES = Option("Go ahead without asking.", flag="--yes -y")


class Session(Output):
    """The output of a command on a campaign."""

    def open(self) -> Campaign:
        if self.campaign is None:
            raise Malformed("No campaign was named.", "Put -c FILE before the command: craftwright -c FILE …")
        return Campaign(self.campaign)

    @contextmanager
    def untouched(self) -> Iterator[Campaign]:
        """Open the campaign only to read it. An older file is not upgraded: a temporary copy of it is."""
        if not is_older(self.campaign):
            yield self.open()
            return
        with scratch_file() as copy:
            yield Campaign.restore(str(self.campaign), copy)

    def show_done(self, done: Done) -> None:
        if done.prompts:
            words = shlex.join(["craftwright", "-c", str(self.campaign), "answer", done.prompts[0].name])
            done = done.model_copy(update={"card": replace(done.card, notes=(f"To go on: {words} …",))})
        self.show(done, *done.results_to_show)

    def converse(self, campaign: Campaign, done: Done) -> Done:
        """Ask each question as it arises. All that came before it is already stored."""

        def answer(prompt: Prompt, text: str) -> Done:
            return campaign.do(Answer(who=prompt.who, answer=text, prompt=prompt.id))

        has_told_ways_out = False
        while self.can_ask and done.prompts:
            for text in (*done.lines, *done.waits):
                say(text)
            if done.results_to_show:
                self.show_cards(*done.results_to_show)
            prompt = done.prompts[0]
            if prompt.kind == "roll" and not has_told_ways_out:
                say(f"At any roll you can type “{ROLL_THE_REST}” or “{STOP}”.")
                has_told_ways_out = True
            try:
                advice = partial(campaign.advise, prompt.job)
                done = put(prompt, advice, partial(answer, prompt), f"{prompt.name}: ")
            except Stopped:
                say("The question is saved. `work` or `answer` takes it up again.")
                raise typer.Exit from None
        return done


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
