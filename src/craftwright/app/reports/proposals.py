"""The proposals that wait, and the answers and deliveries that people have yet to read."""

from collections import Counter
from collections.abc import Iterator

from craftwright.app.previews.preview_lines import wording_of
from craftwright.app.reports.plain_text import without_numbers
from craftwright.app.reports.status import DeliveryNews, ProposalAnswer, ProposalStatus
from craftwright.campaign.commands.proposals import (
    Lapsed,
    in_words,
    mark_of,
    present_terms,
    read_by,
    still_needed,
    summary_of,
    told_of,
)
from craftwright.campaign.commands.terms import Terms
from craftwright.campaign.state.records import Delivery, Proposal
from craftwright.campaign.state.view import View
from craftwright.campaign.work.job_history import returned_time
from craftwright.core.model import Document

MOST_UNREAD = 50
"""How many unread answers are shown to one person. The log has any older ones."""


def _proposal_status(view: View, proposal: Proposal, terms: Terms) -> ProposalStatus:
    lines, shares, notes = wording_of(view, terms)
    summary, needs = summary_of(proposal, terms), still_needed(proposal, terms)
    return ProposalStatus(
        id=proposal.id,
        number=int(proposal.number),
        by=proposal.owner,
        summary=summary,
        plain_summary=without_numbers(view, summary),
        lines=lines,
        shares=shares,
        notes=notes,
        detail=" ".join([summary, *lines]),
        needs=needs,
        waits_for=in_words(view, needs),
        price=proposal.command.get("price"),
        terms=mark_of(proposal, terms),
    )


def _answer(proposal: Proposal, text: str, to: list[str], entry: int, lapsed: bool = False) -> ProposalAnswer:
    number = int(proposal.number)
    return ProposalAnswer(id=proposal.id, number=number, text=text, to=tuple(to), entry=entry, lapsed=lapsed)


def _unread_answers(view: View) -> Iterator[ProposalAnswer]:
    """Yield the answers that someone has not dismissed yet, the latest first."""
    shown: Counter[str] = Counter()
    for proposal in sorted(view.all(Proposal, gone=True), key=lambda proposal: -proposal.answered):
        to = [
            who
            for who in told_of(view, proposal)
            if shown[who] < MOST_UNREAD and read_by(view, who).up_to < proposal.answered
        ]
        if to:
            shown.update(to)
            yield _answer(proposal, proposal.answer, to, proposal.answered)


def unread_deliveries(view: View) -> list[DeliveryNews]:
    """Return the deliveries that their clients have not dismissed yet, the oldest first."""
    unread, shown = [], Counter[str]()
    for news in reversed(view.all(Delivery)):
        if shown[news.reader] < MOST_UNREAD and read_by(view, news.reader).up_to < news.entry:
            shown[news.reader] += 1
            facts = news.model_dump(include={"id", "item", "text", "day", "entry"})
            unread.append(DeliveryNews(to=news.reader, **facts))
    return unread[::-1]


def proposal_facts(view: View) -> Document:
    """Return the `proposals`, `answers` and `returned_time` of a status."""
    proposals, answers = [], list(_unread_answers(view))[::-1]
    for proposal in view.all(Proposal):
        try:
            proposals.append(_proposal_status(view, proposal, present_terms(view, proposal)))
        except Lapsed as lapse:
            owner = view.maybe(proposal.owner)
            if owner and not owner.gone and proposal.id not in read_by(view, owner.id).lapsed:
                text = f"{lapse.cause} It was: {proposal.detail}"
                answers.append(_answer(proposal, text, [owner.id], view.storage.last_entry(), lapsed=True))
    returned = [news for news in returned_time(view) if read_by(view, news.to).up_to < news.entry]
    return {"proposals": proposals, "answers": answers, "returned_time": returned}
