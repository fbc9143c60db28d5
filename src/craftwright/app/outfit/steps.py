"""Turning a plan into the one command that starts it."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import floor

from craftwright.app.outfit.situation import Situation
from craftwright.campaign.commands.outfit import StartPlan
from craftwright.campaign.state.records import COIN, GM, ZERO, Stash, Want, is_holder
from craftwright.core.model import Document
from craftwright.engine.findings import some
from craftwright.engine.options import given
from craftwright.planner.problem import Problem
from craftwright.planner.readiness import purses_needed
from craftwright.planner.search import Outcome

Needs = defaultdict[str, Fraction]
Transfer = tuple[str, str, Fraction]


def _name_and_price(want: Want, symbol: str) -> Document:
    return {"name": want.name} | ({} if want.price is None else {"price": f"{want.price} {symbol}"})


def _transfers(situation: Situation, what: str, needs: Needs, aside: dict[str, Fraction]) -> list[Transfer]:
    """Cover each shortage from the stash, then from the richest. What is set `aside` is taken last."""
    purses, worth = (situation.cash, 1) if what == COIN else (situation.purses, situation.worth)
    coins, spare = situation.rules.coins, {who: has - needs[who] for who, has in purses.items()}
    moved: dict[tuple[str, str], Fraction] = defaultdict(Fraction)
    for sparing in (aside, {}):
        for taker in [who for who in spare if spare[who] < 0]:
            for giver in sorted(spare, key=lambda who: (who != Stash.kind, -spare[who])):
                if (amount := min(-spare[taker], spare[giver] - coins.payable(sparing.get(giver, ZERO)))) > 0:
                    moved[giver, taker] += amount
                    spare[giver], spare[taker] = spare[giver] - amount, spare[taker] + amount
    return [(giver, taker, Fraction(amount, worth)) for (giver, taker), amount in moved.items()]


def _prices_given(situation: Situation) -> list[str]:
    """Return a sentence on the prices that were typed, if any were, for the GM who is asked to agree."""
    show = situation.rules.coins.show
    priced = dict.fromkeys(f"{w.name} {show(w.price)}" for w in situation.wants if w.price is not None)
    return [f"Prices given: {some(list(priced))}."] if priced else []


def _handovers(situation: Situation) -> list[Document]:
    """Return the steps that take items from the stash to the people whom they are wanted for."""
    counts = Counter[tuple[str, str]]()
    for place, items in situation.held.items():
        for item, count in items:
            if (owner := situation.lines[place].want.owner) and owner != item.owner:
                counts[item.id, owner] += count
    return [
        {"verb": "give", "who": Stash.kind, "to": owner, "item": item, "count": count}
        for (item, owner), count in counts.items()
    ]


def start_command(
    situation: Situation, problem: Problem, outcome: Outcome, text: str
) -> tuple[StartPlan, dict[str, list[Transfer]]]:
    """Return the command that starts a plan, and the transfers of coin and materials that it makes."""
    coins, steps, paid = situation.rules.coins, list[Document](), ZERO
    needs = {what: Needs(Fraction) for what in (COIN, situation.what)}
    unmade = dict.fromkeys(range(len(situation.wants)))
    for way, wants in outcome.plan:
        maker, manner = situation.offers[way]
        for place, n in enumerate(wants):
            want, offer, line = situation.wants[n], manner.offers[n], {"line": situation.open[n]}
            fields = line | _name_and_price(want, coins.symbol) | (offer.fields if offer else {})
            del unmade[n]
            if fee := maker.fees and maker.fees[n]:
                needs[COIN][want.owner or Stash.kind] += fee
                paid += fee
            if maker.fees:
                steps.append({"verb": "commission", "who": want.owner or Stash.kind, "by": maker.id} | fields)
            else:
                fields |= {"recipient": want.owner} if want.owner not in (None, maker.id) else {}
                steps.append({"verb": "start", "who": maker.id, "queue": bool(place or maker.queue)} | fields)
    for n in unmade:
        want, price = situation.wants[n], situation.prices[n] or ZERO
        needs[COIN][want.owner or Stash.kind] += price
        paid += price
        step = {"verb": "buy", "who": want.owner or Stash.kind, "line": situation.open[n]}
        steps.append(step | _name_and_price(want, coins.symbol))
    supplies = {load.way.maker: load.supplies for load in outcome.plan}
    for number, whole in purses_needed(problem, outcome.plan, outcome.readiness).items():
        purse = max(whole - supplies.get(number, 0), 0)  # Supplies are paid for in coin, below.
        if not (maker := situation.makers[number]).fees:
            needs[situation.what][maker.id] += (
                coins.payable(Fraction(round(purse * 10**6), 10**6) / situation.worth) * situation.worth
            )
    provision = situation.provision(outcome.plan)
    for buyer, _, cost in provision.purchases:
        needs[COIN][buyer] += cost
        paid += cost
    aside = {
        situation.makers[w[0].maker].id: Fraction(max(w[0].aside - w[0].stock, 0)) for w in problem.makers
    }
    aside = {who: amount for who, amount in aside.items() if not needs[situation.what][who]}
    transfers = {
        what: _transfers(situation, what, needs[what], aside if what == situation.what else {})
        for what in needs
    }
    gifts: list[Document] = [
        {"verb": "give", "who": a, "to": b, what: f"{n} {coins.symbol}"}
        for what, moves in transfers.items()
        for a, b, n in moves
    ]
    gifts += _handovers(situation)
    gifts += [
        {"verb": "give", "who": item.owner, "to": taker, "item": item.id, "count": count}
        for item, taker, count in provision.handovers
    ]
    steps[:0] = [
        {"verb": "buy", "who": buyer, "name": what.name, "count": what.count}
        for buyer, what, _ in provision.purchases
    ]
    released = [{"verb": "abandon", "job": job.id} for job in situation.released]
    concerned = [who for step in gifts + steps for who in (step["who"], *step.get("assistants", ()))]
    concerned += [job.owner for job in situation.released]
    # The stash is the GM's to open, and a price is the GM's to set.
    has_terms = any("price" in step for step in steps) or any(gift["who"] == Stash.kind for gift in gifts)
    has_terms |= bool(needs[COIN][Stash.kind] and situation.cash[Stash.kind])
    has_terms |= any(task.who == Stash.kind for task in provision.costs)
    people = [who for who in dict.fromkeys(concerned) if is_holder(who) and who != Stash.kind]
    kept = {line.job for line in situation.lines}
    asked = situation.asked.model_dump(
        mode="json", exclude_defaults=True, include=set(given(situation.asked))
    )
    if situation.pick and outcome.readiness.chance >= 0.01:  # So that planning again keeps to the choice.
        asked["confidence"] = f"{floor(outcome.readiness.chance * 100 + 1e-9)}%"
    wishes = {
        "asked": asked,
        "lines": [line.model_dump(mode="json") for line in situation.lines],
        "due": situation.due,
        "spent": str(situation.spent - sum(n for job, n in situation.spent_on.items() if job in kept) + paid),
        "until": {who: str(hour) for who, hour in situation.until.items()},
    }
    basis = {who: mark for who, mark in situation.basis.items() if who in concerned}
    text = " ".join([text, *_prices_given(situation)])
    needed = (*people, *([GM] if has_terms else []))
    return StartPlan(
        told=text, steps=(*released, *gifts, *steps), wishes=wishes, needs=needed, basis=basis
    ), transfers
