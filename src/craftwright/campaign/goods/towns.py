"""Towns: what each one has, and what it means for the party to move between them."""

from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import Local, Town
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, Unknown, listed, quoted
from craftwright.core.names import key, nearest, words

EVERYWHERE = "everywhere"
"""What a user types in place of a town, for something that belongs to none."""

_NEAR_MISS = 75
"""How alike, out of 100, a place's name must be to a town's to be taken for a misspelling."""


def read_town(view: View, name: str | None) -> Town | None:
    """Return the town that a `--town` option names, or None if it means everywhere."""
    if name is None or key(name) == EVERYWHERE:
        return None
    return view.find(Town, name, "town")


def town_at(view: View, place: str) -> Town | None:
    """Return the town with this name, or None if the place is not a town. A near miss is refused."""
    towns = {town.name: town for town in view.all(Town)}
    for name, town in towns.items():
        if key(name) == key(place) or "".join(words(name)) == "".join(words(place)):
            return town
    shortened = [name for name in towns if set(words(place)) <= set(words(name))]
    if close := shortened or nearest(place, list(towns), _NEAR_MISS):
        remedy = (
            f"Did you mean {listed(map(quoted, close), 'or')}? "
            "If it is somewhere else, add it as a town, or give it a name that is less alike."
        )
        raise Unknown(f"There is no town called {quoted(place)}.", remedy, "place")
    return None


def in_town(view: View, record: Local) -> str:
    """Return " in Kaldor" for something that belongs to a town, and otherwise ""."""
    return f" in {view.name(record.town)}" if record.town else ""


def belonging_to(view: View, town: Town) -> list[Local]:
    """Return a town's own workshops, sources and artisans."""
    kinds = (cls for cls in view.bench.kinds.values() if issubclass(cls, Local))
    return [record for cls in kinds for record in view.all(cls) if record.town == town.id]


def move_party(draft: Draft, town: Town | None) -> list[str]:
    """Put the party in a town, or in none.

    Returns:
        A sentence for each unfinished job whose workshop or source the move leaves behind.
    """
    placed = [(job, draft.get(Local, job.place)) for job in draft.jobs() if job.place]
    were_here = [(job, place) for job, place in placed if draft.is_here(place)]
    draft.change(draft.settings, town=town.id if town else None)
    return [
        f"{job.title} is on hold, because {place.name} is{in_town(draft, place)}."
        for job, place in were_here
        if not draft.is_here(place)
    ]


def prepare_to_remove(draft: Draft, town: Town) -> None:
    """Refuse to remove a town that still has anything in it. If the party is there, it leaves."""
    if names := [record.name for record in belonging_to(draft, town)]:
        cause = f"{town.name} still has {listed(names)}."
        raise Illegal(cause, "Remove them, or move them to another town, first.", "town")
    if draft.settings.town == town.id:
        move_party(draft, None)
