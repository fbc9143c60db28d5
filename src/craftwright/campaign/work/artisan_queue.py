"""When an artisan can take on new work, given what has been ordered from them already."""

from fractions import Fraction

from craftwright.campaign.state.records import ZERO, Artisan, Character, Stash
from craftwright.campaign.state.view import View


def first_free_day(view: View, artisan: Artisan, *clients: str) -> Fraction:
    """Return the day by which an artisan could begin new work for any of these clients, or else for anyone.

    Each client has a queue of their own, so no one's promised day depends on who ordered first.
    """
    clients = clients or (Stash.kind, *(character.id for character in view.all(Character)))
    ordered = (item.commission for item in view.items_with_due_days() if item.owner in clients)
    ends = [commission.ends for commission in ordered if commission and commission.artisan == artisan.id]
    return max([artisan.free_from, *(Fraction(view.day_of(client)) for client in clients), *ends])


def free_hours_before(view: View, artisan: Artisan, day: int, *clients: str) -> Fraction:
    """Return the most hours of new work, in one commission or several, that would be due by a day."""
    return max(day - first_free_day(view, artisan, *clients), ZERO) * int(view.rules.calendar.day_hours)
