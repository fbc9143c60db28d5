"""A pack's recipes are read as people write them, and checked against its catalogue."""

import json

import pytest

import craftwright as cw


def pack_with(tmp_path, ingredients, tools=(), more=""):
    path = tmp_path / "pack.toml"
    lines = f"ingredients = {json.dumps(ingredients)}\ntools = {json.dumps(tools)}"
    text = (
        f'extends = "hourly"\n[articles.Shield]\nprice = 9\n{lines}\n[articles."Wyvern scale"]\nprice = 3\n'
    )
    path.write_text(text + more, encoding="utf-8")
    return cw.open_pack(path)


@pytest.mark.parametrize(
    "lines",
    [
        ["3 x Wyvern scale"],
        ["3× wyvern scales"],
        ["3 wyvern scales"],
        ["Wyvern scale x3"],
        ["2x Wyvern scale", "wyvern scale"],
    ],
)
def test_a_count_may_be_written_in_several_ways(tmp_path, lines):
    assert pack_with(tmp_path, lines).article("shield").ingredients == ("3 x Wyvern scale",)


@pytest.mark.parametrize(
    ("ingredients", "tools", "said"),
    [
        (["3 x Wyvren scale"], [], "Did you mean “Wyvern scale”"),
        ([], ["Anvil"], "no article called “Anvil”"),
        (["0 x Wyvern scale"], [], "whole number from 1"),
        (["1.5 x Wyvern scale"], [], "whole number from 1"),
        (["9000 x Wyvern scale"] * 2, [], "whole number from 1"),
        (["Wyvern scale"], ["Wyvern scale"], "both an ingredient and a tool"),
        (["Shield"], [], "Shield is made from Shield"),
    ],
)
def test_a_faulty_recipe_is_refused_with_its_cause(tmp_path, ingredients, tools, said):
    with pytest.raises(cw.Refusal, match=said):
        pack_with(tmp_path, ingredients, tools)


def test_a_circle_of_ingredients_is_refused_but_a_tool_may_make_its_like(tmp_path):
    with pytest.raises(cw.Refusal, match="Shield is made from Wyvern scale, which is made from Shield"):
        pack_with(tmp_path, ["Wyvern scale"], more='ingredients = ["Shield"]')
    assert pack_with(tmp_path, [], ["Shield"]).article("Shield").tools == ("Shield",)


def test_a_workshop_article_with_only_a_price_is_bought_and_not_made(tmp_path):
    path = tmp_path / "pack.toml"
    path.write_text('extends = "workshop"\n[articles."Wyvern scale"]\nprice = "1s"\n', encoding="utf-8")
    (entry,) = cw.articles("Wyvern scale", pack=path).articles
    assert (entry.price, entry.craftable, entry.missing) == (12, False, None)
