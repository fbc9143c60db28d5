"""Using an item under the workshop rules, where a potion or a pot is spent and may need a roll."""

from craftwright.campaign.commands.base import Consents
from craftwright.campaign.commands.goods import BaseUse
from craftwright.campaign.commands.work import check_dice_allowed
from craftwright.campaign.goods.stacks import Picked, check_free, take
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import Character, Holder
from craftwright.campaign.state.view import View
from craftwright.core.dice import Cup
from craftwright.core.errors import Illegal, Malformed, TooLarge
from craftwright.core.needs import Roll
from craftwright.engine.ruleset import Rolling
from craftwright.rulesets.workshop.campaign.potency import rule_of, what_it_does
from craftwright.rulesets.workshop.campaign.records import WorkshopItem
from craftwright.rulesets.workshop.rules.trade import EffectRule
from craftwright.rulesets.workshop.rules.wording import use_outcome

_MOST_ROLLED = 20


class WorkshopUse(Rolling, BaseUse):
    examples = ['Tam "fire pot"', 'Tam "fire pot" --dice 7', "Tam arrow --count 6"]

    def consents(self, view: View, seat: str) -> Consents:
        if self.dice or self.real:
            check_dice_allowed(view)
        return {}

    def remarks(self, view: View) -> list[str]:
        does = what_it_does(view, self.picked(view).first)
        return [does] if does else []

    def apply(self, draft: Draft) -> None:
        holder, picked = draft.holder(self.who), self.picked(draft)
        item: WorkshopItem = picked.first
        rule = rule_of(draft, item)
        if self.dice and not (rule and rule.use_die and item.effect is not None):
            raise Illegal(f"Nothing is rolled when {item.title} is used.", "Leave the dice out.", "dice")
        if rule is None:
            super().apply(draft)
            return
        check_free(draft, item)
        purpose = f" ({item.note})" if item.note else ""
        sentences = [f"{holder.name} uses {picked.named}{purpose}."]
        if rule.use_die and item.effect is not None:
            sentences += self._rolled(draft, holder, picked, rule)
        else:
            sentences.append(what_it_does(draft, item))
        if item.keeps and item.is_past_its_date(draft.day_of(holder.id)):
            until = draft.date(item.day + item.keeps)
            sentences.append(f"It kept only until {until}, so the GM decides whether it still works.")
        take(draft, picked, gone=True)
        draft.note("use", " ".join(sentences), holder.id)

    def _cup(self, draft: Draft, holder: Holder) -> Cup:
        """Return the dice that were asked for, or else the kind that the holder usually rolls."""
        cup = self.cup()
        if self.real is None and self.seed is None and not draft.settings.virtual_only:
            cup.real |= isinstance(holder, Character) and holder.real_dice
        if self.seed is None:
            cup.reseed(draft.rehearsal.seed)
        return cup

    def _rolled(self, draft: Draft, holder: Holder, picked: Picked, rule: EffectRule) -> list[str]:
        """Roll one die for each item, and say what came of each."""
        item, cup = picked.first, self._cup(draft, holder)
        if picked.count > _MOST_ROLLED:
            raise TooLarge("Each one needs a roll.", f"Use up to {_MOST_ROLLED} at a time.", "count")
        roll = Roll("use", picked.count, rule.use_die or 0, f"for {picked.named}")
        if draft.dry_run and not cup.real:
            draft.dice_decide = True
            return []
        if (faces := cup.throw(roll)) is None:
            remedy = "Give what each die shows, or choose virtual dice."
            raise Malformed(f"{roll}.", remedy, "dice", to_type="Add --dice with the faces, or --virtual.")
        cup.check_empty("Each one that is used takes one die.")
        source = "typed " if cup.real else ""
        return [
            f"The {source}d{roll.sides} shows {face} against {rule.show(item.effect)}: "
            f"{use_outcome(item.article, int(face) <= item.effect, item.may_be_dud)}."
            for face in faces
        ]
