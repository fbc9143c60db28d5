"""Running a command on the campaign that `-c` names, and asking whatever it stops for."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import typer

from craftwright.app.campaign import Campaign
from craftwright.app.reports.done import Done
from craftwright.app.reports.status import Prompt
from craftwright.campaign.commands.work import ROLL_THE_REST, STOP, Answer
from craftwright.cli.asking import Stopped, put, say
from craftwright.cli.frame import Output
from craftwright.core.errors import Malformed
from craftwright.core.files import scratch_file
from craftwright.store.copies import is_older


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
