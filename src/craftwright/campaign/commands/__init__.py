"""Everything that can be done to a campaign, by subject. Each command is a class with an `apply` method.

People and things are given by name, number or id. A ruleset extends each class named `Base…`.
"""

from craftwright.campaign.commands import (
    base,
    correct,
    goods,
    history,
    jobs,
    outfit,
    proposals,
    rules,
    sharing,
    time,
    towns,
    work,
)

SHARED_COMMANDS: tuple[type[base.Command], ...] = (
    goods.Sell,
    goods.NoteItem,
    sharing.Share,
    towns.SetMarket,
    time.ExtendDowntime,
    time.CloseDowntime,
    time.PassTime,
    towns.Travel,
    time.EditCalendar,
    jobs.Abandon,
    work.Answer,
    history.Undo,
    history.Redo,
    correct.Correct,
    proposals.Approve,
    proposals.Decline,
    proposals.Dismiss,
    outfit.StartPlan,
    outfit.DropWishes,
    outfit.AddSet,
    rules.SetRecipe,
    rules.Adopt,
    rules.Import,
    rules.Prune,
)
"""The commands that every ruleset takes as they are."""
