"""Checking what a command did against its preview, using only what `status` and `items` show."""

from collections import Counter


def holdings(campaign):
    """Everyone's coin, materials, hours, items and jobs."""
    status = campaign.status(forecasts=False)
    holders = [*status.characters, status.stash]
    items = Counter()
    for item in campaign.items().items:
        items[item.owner_name, item.name] += item.count
    return {
        "coin": Counter({each.name: each.coin for each in holders}),
        "materials": Counter({each.name: each.materials for each in holders}),
        "hours": Counter({each.name: each.hours_worked for each in status.characters}),
        "items": items,
        "jobs": Counter((each.name, job.name) for each in status.characters for job in each.jobs),
    }


def _nonzero(changes):
    return {key: change for key, change in changes.items() if change}


def _promised(preview):
    items, jobs = Counter(), Counter()
    for item in preview.items:
        items[item.who, item.name] += item.count
    for job in preview.jobs:
        jobs[job.who, job.name] += job.count * {"starts": 1, "changes": 0, "ends": -1}[job.change]
    promised = {"coin": preview.coin, "materials": preview.materials, "hours": preview.hours}
    return {what: _nonzero(changes) for what, changes in (promised | {"items": items, "jobs": jobs}).items()}


def assert_as_previewed(preview, done, before, after):
    happened = {
        what: _nonzero(
            {key: after[what][key] - before[what][key] for key in before[what].keys() | after[what].keys()}
        )
        for what in before
    }
    assert done.proposed == bool(preview.needs)
    if done.proposed:
        assert not any(happened.values())
        return
    promised = _promised(preview)
    if not preview.dice_decide:
        assert happened == promised
        return
    # Only those who are named as working may see anything but what was promised.
    working = {*preview.most_hours, *(job.who for job in preview.jobs)}
    for what in ("coin", "materials", "hours"):
        for who in (happened[what].keys() | promised[what].keys()) - working:
            assert happened[what].get(who) == promised[what].get(who), (what, who)
    for who, hours in happened["hours"].items():
        certain, most = promised["hours"].get(who, 0), preview.most_hours.get(who, 0)
        assert certain <= hours and (most is None or hours <= certain + most), who
