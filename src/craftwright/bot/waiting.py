"""What a channel has yet to hear: who is waited on, and what was done elsewhere."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from craftwright.app.backups import backup_warning
from craftwright.app.channels import VIA, Binding, Channels
from craftwright.app.status import Prompt, ProposalStatus, Status
from craftwright.bot.offers import as_list, label
from craftwright.bot.reply import Button, Post
from craftwright.campaign.commands.proposals import Dismiss
from craftwright.campaign.commands.work import ROLL_THE_REST, STOP, Answer
from craftwright.core.card import Card, Table
from craftwright.core.errors import Refusal

_MOST_TOLD, _MOST_ASKED = 6, 10


def question(channels: Channels, binding: Binding, prompt: Prompt) -> Post:
    """Return the message that asks a job's question, as whoever speaks for its crafter will answer it."""
    campaign = channels.campaign(binding, binding.user(prompt.who))
    whose = binding.mark, prompt.who.partition(":")[2], prompt.id
    title, lead, tables = f"{prompt.name}, {prompt.job_title}", prompt.question, tuple[Table, ...]()
    if prompt.kind == "roll":
        buttons = [
            Button("Enter my dice", ("dice", *whose), "primary"),
            Button("Roll for me", ("answer", *whose, "virtual")),
            Button("Roll the rest for me", ("answer", *whose, ROLL_THE_REST)),
            Button("Stop here", ("answer", *whose, STOP)),
        ]
        return Post(Card(title, lead), tuple(buttons), tone="waiting")
    labels = {option: option.capitalize() for option in prompt.options}
    with suppress(Refusal):
        if prompt.advised:
            advice = campaign.advise(prompt.job)
            advised = {o.answer: f"{o.label[:1].upper()}{o.label[1:]}: {o.figures}" for o in advice.options}
            labels = advised | {o: f"{text}: no odds" for o, text in labels.items() if o not in advised}
            lead += f"\n{advice.card.lead}"
            tables = (Table("", ("Option", ""), tuple((o.label, o.effect) for o in advice.options)),)
    for option, text in labels.items():
        with suppress(Refusal):  # Pressing it will say why not.
            preview = campaign.preview(Answer(who=prompt.who, prompt=prompt.id, answer=option))
            labels[option] = label(preview, text, f"Propose: {text}")
    buttons = [Button(text, ("answer", *whose, option)) for option, text in labels.items()]
    if tables:
        buttons[0] = buttons[0]._replace(style="primary")
        buttons.append(Button("The best, from now on", ("answer", *whose, "best always")))
    return Post(Card(title, lead, tables=tables), tuple(buttons), tone="waiting")


def _proposal(uid: str, proposal: ProposalStatus, status: Status) -> Post:
    proposer = next(each.name for each in status.characters if each.id == proposal.by)
    tables: list[Table] = []
    for share in proposal.shares:
        tables += as_list(f"It takes from {share.name}", share.takes)
        tables += as_list(f"It gives {share.name}", share.gives)
    tables += as_list("Also" if tables else "If everyone agrees", proposal.notes)
    card = Card(
        f"Proposal {proposal.number}, for {proposal.waits_for} to settle",
        f"{proposer} proposes: {proposal.summary}",
        tables=tuple(tables),
    )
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
    for prompt in status.prompts:
        yield (
            f"question {prompt.id}",
            [binding.user(prompt.who)],
            partial(question, channels, binding, prompt),
        )
    for proposal in status.proposals:
        users = [binding.user(seat) for seat in proposal.needs]
        yield f"{proposal.id} {proposal.terms}", users, partial(_proposal, binding.mark, proposal, status)


def backup_news(channels: Channels, binding: Binding) -> tuple[list[Post], str]:
    """Return any new warning for the GM about backups, and what the channel has been `warned` of after it."""
    warning = backup_warning(channels.path(binding))
    if warning is None or warning.headline == binding.warned:
        return [], warning.headline if warning else ""
    # The host's paths are not for the channel.
    remedy = "Ask whoever runs the bot to look at its terminal, which says what to do."
    if warning.last_good:
        remedy = f"The last good backup is from {warning.last_good.name[:10]}. {remedy}"
    return [Post(Card(warning.headline, remedy), mention=(binding.gm,), tone="bad")], warning.headline


def news(channels: Channels, binding: Binding, present: int | None) -> tuple[list[Post], Binding]:
    """What to say now, and the binding as it is once that is said.

    The bot has told of its own commands already, and need not call a user who is `present`.
    """
    campaign, replies = channels.campaign(binding), []
    if campaign.version == binding.told and not binding.is_behind:
        return [], binding
    binding, status = channels.with_true_seats(binding), campaign.status(forecasts=False)
    with campaign.view() as view:
        entries = view.storage.entries_between(binding.told, status.version)
    if told := [entry.summary for entry in entries if entry.via != VIA and entry.verb != Dismiss.verb]:
        more = f"And {len(told) - _MOST_TOLD:,} more before those." if told[_MOST_TOLD:] else ""
        replies.append(Post(Card("Meanwhile, at the table", "\n".join([*told[-_MOST_TOLD:], more]).strip())))
    open_now = list(waiting(channels, binding, status))
    for answer in status.answers:
        tell = partial(Post, Card(f"The answer to proposal {answer.number}", answer.text))
        open_now.append((f"{answer.id} answer {answer.lapsed}", list(map(binding.user, answer.to)), tell))
    for delivery in status.deliveries:
        tell = partial(Post, Card("A delivery", delivery.text))
        open_now.append((f"{delivery.id} {delivery.entry}", [binding.user(delivery.to)], tell))
    for returned in status.returned_time:
        tell = partial(Post, Card("Your time is free again", returned.text))
        open_now.append((f"{returned.job} {returned.to} {returned.entry}", [binding.user(returned.to)], tell))
    new = [each for each in open_now if each[0] not in binding.asked]
    for _, users, ask in new[:_MOST_ASKED]:
        replies.append(replace(ask(), mention=tuple(user for user in users if user != present)))
    later = {name for name, *_ in new[_MOST_ASKED:]}
    asked = tuple(name for name, *_ in open_now if name not in later)
    return replies, binding.model_copy(
        update={"told": status.version, "asked": asked, "is_behind": bool(later)}
    )
