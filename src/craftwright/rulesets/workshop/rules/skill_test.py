"""The Success Value test: from a crafter's skills to an EML, and from a roll to an SV."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import ceil, comb
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field, field_validator

from craftwright.core.card import Figure
from craftwright.core.errors import Illegal, listed, quoted
from craftwright.core.model import Label, Request, checked
from craftwright.core.names import key, nearest
from craftwright.core.needs import Roll
from craftwright.core.numbers import counted, show
from craftwright.core.signs import unsigned
from craftwright.rulesets.workshop.rules.article import Skills
from craftwright.rulesets.workshop.rules.figures import LEVELS, Level, TestRules

MAX_ML = 300
MAX_SHIFT = 10
ML = Annotated[int, Field(ge=0, le=MAX_ML), BeforeValidator(checked(unsigned))]
Throws = list[tuple[tuple[int, ...], float]]
LEVEL_NAMES = {
    "CF": "critical failure",
    "MF": "marginal failure",
    "MS": "marginal success",
    "CS": "critical success",
}


class Gang(Request):
    """Part of a crew. With no ML of its own, it works at the crafter's."""

    count: int = Field(ge=1, le=100_000)
    ml: Annotated[int, Field(ge=1, le=MAX_ML)] | None = None


class Hands(Request):
    """The skills, helpers and workshop behind a test. `proxies` are secondaries that others supply."""

    skills: dict[Label, ML] = {}
    proxies: dict[Label, ML] = {}
    assistants: tuple[ML, ...] = ()
    crew: tuple[Gang, ...] = ()
    designer: dict[Label, ML] = {}  # The skills of whoever draws the design, if not the crafter.
    stars: int | None = None
    modifier: int = Field(default=0, ge=-MAX_ML, le=MAX_ML)
    shift: int = Field(default=0, ge=-MAX_SHIFT, le=MAX_SHIFT)
    fate: bool = False

    @field_validator("skills", "proxies", "designer")
    @classmethod
    def _each_once(cls, skills: dict[str, int]) -> dict[str, int]:
        if len({key(name) for name in skills}) < len(skills):
            raise ValueError("One skill is given twice. Give each once.")
        return skills

    def ml(self, skill: str) -> int:
        return mastery(self.skills, skill)

    def secondary(self, skill: str) -> int:
        return mastery(self.proxies, skill) or self.ml(skill)

    def lacks(self, test: Skills) -> list[str]:
        missing = [] if self.ml(test.tested) else [test.tested]
        return missing + [skill for skill in test.secondaries if not self.secondary(skill)]

    @property
    def workers(self) -> int:
        return sum(gang.count for gang in self.crew) or 1

    def crew_average(self, own: int) -> int:
        return sum(gang.count * (gang.ml or own) for gang in self.crew) // self.workers if self.crew else own


def mastery(skills: Mapping[str, int], skill: str) -> int:
    wanted = key(skill)
    return next((ml for name, ml in skills.items() if key(name) == wanted), 0)


class Reading(NamedTuple):
    """A roll read as a level and a Success Value."""

    roll: int
    level: Level
    sv: int
    working: tuple[Figure, Figure]

    @property
    def level_name(self) -> str:
        return LEVEL_NAMES[self.level]


@dataclass(frozen=True)
class Target:
    """A test that is ready to roll."""

    rules: TestRules
    index: int
    eml: int
    working: Figure
    _readings: dict[object, Reading] = field(default_factory=dict, compare=False, repr=False)

    def level(self, roll: int) -> Level:
        critical = roll % self.rules.critical_every == 0
        if roll <= self.eml:
            return "CS" if critical else "MS"
        return "CF" if critical else "MF"

    def throws(self) -> Throws:
        """Return one example roll for each level of success, with that level's chance."""
        levels: dict[str, list[int]] = {}
        for face in range(1, self.rules.die + 1):
            levels.setdefault(self.level(face), []).append(face)
        return [((faces[0],), len(faces) / self.rules.die) for faces in levels.values()]

    def read(self, roll: int, shift: int = 0, bonus: tuple[int, str] = (0, ""), penalty: int = 0) -> Reading:
        """Turn a roll into a level and an SV. The result is cached, as the odds repeat a few rolls."""
        if kept := self._readings.get(asked := (roll, shift, bonus, penalty)):
            return kept
        rolled = self.level(roll)
        step = LEVELS.index(rolled) + shift
        held = max(0, min(step, len(LEVELS) - 1))
        level = LEVELS[held]
        terms = [
            (getattr(self.rules.values, level), LEVEL_NAMES[level]),
            ((step - held) * self.rules.past_critical, f"shifted past {level}"),
            (-penalty if level == "CF" else 0, "in this trade"),
            bonus,
        ]
        sv = self.index + sum(amount for amount, _ in terms)
        verdict = f"{LEVEL_NAMES[rolled]} against {self.eml}"
        if shift:
            verdict += f", shifted {counted(abs(shift), 'step')} {'up' if shift > 0 else 'down'}"
        how = _sum(f"Index {self.index}", terms)
        working = Figure("Roll", str(roll), verdict), Figure("SV", show(sv), how)
        return self._readings.setdefault(asked, Reading(roll, level, sv, working))


def success_throws(roll: Roll, target: int) -> Throws:
    """Return one example roll for each possible number of dice at or under `target`, with its chance."""
    hits, n = min(target, roll.sides), roll.count
    counts = {k: comb(n, k) * hits**k * (roll.sides - hits) ** (n - k) for k in range(n + 1)}
    return [((1,) * k + (roll.sides,) * (n - k), ways / roll.sides**n) for k, ways in counts.items() if ways]


def target_for(rules: TestRules, test: Skills, hands: Hands, ml_change: int = 0) -> Target:
    """Work out the EML and Index for a test, or refuse it if a skill is lacking."""
    own = hands.crew_average(hands.ml(test.tested))
    ml = max(own + ml_change, 0)
    crewed = bool(hands.crew) and all(gang.ml for gang in hands.crew)
    if missing := [skill for skill in hands.lacks(test) if not (crewed and skill == test.tested)]:
        raise _lacking(test, hands, missing)
    indexes = [(skill, hands.secondary(skill) // rules.index_step) for skill in test.secondaries]
    terms = [(rules.secondary_step * (index - rules.secondary_par), skill) for skill, index in indexes]
    terms += [(_assistance(rules, test, ml, hands.assistants), "help"), (hands.modifier, "modifier")]
    raw = ml + sum(amount for amount, _ in terms)
    eml = max(rules.lowest, min(raw, rules.highest))
    working = _sum(f"{own} crew average" if hands.crew else str(own), [(ml - own, "to the ML"), *terms])
    if working == str(eml):
        working += f" {test.tested}"
    if eml != raw:
        working += f", held within {rules.lowest}–{rules.highest}"
    return Target(rules, ml // rules.index_step, eml, Figure("EML", str(eml), working))


def least_to_assist(rules: TestRules, ml: int) -> int:
    """Return the lowest ML that can assist a crafter who has `ml`."""
    return max(1, ceil(ml * rules.assistant_share))


def _assistance(rules: TestRules, test: Skills, ml: int, assistants: tuple[int, ...]) -> int:
    if len(assistants) > rules.assistants:
        cause = f"At most {rules.assistants} may assist, not {len(assistants)}."
        raise Illegal(cause, "Keep the best of them.", "assistants")
    least = least_to_assist(rules, ml)
    if weak := [assistant for assistant in assistants if assistant < least]:
        cause = f"An assistant with {test.tested} {weak[0]} is not qualified to help a crafter with {ml}."
        raise Illegal(cause, f"An assistant needs at least ML {least}.", "assistants")
    return min(sum(assistant // rules.index_step for assistant in assistants), rules.assistance)


def _lacking(test: Skills, hands: Hands, missing: list[str]) -> Illegal:
    proxy = "" if missing == [test.tested] else ", or have someone else supply a secondary skill as a proxy"
    remedy = f"Give the crafter's ML in {'it' if len(missing) == 1 else 'each'}{proxy}."
    named = {key(skill) for skill in test.every}
    spare = [name for name in hands.skills if key(name) not in named]
    if typos := [(skill, close[0]) for skill in missing if (close := nearest(skill, spare, cutoff=85))]:
        remedy = f"Did {quoted(typos[0][1])} mean {typos[0][0]}? {remedy}"
    return Illegal(f"The test is {test}, and the crafter lacks {listed(missing)}.", remedy, "skills")


def _sum(start: str, terms: list[tuple[int, str]]) -> str:
    return " ".join([start, *(f"{'+' if n > 0 else '−'} {abs(n)} {why}" for n, why in terms if n)])
