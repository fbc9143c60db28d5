"""The terms of a command: what it will do, and whose agreement it needs.

Previews, confirmations, proposals and approvals all read them from here. They come from a dry run, which
is the command's own `apply` on a draft that rolls no dice and is never stored.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from craftwright.campaign.changes.compare import effects_of
from craftwright.campaign.commands.agreed_prices import at_its_price, listed_figures, unlisted_articles
from craftwright.campaign.commands.base import Command, Consents, value_text
from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.effects import Effects
from craftwright.campaign.state.records import GM, Character, JobRecord, Stash, kind_of
from craftwright.campaign.state.view import View
from craftwright.core.errors import Refusal
from craftwright.core.model import Document
from craftwright.engine.findings import some
from craftwright.engine.options import Option, given, options_of


@dataclass(frozen=True)
class Terms:
    """What a command will do if it is given now.

    Attributes:
        summary: The command in one sentence.
        effects: Whose coin, hours, items and jobs it changes.
        needs: The GM and the characters who must agree first. It is empty if the command acts at once.
        remarks: Anything else that they should know.
        pinned: Fields that keep the command's meaning fixed while it waits for them.
        downtime: The number of the open downtime, or 0. Terms shown in one do not hold in another.
        jobs_worked: The jobs that it sets people to work on.
        remarks_come_first: Whether the remarks explain the effects, and so are told before them.
    """

    summary: str
    effects: Effects
    needs: tuple[str, ...]
    remarks: tuple[str, ...]
    pinned: Document
    downtime: int
    jobs_worked: tuple[JobRecord, ...] = ()
    remarks_come_first: bool = False

    @property
    def mark(self) -> str:
        """A short hash that changes if the effects, the people who must agree or the downtime change."""
        parts = [self.effects.model_dump(mode="json"), self.needs, self.pinned, self.downtime]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


def gm_options(command: Command) -> Iterator[tuple[str, Option, Any]]:
    """Yield the name, declaration and value of each given option that needs the GM."""
    values = given(command)
    for (*group, name), _, option in options_of(type(command)):
        if option.gm and name in (held := values.get(group[0], {}) if group else values):
            yield name, option, held[name]


def command_of(view: View, stored: Document) -> Command:
    """Return the command that a proposal has stored."""
    fields = dict(stored)
    return bench_of(view).command(fields.pop("verb"), fields)


def terms_of(view: View, seat: str, command: Command, agreed: tuple[str, ...] = ()) -> Terms:
    """Dry-run a command as the GM or a character, and return its terms. Raise its refusal if it has one.

    The remarks ask nothing more of those who have `agreed` already.
    """
    stored = view.as_stored()
    consents = {} if seat == GM else _declared_consents(stored, seat, command)
    command.apply(trial := Draft(view, seat, dry_run=True))
    effects, needs = effects_of(trial), list(consents)
    if seat != GM and not command.is_agreed_already:
        needs += _who_must_agree(effects)
    remarks = command.remarks(stored)
    for who, things in consents.items():
        if things and who not in agreed:
            remarks.append(
                f"For {'the GM' if who == GM else stored.name(who)} to allow: {'; '.join(things)}."
            )
    if GM in needs and GM not in agreed and (articles := unlisted_articles(stored, command)):
        prices = some([at_its_price(stored, article) for article in articles])
        remarks.append(f"If the GM agrees, the catalogue will list {prices} from now on.")
    return Terms(
        summary=command.describe(trial),
        effects=effects,
        needs=tuple(who for who in dict.fromkeys(needs) if who != seat),
        remarks=tuple(remarks),
        pinned=command.pinned(stored),
        downtime=stored.downtime_number,
        jobs_worked=tuple(command.jobs_worked(stored)),
        remarks_come_first=command.remarks_come_first,
    )


def may_need_agreement(view: View, seat: str, command: Command) -> bool:
    """Return False if it is plain, even without a dry run, that no one has to agree to a command."""
    if seat == GM:
        return False
    return not command.is_agreed_already or bool(_declared_consents(view.as_stored(), seat, command))


def _declared_consents(view: View, seat: str, command: Command) -> Consents:
    """Return the agreements that the command and its options ask for, whatever its effects."""
    options, settled = [], listed_figures(view, command)
    for name, option, value in gm_options(command):
        if name in settled:
            continue
        if option.shape == "MONEY":
            with suppress(Refusal):  # The dry run refuses a bad sum, and names its field.
                value = view.rules.coins.show(view.rules.money(value))
        values = value if isinstance(value, tuple | list) else [value]
        options.append(f"{name.replace('_', ' ')} {value_text([view.called(value_text(v)) for v in values])}")
    consents: Consents = {GM: options} if options or command.rights == "proposal" else {}
    for who, more in command.consents(view, seat).items():
        consents[who] = consents.get(who, []) + more
    return consents


def _who_must_agree(effects: Effects) -> list[str]:
    """Return each character who gives something up or whose item is worked on, and for the stash the GM."""
    people = [GM if who == Stash.kind else who for who in effects.takes_from]
    people += [job.item_owner for job in effects.jobs if job.item_owner]
    return [who for who in people if who == GM or kind_of(who) == Character.kind]
