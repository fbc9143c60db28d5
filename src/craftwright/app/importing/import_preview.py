"""What an import would do to a campaign's catalogue and characters."""

from collections.abc import Iterable
from dataclasses import replace

from craftwright import rulesets
from craftwright.app.importing.imports import SHOWN, Understood
from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.state.draft import Draft
from craftwright.core.errors import Refusal, about
from craftwright.core.names import key, no_match
from craftwright.core.numbers import counted
from craftwright.engine.conflicts import EVERY_FIGURE, read_answers
from craftwright.engine.findings import some
from craftwright.engine.pack import Pack


def with_changes(draft: Draft, pack: Pack, understood: Understood, keep: Iterable[str]) -> Understood:
    """Add to an import what storing it would change. This is a dry run: discard the draft afterwards."""
    changes, namesakes, conflicts, answers = [], [], [], read_answers(keep)
    for actor in understood.goods.actors:
        seen = len(draft.events)
        try:
            found_here = bench_of(draft).receive(draft, actor, answers)
        except Refusal as refusal:
            changes.append(str(refusal))
            namesakes += [actor.name] if refusal.field == "namesakes" else []
        else:
            conflicts += found_here
            lines = [event.text for event in draft.events[seen:]]
            if unanswered := [conflict.what for conflict in found_here if conflict.answer is None]:
                lines = [f"{actor.name} waits until you say which figure is right for: {some(unanswered)}."]
            changes += lines or [f"The file of {actor.name} is as it was last read, so nothing changes."]
    if conflicts:  # With none, the answers are from an import that is already stored, and decide nothing.
        with about("keep"):
            for name in answers.keys() - {EVERY_FIGURE, *(key(conflict.id) for conflict in conflicts)}:
                raise no_match(name, [conflict.id for conflict in conflicts], "figure")
    goods = replace(understood.goods, answers=answers, conflicts=tuple(conflicts))
    card, overwrites = understood.card, _overwrites(pack, understood)
    if overwrites:
        card = replace(card, lead=f"{card.lead} It overwrites {counted(len(overwrites), 'listed article')}.")
    found = {"card": card, "overwrites": overwrites, "changes": changes, "namesakes": namesakes}
    understood = understood.model_copy(update=found | {"conflicts": conflicts, "goods": goods})
    return understood.model_copy(update={"card": understood.card_of(SHOWN)})


def _overwrites(pack: Pack, understood: Understood) -> dict[str, str]:
    """Return the figures that each listed article would lose, by the article's name."""
    ruleset, rules = rulesets.named(pack.rules.ruleset), pack.rules
    before, after = [], []
    by_key = {key(entry.name): entry for entry in understood.articles}
    for name_key, old in pack.articles.items():
        if (entry := by_key.get(name_key)) and (listed := ruleset.entry(rules, old)) != entry:
            before.append(listed)
            after.append(entry)
    was, now = (ruleset.entry_table(rules, entries, "") for entries in (before, after))
    lost = {}
    for listed, entry, old_row, row in zip(before, after, was.rows, now.rows, strict=True):
        cells = zip(was.head, old_row, row, strict=True)
        differing = [f"{heading.lower()} {old}" for heading, old, new in cells if old != new]
        differing += [f"quality {listed.quality}"] if listed.quality not in (None, entry.quality) else []
        lost[entry.name] = ", ".join(differing) or "other figures"
    return lost
