"""Asking a person at the terminal. Questions go to standard error, so that the result can be piped."""

import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from craftwright.core.errors import Malformed, Refusal, TooLarge
from craftwright.core.names import printable
from craftwright.core.needs import Need, Roll
from craftwright.engine.choices import Advice, BaseChoices
from craftwright.engine.driver import Question, question_fields, read_reply
from craftwright.engine.ruleset import Job, Ruleset

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")
_UPDATE_EVERY = 4096  # Steps between updates of the progress bar.


class Stopped(Refusal):
    """The person left without answering."""


def say(text: str) -> None:
    print(printable(text), file=sys.stderr)


def ask(question: str, read: Callable[[str], T]) -> T:
    """Ask until `read` accepts the answer."""
    while True:
        print(printable(question), end=" ", file=sys.stderr, flush=True)
        try:
            line = sys.stdin.readline()
        except KeyboardInterrupt:
            line = ""
        if not line or line.strip().lower() in ("q", "quit"):
            say("")
            raise Stopped("Stopped without an answer.")
        try:
            return read(line.strip())
        except Refusal as refusal:
            say(str(refusal))


def yes_or_no(text: str) -> bool:
    if text.lower() not in ("y", "yes", "n", "no"):
        raise Malformed("Please answer yes or no.")
    return text.lower().startswith("y")


def put(question: Question, advice: Callable[[], Advice], read: Callable[[str], T], to: str = "") -> T:
    """Print any advice on a job's question, and then ask it."""
    hint = ", ".join(question.options)
    if question.kind == "roll":
        hint = "the faces, an outcome or “virtual”" if question.options else "the faces or “virtual”"
    elif question.advised:
        from craftwright.cli.terminal import print_cards

        hint += " or best; add “always” to keep to it"
        say("\n".join([*map(str, question.working), ""]))
        try:
            print_cards(advice().card, stderr=True)
        except TooLarge as refusal:
            say(f"No advice: {refusal}")
    return ask(f"{to}{question.question} ({hint}):", read)


class TerminalPlayer:
    """The person at the terminal during a one-off job."""

    def __init__(self, ruleset: Ruleset, choices: BaseChoices) -> None:
        self._ruleset, self._choices = ruleset, choices
        self._bar: Progress | None = None
        self._since, self._steps, self._rolled = time.monotonic(), 0, False
        self._last: tuple[Job, object] | None = None

    def ask(self, job: Job, need: Need) -> str:
        def read(text: str) -> str:
            read_reply(job, need, text)
            return text

        self.close()
        self._tell_last()
        question = Question(**question_fields(self._ruleset, job, need))
        said = put(question, lambda: self._ruleset.advise(job, self._choices), read)
        self._since, self._rolled = time.monotonic(), isinstance(need, Roll)
        return said

    def _tell_last(self) -> None:
        if self._last:
            say(f"  {self._ruleset.step_text(*self._last)}.")
        self._last, self._rolled = None, False

    def watch(self, job: Job, step: object) -> None:
        """Tell what a roll that was asked for did, and show a bar once the job has run for a second."""
        self._last, self._steps = (job, step), self._steps + 1
        if self._rolled:
            self._tell_last()
        elif not self._steps % _UPDATE_EVERY and time.monotonic() - self._since > 1 and sys.stderr.isatty():
            if self._bar is None:
                from rich.console import Console
                from rich.progress import Progress

                self._bar = Progress(console=Console(stderr=True), transient=True)
                self._bar.add_task("Working", total=1)
                self._bar.start()
            self._bar.update(self._bar.task_ids[0], completed=self._ruleset.progress(job))

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


class Searching:
    """Says that a search is still going, once it has run for a second."""

    def __init__(self) -> None:
        self._since, self._shown = time.monotonic(), 0

    def tick(self) -> None:
        if (seconds := int(time.monotonic() - self._since)) > self._shown and sys.stderr.isatty():
            self._shown = seconds
            text = f"Searching for the best plan: {seconds} s. Ctrl-C stops it."
            print(f"\r{text}", end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._shown:
            print("\r\x1b[K", end="", file=sys.stderr)
