"""What the workshop rules add to the reports of items, characters, the campaign and its towns."""

from craftwright.campaign.state.view import View
from craftwright.core.card import Table
from craftwright.core.errors import listed
from craftwright.core.model import Document, fields_named
from craftwright.core.numbers import counted, signed
from craftwright.rulesets.workshop.campaign.actors import sheet_entries
from craftwright.rulesets.workshop.campaign.potency import effect_facts, effect_state
from craftwright.rulesets.workshop.campaign.records import (
    Hireling,
    Workshop,
    WorkshopCharacter,
    WorkshopItem,
    WorkshopSettings,
)
from craftwright.rulesets.workshop.rules.wording import description, is_ordinary


def item_facts(view: View, item: WorkshopItem) -> Document:
    state, quality = [str(item.grade or "")], item.quality_now
    changes = item.quality_change, item.modifier, item.complexity
    remarks: tuple[str, ...] = ()
    if item.grade == "masterwork" and is_ordinary(view.rules, item.article, *changes):
        state, remarks = ["sound"], ("Its maker earned diamonds, but they did not improve it.",)
    trade = view.rules.trade_for(item.article)
    if item.grade == "flawed" and trade and view.rules.ladder_of(trade).flaw.kind == "poor":
        state = ["came to nothing" if item.value == 0 else "poor"]
    if quality is not None:
        state.append(f"quality {quality}" + (f" of {item.quality}" if item.lost else ""))
    else:
        state += [f"{signed(item.quality_change)} quality"] if item.quality_change else []
        state += [f"{counted(item.lost, 'point')} lost"] if item.lost else []
    if item.complexity:
        state.append(f"Complexity {item.complexity}")
    elif item.measure:
        state.append(item.measure.show(item.modifier))
    state += effect_state(view, item)
    facts = fields_named(item, "lost", "modifier", "complexity")
    facts |= effect_facts(view, item)
    if item.keeps:
        facts["keeps_until"] = until = item.day + item.keeps
        keeps = "kept" if item.is_past_its_date(view.day_of(item.owner)) else "keeps"
        state.append(f"{keeps} until {view.date(until)}")
    facts |= {"quality": quality, "quality_as_made": item.quality}
    facts |= {"sheet": sheet_entries(item), "remarks": remarks}
    described = description(view.rules, item.article, item.options) if item.article else ""
    return facts | {"description": described, "state": ", ".join(filter(None, [described, *state]))}


def character_facts(character: WorkshopCharacter) -> Document:
    best = [f"{name} {ml}" for name, ml in sorted(character.skills.items(), key=lambda skill: -skill[1])]
    shown = [*best[:4], f"{len(best) - 4} more"] if best[4:] else best
    return {"skills": character.skills, "abilities": ", ".join(shown), "marks": []}


def campaign_facts(view: View) -> tuple[Document, list[Table]]:
    shops, hired, coins = view.here(Workshop), view.all(Hireling), view.rules.coins
    fate = view.get(WorkshopSettings, WorkshopSettings.kind).fate
    rent = ["Rent a day"] if any(w.rent for w in shops) else []
    shop_rows = tuple(
        (w.name, str(w.stars), listed(w.kinds) or "general", *(coins.show(w.rent) for _ in rent))
        for w in shops
    )
    hired_rows = tuple((h.name, str(h.ml), str(h.count), coins.show(h.wage)) for h in hired)
    facts = {"workshops": shops, "workshops_elsewhere": view.elsewhere(Workshop)}
    return facts | {"hirelings": hired, "fate": fate}, [
        Table("Workshops", ("Name", "Stars", "Kind", *rent), shop_rows),
        Table("Hirelings", ("Name", "ML", "Count", "Wage a day"), hired_rows),
    ]


def amenities(view: View) -> list[Table]:
    """Return the workshops where the party is, best first, and the help that has been hired."""
    coins, shops, hired = view.rules.coins, [], []
    for shop in sorted(view.here(Workshop), key=lambda shop: -shop.stars):
        rent = f"{coins.show(shop.rent)} a day" if shop.rent else "free"
        if not view.is_at_hand(shop.id):
            rent = "not open to you in this downtime"
        shops.append((shop.name, counted(shop.stars, "star"), rent, listed(shop.kinds) or "general work"))
    for hireling in view.all(Hireling):
        name, wage = hireling.name, f"{coins.show(hireling.wage)} a day"
        if hireling.count > 1:
            name, wage = f"{name} ({hireling.count:,} people)", f"{wage} each"
        hired.append((name, f"ML {hireling.ml}", wage))
    return [
        Table("Workshops", ("Name", "Quality", "Rent", "For"), tuple(shops)),
        Table("Hired help", ("Name", "Skill", "Wage"), tuple(hired)),
    ]
