"""Turning a command into a draft: its own events, or else a proposal if someone must agree first."""

from craftwright.app.access import check_rights
from craftwright.app.previews.preview import Changed, preview_of
from craftwright.app.previews.preview_lines import time_asked
from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.proposals import Propose
from craftwright.campaign.commands.terms import Terms, may_need_agreement, terms_of
from craftwright.campaign.goods.deliveries import deliver_due
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.events import IRREVERSIBLE
from craftwright.campaign.state.rehearsal import Rehearsal
from craftwright.campaign.state.view import View

# Given in place of a preview's `terms`, this accepts whatever the command does unless it becomes a proposal.
AT_ONCE = "at once"


def decide(
    view: View,
    seat: str,
    asked: Command,
    shown: str | None = None,
    rehearsal: Rehearsal | None = None,
    known: Terms | None = None,
) -> tuple[str, Draft]:
    """Decide what a command does, without storing it.

    Args:
        view: The campaign as it stands.
        seat: Who gives the command: the GM, or a character's id.
        asked: The command.
        shown: The `terms` of a preview they saw, or `AT_ONCE`. `Changed` is raised unless they hold.
        rehearsal: The dice and advice to use. With none, it is a dry run.
        known: The command's terms, if they have been worked out and the campaign has not changed since.

    Returns:
        The verb to log, and the draft that holds the events.
    """
    command = view.bench.command(asked.verb, asked)
    check_rights(view, seat, command)
    was_previewed = shown and shown != AT_ONCE
    if was_previewed or may_need_agreement(view, seat, command):
        terms = known or terms_of(view, seat, command)
        if (was_previewed and shown != terms.mark) or (shown == AT_ONCE and terms.needs):
            raise Changed(preview_of(view, command, terms))
        if terms.needs:
            command = Propose.of(command, terms, time_asked(view, terms))
    command.apply(draft := Draft(view, seat, not rehearsal, rehearsal))
    if draft.events and not draft.dry_run and command.verb not in IRREVERSIBLE:
        deliver_due(draft)
    return command.verb, draft
