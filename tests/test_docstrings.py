"""Everything that the library exports says what it takes and returns, and its examples run."""

import doctest
import inspect
import re

import pytest

import craftwright as cw

EXPORTS = {name: getattr(cw, name) for name in cw.__all__ if name != "commands"}
CLASSES = {name: export for name, export in EXPORTS.items() if inspect.isclass(export)}
ENTRY_POINTS = ["Campaign", "advise", "dump_job", "forecast", "hourly_craft", "play", "workshop_craft"]


def public_functions():
    """Yield the name and function of each exported function, and of each exported class's own methods."""
    yield from ((name, export) for name, export in EXPORTS.items() if name not in CLASSES)
    for class_name, exported_class in CLASSES.items():
        for name in vars(exported_class):
            is_ours = not name.startswith(("_", "model_"))  # Names that begin `model_` are Pydantic's.
            member = getattr(exported_class, name, None) if is_ours else None
            if inspect.isfunction(member) or inspect.ismethod(member):
                yield f"{class_name}.{name}", member


def described_arguments(docstring):
    section = docstring.partition("\nArgs:\n")[2].partition("\n\n")[0]
    return re.findall(r"^    \**(\w+): \S", section, re.MULTILINE)


def test_every_exported_class_has_a_docstring_of_its_own():
    assert [name for name, export in CLASSES.items() if not export.__doc__] == []


def test_every_exported_function_describes_exactly_the_arguments_that_it_takes():
    taken, described = {}, {}
    for name, function in public_functions():
        taken[name] = [argument for argument in inspect.signature(function).parameters if argument != "self"]
        described[name] = described_arguments(inspect.getdoc(function) or "")
    assert taken["Campaign.do"] == ["command", "request_id", "terms"]
    assert described == taken


def test_every_exported_function_says_what_it_returns():
    silent = [
        name
        for name, function in public_functions()
        if inspect.signature(function).return_annotation is not None
        and not re.search(r"\AReturn |^(Returns|Yields):$", inspect.getdoc(function) or "", re.MULTILINE)
    ]
    assert silent == []


@pytest.mark.parametrize(
    "name", sorted({*ENTRY_POINTS, *(name for name in EXPORTS if ">>>" in (EXPORTS[name].__doc__ or ""))})
)
def test_the_example_in_a_docstring_gives_what_is_shown(name):
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(EXPORTS[name]), {"cw": cw}, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert (failed, tried > 0) == (0, True)
