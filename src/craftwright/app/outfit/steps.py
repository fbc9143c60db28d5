"""Turning a plan into the one command that starts it."""

from collections import defaultdict
from fractions import Fraction
from math import floor

from craftwright.app.outfit.provisions import Handover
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
"""What each holder must have to hand, by their id."""
Transfer = tuple[str, str, Fraction]
"""A giver, a taker and an amount."""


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


def _from_the_stash(situation: Situation) -> list[Handover]:
    """Return the items in the stash that go to the people whom they are wanted for."""
    handovers: dict[tuple[str, str], Handover] = {}
    for place, items in situation.held.items():
        for item, count in items:
            if (owner := situation.lines[place].want.owner) and owner != item.owner:
                earlier = handovers.get((item.id, owner))
                handovers[item.id, owner] = Handover(
                    item, owner, count + (earlier.quantity if earlier else 0)
                )
    return list(handovers.values())


def _steps(situation: Situation, outcome: Outcome, to_pay: Needs) -> list[Document]:
    """Return a step that starts, orders or buys each want. Add the fees and prices to `to_pay`."""
    steps, symbol = list[Document](), situation.rules.coins.symbol
    unmade = dict.fromkeys(range(len(situation.wants)))
    for way, wants in outcome.plan:
        maker, manner = situation.offers[way]
        for place, n in enumerate(wants):
            want, offer, line = situation.wants[n], manner.offers[n], {"line": situation.open[n]}
            fields = line | _name_and_price(want, symbol) | (offer.fields if offer else {})
            del unmade[n]
            if maker.fees:
                to_pay[want.owner or Stash.kind] += maker.fees[n] or ZERO
                steps.append({"verb": "commission", "who": want.owner or Stash.kind, "by": maker.id} | fields)
            else:
                fields |= {"recipient": want.owner} if want.owner not in (None, maker.id) else {}
                steps.append({"verb": "start", "who": maker.id, "queue": bool(place or maker.queue)} | fields)
    for n in unmade:
        want = situation.wants[n]
        to_pay[want.owner or Stash.kind] += situation.prices[n] or ZERO
        step = {"verb": "buy", "who": want.owner or Stash.kind, "line": situation.open[n]}
        steps.append(step | _name_and_price(want, symbol))
    return steps


def _add_costs_of_work(situation: Situation, problem: Problem, outcome: Outcome, needs: Needs) -> None:
    """Add what each crafter must hold to pay for their work, apart from ingredients and tools."""
    supplies, worth = {load.way.maker: load.supplies for load in outcome.plan}, situation.worth
    for number, whole in purses_needed(problem, outcome.plan, outcome.readiness).items():
        purse = Fraction(round(max(whole - supplies.get(number, 0), 0) * 10**6), 10**6)
        if not (maker := situation.makers[number]).fees:
            needs[maker.id] += situation.rules.coins.payable(purse / worth) * worth


def _wish_list(situation: Situation, outcome: Outcome, paid: Fraction) -> Document:
    """Return the wish list to store. `paid` is what starting the plan spends at once."""
    asked = situation.asked.model_dump(
        mode="json", exclude_defaults=True, include=set(given(situation.asked))
    )
    if situation.pick and outcome.readiness.chance >= 0.01:  # So that planning again keeps to the choice.
        asked["confidence"] = f"{floor(outcome.readiness.chance * 100 + 1e-9)}%"
    kept = {line.job for line in situation.lines}
    return {
        "asked": asked,
        "lines": [line.model_dump(mode="json") for line in situation.lines],
        "due": situation.due,
        "spent": str(situation.spent - sum(n for job, n in situation.spent_on.items() if job in kept) + paid),
        "until": {who: str(hour) for who, hour in situation.until.items()},
    }


def start_command(
    situation: Situation, problem: Problem, outcome: Outcome, text: str
) -> tuple[StartPlan, dict[str, list[Transfer]]]:
    """Return the command that starts a plan, and the transfers of coin and materials that it makes."""
    needs = {what: Needs(Fraction) for what in (COIN, situation.what)}
    provision = situation.provision(outcome.plan)
    steps: list[Document] = [
        {"verb": "buy", "who": buyer, "name": what.name, "count": what.count}
        for buyer, what, _ in provision.purchases
    ]
    steps += _steps(situation, outcome, needs[COIN])
    for buyer, _, cost in provision.purchases:
        needs[COIN][buyer] += cost
    wishes = _wish_list(situation, outcome, paid=sum(needs[COIN].values(), ZERO))
    _add_costs_of_work(situation, problem, outcome, needs[situation.what])

    aside = {
        situation.makers[w[0].maker].id: Fraction(max(w[0].aside - w[0].stock, 0)) for w in problem.makers
    }
    aside = {who: amount for who, amount in aside.items() if not needs[situation.what][who]}
    transfers = {
        what: _transfers(situation, what, needs[what], aside if what == situation.what else {})
        for what in needs
    }
    gifts: list[Document] = [
        {"verb": "give", "who": giver, "to": taker, what: f"{amount} {situation.rules.coins.symbol}"}
        for what, moves in transfers.items()
        for giver, taker, amount in moves
    ]
    gifts += [
        {"verb": "give", "who": item.owner, "to": taker, "item": item.id, "count": count}
        for item, taker, count in (*_from_the_stash(situation), *provision.handovers)
    ]

    concerned = [who for step in gifts + steps for who in (step["who"], *step.get("assistants", ()))]
    concerned += [job.owner for job in situation.released]
    must_agree = [who for who in dict.fromkeys(concerned) if is_holder(who) and who != Stash.kind]
    draws_on_stash = (
        any(gift["who"] == Stash.kind for gift in gifts)
        or (needs[COIN][Stash.kind] and situation.cash[Stash.kind])
        or any(task.who == Stash.kind for task in provision.costs)
    )
    if draws_on_stash or any("price" in step for step in steps):
        must_agree.append(GM)
    command = StartPlan(
        told=" ".join([text, *_prices_given(situation)]),
        steps=(*({"verb": "abandon", "job": job.id} for job in situation.released), *gifts, *steps),
        wishes=wishes,
        needs=tuple(must_agree),
        basis={who: mark for who, mark in situation.basis.items() if who in concerned},
    )
    return command, transfers
