"""What a user can say about files that are to be read."""

from typing import Annotated, Literal

from craftwright.core.model import Label, Remark, Request
from craftwright.engine.findings import QualityMeans
from craftwright.engine.options import Entries, Names, Option, pairs_like

SkipUnclear = Annotated[bool, Option("Leave out what is unclear, and take the rest.")]
HighQuality = Annotated[
    QualityMeans | None,
    Option(
        "What a Quality above 5 in Foundry means: an ordinary item, its whole quality, or a bonus.",
        "ordinary|whole|bonus",
    ),
]
KEEP = Option(
    "Which figure is right, if it changed both in Foundry and here: sheet, here, both or FIGURE=sheet.",
    "sheet|here|both",
)
NAMESAKES = Option(
    "Whether a Foundry actor is the character who has their name: NAME=same or NAME=other.",
    "NAME=same",
    "--namesake",
)
_COLUMNS = Option(
    "What a column holds, such as 3=price, Notes=ignore or Bronze=5cp. For table 2, write 2:3=price.",
    "COLUMN=ROLE",
    "--column",
)
_TABLE_COINS = Option("The coin of one table's bare numbers, such as 2=gp.", "TABLE=COIN", "--table-coin")


class ListOptions(Request):
    """How to read a price list."""

    skip_unclear: SkipUnclear = False
    coin: Annotated[Remark | None, Option("The coin that bare numbers are in.", "COIN")] = None
    name_column: Annotated[Remark | None, Option("The column that holds the names.", "HEADING")] = None
    price_column: Annotated[Remark | None, Option("The column that holds the prices.", "HEADING")] = None
    columns: Annotated[Names, _COLUMNS] = ()
    table_coins: Annotated[Names, _TABLE_COINS] = ()
    skip_tables: Annotated[
        Names, Option("Leave out the table with this number.", "TABLE", "--skip-table")
    ] = ()


class ImportOptions(ListOptions):
    """How to read price lists and Foundry files into a campaign."""

    quality_means: HighQuality = None
    namesakes: Annotated[dict[Label, Literal["same", "other"]], pairs_like("Brand=same"), NAMESAKES] = {}
    keep: Annotated[Entries, KEEP] = ()
