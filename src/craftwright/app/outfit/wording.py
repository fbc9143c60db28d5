"""The sentences and tables on a plan's card."""

from fractions import Fraction

from craftwright.app.outfit import gap
from craftwright.app.outfit.lines import PlanLine, lasting
from craftwright.app.outfit.searched import Searched
from craftwright.app.outfit.situation import Situation
from craftwright.app.outfit.steps import Transfer
from craftwright.app.outfit.tradeoffs import Tradeoff
from craftwright.campaign.state.records import COIN, Want
from craftwright.core.calendar import show_hours
from craftwright.core.card import Figure, Table
from craftwright.core.errors import listed
from craftwright.core.money import Coinage
from craftwright.core.names import key
from craftwright.core.numbers import counted, percent
from craftwright.engine.findings import some
from craftwright.planner.problem import paid_at_once
from craftwright.planner.readiness import Readiness
from craftwright.planner.search import Outcome


def want_text(want: Want, names: dict[str, str]) -> str:
    tags = ["Mint"] if want.mint else [f"quality {want.quality}"] if want.quality else []
    tags += [f"for {names.get(want.owner, 'someone')}"] if want.owner else []
    return f"{want.name} ({', '.join(tags)})" if tags else want.name


def _paid(situation: Situation, amount: float) -> str:
    """Write a sum of known prices, which the search holds as a float, in the coins that would be paid."""
    coins: Coinage = situation.rules.coins
    return coins.show(coins.payable(Fraction(amount).limit_denominator(10_000)))


def line_tables(situation: Situation, outcome: Outcome, lines: list[tuple[Want, PlanLine]]) -> list[Table]:
    coins, tables = situation.rules.coins, []

    def named(want: Want, line: PlanLine) -> str:
        return (f"{line.count:,} × " if line.count > 1 else "") + want_text(want, situation.names)

    for number, maker in enumerate(situation.makers):
        own = sorted(
            (pair for pair in lines if pair[1].who == maker.name), key=lambda pair: pair[1].finish_day or 0
        )
        rows: tuple[tuple[str, ...], ...] = tuple(
            (
                named(want, n),
                situation.date(n.finish_day) if n.finish_day else "?",
                show_hours(n.mean_hours),
                coins.estimate(n.mean_cost),
                n.terms,
            )
            for want, n in own
        )
        if rows:
            title = f"{maker.name} makes{', on commission' if maker.fees else ''}"
            if (chance := outcome.readiness.in_time.get(number, 1)) < 0.99:
                title += f" ({percent(chance)} chance of being in time)"
            tables.append(Table(title, ("What", "By about", "Work", "Cost", "How"), rows))
    rows = tuple(
        (named(*pair), _paid(situation, pair[1].mean_cost)) for pair in lines if pair[1].how == "buy"
    )
    held = tuple((named(*pair), pair[1].terms) for pair in lines if pair[1].how == "have")
    others = Table("To buy", ("What", "Cost"), rows), Table("The party already has", ("What", "Where"), held)
    return [*tables, *others]


def biggest_risk(situation: Situation, outcome: Outcome, lines: list[PlanLine]) -> str:
    found = outcome.readiness
    risks = [(1.0, "")]
    for number, chance in found.in_time.items():
        name, fills = situation.makers[number].name, 1.0
        for line in (line for line in lines if line.who == name):
            fills *= line.fills
            risks.append((line.fills, f"{name}'s {line.name} does not come out as wanted"))
        doubt = "does not come out as wanted" if situation.makers[number].orders else "runs out of time"
        risks.append((chance / fills if fills else 1, f"{name} {doubt}"))
    chance, risk = min(risks)
    return f"The biggest risk is that {risk} ({percent(1 - chance)} chance)." if chance < 0.99 else ""


def _money_text(searched: Searched, outcome: Outcome) -> str:
    """Return a sentence on whether the money lasts, or "" if there is no real doubt."""
    problem, coins = searched.problem, searched.situation.rules.coins
    bought, chance = paid_at_once(problem, outcome.plan), outcome.readiness.money_chance
    if bought - problem.spendable > 1e-9:
        lack = _paid(searched.situation, bought - problem.spendable)
        return f"The party is {lack} short of what it has to buy."
    over = 0 if problem.budget is None else outcome.cost + searched.cost_under_way - problem.budget
    if over > 1e-9 and (chance or 0) < 0.01:
        spent = searched.situation.spent
        so_far = f", counting the {coins.show(spent)} already spent" if spent else ""
        return f"That is {coins.estimate(over)} over the budget{so_far}."
    if chance is None or chance >= 0.99:
        return ""
    return f"The chance that the {lasting(searched.situation.what)} is {percent(chance)}."


def lead_text(searched: Searched, outcome: Outcome, buy_all: float | None) -> str:
    """Return the answer in words: first the time, and then the money."""
    situation, chance = searched.situation, outcome.readiness.in_time_chance
    if len(situation.held) == len(situation.lines) and chance < 0.99:
        return f"The chance that what is on order comes out as wanted is {percent(chance)}."
    if len(situation.held) == len(situation.lines):
        return f"The party has everything on the list{', or has it on order' if situation.on_order else ''}."
    due, coins = situation.due_text, situation.rules.coins
    if chance >= 1 - 1e-9:
        time = f"This plan is done by {due}."
    elif chance < 0.01:
        time = f"This will not be done by {due}."
    else:
        time = f"The chance of being done by {due} is {percent(chance)}."
    cost = outcome.cost + searched.cost_under_way
    is_bought = not outcome.plan and not searched.cost_under_way
    price = f"costs {_paid(situation, cost)}" if is_bought else f"should cost about {coins.estimate(cost)}"
    sentences = [time, f"It {price}."]
    sentences.append(_money_text(searched, outcome))
    if buy_all and not is_bought:
        sentences.append(f"Buying everything would cost {_paid(situation, buy_all)}.")
    return " ".join(filter(None, sentences))


def shortfall_text(situation: Situation, best: Outcome, short: gap.Gap, without: str | None) -> str:
    verb = "has" if best.is_optimal else "was found that has"
    text = f"No plan {verb} the {percent(situation.confidence)} chance that you asked for."
    ways = [counted(short.days, "more day")] if short.days else []
    noun = "" if situation.what == COIN else " in materials"
    ways += [f"{situation.rules.coins.show(short.coin)} more{noun}"] if short.coin else []
    ways += [f"leaving out {without}"] if without else []
    if short.both:
        days, coin = short.both
        ways.append(f"both {counted(days, 'more day')} and {situation.rules.coins.show(coin)} more{noun}")
    if not ways:
        return f"{text} Shorten the list, ask for plainer things, or accept a lower chance."
    return f"{text} It would take {listed(ways, 'or')}."


def transfer_table(situation: Situation, what: str, moves: list[Transfer]) -> Table:
    rows = tuple((situation.names[a], situation.names[b], situation.rules.coins.show(n)) for a, b, n in moves)
    return Table(f"{what.capitalize()} to hand over", ("From", "To", "Amount"), rows)


def tradeoff_table(situation: Situation, offers: list[Tradeoff]) -> Table:
    rows = tuple(
        (
            f"{each.pick} (shown)" if each.is_shown else str(each.pick),
            percent(each.p_in_time),
            "" if each.p_money is None else percent(each.p_money),
            situation.rules.coins.estimate(each.mean_cost),
        )
        for each in offers
    )
    head = "Plan", "In time", lasting(situation.what).capitalize(), "Cost"
    return Table("Cheaper or surer plans", head, rows if rows[1:] else ())


def bargain_note(situation: Situation, offers: list[Tradeoff]) -> str:
    """Point out a plan that is much cheaper than the one shown, and very nearly as likely."""
    shown = next(each for each in offers if each.is_shown)
    for each in offers:
        if each.p_ready >= max(shown.p_ready - 0.02, 0.01) and each.mean_cost < 0.9 * shown.mean_cost:
            saving = situation.rules.coins.estimate(shown.mean_cost - each.mean_cost)
            return f"Plan {each.pick} is nearly as likely, and costs about {saving} less."
    return ""


def plan_facts(situation: Situation, found: Readiness, lines: list[PlanLine]) -> tuple[Figure, ...]:
    facts = [Figure("In time", percent(found.in_time_chance))]
    if found.money_chance is not None and found.money_chance < 0.99:
        facts.append(Figure(lasting(situation.what).capitalize(), percent(found.money_chance)))
    facts.append(Figure("Likely cost", situation.rules.coins.estimate(sum(line.mean_cost for line in lines))))
    if hours := sum(line.mean_hours for line in lines):
        facts.append(Figure("Work in all", show_hours(hours)))
    return tuple(facts)


def change_notes(situation: Situation) -> list[str]:
    """Return a sentence for each way in which starting the plan would change the kept list or its jobs."""
    kept = [line.want for line in situation.kept.lines] if situation.kept else []
    wanted, notes = [line.want for line in situation.lines], []
    gone = list(dict.fromkeys(want.name for want in kept if want not in wanted))
    still_named = {key(want.name) for want in wanted}
    if dropped := [name for name in gone if key(name) not in still_named]:
        notes.append(f"It replaces the party's wish list, which would lose {some(dropped)}.")
    if changed := [name for name in gone if key(name) in still_named]:
        notes.append(f"It changes what the wish list asks of {some(changed)}.")
    if situation.moved_from:
        notes.append(f"It moves the deadline from {situation.moved_from} to {situation.due_text}.")
    for job in situation.needless:
        fate = "It is taken off the queue." if job.queued else "The job goes on unless it is abandoned."
        notes.append(f"The list no longer needs {situation.names[job.owner]}'s {job.name}. {fate}")
    return notes


def who_does_what(lines: list[tuple[Want, PlanLine]]) -> list[str]:
    by_who: dict[str, list[str]] = {}
    for _, line in (pair for pair in lines if pair[1].how != "have"):
        by_who.setdefault(f"{line.who} makes" if line.who else "the party buys", []).append(line.name)
    return [
        f"{who} {listed(names) if len(names) < 4 else counted(len(names), 'thing')}"
        for who, names in by_who.items()
    ]


def caveats(situation: Situation, best: Outcome) -> list[str]:
    notes = []
    if situation.what != COIN:
        notes.append("Materials are not sold here, so whatever the party makes comes from its own stock.")
    if not situation.sells:
        notes.append("Nothing is sold here, so everything must be made.")
    for job, missing in situation.stores.stalled:
        owner = situation.names[job.owner]
        notes.append(f"{owner} is missing {missing} for {job.name}. This plan does not get those.")
    if situation.is_cut_short and best.plan:
        notes.append("The downtime ends before the deadline, so only its hours count.")
    got = {line.item for line in situation.kept.lines} if situation.kept else set()
    if owned := [n.want.name for n in situation.lines if n.item and n.item not in got]:
        names = some(list(dict.fromkeys(owned)))
        notes.append(f"What the party already has counts towards {names}. To get more, ask for more.")
    if best.bound and not best.is_optimal:
        notes.append(f"No plan can be more than {percent(1 - best.bound / best.cost)} cheaper.")
    return notes
