"""A difference between a character here and their sheet in another program."""

from craftwright.core.model import Model


class SheetChange(Model):
    """One thing to change on a sheet, from `was` to `now`. For gear to be added, `was` is None."""

    what: str
    was: str | None
    now: str
    details: str = ""

    @property
    def instruction(self) -> str:
        details = f" ({self.details})" if self.details else ""
        if self.was is None:
            return f"Add {self.now} × {self.what}{details}."
        return f"{self.what}: change {self.was} to {self.now}{details}."
