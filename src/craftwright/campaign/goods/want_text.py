"""Read one line of a wish list, whose count, price and conditions may come in any order."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from craftwright.core.errors import Malformed, quoted
from craftwright.core.model import Document
from craftwright.core.names import nearest
from craftwright.core.plurals import possible_singulars, singular

EXAMPLE = "Write it like: 2 x bow=60 (mint, make only, for Mira), or: dagger (quality 12)."

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNT_WORDS = {"a": 1, "an": 1} | {word: n for n, word in enumerate(_NUMBERS, 1)}
# In “10 foot pole” and “two handed axe”, the number describes the thing and does not count it.
_MEASURE = (
    r"(?:foot|feet|ft|inch|yard|metre|meter|lb|pound|oz|ounce|gallon|pint|quart|qt|man|person|handed)\b"
)
_TIMES = r"\d{1,6} ?[x×]|[x×] ?\d{1,6}"
_PLAIN_COUNT = rf"(?:\d{{1,12}}|{'|'.join(_COUNT_WORDS)})(?= (?![x×] |{_MEASURE}))"
_PRICE_IS_FOR = {"each": "each", "apiece": "each", "in all": "all", "in total": "all", "total": "all"}
_LOOSE_TAG = rf"mint|make[ -]only|quality ?\+?\d{{1,3}}|{'|'.join(_PRICE_IS_FOR)}"
# Each of these takes one part off an end of a line.
_PARTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<rest>.+?) ?\((?P<tags>[^()]*)\)",
        r"\((?P<tags>[^()]*)\) ?(?P<rest>.+)",
        rf"(?P<tags>{_TIMES}) (?P<rest>.+)",
        r"(?P<tags>\d{1,6}(?:x| ?×))(?P<rest>[^\d ].*)",
        rf"(?P<rest>.+?),? (?P<tags>{_TIMES}|{_LOOSE_TAG})",
        r"(?P<rest>.*\S)(?P<tags>× ?\d{1,6})",
        r"(?P<rest>.+?),? (?P<owner>for [^()]+)",
        rf"(?P<number>{_PLAIN_COUNT}) (?P<dozen>dozen )?(?:of )?(?P<rest>.+)",
        r"(?P<tags>mint) (?P<rest>.+)",
        r"(?P<gain>\+\d) (?P<rest>.+)",
        r"(?P<rest>.+?) ?(?P<gain>\+\d)",
    )
]
_HINTS = ("is_plural", "only_if_known")  # These guide the reading, and are no part of the want.
_QUOTED = re.compile(r'["“](.+)["”]')
_EASILY_MISTYPED = ["mint", "mint condition", "make only", "quality", "masterwork"]


def _tag(text: str) -> Document | None:
    lowered = text.lower()
    if lowered in ("make only", "make-only", "make"):
        return {"make_only": True}
    if lowered == "mint":
        return {"mint": True}
    if lowered in _PRICE_IS_FOR:
        return {"price_is_for": _PRICE_IS_FOR[lowered]}
    if re.fullmatch(_TIMES, lowered):
        return {"count": int(lowered.strip("x× "))}
    if quality := re.fullmatch(r"quality[ =]?(\+?\d{1,3})|(\+\d)( quality)?", lowered):
        return {"quality": quality[1] or quality[2]}
    return {"owner": text[4:]} if lowered.startswith("for ") else None


@dataclass(frozen=True)
class WantReader:
    """Splits a line into its parts. A name that `is_known` is never split, whatever it holds."""

    is_known: Callable[[str], bool]
    is_holder: Callable[[str], bool]

    def read(self, text: str) -> Document:
        """Return the line's `name`, and any other parts that it has.

        Those are `price` (as typed), `price_is_for` (“each” or “all”), `count`, `mint`, `quality`,
        `make_only`, `owner`, and `bracket` for a bracket that was taken to be part of an unlisted name.
        """
        # The sign in “(quality=12)” is not the one before a price.
        name, *price = re.split(r" ?=(?![^()]*\)) ?", " ".join(text.split()), maxsplit=1)
        fields: Document = {}
        if price:
            *_, (amount, fields) = self._readings(price[0], {}, is_price=True)
            self._check_brackets(amount, name, may_be_name=False)
            fields = fields | {"price": amount}
        fields = self._named(name, fields)
        if twice := fields.get("given_twice"):
            raise Malformed(f"{quoted(text)} gives the {twice} in two ways.", "Give it once.")
        if not fields["name"] or fields.get("count") == 0:
            raise Malformed(f"{quoted(text)} names nothing.", EXAMPLE)
        return fields

    def _named(self, text: str, after_price: Document) -> Document:
        readings = list(self._readings(text, after_price))
        for name, fields in readings:
            fields = {part: value for part, value in fields.items() if part not in _HINTS}
            if literal := _QUOTED.fullmatch(name):
                return fields | {"name": literal[1]}
            # Names match whatever their word order, so “50 × longbow” would match “Longbow 50”.
            if re.match(r"\d+ ?× ?\D|.*\D ?× ?\d+$", name):
                continue
            # With a price and no count, “arrows=20” is one purchase of arrows.
            may_be_plural = "count" in fields or "price" not in fields
            for spelling in [name, *(possible_singulars(name) if may_be_plural else ())]:
                if self.is_known(spelling):
                    return fields | {"name": spelling}
        # In an unlisted name, such as “sword +1”, the sign is part of what the thing is called.
        name, fields = [reading for reading in readings if "only_if_known" not in reading[1]][-1]
        if bracket := self._check_brackets(name, name, may_be_name="price" in fields):
            fields = fields | {"bracket": bracket}
        if fields.pop("is_plural", False):
            name = singular(name)
        return fields | {"name": name}

    def _readings(
        self, text: str, fields: Document, is_price: bool = False
    ) -> Iterator[tuple[str, Document]]:
        """Yield each way to take parts off the ends of a text, from the fewest parts to the most."""
        waiting, seen = [(text, fields)], {text}
        for rest, found in waiting:
            yield rest, found
            for pattern in _PARTS:
                match = pattern.fullmatch(rest)
                if not match or match["rest"] in seen or (is_price and match.start("rest")):
                    continue
                part = self._part(match.groupdict())
                if part is None or (is_price and "only_if_known" in part):
                    continue
                if clash := [name for name in part if found.get(name, part[name]) != part[name]]:
                    if "number" in match.groupdict():  # In “2 x 3 legged stool”, the 3 is part of the name.
                        continue
                    part["given_twice"] = clash[0].replace("price_is_for", "price")
                seen.add(match["rest"])
                waiting.append((match["rest"], found | part))

    def _part(self, groups: dict[str, str]) -> Document | None:
        if number := groups.get("number", "").lower():
            count = int(number) if number.isdecimal() else _COUNT_WORDS[number]
            count *= 12 if groups["dozen"] else 1
            return {"count": count, "is_plural": count > 1}
        if gain := groups.get("gain"):
            return {"quality": gain, "only_if_known": True}
        if owner := groups.get("owner"):
            return _tag(owner) if self.is_holder(owner[4:]) else None
        tags = [_tag(tag.strip()) for tag in groups["tags"].split(",")]
        if None in tags:
            return None
        return {part: value for tag in tags for part, value in (tag or {}).items()}

    @staticmethod
    def _check_brackets(text: str, name: str, may_be_name: bool) -> str:
        """Refuse a bracket that was not understood, or return it if it can be part of an unlisted name."""
        brackets: list[str] = re.findall(r"\(([^()]*)\)", text)
        for bracket in brackets:
            tags = [tag.strip() for tag in bracket.split(",")]
            is_meant_as_tag = any(_tag(tag) or nearest(tag, _EASILY_MISTYPED, cutoff=70) for tag in tags)
            if is_meant_as_tag or not may_be_name:
                thing = quoted(name.partition("(")[0].strip() or name)
                if unknown := [tag for tag in tags if _tag(tag) is None]:
                    raise Malformed(f"{quoted(unknown[0])} is not something to ask of {thing}.", EXAMPLE)
                raise Malformed(f"“({bracket})” must come before or after a whole name.", EXAMPLE)
        return brackets[0] if brackets else ""
