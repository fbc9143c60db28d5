"""Running a command on the campaign that `-c` names, and asking whatever it stops for."""

import shlex
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from craftwright.cli.asking import Stopped, always, ask, put, say
from craftwright.cli.frame import Output, option, stated
from craftwright.core.errors import Malformed

if TYPE_CHECKING:
    from craftwright.app.campaign import Campaign
    from craftwright.app.log import Done


@dataclass(kw_only=True)
class Session(Output):
    """Campaign code is imported only from here on, so that one-off jobs start quickly."""

    context: typer.Context
    file_given: Annotated[Path | None, option("The campaign file.", "--campaign", "-c", hidden=True)] = None

    @property
    def path(self) -> Path | None:
        path: Path | None = self.file_given or self.context.find_root().obj
        return path

    def open(self) -> "Campaign":
        from craftwright.app.campaign import Campaign

        if self.path is None:
            name = self.context.command_path.partition(" ")[2]
            raise Malformed(
                "No campaign was named.", f"Put -c FILE before the command: craftwright -c FILE {name} …"
            )
        return Campaign(self.path)

    def do(self, verb: str, **fields: Any) -> None:
        """Carry out a command with the fields that the user gave, and tell what it did."""
        self.tell(self.open().do(request(verb, **fields)))

    def tell(self, done: "Done") -> None:
        card = done.card
        if done.prompts:
            card = replace(
                card,
                notes=(
                    f"To go on: craftwright -c {shlex.quote(str(self.path))} answer "
                    f"{shlex.quote(done.prompts[0].name)} …",
                ),
            )
        self.show(done.model_copy(update={"card": card}), *done.results)

    def converse(self, campaign: "Campaign", done: "Done") -> "Done":
        """Ask each question as it arises. All that came before it is already stored."""
        while self.can_ask and done.prompts:
            self._narrate(done)
            prompt, waiting = done.prompts[0], done.prompts[1:]
            question = put(
                prompt.kind,
                prompt.purpose,
                f"{prompt.name}: {prompt.question}",
                prompt.options,
                partial(campaign.advise, prompt.job),
            )

            def answer(
                text: str, who: str = prompt.who, asked: str = prompt.id, part_of: int | None = done.command
            ) -> "Done":
                words, keep = always(text)
                return campaign.do(
                    request("answer", who=who, answer=words, always=keep, prompt=asked), part_of=part_of
                )

            try:
                done = ask(question, answer)
            except Stopped:
                say("The question is saved. `work` or `answer` takes it up again.")
                raise typer.Exit from None
            prompts = {p.job: p for p in (*done.prompts, *waiting)} | {p.job: p for p in done.prompts}
            done = done.model_copy(update={"prompts": list(prompts.values())})
        return done

    def _narrate(self, done: "Done") -> None:
        for line in (*done.lines, *done.waits):
            say(line)
        if done.results:
            self.show_cards(*done.results)


def request(verb: str, **fields: Any) -> Any:
    from craftwright.campaign.commands import VERBS

    return VERBS[verb].model_validate(stated(**fields))
