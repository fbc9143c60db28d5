"""Everything that can be done to a campaign. People and things are given by name, number or id."""

from typing import Annotated, ClassVar

from pydantic import Field

from craftwright.core.model import Amount, Label, Remark, Request, Words
from craftwright.engine.choices import Choices
from craftwright.rulesets.hourly.rules.figures import Count, Stat
from craftwright.rulesets.workshop.design import Design
from craftwright.rulesets.workshop.rules.skill_test import MAX_ML, MAX_SHIFT, ML

Names = tuple[Label, ...] | list[Label]
Some = Annotated[int, Field(ge=1, le=100_000)]
Serial = Annotated[int, Field(ge=1, le=10**12)]
Points = Annotated[int, Field(ge=0, le=200)]
Modifier = Annotated[int, Field(ge=-MAX_ML, le=MAX_ML)]
Shift = Annotated[int, Field(ge=-MAX_SHIFT, le=MAX_SHIFT)]

VERBS: dict[str, type["Command"]] = {}


class Command(Request):
    verb: ClassVar[str]

    def __init_subclass__(cls, verb: str = "", **_: object) -> None:
        super().__init_subclass__()
        if verb:
            cls.verb, VERBS[verb] = verb, cls


class AddCharacter(Command, verb="add-character"):
    """Add a character: with EDU and DEX under the hourly rules, or skills under the workshop rules."""

    name: Label
    edu: Stat | None = None
    dex: Stat | None = None
    skills: dict[Label, ML] = {}
    coin: Amount = 0
    materials: Amount = 0
    real_dice: bool = False


class EditCharacter(Command, verb="edit-character"):
    """Rename a character, or change stats or skills. An ML of 0 removes a skill."""

    who: Label
    name: Label | None = None
    edu: Stat | None = None
    dex: Stat | None = None
    skills: dict[Label, ML] = {}
    real_dice: bool | None = None
    reason: Remark = ""


class Adjust(Command, verb="adjust"):
    """The GM's word. `coin`, `materials` and `hours` are signed changes, like `+5 gp`; the rest are set."""

    who: Label
    reason: Label
    coin: Amount | None = None
    materials: Amount | None = None
    source: Label | None = Field(default=None, description="The source whose restricted materials change.")
    hours: Amount | None = Field(
        default=None, description="Hours spent on something else (+), or given back (-)."
    )
    slight: Count | None = None
    favour: Count | None = None
    tools_damaged: bool | None = None


class Hire(Command, verb="hire"):
    """Hire an assistant, a smith or a crew. Whoever they work for pays `wage` a day for each."""

    name: Label
    ml: Annotated[ML, Field(ge=1)]
    wage: Amount
    count: Some = 1


class EditHireling(Command, verb="edit-hireling"):
    """Change a hireling's name, ML or wage."""

    hireling: Label
    name: Label | None = None
    ml: Annotated[ML, Field(ge=1)] | None = None
    wage: Amount | None = None


class AddWorkshop(Command, verb="add-workshop"):
    """Add a workshop. Each kind is a skill or a trade that it is fitted for."""

    name: Label
    stars: int
    kinds: Names = ()


class EditWorkshop(Command, verb="edit-workshop"):
    """Change a workshop. New stars count for every test not yet made."""

    workshop: Label
    name: Label | None = None
    stars: int | None = None
    kinds: Names | None = None


class AddSource(Command, verb="add-source"):
    """Add a natural source of materials. If it lists what it suits, they serve only such items."""

    name: Label
    suits: Names = ()
    in_community: bool = False


class EditSource(Command, verb="edit-source"):
    """Change a source. What it suits also governs the materials already gathered."""

    source: Label
    name: Label | None = None
    suits: Names | None = None
    in_community: bool | None = None


class Remove(Command, verb="remove"):
    """Retire one character, hireling, workshop or source. The log keeps them."""

    character: Label | None = None
    hireling: Label | None = None
    workshop: Label | None = None
    source: Label | None = None


class Configure(Command, verb="configure"):
    """Change the campaign's name, whether tests stop for Fate, and whether players must use virtual dice."""

    name: Label | None = None
    fate: bool | None = None
    virtual_only: bool | None = None


class OpenDowntime(Command, verb="open-downtime"):
    """Open so many days of downtime. Every workshop is at hand unless some are named."""

    days: Amount
    place: Remark = ""
    friendly: bool = False
    tools: bool = False
    workshops: Names | None = None


class CloseDowntime(Command, verb="close-downtime"):
    """Close the downtime. Unused hours are lost."""


class PassTime(Command, verb="pass-time"):
    """Move the calendar on by days in which no one works."""

    days: Amount


class SetArticle(Command, verb="set-article"):
    """Put an article in the campaign's catalogue, or change or complete a listed one."""

    name: Label
    design: Design = Field(default_factory=Design)


class AddItem(Command, verb="add-item"):
    """Give someone an item for nothing: loot, or what they began with."""

    who: Label
    name: Label
    count: Some | None = None
    value: Amount | None = None
    conditions: Words = ()
    quality: Points | None = None
    reason: Remark = ""


class EditItem(Command, verb="edit-item"):
    """The GM's word on an item."""

    item: Label
    name: Label | None = None
    value: Amount | None = None
    conditions: Words | None = None
    quality: Points | None = None
    lost: Points | None = None
    remove: bool = False
    reason: Remark = ""


class Buy(Command, verb="buy"):
    """Buy an item, at its listed price unless `price` gives the whole sum."""

    who: Label
    name: Label
    count: Some | None = None
    price: Amount | None = None


class BuyMaterials(Command, verb="buy-materials"):
    """Buy raw materials."""

    who: Label
    amount: Amount


class Sell(Command, verb="sell"):
    """Sell an item, or part of a batch, for an agreed price."""

    who: Label
    item: Label
    price: Amount
    count: Some | None = None


class Give(Command, verb="give"):
    """Hand coin, materials or an item to another character or the stash."""

    who: Label
    to: Label
    coin: Amount | None = None
    materials: Amount | None = None
    item: Label | None = None
    count: Some | None = None


class Use(Command, verb="use"):
    """Use an item, which ends Mint. With `count`, use up that many."""

    who: Label
    item: Label
    count: Some | None = None


class Damage(Command, verb="damage"):
    """Damage an item: by a condition under the hourly rules, or by points of quality
    under the workshop rules.
    """

    who: Label
    item: Label
    condition: Label | None = None
    points: Annotated[Points, Field(ge=1)] | None = None


class Mend(Command, verb="mend"):
    """Pay someone else to make an item whole."""

    who: Label
    item: Label
    price: Amount


class Begin(Command):
    who: Label
    choices: Choices = Field(default_factory=Choices)


class AtBench(Begin):
    workshop: Label | None = Field(default=None, description="If left out, the best suitable one at hand.")
    stars: int | None = Field(default=None, description="For a borrowed workshop that is not on record.")
    assistants: Names = ()
    proxies: dict[Label, Label] = Field(default={}, description="Who supplies each secondary skill.")
    modifier: Modifier = 0
    shift: Shift = 0
    fate: bool = False


class Start(AtBench, verb="start"):
    """Start making something. A queued job, and all but the first of several, pay when their turn comes."""

    name: Label
    price: Amount | None = None
    count: Annotated[int, Field(ge=1, le=100)] = 1
    queue: bool = False
    design: Design = Field(default_factory=Design)
    crew: Names = ()
    smith: Label | None = Field(default=None, description="Whose ML stands for the supplier of an option.")
    take_mint: bool = True
    allow: Names = Field(default=(), description="Sources whose materials may serve, whatever they suit.")
    worked: Amount | None = Field(
        default=None, description="Hours already worked on paper. Those are taken as paid for."
    )
    done: Amount | None = Field(default=None, description="Work product already made on paper.")
    excelled: bool = Field(default=False, description="A complete success was rolled on paper.")
    marred: bool = False


class Gather(Begin, verb="gather"):
    """Start gathering materials from a source for so many hours."""

    source: Label
    hours: Amount


class Salvage(Begin, verb="salvage"):
    """Mark an item for salvage, which destroys it, and start recovering its materials."""

    item: Label


class Repair(AtBench, verb="repair"):
    """Start repairing an item, in the field or in a workshop."""

    item: Label
    field: bool = False


class EditJob(Command, verb="edit-job"):
    """Put a job first, change its standing choices or its workshop, or let the GM adjust it."""

    job: Label
    first: bool = False
    choices: Choices | None = None
    workshop: Label | None = None
    take_mint: bool | None = None
    allow: Names = ()
    modifier: Modifier | None = None
    shift: Shift | None = None
    done: Amount | None = None
    worked: Amount | None = None
    owed: Amount | None = None
    reason: Remark = ""


class Leave(Command, verb="leave"):
    """An assistant leaves a job before its test, and the bonus goes too."""

    who: Label
    job: Label


class Abandon(Command, verb="abandon"):
    """Give up a job. Nothing is refunded."""

    job: Label


class Work(Command, verb="work"):
    """Work through a crafter's jobs, or the whole party's: for so many hours, or as long as there are any."""

    who: Label | None = None
    hours: Amount | None = None
    job: Label | None = None
    choices: Choices = Field(default_factory=Choices)
    buy: bool | None = Field(
        default=None, description="Buy materials as needed. By default, in a friendly downtime."
    )
    dice: Words = Field(default=(), description="The faces of real dice, in order.")
    outcomes: Words = ()
    real: bool | None = Field(
        default=None, description="Stop and ask for each roll. By default, as the character prefers."
    )
    seed: int | None = None
    hold_dice: bool = Field(
        default=False, description="Keep unused faces for after a question, instead of refusing them."
    )


class Answer(Command, verb="answer"):
    """Give the dice or the choice that a job waits for, and carry on.

    `virtual` rolls for you; `best` chooses.
    """

    who: Label
    answer: Words = ()
    always: bool = Field(default=False, description="Make this the job's standing choice.")
    prompt: str | None = Field(
        default=None, description="The prompt's id. If it has moved on, the answer is refused."
    )


class Correct(Command, verb="correct"):
    """Correct a mistyped roll, and work the command that held it again with the same other dice."""

    who: Label
    dice: Words
    roll: Serial | None = Field(
        default=None, description="The roll's number in the log. By default, the latest typed one."
    )


class Undo(Command, verb="undo"):
    """Take back the last command, or an earlier one by its number in the log."""

    command: Serial | None = None


class Redo(Command, verb="redo"):
    """Put an undone command back, with the same dice."""

    command: Serial | None = None


class Approve(Command, verb="approve"):
    """Agree to a proposal. It is carried out once everyone concerned has."""

    proposal: Label
    price: Amount | None = Field(default=None, description="The GM's price, in place of the one proposed.")


class Decline(Command, verb="decline"):
    """Turn a proposal down, or withdraw your own."""

    proposal: Label
