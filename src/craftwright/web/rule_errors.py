"""Puts each mistake in edited rules beside the field that it concerns, in the editor's own words."""

from pydantic import ValidationError

from craftwright.core.errors import Refusal, quoted
from craftwright.core.model import Document
from craftwright.engine.rules import Rules
from craftwright.packs.faults import MISSING, Fault, faults_of
from craftwright.web.schema_form import Part


def mark_mistakes(form: Part, model: type[Rules], figures: Document) -> list[Part]:
    """Check the edited figures, set the `error` of each part that is at fault, and return those parts."""
    try:
        model.model_validate(figures)
    except ValidationError as error:
        for fault in faults_of(error, model, figures):
            part = _part_at_fault(form, fault)
            part.error = part.error or _in_plain_words(form, part, fault)
    return [part for part in form.walk() if part.error]


def mark_refusal(form: Part, refusal: Refusal) -> None:
    """Show a refusal beside its field, if it names one of this form's by its dotted key."""
    for part in form.walk():
        if part.is_field and ".".join(part.path) == refusal.field:
            part.error = str(refusal)


def _part_at_fault(form: Part, fault: Fault) -> Part:
    """Return the smallest part of the form that holds the fault, or the field in it that the fault names."""
    holders = [part for part in form.walk() if part.path == fault.place[: len(part.path)]]
    holder = holders[-1] if holders else form
    keys = fault.about_keys.keys if fault.about_keys else ()
    if fault.problem == MISSING:
        keys = ("kind",)
    return next(filter(None, (_field_called(holder, key) for key in keys)), holder)


def _field_called(holder: Part, key: str) -> Part | None:
    fields = [part for part in holder.walk() if part.is_field and part.path[-1] == key.rpartition(".")[2]]
    return min(fields, key=lambda part: len(part.path), default=None)


def _in_plain_words(form: Part, part: Part, fault: Fault) -> str:
    def label(key: str) -> str:
        field = _field_called(form, key)
        return quoted(field.label if field else key.replace("_", " "))

    within = fault.place[len(part.path) :] if part.is_field else ()
    if within and isinstance(within[0], int):
        where = f"{'Line' if part.control == 'lines' else 'Number'} {within[0] + 1}"
        return f"{', '.join([where, *map(str, within[1:])])}: {fault.message}"
    if part.is_field and not part.text.strip():
        return part.missing or ("Choose one." if part.control == "select" else "Fill this in.")
    if fault.about_keys:
        fault = fault._replace(problem=fault.about_keys.naming_keys(label))
    # The field shows what was typed, so the error need not quote it.
    return fault.problem if part.is_field else fault.message
