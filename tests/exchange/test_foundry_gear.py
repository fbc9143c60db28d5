"""Gear that a Foundry file keeps inside containers, and a Quality that could mean several things."""

import pytest

import craftwright as cw
from tests.exchange.test_foundry import actor, file, part
from tests.support import state
from tests.web.serving import client_for, hidden


def sword(quality):
    return part("weapongear", "Broadsword", valueBase=156, durabilityBase=12, qualityBase=quality)


def container(name, *inside):
    return part("containergear", name, valueBase=6, nestedItems=list(inside))


def test_gear_and_coin_inside_containers_are_read_at_any_depth():
    purse = container("Purse", part("miscgear", "Pence", quantity=7, valueBase=1))
    read = cw.read_foundry(actor(container("Creel", part("miscgear", "Fishhook", quantity=9), purse)))
    assert (read.characters[0].gear, read.characters[0].coin) == (["Creel", "Fishhook", "Purse"], 7)


def test_stacks_with_one_id_in_two_containers_are_both_kept(workshop):
    hooks = part("miscgear", "Fishhook", quantity=9, valueBase=1)
    gear = workshop.read(actor(container("Creel", hooks), container("Sack", hooks))).goods.actors[0].gear
    assert len({piece.id for piece in gear}) == 4


def test_a_containers_own_file_gives_its_contents_as_articles():
    read = cw.read_foundry(file(container("Creel", part("miscgear", "Fishhook", valueBase=1))))
    assert [article.name for article in read.articles] == ["Creel", "Fishhook"]


@pytest.mark.parametrize("source", [actor(sword(10)), file(sword(10))])
def test_a_quality_that_no_masterwork_could_gain_is_asked_about(source):
    with pytest.raises(cw.Refusal, match=r"Broadsword \(10\)") as refused:
        cw.read_foundry(source, skip_unclear=True)
    assert refused.value.field == "quality_means"


@pytest.mark.parametrize(("means", "quality"), [("ordinary", 12), ("whole", 10), ("bonus", 22)])
def test_the_answer_decides_only_the_doubtful_qualities(means, quality):
    read = cw.read_foundry(actor(sword(10), sword(2)), quality_means=means)
    assert [piece.quality for piece in read.goods.actors[0].gear] == [quality, 14]


def test_an_ordinary_items_file_becomes_an_article():
    assert cw.read_foundry(file(sword(10)), quality_means="ordinary").articles[0].quality == 12


def test_the_desk_asks_what_a_high_quality_means(workshop):
    client, before = client_for(workshop)[0], state(workshop)
    page = client.post("/upload/import", files={"files": ("a.json", actor(sword(10)).data)}).text
    assert "The item is an ordinary one" in page
    answer = {"quality_means": "ordinary", "store": "true"}
    page = client.post("/upload/import", data=hidden(page, "confirm") | answer).text
    assert state(workshop) == before
    client.post("/upload/import", data=hidden(page, "confirm") | answer)
    assert workshop.item("broadsword").item.quality == 12


def test_the_api_takes_what_a_high_quality_means(workshop):
    client, files = client_for(workshop)[0], {"files": ("a.json", actor(sword(10)).data)}
    assert client.post("/api/upload/import", files=files).json()["field"] == "quality_means"
    client.post("/api/upload/import?quality_means=whole", files=files)
    assert workshop.item("broadsword").item.quality == 10


def test_an_old_kind_of_actor_is_not_told_that_its_new_release_is_too_old():
    stats = {"systemId": "sohl", "systemVersion": "0.9.0"}
    with pytest.raises(cw.Refusal, match="old kind of actor") as refused:
        cw.read_foundry(file({"name": "Old", "type": "entity", "system": {}, "_stats": stats}))
    assert "0.8.2" not in str(refused.value)
