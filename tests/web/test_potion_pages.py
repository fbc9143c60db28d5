"""Potions and pots on the pages."""

import craftwright as cw
from craftwright import commands as c
from tests.support import who
from tests.web.serving import client_for, hidden


def test_the_plan_page_starts_a_batch_of_the_size_and_purpose_given(workshop):
    workshop.do(c.AddCharacter(name="Ada", skills={"herblore": 64}))
    workshop.do(c.AddItem(who="Ada", name="mild herb", count=3))
    client = client_for(workshop)[0]
    asked = {"name": "Mild potion", "who": who(workshop, "Ada").id, "count": "2", "note": "Sleep"}
    page = client.get("/plan", params=asked).text
    assert page.count('name="count"') == 1 and "What it is for" in page
    client.post("/plan", data=hidden(page, "plan") | asked)
    workshop.do(c.Work(who="Ada", dice="41,4"))
    assert [(item.count, item.note) for item in workshop.items("Ada").items] == [(1, ""), (2, "Sleep")]


def test_a_pots_page_says_what_it_does_and_takes_a_real_die(workshop):
    workshop.do(c.AddItem(who="Brand", name="fire pot", count=2, effect=6))
    client = client_for(workshop)[0]
    page = client.get("/items/1").text
    assert "On 6 or less" in page
    assert "d4 + 2" in client.post("/items/1", data=hidden(page, "use") | {"count": "1", "dice": "7"}).text
    assert workshop.items("Brand").items[0].count == 1
    assert (
        "The d10 shows"
        in client.post("/items/1", data=hidden(client.get("/items/1").text, "use") | {"real": "false"}).text
    )


def test_the_desk_says_when_the_rules_are_up_to_date_already(workshop):
    workshop.adopt(cw.File("a.toml", b'extends = "workshop"\nname = "Ours"'))
    client = client_for(workshop)[0]
    page = client.post("/upload/pack", data=hidden(client.get("/desk").text, "latest")).text
    assert "already played under Ours" in page
