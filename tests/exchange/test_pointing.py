"""A user says what each table's columns hold: in a script, at the terminal, on the page and in the API."""

from html import unescape

import pytest
from typer.testing import CliRunner

import craftwright as cw
from craftwright.cli.frame import Output
from craftwright.cli.tree import build
from tests.exchange.test_foundry import actor
from tests.exchange.test_foundry_gear import sword
from tests.support import data, refused, state
from tests.web.serving import client_for, hidden

BRONZE = b"Item,GP,SP,Bronze\nLadle,0,2,3\nKettle,1,0,0\n"
TWO_TABLES = b"""| Item | Price | Shelf |
| --- | --- | --- |
| Ladle | 4 | 7 |

| Item | Price |
| --- | --- |
| Kettle | 3 |
"""
NO_HEADINGS = b"Ladle,4\nKettle,3\n"


def prices(understood):
    return {article.name: article.price for article in understood.articles}


def saved(tmp_path, content, name="list.csv"):
    (tmp_path / name).write_bytes(content)
    return tmp_path / name


@pytest.fixture
def terminal(monkeypatch):
    """Run a command as someone at a terminal, who types some answers. Return what it printed."""
    monkeypatch.setattr(Output, "can_ask", True)

    def run(line, *answers):
        result = CliRunner().invoke(build(line.split()), line.split(), input="\n".join(answers) + "\n")
        assert result.exit_code == 0, result.stderr
        return result.stdout

    return run


def test_each_table_has_its_own_columns_and_coin():
    file = cw.File("list.md", TWO_TABLES)
    read = cw.read_prices(file, "hourly", columns=["Shelf=price"], table_coins=["1=sp", "2=GP"])
    assert prices(read) == {"Ladle": 70, "Kettle": 300}
    assert [column.role for column in read.tables[0].columns] == ["name", "ignore", "price"]


def test_a_table_that_is_left_out_is_named():
    read = cw.read_prices(cw.File("list.md", TWO_TABLES), "hourly", skip_tables=["2"])
    assert (prices(read), read.tables[1].is_left_out) == ({"Ladle": 4}, True)
    assert any("Kettle" in note for note in read.notes)


def test_with_several_lists_a_choice_concerns_only_the_one_it_names(hourly):
    files = cw.File("a.csv", b"Item,Price\nLadle,4\n"), cw.File("b.csv", b"Item,Price\nKettle,3\n")
    read = hourly.read(*files, table_coins=["2.1=gp"])
    assert (prices(read), [table.id for table in read.tables]) == (
        {"Ladle": 4, "Kettle": 300},
        ["1.1", "2.1"],
    )


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--column price", "Write it like"),
        ("--column 9=price", "no column"),
        ("--column 2=colour", "cannot hold"),
        ("--table-coin 1=zz", "not a known coin"),
        ("--skip-table 3", "no table 3"),
        ("--skip-table 2.1", "price list 2"),
    ],
)
def test_a_choice_that_fits_nothing_is_refused(tmp_path, option, message):
    assert message in refused(f"read-prices {saved(tmp_path, TWO_TABLES, 'a.md')} --rules hourly {option}")


def test_a_script_is_told_how_to_answer(tmp_path):
    line = f"read-prices {saved(tmp_path, BRONZE)} --rules hourly"
    assert "--column" in refused(line)
    assert [each["price"] for each in data(f"{line} --column Bronze=2cp")["articles"]] == [26, 100]


def test_the_terminal_asks_about_each_column_and_again_after_a_slip(tmp_path, terminal):
    answers = ("", "", "", "tuppence", "", "name", "gp", "sp", "2 cp", "")
    assert "26 cp" in terminal(f"read-prices {saved(tmp_path, BRONZE)} --rules hourly", *answers)


def test_the_terminal_asks_about_a_list_with_no_headings(tmp_path, terminal):
    assert "400 cp" in terminal(
        f"read-prices {saved(tmp_path, NO_HEADINGS)} --rules hourly", "name", "price", "gp"
    )


def test_the_terminal_can_leave_out_the_table_in_doubt(tmp_path, terminal):
    file = saved(tmp_path, b"Item,Price\nPot,5 cp\n\nItem,Price (marks)\nLadle,3\n")
    assert "as you asked" in terminal(f"read-prices {file} --rules hourly", "no")


def test_the_terminal_asks_what_a_high_quality_means(tmp_path, terminal):
    file = saved(tmp_path, actor(sword(10)).data, "hild.json")
    assert "Hild" in terminal(f"read-foundry {file}", "fine", "Ordinary")


def test_the_page_asks_what_an_unknown_coin_is_worth(hourly):
    client, before = client_for(hourly)[0], state(hourly)
    page = client.post("/upload/import", files={"files": ("a.csv", BRONZE)}).text
    assert "If Bronze is another coin, one is worth" in page
    answer = {"worth.1:4": "tuppence", "store": "true"}
    page = client.post("/upload/import", data=hidden(page, "confirm") | answer).text
    assert "cannot hold “tuppence”" in unescape(page)
    answer["worth.1:4"] = "2 cp"
    page = client.post("/upload/import", data=hidden(page, "confirm") | answer).text
    assert state(hourly) == before
    client.post("/upload/import", data=hidden(page, "confirm") | answer)
    assert prices(hourly.articles()) == {"Ladle": 26, "Kettle": 100}


def test_the_page_stores_the_tables_as_they_were_pointed_at(hourly):
    client = client_for(hourly)[0]
    page = client.post("/upload/import", files={"files": ("a.md", TWO_TABLES)}).text
    assert "column “Shelf”" in unescape(page)
    answer = {"columns.1:3": "1:3=price", "table_coins.1": "1=sp", "skip_tables.2": "2", "store": "true"}
    for _ in ("preview", "store"):
        page = client.post("/upload/import", data=hidden(page, "confirm") | answer).text
    assert prices(hourly.articles()) == {"Ladle": 70}


def test_the_api_lists_the_tables_and_takes_the_answers(hourly):
    client, files = client_for(hourly)[0], {"files": ("a.csv", BRONZE)}
    assert client.post("/api/upload/read", files=files).json()["field"] == "columns"
    (table,) = client.post("/api/upload/tables", files=files).json()
    assert (table["columns"][3]["role"], "Bronze" in table["question"]) == ("", True)
    client.post("/api/upload/import?columns=4=2cp&columns=1=name", files=files)
    assert prices(hourly.articles()) == {"Ladle": 26, "Kettle": 100}
