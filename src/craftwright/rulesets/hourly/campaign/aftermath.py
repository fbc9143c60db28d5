"""Two effects of Bad Things that outlast the roll: noise for the GM to deal with, and a slight."""

from typing import Annotated

from craftwright.campaign.commands.base import Command, Reason, Some, Who, because
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, listed
from craftwright.core.model import Label
from craftwright.engine.options import Argument, Option
from craftwright.rulesets.hourly.campaign.records import HourlyCharacter, HourlyRecord, Noise, NoiseStatus

SLIGHT_CLEARED = "slight"
"""The kind of event that says that a slight was used on a roll outside Craftwright."""


def record_noise(draft: Draft, job: HourlyRecord, times: int, day: int) -> None:
    """Put a job's noise on the GM's list. A negative count takes off noise that was corrected away."""
    noise_id = f"{Noise.kind}:{job.number}"
    if isinstance(noise := draft.maybe(noise_id), Noise):
        left = max(noise.times + times, 0)
        latest = {"who": job.owner, "day": day} if times > 0 else {}
        draft.change(noise, times=left, gone=not left, **latest)
    elif times > 0:
        draft.add(Noise, id=noise_id, name=job.name, who=job.owner, times=times, day=day)


def noise_list(view: View) -> list[NoiseStatus]:
    """Return the noise that the GM has yet to deal with."""
    found = []
    for noise in view.all(Noise):
        name, date = view.name(noise.who), view.date(noise.day)
        when = f"on {date}" if noise.times == 1 else f"{noise.times:,} times, most recently on {date}"
        text = f"{name}'s work on {noise.name} drew unwanted attention {when}."
        found.append(
            NoiseStatus(job=int(noise.number), who=name, times=noise.times, day=noise.day, text=text)
        )
    return found


class ClearNoise(Command):
    """Take noise off the GM's list, once you have dealt with the attention that it drew."""

    verb, words, confirm = "clear-noise", "noise clear", "never"
    examples = ['bow --reason "the watch came round"']
    job: Annotated[Label | None, Argument("The noisy job's name or number. By default, every job.")] = None
    times: Annotated[Some | None, Option("How many of each job's noises. By default, all.", "N")] = None
    reason: Reason = ""

    def _chosen(self, view: View) -> list[Noise]:
        if not (waiting := view.all(Noise)):
            raise Illegal("No noise is waiting to be dealt with.", "There is nothing to clear.")
        if self.job is None:
            return waiting
        job = view.owned(HourlyRecord, self.job, gone=True)
        if not (chosen := [noise for noise in waiting if noise.number == job.number]):
            numbers = listed((noise.number for noise in waiting[:10]), "or")
            raise Illegal(f"{job.title} has no noise to deal with.", f"Choose job {numbers}.", "job")
        return chosen

    def apply(self, draft: Draft) -> None:
        chosen = self._chosen(draft)
        for noise in chosen:
            left = max(noise.times - (self.times or noise.times), 0)
            draft.change(noise, times=left, gone=not left)
        jobs = listed(f"{draft.name(noise.who)}'s {noise.name}" for noise in chosen)
        draft.note("noise-cleared", f"The GM has dealt with the noise from {jobs}{because(self.reason)}.")


class ClearSlight(Command):
    """Clear a character's slight, because they have used it on a physical roll somewhere else."""

    verb, words, rights, confirm = "clear-slight", "slight clear", "own", "never"
    examples = ['Mira --reason "climbed the wall"']
    who: Who
    reason: Reason = ""

    def apply(self, draft: Draft) -> None:
        character = draft.get(HourlyCharacter, draft.character(self.who).id)
        if not character.slight:
            raise Illegal(f"{character.name} has no slight.", "There is nothing to clear.", "who")
        for job in draft.jobs(character.id):
            if job.waiting and draft.bench.rolls_ahead(job):
                if job.waiting.faces:
                    cause = f"{character.name} is partway through a roll for {job.title}."
                    raise Illegal(cause, "That roll uses the slight, so finish it.", "who")
                # The roll now takes fewer dice, so an answer to the old question must be refused.
                draft.change(job, prompt=draft.new_prompt_id(job))
        draft.change(character, slight=0)
        text = f"{character.name} has used the slight on another roll{because(self.reason)}."
        draft.note(SLIGHT_CLEARED, text, character.id)
