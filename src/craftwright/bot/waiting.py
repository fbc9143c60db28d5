"""What a channel has yet to hear: who is waited on, and what was done elsewhere."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from craftwright.app.campaign import Campaign
from craftwright.app.channels import VIA, Binding, Channels
from craftwright.app.status import Prompt, ProposalStatus, Status
from craftwright.bot.reply import Button, Post
from craftwright.core.card import Card, Table
from craftwright.core.errors import Refusal

_MOST_TOLD, _MOST_ASKED = 6, 10


def question(campaign: Campaign, uid: str, prompt: Prompt) -> Post:
    whose = uid, prompt.who.partition(":")[2], prompt.id
    title, lead, tables = f"{prompt.name}, {prompt.job_title}", prompt.question, tuple[Table, ...]()
    if prompt.kind == "roll":
        buttons = [
            Button("Enter my dice", ("dice", *whose), "primary"),
            Button("Roll for me", ("answer", *whose, "virtual")),
        ]
        return Post(Card(title, lead), tuple(buttons), tone="waiting")
    labels = {option: option.capitalize() for option in prompt.options}
    with suppress(Refusal):
        if prompt.advised:
            advice = campaign.advise(prompt.job)
            advised = {o.answer: f"{o.label[:1].upper()}{o.label[1:]}: {o.figures}" for o in advice.options}
            labels = advised | {o: f"{label}: no odds" for o, label in labels.items() if o not in advised}
            lead += f"\n{advice.card.lead}"
            tables = (Table("", ("Option", ""), tuple((o.label, o.effect) for o in advice.options)),)
    buttons = [Button(label, ("answer", *whose, option)) for option, label in labels.items()]
    if tables:
        buttons[0] = buttons[0]._replace(style="primary")
        buttons.append(Button("The best, from now on", ("answer", *whose, "best always")))
    return Post(Card(title, lead, tables=tables), tuple(buttons), tone="waiting")


def _proposal(uid: str, proposal: ProposalStatus, status: Status) -> Post:
    card = Card(f"Proposal {proposal.number}, for {proposal.waits_for} to settle", proposal.detail)
    settle = "settle", uid, proposal.number
    buttons = [
        Button("Agree", (*settle, "yes", proposal.terms), "success"),
        Button("Decline", (*settle, "no")),
    ]
    buttons += [
        Button(f"GM: answer yes for absent {c.name}", (*settle, "yes", proposal.terms, c.number))
        for c in status.characters
        if c.id in proposal.needs
    ]
    return Post(card, tuple(buttons), tone="waiting")


def waiting(
    channels: Channels, binding: Binding, status: Status
) -> Iterator[tuple[str, list[int], Callable[[], Post]]]:
    """Each open question and proposal: its name, the users whom it waits on, and what asks them."""
    campaign, uid = channels.campaign(binding), binding.mark
    for prompt in status.prompts:
        yield f"question {prompt.id}", [binding.user(prompt.who)], partial(question, campaign, uid, prompt)
    for proposal in status.proposals:
        users = [binding.user(seat) for seat in proposal.needs]
        yield f"{proposal.id} {proposal.terms}", users, partial(_proposal, uid, proposal, status)


def news(channels: Channels, binding: Binding, present: int | None) -> tuple[list[Post], Binding]:
    """What to say now, and the binding as it is once that is said.

    The bot has told of its own commands already, and need not call a user who is `present`.
    """
    campaign, replies = channels.campaign(binding), []
    if campaign.version == binding.told:
        return [], binding
    status = campaign.status(forecasts=False)
    with campaign.view() as view:
        entries = view.storage.entries_between(binding.told, status.version)
    if told := [entry.summary for entry in entries if entry.via != VIA]:
        more = f"And {len(told) - _MOST_TOLD:,} more before those." if told[_MOST_TOLD:] else ""
        replies.append(Post(Card("Meanwhile, at the table", "\n".join([*told[-_MOST_TOLD:], more]).strip())))
    open_now = list(waiting(channels, binding, status))
    for answer in status.answers:
        tell = partial(Post, Card(f"The answer to proposal {answer.number}", answer.text))
        open_now.append((f"{answer.id} answer {answer.lapsed}", list(map(binding.user, answer.to)), tell))
    for _, users, ask in [each for each in open_now if each[0] not in binding.asked][:_MOST_ASKED]:
        replies.append(replace(ask(), mention=tuple(user for user in users if user != present)))
    return replies, binding.model_copy(
        update={"told": status.version, "asked": tuple(name for name, *_ in open_now)}
    )
