"""Asking a person at the terminal. Questions go to standard error, so that the result can be piped."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from craftwright.app.odds import Advice, advise
from craftwright.core.dice import Cup
from craftwright.core.errors import Refusal, TooLarge
from craftwright.core.lists import split
from craftwright.core.names import printable
from craftwright.core.needs import Answer, Choice, Need, Roll
from craftwright.engine.choices import STANDING, Choices, Job
from craftwright.odds.chooser import Chooser
from craftwright.rulesets.hourly.rules import job as hourly
from craftwright.rulesets.hourly.rules.wording import step_text

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")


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


def put(
    kind: str, purpose: str, question: str, options: tuple[str, ...], advice: Callable[[], Advice]
) -> str:
    """Show any advice on a need, and return the question to ask."""
    if kind == "roll":
        return f"{question} (the faces{', an outcome' * bool(options)} or “virtual”):"
    if purpose not in STANDING:
        return f"{question} ({', '.join(options)}):"
    from craftwright.cli.terminal import print_cards

    say("")
    try:
        print_cards(advice().card, stderr=True)
    except TooLarge as refusal:
        say(f"No advice: {refusal}")
    return f"{question} ({', '.join(options)} or best; add “always” to keep to it):"


def always(text: str) -> tuple[str, bool]:
    words = text.lower().split()
    return " ".join(word for word in words if word != "always"), "always" in words


class Player:
    """The person at the terminal during a one-off job."""

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._standing: Chooser | None = None
        self._bar: Progress | None = None
        self._since, self._asked = time.monotonic(), False

    def __call__(self, job: Job, need: Need) -> Answer:
        if isinstance(need, Choice) and self._standing and (answer := self._standing.choose(job, need)):
            return answer
        self._clear_bar()
        if not isinstance(job, hourly.HourlyJob) and need.purpose == "fast":
            say(f"{job.plan.target.working}\n" + "\n".join(map(str, job.reading.working)))
        elif isinstance(job, hourly.HourlyJob) and isinstance(need, Choice):
            say(f"Hour {job.progress.hours}, with {job.remaining:,} to go.")
        options = need.outcomes if isinstance(need, Roll) else need.options
        question = put(need.kind, need.purpose, str(need), options, lambda: advise(job, self._choices))
        given = ask(
            question,
            lambda text: (
                _read_roll(need, text) if isinstance(need, Roll) else self._read_choice(job, need, text)
            ),
        )
        self._since, self._asked = time.monotonic(), isinstance(need, Roll)
        return given

    def _read_choice(self, job: Job, need: Choice, text: str) -> str:
        if need.purpose not in STANDING:
            return need.check(text)
        text, keep = always(text)
        chooser = Chooser(job, Choices.answering(need, text).over(self._choices))
        answer = chooser.choose(job, need) or text
        self._standing = chooser if keep else None
        return answer

    def watch(self, job: hourly.HourlyJob, step: hourly.Step) -> None:
        """Tell what a typed roll did, and show a bar once the job has run for a second."""
        if self._asked:
            self._asked = False
            say(f"  {step_text(job.plan, step)}. {max(job.remaining, 0):,} to go.")
        elif not job.progress.hours % 4096 and time.monotonic() - self._since > 1 and sys.stderr.isatty():
            if self._bar is None:
                from rich.console import Console
                from rich.progress import Progress

                self._bar = Progress(console=Console(stderr=True), transient=True)
                self._bar.add_task("Working", total=job.plan.target)
                self._bar.start()
            self._bar.update(self._bar.task_ids[0], completed=job.plan.target - job.remaining)

    def _clear_bar(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    @contextmanager
    def seated(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._clear_bar()


def _read_roll(roll: Roll, text: str) -> Answer:
    if text.lower() == "virtual":
        faces = Cup().roll(roll)
        say(f"  Rolled {', '.join(map(str, faces))}.")
        return faces
    if roll.outcomes and text[:1].isalpha():
        return hourly.read_outcome(text)
    return roll.check([roll.face(face) for face in split(text)])
