"""Deciding undo, redo and corrections. Each adds to the log, and none takes anything from it."""

from craftwright.campaign import work
from craftwright.campaign.commands import Answer, Correct, Redo, Undo, Work
from craftwright.campaign.draft import Draft
from craftwright.campaign.events import REVERSALS, Event, Throw
from craftwright.campaign.handlers import handle
from craftwright.campaign.stint import Tape
from craftwright.campaign.storage import Standing, Storage
from craftwright.core.errors import Illegal, Malformed, Unknown
from craftwright.core.needs import Roll
from craftwright.core.numbers import counted

IRREVERSIBLE = ("new", Undo.verb, Redo.verb)
_MAX_LISTED = 8


def _events(book: Storage, command: int) -> list[Event]:
    return [event for entry in book.entries(command) for event in entry.events]


def _target(book: Storage, number: int | None, undone: bool) -> Standing:
    verb = "redo" if undone else "undo"
    target = book.latest(undone) if number is None else book.standing(number)
    if target is None:
        if number is None:
            raise Illegal(f"There is nothing to {verb}.", "The log shows what has been done.")
        raise Unknown(f"There is no command {number}.", "The log gives each command's number.", "command")
    if target.verb in IRREVERSIBLE:
        raise Illegal(
            f"Command {number} cannot be undone or redone: {target.summary}",
            "Name the command itself.",
            "command",
        )
    if (target.undone_by is not None) != undone:
        raise Illegal(
            f"Command {number} is {'in force' if undone else 'undone'} already.",
            f"There is nothing to {verb}.",
            "command",
        )
    return target


def _check_clear(target: Standing, blockers: list[Standing], action: str) -> None:
    if blockers:
        unique = sorted(set(blockers), reverse=True)
        lines = [
            f"\n  {b.number}: {b.summary}{' (undone)' if b.undone_by else ''}" for b in unique[:_MAX_LISTED]
        ]
        more = f"\n  and {len(unique) - _MAX_LISTED:,} more" if len(unique) > _MAX_LISTED else ""
        raise Illegal(
            f"Command {target.number} cannot be {action}, "
            f"because these touch the same things:{''.join(lines)}{more}\n",
            "Undo those first (or redo any marked undone), or make an adjustment instead.",
        )


@handle.register
def undo(command: Undo, draft: Draft) -> None:
    target = _target(draft.book, command.command, undone=False)
    _check_clear(target, draft.book.later(target.number), "undone")
    draft.target = target.number
    draft.take_back(
        _events(draft.book, target.number), "undo", f"Undid command {target.number}: {target.summary}"
    )


@handle.register
def redo(command: Redo, draft: Draft) -> None:
    target = _target(draft.book, command.command, undone=True)
    _check_clear(target, draft.book.later(target.number) + draft.book.unsettled(target.number), "redone")
    draft.target = target.number
    draft.take_back(
        _events(draft.book, target.undone_by or 0), "redo", f"Redid command {target.number}: {target.summary}"
    )


@handle.register
def correct(command: Correct, draft: Draft) -> None:
    book, crafter = draft.book, draft.character(command.who)
    target = book.standing(book.typed_roll(crafter.id, command.roll) or 0)
    if target is None:
        which = "" if command.roll is None else f" numbered {command.roll}"
        raise Illegal(
            f"{crafter.name} has no typed roll{which} to correct.", "Virtual dice stand as they fell.", "roll"
        )
    # Answers that only carried the same work on are worked again with it.
    sequel = [
        later for later in book.later(target.number) if later.verb == Answer.verb and not later.corrected_by
    ]
    replaced = sorted(standing.number for standing in (target, *sequel))
    _check_clear(
        target,
        [b for number in replaced for b in book.later(number) if b.number not in replaced],
        "corrected",
    )
    request = book.entries(target.number)[0].request
    if request is None:
        raise Illegal(
            f"Command {target.number} cannot be worked again.", "Undo it, and enter the dice afresh."
        )
    events = [
        event
        for number in replaced
        for event in _events(book, number)
        if event.kind not in (*REVERSALS, "proposal")
    ]
    throws = [(event.job or "", event.throw) for event in events if event.throw]
    at = max(
        i
        for i, (_, t) in enumerate(throws)
        if t.by == crafter.id and t.source == "typed" and command.roll in (None, t.turn)
    )
    wrong = throws[at][1]
    right = _corrected(wrong, list(command.dice))
    throws[at] = throws[at][0], right
    text = f"{crafter.name}'s roll {wrong.turn} was {_shown(right)}, not {_shown(wrong)}."
    draft.replaces, draft.corrected_roll = tuple(replaced), wrong.turn
    draft.take_back(events, "reversal", text)
    tape = Tape(throws)
    if "prompt" in request:
        work.answer(Answer.model_validate(request), draft, tape)
    else:
        work.work(Work.model_validate(request), draft, tape)
    if tape.unused_dice:
        draft.note(
            "notice",
            f"{counted(tape.unused_dice, 'later die', 'later dice')} no longer fitted, and fell away.",
            crafter.id,
        )
    draft.summary = text


def _corrected(wrong: Throw, words: list[str]) -> Throw:
    if isinstance(wrong.answer, str) and words and words[0][:1].isalpha():
        return wrong.model_copy(update={"answer": " ".join(words)})
    count = len(words) if isinstance(wrong.answer, str) else len(wrong.answer)
    if len(words) != count or not words:
        raise Malformed(
            f"Roll {wrong.turn} was {_shown(wrong)}.",
            f"Give {counted(max(count, 1), 'face')} for it.",
            "dice",
        )
    die = Roll(wrong.purpose, count, wrong.sides or 0, "that is being corrected")
    return wrong.model_copy(update={"answer": tuple(map(die.face, words))})


def _shown(throw: Throw) -> str:
    return throw.answer if isinstance(throw.answer, str) else ", ".join(map(str, throw.answer))
