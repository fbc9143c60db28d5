"""Choosing faults at random, with Cosmic Ray's operators, and putting one into the running program."""

import ast
import gc
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from types import CodeType, FunctionType
from typing import NamedTuple

import parso
from cosmic_ray.ast import ast_nodes
from cosmic_ray.mutating import mutate_code
from cosmic_ray.operators.provider import OperatorProvider

from mutation.lines import SOURCE

# Each area's share of a sample, and its files.
AREAS = {
    "rules": (0.3, ["rulesets/*/rules/*.py"]),
    "campaign": (0.4, ["campaign/**/*.py", "rulesets/*/campaign/*.py"]),
    "planner": (0.15, ["planner/*.py"]),
    "access": (
        0.15,
        ["app/access.py", "app/running.py", "app/server/seats.py", "web/guard.py", "web/acting_seat.py"],
    ),
}
# Slips that a person might make. The rest, such as `a + b` to `a << b`, mostly crash and flatter the score.
_LIKELY = re.compile(
    r"ReplaceBinaryOperator_(Add_Sub|Sub_Add|Mul_Div|Div_Mul|FloorDiv_(Div|Mul)|Mod_FloorDiv|BitAnd_BitOr)"
    r"|ReplaceComparisonOperator_((Eq|NotEq|Lt|LtE|Gt|GtE)_(Eq|NotEq|Lt|LtE|Gt|GtE)|Is_IsNot|IsNot_Is)"
    r"|ReplaceUnaryOperator_Delete_(Not|USub)|AddNot|Replace\w+With\w+|NumberReplacer|ZeroIterationForLoop"
)
OPERATORS = {name: OperatorProvider()[name]() for name in OperatorProvider() if _LIKELY.fullmatch(name)}


class Fault(NamedTuple):
    area: str
    file: str
    line: int
    operator: str
    occurrence: int

    def source(self) -> str:
        """Return the whole file, with this fault in it."""
        text = (SOURCE / self.file).read_text(encoding="utf-8")
        return mutate_code(text, OPERATORS[self.operator], self.occurrence)


def _places(area: str, file: str) -> list[list[Fault]]:
    """Return the faults that can be made at each place inside a file's functions."""
    text, places = (SOURCE / file).read_text(encoding="utf-8"), defaultdict(list)
    functions = [
        n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    inside = {line for each in functions for line in range(each.body[0].lineno, each.end_lineno + 1)}
    nodes = list(ast_nodes(parso.parse(text)))
    for name, operator in OPERATORS.items():
        spans = (span for node in nodes for span in operator.mutation_positions(node))
        for occurrence, span in enumerate(spans):
            if (line := span[0][0]) in inside:
                places[span].append(Fault(area, file, line, name, occurrence))
    return list(places.values())


def _compiles(fault: Fault) -> bool:
    try:
        ast.parse(fault.source())
    except SyntaxError:
        return False
    return True


def sample(seed: int, count: int) -> list[Fault]:
    """Choose places at random within each area, and one fault at each place."""
    chance, faults = random.Random(seed), []
    for area, (share, patterns) in AREAS.items():
        files = sorted(str(path.relative_to(SOURCE)) for each in patterns for path in SOURCE.glob(each))
        places = [place for file in files for place in _places(area, file)]
        chance.shuffle(places)
        faults += islice(filter(_compiles, map(chance.choice, places)), round(share * count))
    return faults


def _codes_within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes_within(constant)


def loaded_functions() -> list[FunctionType]:
    """Return every function of the source that this process has loaded."""
    functions = (thing for thing in gc.get_objects() if type(thing) is FunctionType)
    return [each for each in functions if each.__code__.co_filename.startswith(str(SOURCE))]


def inject(fault: Fault, functions: list[FunctionType]) -> None:
    """Give the functions of the fault's file their faulty code. No file is changed."""
    path = str(SOURCE / fault.file)
    faulty = {
        (c.co_qualname, c.co_firstlineno): c for c in _codes_within(compile(fault.source(), path, "exec"))
    }
    for function in functions:
        if (code := function.__code__).co_filename == path:
            new = faulty[code.co_qualname, code.co_firstlineno]
            if new.co_freevars == code.co_freevars:  # Two lambdas on one line have the same key.
                function.__code__ = new
