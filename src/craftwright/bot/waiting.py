"""What a channel has yet to hear: who is waited on, and what was done elsewhere."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from craftwright.app.backups import backup_warning
from craftwright.app.reports.status import Prompt, ProposalStatus, Status
from craftwright.app.server.channels import VIA, Binding, Channels
from craftwright.bot.reply import POST, Button, Post, label
from craftwright.campaign.commands.proposals import Dismiss
from craftwright.campaign.commands.work import ROLL_THE_REST, STOP, Answer
from craftwright.core.card import Card, Table, bullets, with_rows
from craftwright.core.errors import Refusal

_MOST_TOLD, _MOST_ASKED = 6, 10


class Notice(NamedTuple):
    """Something to post, and what to call once Discord has taken it. With no post, just make the call."""

    post: Post | None
    mark_told: Callable[[], object]


def question(channels: Channels, binding: Binding, prompt: Prompt) -> Post:
    """Return the post that asks a job's question, with a button for each answer."""
    campaign = channels.campaign(binding, binding.users(prompt.who)[0], [prompt.who])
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


def _proposal(mark: str, proposal: ProposalStatus, status: Status) -> Post:
    proposer = next(each.name for each in status.characters if each.id == proposal.by)
    tables: list[Table] = []
    for share in proposal.shares:
        tables += with_rows(bullets(f"It takes from {share.name}", share.takes))
        tables += with_rows(bullets(f"It gives {share.name}", share.gives))
    tables += with_rows(bullets("Also" if tables else "If everyone agrees", proposal.notes))
    card = Card(
        f"Proposal {proposal.number}, for {proposal.waits_for} to settle",
        f"{proposer} proposes: {proposal.summary}",
        tables=tuple(tables),
    )
    settle = "settle", mark, proposal.number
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
    """Yield each open question or proposal: a key, the users to ask, and a function that builds its post."""
    for prompt in status.prompts:
        users = binding.users(prompt.who)
        yield f"question {prompt.id}", users, partial(question, channels, binding, prompt)
    for proposal in status.proposals:
        users = binding.users(*proposal.needs)
        yield f"{proposal.id} {proposal.terms}", users, partial(_proposal, binding.mark, proposal, status)


def backup_notices(channels: Channels, binding: Binding) -> list[Notice]:
    """Return any new warning for the GMs about backups."""
    warning = backup_warning(channels.path(binding))
    headline = warning.headline if warning else ""
    if headline == binding.warned:
        return []
    mark_told = partial(channels.change, binding, warned=headline)
    if warning is None:
        return [Notice(None, mark_told)]
    # The host's paths are not for the channel.
    remedy = "Ask whoever runs the bot to look at its terminal, which says what to do."
    if warning.last_good:
        remedy = f"The last good backup is from {warning.last_good.name[:10]}. {remedy}"
    return [Notice(Post(Card(headline, remedy), mention=binding.gms, tone="bad"), mark_told)]


def notices(channels: Channels, binding: Binding, present: int | None, after_restart: bool) -> list[Notice]:
    """Return what a channel has yet to hear, in order.

    Args:
        channels: Where the binding is kept.
        binding: The channel's binding.
        present: A user who has just given a command there, and so need not be mentioned.
        after_restart: Whether to tell of the bot's own latest commands too. Their replies usually do that,
            but the bot may have stopped before it sent them.
    """
    found = [
        Notice(POST.validate_python(reply), partial(channels.drop_unsent, binding, reply))
        for reply in binding.unsent
    ]
    campaign, mark = channels.campaign(binding), partial(channels.change, binding)
    if campaign.version == binding.told and not binding.is_behind:
        return found
    binding, status = channels.with_true_seats(binding), campaign.status(forecasts=False)
    with campaign.view() as view:
        entries = view.storage.entries_between(binding.told, status.version)
    if told := [e.summary for e in entries if (after_restart or e.via != VIA) and e.verb != Dismiss.verb]:
        more = f"And {len(told) - _MOST_TOLD:,} more before those." if told[_MOST_TOLD:] else ""
        card = Card("Meanwhile, at the table", "\n".join([*told[-_MOST_TOLD:], more]).strip())
        found.append(Notice(Post(card), partial(mark, told=status.version, is_behind=True)))
    open_now = list(waiting(channels, binding, status))
    for answer in status.answers:
        tell = partial(Post, Card(f"The answer to proposal {answer.number}", answer.text))
        open_now.append((f"{answer.id} answer {answer.lapsed}", binding.users(*answer.to), tell))
    for delivery in status.deliveries:
        tell = partial(Post, Card("A delivery", delivery.text))
        open_now.append((f"{delivery.id} {delivery.entry}", binding.users(delivery.to), tell))
    for returned in status.returned_time:
        tell = partial(Post, Card("Your time is free again", returned.text))
        open_now.append((f"{returned.job} {returned.to} {returned.entry}", binding.users(returned.to), tell))
    new = [each for each in open_now if each[0] not in binding.asked]
    asked = tuple(name for name, *_ in open_now if name in binding.asked)
    for name, users, ask in new[:_MOST_ASKED]:
        asked += (name,)
        post = replace(ask(), mention=tuple(user for user in users if user != present))
        found.append(Notice(post, partial(mark, asked=asked)))
    is_behind = len(new) > _MOST_ASKED
    return [*found, Notice(None, partial(mark, told=status.version, asked=asked, is_behind=is_behind))]
