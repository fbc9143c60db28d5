"""The proposals that wait, and the answers that people have yet to hear."""

from collections.abc import Iterator

from craftwright.app.status import ProposalAnswer, ProposalStatus
from craftwright.campaign.commands.proposals import waiting_for
from craftwright.campaign.commands.terms import why_lapsed
from craftwright.campaign.records import Proposal
from craftwright.campaign.view import View
from craftwright.core.model import Document

_NEWS_FOR = 300
"""For how many of the log's entries an answer is news. After that only the log has it."""


def _open(view: View, proposal: Proposal) -> ProposalStatus:
    return ProposalStatus(
        id=proposal.id,
        number=int(proposal.number),
        by=proposal.owner,
        detail=proposal.detail,
        needs=proposal.needs,
        waits_for=waiting_for(view, proposal),
        price=proposal.command.get("price"),
        terms=proposal.terms,
    )


def _answers(view: View) -> Iterator[ProposalAnswer]:
    storage, last = view.storage, view.storage.last_entry()
    recent = [p for p in view.all(Proposal, gone=True) if p.answered > max(last - _NEWS_FOR, 0)]
    if not recent:
        return
    first = min(proposal.answered for proposal in recent)
    acted = {
        entry.by: number
        for number, entry in enumerate(storage.entries_between(first - 1, last), first)
        if entry.target is None and (command := storage.standing(entry.command)) and not command.undone_by
    }
    for proposal in recent:
        concerned = dict.fromkeys((proposal.owner, *proposal.agreed))
        if to := tuple(who for who in concerned if acted.get(who, 0) < proposal.answered):
            yield ProposalAnswer(id=proposal.id, number=int(proposal.number), text=proposal.answer, to=to)


def proposal_facts(view: View) -> Document:
    """The `proposals` and `answers` of a status."""
    proposals, answers = [], list(_answers(view))
    for proposal in view.all(Proposal):
        if not (why := why_lapsed(view, proposal)):
            proposals.append(_open(view, proposal))
        elif (owner := view.maybe(proposal.owner)) and not owner.gone:
            number = int(proposal.number)
            text = f"Proposal {number} has lapsed. {why} It was: {proposal.detail}"
            answers.append(
                ProposalAnswer(id=proposal.id, number=number, text=text, to=(owner.id,), lapsed=True)
            )
    return {"proposals": proposals, "answers": answers}
