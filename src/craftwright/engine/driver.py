"""The loop that plays any job, one-off or in a campaign, by answering its rolls and choices."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeVar

from craftwright.core.card import Figure
from craftwright.core.dice import Cup
from craftwright.core.effort import count_step
from craftwright.core.errors import Refusal
from craftwright.core.lists import split
from craftwright.core.model import Document, Model
from craftwright.core.needs import Answer, Choice, Need, Roll
from craftwright.engine.ruleset import Chooser, Job, Ruleset

J = TypeVar("J", bound=Job)
Origin = Literal["virtual", "typed", "chosen"]


class Question(Model):
    """A roll or choice as a person sees it. If it is `advised`, the answer “best” follows the advice."""

    kind: Literal["roll", "choice"]
    purpose: str
    question: str
    working: tuple[Figure, ...] = ()
    count: int = 0
    sides: int = 0
    options: tuple[str, ...] = ()
    advised: bool = False


def question_fields(ruleset: Ruleset, job: Job, need: Need) -> Document:
    fields = {
        "kind": need.kind,
        "purpose": need.purpose,
        "question": str(need),
        "working": ruleset.question_working(job),
    }
    if isinstance(need, Roll):
        return fields | {"count": need.count, "sides": need.sides, "options": need.outcomes}
    return fields | {"options": need.options, "advised": bool(need.standing)}


def still_asked(need: Need, held: int) -> Need:
    """Return what remains of a roll when `held` of its faces have already been typed."""
    if isinstance(need, Roll) and 0 < held < need.count:
        return replace(need, count=need.count - held, outcomes=())
    return need


class Reply(NamedTuple):
    """A reply to a roll or choice. An `answer` of None means “roll for me” or “follow the advice”."""

    answer: Answer | None
    always: bool = False


def read_reply(job: Job, need: Need, said: Answer | Sequence[str]) -> Reply:
    """Read a person's reply to a roll or choice, or refuse it.

    A roll takes its faces, an outcome or “virtual”. A choice takes an option or “best”, and “always”
    may be added to keep that answer.
    """
    words = " ".join(split(said)).lower().split()
    try:
        if isinstance(need, Choice):
            text = " ".join(word for word in words if word != "always")
            always = bool(need.standing) and "always" in words
            return Reply(None if need.standing and text == "best" else need.check(text), always)
        if words == ["virtual"]:
            return Reply(None)
        if need.outcomes and words and words[0][0].isalpha():
            job.step(" ".join(words))  # Only the job knows every name of an outcome.
            return Reply(" ".join(words))
        return Reply(need.check([need.face(word) for word in words]))
    except Refusal as refusal:
        refusal.field = "answer"
        raise


class Answers:
    """Supplies the answers to one job's rolls and choices.

    It tries the dice and the standing choices first, and asks a person only if those have no answer.

    Attributes:
        origin: Where the latest answer came from.
        kept: The standing choices that a person made by replying with “always”.
    """

    def __init__(
        self, ruleset: Ruleset, cup: Cup, choices: Document, ask: Callable[[Any, Need], Answer | None]
    ) -> None:
        self._ruleset, self.cup, self._choices, self._ask = ruleset, cup, choices, ask
        self.make_chooser: Callable[[Any, Any], Chooser] = ruleset.chooser
        self.chooser: Chooser | None = None
        self.kept: Document = {}
        self.origin: Origin = "chosen"

    def _chooser(self, job: Job, more: Document) -> Chooser:
        return self.make_chooser(job, self._ruleset.read_choices(self._choices | more))

    def roll(self, need: Roll) -> list[int]:
        """Roll virtual dice."""
        return self.cup.roll(need)

    def answer(self, job: Job, need: Need) -> Answer | None:
        """Return the answer to a roll or choice, or None if it must wait for a person."""
        answer: Answer | None
        if isinstance(need, Roll):
            self.origin = "virtual" if self.cup.is_virtual(need) else "typed"
            answer = self.roll(need) if self.origin == "virtual" else self.cup.throw(need)
        else:
            self.origin, self.chooser = "chosen", self.chooser or self._chooser(job, self.kept)
            answer = self.chooser(job, need)
        if answer is None and (said := self._ask(job, still_asked(need, len(self.cup.faces)))) is not None:
            return self.replied(job, need, said)
        return answer

    def replied(self, job: Job, need: Need, said: Answer | Sequence[str]) -> Answer:
        """Turn a person's reply into an answer, rolling dice or following the advice if they asked."""
        asked = still_asked(need, len(self.cup.faces))
        answer, always = read_reply(job, asked, said)
        if isinstance(asked, Choice):
            standing = {asked.standing: answer or "best"}
            if always:
                self.kept, self.chooser = self.kept | standing, None
            self.origin = "chosen"
            return answer or self._chooser(job, standing)(job, asked) or asked.default
        held = [] if asked is need else [asked.face(self.cup.faces.popleft()) for _ in list(self.cup.faces)]
        self.origin = "typed" if answer or held else "virtual"
        if isinstance(answer, str):
            return answer
        return [*held, *(answer or self.roll(asked))]


def drive(
    job: J, answers: Answers, record: Callable[[J, Any], None], ready: Callable[[J], bool] | None = None
) -> J:
    """Advance a job until it is finished, `ready` returns False, or it must wait for a person's answer."""
    while (ready is None or ready(job)) and (need := job.need):
        if (answer := answers.answer(job, need)) is None:
            break
        count_step()
        job, step = job.step(answer)
        record(job, step)
    return job
