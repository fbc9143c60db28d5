"""What an import would do to the characters, for its preview."""

from dataclasses import replace

from craftwright.app.imports import Understood
from craftwright.campaign.draft import Draft
from craftwright.core.errors import Refusal


def foreseen(draft: Draft, understood: Understood) -> Understood:
    """What was understood, with a note of what each actor would change. The draft is not to be stored."""
    told = []
    for actor in understood.goods.actors:
        seen = len(draft.events)
        try:
            draft.bench.receive(draft, actor)
        except Refusal as refusal:
            told.append(str(refusal))
        else:
            changes = [f"If this is stored, {event.text}" for event in draft.events[seen:]]
            told += changes or [f"The file of {actor.name} is as it was last read, so nothing will change."]
    card = replace(understood.card, notes=(*understood.card.notes, *told))
    return understood.model_copy(update={"card": card, "notes": [*understood.notes, *told]})
