"""Short ways to play a workshop campaign.

In the `workshop` fixture, Brand has £1 and makes a dagger at EML 72 and Index 7. A dagger takes 35 h and 3d,
and is tested after 24½ h. It has quality 11 and sells for 2s.
"""

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import character


def work(campaign, name="Brand", fast=0, **fields):
    return campaign.do(c.Work(who=name, choices=cw.Choices(fast=fast), **fields))


def why_not(campaign, command):
    """Return the whole message with which a command is refused."""
    with pytest.raises(cw.Refusal) as refused:
        campaign.do(command)
    return str(refused.value)


def person(campaign, name="Brand"):
    return character(campaign, name)


def house_rules(campaign, text):
    campaign.adopt(cw.File("house.toml", f'extends = "workshop"\n{text}'.encode()))


def add_crafter(campaign, name, coin=240, **skills):
    campaign.do(c.AddCharacter(name=name, skills=skills, coin=coin))


def add_builder(campaign, name="Odo", coin=2000):
    """Add someone with Index 7 in all that a small mill needs. It takes 10 h to design, 1,680 h and £4."""
    skills = ("masonry", "woodworking", "engineering", "milling", "mathematics")
    add_crafter(campaign, name, coin, **dict.fromkeys(skills, 70))
