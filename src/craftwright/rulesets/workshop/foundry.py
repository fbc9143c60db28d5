"""Actors and items of the Foundry VTT system `sohl`."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from craftwright.core.errors import Ambiguous, Malformed, Refusal, TooLarge, quoted
from craftwright.core.files import MAX_FILES, MEGABYTE, File, PathLike, nests_deeper
from craftwright.core.model import Document, Exact, NewName, advice
from craftwright.core.names import key, printable
from craftwright.engine.findings import Actor, Findings, Gear, QualityMeans, some
from craftwright.rulesets.workshop.design import WorkshopPack
from craftwright.rulesets.workshop.rules.article import MAX_QUALITY, WorkshopArticle
from craftwright.rulesets.workshop.rules.expense import ByCoverage
from craftwright.rulesets.workshop.rules.skill_test import MAX_ML, ML

SYSTEM = "sohl"
MAX_BYTES = 10 * MEGABYTE
MAX_DEPTH = 40
MAX_GAIN = 5  # A masterwork has at most five rolls, and each adds at most 1 to its quality.

_COINS = ("pence", "gold crown", "gldcrwn")
_UNPAIRED = {place: place for place in ("skull", "jaw", "mouth", "nose", "neck")}
_UNPAIRED |= {"thrx": "thorax", "abdmn": "abdomen", "plvis": "pelvis"}
_PAIRED = {place: place for place in ("cheek", "ear", "hand", "knee", "calf", "foot")}
_PAIRED |= {"shld": "shoulder", "upa": "upper arm", "elb": "elbow", "fra": "forearm", "thgh": "thigh"}
_LOCATIONS = {f"{code}loc": place for code, place in _UNPAIRED.items()}
_LOCATIONS |= {f"{side}{code}loc": place for code, place in _PAIRED.items() for side in "lr"}
_SYSTEM_MARKS = ("_stats.systemId", "_stats.exportSource.systemId", "flags.exportSource.system")
_VERSION_MARKS = [f"{at}.systemVersion" for at in ("_stats", "_stats.exportSource", "flags.exportSource")]
_UPDATE = f"Open it in a current release of {SYSTEM}, and export it again."
Rating = Annotated[int, Field(ge=0, le=MAX_QUALITY)]


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


class _Facing(_Part):
    location: str


class _Locations(_Part):
    flexible: list[str] = []
    rigid: list[str] = []
    facing: list[_Facing] | None = None


class _System(_Part):
    shortcode: str | None = None
    quantity: int = Field(default=1, ge=0, le=10**9)
    value_base: Exact | None = None
    weight_base: Exact | None = None
    durability_base: Rating | None = None
    quality_base: Rating | None = None
    material: str | None = None
    locations: _Locations | None = None
    score_base: int | None = None
    mastery_level_base: ML | None = None
    init_skill_mult: Exact | None = None
    skill_base_formula: str | None = None
    parent_skill_code: str | None = None
    adopt_parent_mastery_level: bool | None = None


class _Item(_Part):
    id: str | None = Field(default=None, alias="_id")
    name: NewName
    type: str
    system: _System


class _Qualities:
    """Reads the Quality field of gear, which users fill in two ways.

    The game's guide says that 0 is standard, but the hint beside the field says 8 to 12. So a figure that no
    masterwork could gain is read only as the user says.
    """

    def __init__(self, means: QualityMeans | None) -> None:
        self._means = means
        self._doubtful: list[str] = []

    def gain(self, item: _Item) -> int:
        """Return how many points of quality the item has over a plain one."""
        stated = item.system.quality_base or 0
        if stated <= MAX_GAIN:
            return stated
        self._doubtful.append(f"{item.name} ({stated})")
        if self._means == "bonus":
            return stated
        if self._means == "whole":
            return stated - (item.system.durability_base or stated)
        return 0

    def check_answered(self) -> None:
        if self._doubtful and not self._means:
            cause = (
                f"The Quality in Foundry is more than a masterwork can gain: {some(self._doubtful)}. "
                "An ordinary item has 0 there."
            )
            remedy = (
                "Say what it means: “ordinary” (a plain item), “whole” (the item's whole quality) "
                "or “bonus” (added to its durability)."
            )
            raise Ambiguous(cause, remedy, "quality_means")


def read_documents(
    sources: Iterable[File | PathLike], pack: WorkshopPack, quality_means: QualityMeans | None = None
) -> Findings:
    reading, found, passed = Findings(), [], Counter[str]()
    qualities = _Qualities(quality_means)
    for source in _files(sources):
        file = File.read(source, MAX_BYTES)
        document = _parse(file)
        kind = "folder" if "system" not in document else str(document["type"])
        try:
            if kind == "entity":
                cause = f"It is an old kind of actor, which is not read. It is from {_release(document)}."
                raise Malformed(cause, _UPDATE)
            if kind == "being":
                reading.actors.append(_actor(document, pack, qualities))
            elif kind.endswith("gear"):
                for item in map(_Item.model_validate, _unpacked([document])):
                    if gain := qualities.gain(item):  # Its value is not the plain article's price.
                        passed["masterwork" if gain > 0 else "flawed"] += 1
                    else:
                        figures = _article_figures(item, pack, _release(document))
                        found.append((Path(file.name).name, WorkshopArticle.model_validate(figures)))
            else:
                passed[printable(kind[:30])] += 1
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, fault["loc"]))
            cause = f"{file.name}: {where} cannot be read. {advice(fault['msg'])}"
            raise Malformed(f"{cause} It is from {_release(document)}.", _UPDATE) from None
        except Refusal as refusal:
            reading.problems.append(f"{Path(file.name).name}: {refusal}")
    qualities.check_answered()
    reading.add_articles(found)
    reading.actors = list({(actor.id, key(actor.name)): actor for actor in reading.actors}.values())
    if twins := [name for name, n in Counter(key(actor.name) for actor in reading.actors).items() if n > 1]:
        reading.problems.append(f"Two actors are called {quoted(twins[0])}. Rename one in Foundry.")
        reading.actors = [actor for actor in reading.actors if key(actor.name) not in twins]
    if passed:
        reading.notes.append(f"Passed over: {some([f'{n} {kind}' for kind, n in passed.items()])} documents.")
    return reading


def _files(sources: Iterable[File | PathLike]) -> list[File | PathLike]:
    files: list[File | PathLike] = []
    for source in sources:
        if isinstance(source, File) or not Path(source).is_dir():
            files.append(source)
            continue
        visible = (path for path in Path(source).rglob("*.json") if not path.name.startswith("."))
        if not (inside := sorted(islice(visible, MAX_FILES + 1))):
            remedy = "Use Export Data in Foundry to write them."
            raise Malformed(f"The folder {source} holds no JSON files.", remedy)
        files += inside
    if len(files) > MAX_FILES:
        raise TooLarge(f"That is more than {MAX_FILES:,} files.", "Read them in parts.")
    return files


def _parse(file: File) -> dict[str, Any]:
    remedy = f"Use Export Data on an actor or item of the {SYSTEM} system."
    too_deep = TooLarge(f"{file.name} nests more than {MAX_DEPTH} deep.", remedy)
    try:
        document = json.loads(file.text())
    except ValueError as error:
        raise Malformed(f"{file.name} is not JSON, or is cut short: {error}.", remedy) from None
    except RecursionError:
        raise too_deep from None
    if nests_deeper(document, MAX_DEPTH):
        raise too_deep
    if not (isinstance(document, dict) and {"name", "type"} <= document.keys()):
        raise Malformed(f"{file.name} is not a Foundry actor or item.", remedy)
    system = next(filter(None, (_dig(document, path) for path in _SYSTEM_MARKS)), None)
    familiar = document["type"] == "being" or _dig(document, "system.shortcode") or "sorting" in document
    if system is None and not familiar:
        raise Malformed(f"{file.name} does not come from the {SYSTEM} system.", remedy)
    if system not in (None, SYSTEM):
        cause = f"{file.name} comes from the Foundry system {quoted(system)}, and only {SYSTEM} is read."
        raise Malformed(cause, remedy)
    if "system" not in document and (document["type"] == "being" or str(document["type"]).endswith("gear")):
        raise Malformed(f"{file.name} has none of its figures.", remedy)
    return document


def _dig(document: Any, path: str) -> Any:
    for step in path.split("."):
        document = document.get(step) if isinstance(document, dict) else None
    return document


def _unpacked(items: list[Any]) -> Iterator[Any]:
    """Yield the skills, attributes and gear among these items, and gear that old releases nest in them.

    Other kinds of item are skipped, so a fault in one of those does not stop the import.
    """
    for item in items:
        if re.search("^(skill|attribute)$|gear$", str(_dig(item, "type"))):
            yield item
        if isinstance(inside := _dig(item, "system.nestedItems"), list):
            yield from _unpacked([each for each in inside if str(_dig(each, "type")).endswith("gear")])


def _release(document: dict[str, Any]) -> str:
    version = next(filter(None, (_dig(document, path) for path in _VERSION_MARKS)), None)
    return f"{SYSTEM} {printable(str(version)[:20])}" if version else f"an unnamed release of {SYSTEM}"


def _article_figures(item: _Item, pack: WorkshopPack, release: str) -> Document:
    """Return the figures of the article that a Foundry item describes, with any that are already listed."""
    rules, system, known = pack.rules, item.system, pack.listed(item.name)
    stated = {"price": system.value_base, "quality": system.durability_base, "weight": system.weight_base}
    figures = {name: value for name, value in stated.items() if value is not None}
    trades = [name for name, trade in rules.trades.items() if isinstance(trade.expense, ByCoverage)]
    if item.type == "armorgear" and system.locations and trades:
        if system.locations.facing is None and known and known.trade:
            return dict(known) | figures  # Older releases do not say which cover is one-sided.
        covers = _covers(system.locations, release)
        worn = {"trade": trades[0], "material": system.material or None, "covers": covers}
        return {"name": item.name} | (known.wording if known else {}) | figures | worn
    if known and known.trade:
        # Foundry prices and weighs one arrow, and the catalogue a dozen.
        batch = {name: figures[name] * known.batch for name in figures.keys() & {"price", "weight"}}
        return dict(known) | figures | batch
    return {"name": item.name} | figures


def _covers(locations: _Locations, release: str) -> dict[str, Fraction]:
    one_sided = {facing.location for facing in locations.facing or ()}
    covers: dict[str, Fraction] = {}
    for code in dict.fromkeys(locations.flexible + locations.rigid):
        if not (place := _LOCATIONS.get(code)):
            cause = f"It covers {quoted(code)}, which is no body location that is read. It is from {release}."
            raise Malformed(cause, f"{_UPDATE} Or add it to the catalogue by hand.")
        covers[place] = covers.get(place, 0) + Fraction(1, 2 if code in one_sided else 1)
    return covers


class _Being(_Part):
    id: str | None = Field(default=None, alias="_id")
    name: NewName
    items: list[_Item] = Field(max_length=5_000)


def _actor(document: dict[str, Any], pack: WorkshopPack, qualities: _Qualities) -> Actor:
    items = document.get("items")
    if isinstance(items, list):
        items = list(_unpacked(items))
    actor, coin, gear = _Being.model_validate(document | {"items": items}), Fraction(0), []
    coin_ids, seen = [], Counter[str]()
    for n, item in enumerate(actor.items):
        system = item.system
        if not item.type.endswith("gear") or not system.quantity:
            continue
        is_coin = item.name.casefold() in (*_COINS, *pack.rules.coins.units) or system.shortcode in _COINS
        source = item.id or f"{item.name}/{sum(other.name == item.name for other in actor.items[:n])}"
        seen[source] += 1
        if seen[source] > 1:  # An id is unique only within its container.
            source = f"{source}/{seen[source]}"
        if item.type == "miscgear" and is_coin:
            coin_ids.append(source)
            coin += system.quantity * (system.value_base or 0)
        else:
            quality = system.durability_base and system.durability_base + qualities.gain(item)
            gear.append(Gear(source, item.name, system.quantity, system.value_base, quality))
    scores = {i.system.shortcode: i.system.score_base or 0 for i in actor.items if i.type == "attribute"}
    skills = [item for item in actor.items if item.type == "skill"]
    stored = {skill.system.shortcode: skill.system.mastery_level_base for skill in skills}
    levels = {skill.name: _mastery(skill.system, scores, stored) for skill in skills}
    return Actor(actor.id or key(actor.name), actor.name, coin, levels, tuple(gear), tuple(coin_ids))


def _mastery(skill: _System, scores: dict[str | None, int], stored: dict[str | None, int | None]) -> int:
    if skill.adopt_parent_mastery_level and (parent := stored.get(skill.parent_skill_code or "")) is not None:
        return parent
    if skill.mastery_level_base is not None:
        return skill.mastery_level_base
    codes = re.findall(r"(?:attr\.|@)(\w+)", skill.skill_base_formula or "")
    values = [scores.get(code, 0) for code in codes] or [0]
    if len(values) == 2:
        base = (sum(values) + (values[0] > values[1])) // 2
    else:
        base = (2 * sum(values) + len(values)) // (2 * len(values))
    return max(0, min(int(base * (skill.init_skill_mult or 0)), MAX_ML))
