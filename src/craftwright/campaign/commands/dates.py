"""The command that names the months and sets the date."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from craftwright.campaign.commands.base import Command
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.view import View
from craftwright.core.dates import Dates, read_months
from craftwright.core.errors import Illegal, Malformed, about
from craftwright.core.model import Label
from craftwright.core.numbers import counted
from craftwright.engine.options import Option, given

_Lists = Annotated[
    tuple[Annotated[str, Field(max_length=20_000)], ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]
_MONTHS = Option("The months in order, each with its days, like “Thaw 30, Sowing 31”.", "LIST")


class EditCalendar(Command):
    """Name the months and set the date. This changes what the days are called, and no time passes."""

    verb, words = "edit-calendar", "calendar"
    examples = ['--months "Thaw 30, Sowing 31, Midsummer 1" --starts "12 Thaw 720"', '--today "3 Sowing"']
    months: Annotated[_Lists, _MONTHS] = ()
    starts: Annotated[Label | None, Option("The date of the campaign's first day.", "DATE")] = None
    today: Annotated[Label | None, Option("Or today's date, in a campaign under way.", "DATE")] = None
    numbered: Annotated[bool, Option("Forget the months, and go back to numbered days.")] = False

    def _dates(self, view: View) -> Dates:
        if self.numbered:
            if given(self, "months", "starts", "today"):
                raise Malformed("Numbered days have no months or dates.", "Leave one out.", "numbered")
            return Dates()
        if self.starts and self.today:
            raise Malformed("The starting date and today's date fix each other.", "Give only one.", "today")

        dates, date = view.settings.dates, self.starts or self.today
        with about("months"):
            months = read_months(self.months, view.rules.calendar.month_days) or dates.months
            if not months:
                raise Malformed("The months have no names yet.", "List them, like Thaw 30, Sowing 31.")
            if date is None:
                return dates.with_months(months)
        with about("starts" if self.starts else "today"):
            return dates.with_date(1 if self.starts else view.today, date, months)

    def apply(self, draft: Draft) -> None:
        dates = self._dates(draft)
        today = f"It is {dates.show(draft.today)}."
        if dates == draft.settings.dates:
            raise Illegal(f"That would change nothing. {today}", "Give other months, or another date.")
        draft.change(draft.settings, dates=dates)
        if dates.months:
            year = (
                f"The year has {counted(dates.year_days, 'day')}, in {counted(len(dates.months), 'month')}."
            )
            draft.note("edit", f"{today} {year}")
        else:
            draft.note("edit", f"{today} The days are numbered again.")
