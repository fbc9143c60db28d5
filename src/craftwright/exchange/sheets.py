"""The rows of a spreadsheet file, whichever way it was saved."""

import csv
import html
import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from craftwright.core.errors import Malformed, TooLarge
from craftwright.core.files import MEGABYTE, File

MAX_BYTES = 20 * MEGABYTE
MAX_UNPACKED = 200 * MEGABYTE
MAX_ROWS = 200_000
MAX_CELLS = 10_000_000
HEADER_WITHIN = 100

_RULE = re.compile(r"[ |:]*-[ :-]*\|[ |:-]*")
_MARKUP = re.compile(r"[*_`\[<&\\]")
COIN_TITLE = re.compile(
    r"(?i)\b(?:prices?|costs?|values?) (?:are )?(?:given |listed |shown )?in (£|[^\W\d]+)"
    r"|[(\[](?:in )?(£|[^\W\d]{1,2})[)\]]"
)
_SEPARATORS = "\t;,|"
Row = Sequence[object]


class Sheet(NamedTuple):
    """The rows of one sheet, or of a whole text file.

    `separator` is empty for a workbook. `formats` are the words that its number formats add to cells.
    Markdown also shows which rows begin a table (`starts`), and which are `prose` outside any table.
    """

    name: str
    rows: Sequence[Row]
    separator: str = ""
    first_row: int = 1
    formats: frozenset[str] = frozenset()
    hidden: bool = False
    starts: frozenset[int] = frozenset()
    prose: frozenset[int] = frozenset()


def text_of(cell: object) -> str:
    if type(cell) is str and cell.isprintable():  # Most are, and then hold no mark but the plain space.
        return " ".join(cell.split()) if "  " in cell else cell.strip()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return " ".join(str(cell).replace("\u200b", "").replace("\ufeff", "").split())


def read_sheets(file: File, is_header: Callable[[Row], bool]) -> list[Sheet]:
    if file.data.startswith(b"PK\3\4"):
        return _workbook(file)
    if file.suffix == ".json":
        return [_json(file)]
    if file.suffix not in (".md", ".csv", ".tsv", ".txt", ".tab", ""):
        remedy = "Save the list as one of those."
        raise Malformed(f"{file.name} is not a whole CSV, TSV, XLSX, ODS, Markdown or JSON file.", remedy)
    return [_delimited(file, is_header)]


def _is_text(token: Any) -> bool:
    return token.type in ("text", "code_inline") or token.content.startswith("<br")


def _markdown(file: File, lines: list[str]) -> Sheet:
    """Read Markdown as one row for each line. A line of prose is a row of one cell."""
    from markdown_it import MarkdownIt

    def plain(cell: str) -> str:
        if not _MARKUP.search(cell):
            return cell
        tokens = parser.parseInline(cell.strip())[0].children or []
        texts = (" / " if t.content.startswith("<br") else t.content for t in tokens if _is_text(t))
        return "".join(texts).strip(" */")

    _check_size(file, len(lines), 1)
    parser = MarkdownIt()
    rows: list[Row] = []
    prose = frozenset(index for index, line in enumerate(lines) if "|" not in line)
    for index, line in enumerate(lines):
        if index in prose:
            rows.append([line])
        elif _RULE.fullmatch(line):
            rows.append([])
        else:
            rows.append(list(map(plain, re.split(r"(?<!\\)\|", line.strip().removeprefix("|")))))
    _check_size(file, len(rows), max(map(len, rows)))
    after_prose = {0, *(index + 1 for index in prose)}
    starts = frozenset(index for index in after_prose if rows[index + 1 : index + 2] == [[]]) - prose
    return Sheet("", rows, starts=starts, prose=prose)


def _json(file: File) -> Sheet:
    """Read a JSON list of objects, with their keys as the header."""
    try:
        entries = json.loads(file.text())
    except ValueError as error:
        remedy = "Mend it there, or export it again."
        raise Malformed(f"{file.name} is not JSON, or is cut short: {error}.", remedy) from None
    except RecursionError:
        entries = None
    if isinstance(entries, dict) and len(entries) == 1:
        (entries,) = entries.values()
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise Malformed(f"{file.name} is not a JSON list of objects.", "Give each a name and a price.")
    keys = list(dict.fromkeys(key for entry in entries for key in entry))
    _check_size(file, len(entries), len(keys))
    return Sheet(
        "", [keys, *([_json_cell(entry.get(key)) for key in keys] for entry in entries)], first_row=0
    )


def _json_cell(value: object) -> object:
    if isinstance(value, dict) and value.keys() == {"quantity", "unit"}:
        return f"{value['quantity']} {value['unit']}"
    return "" if value is None else value


def _delimited(file: File, is_header: Callable[[Row], bool]) -> Sheet:
    text, separators, first = file.text(), _SEPARATORS, 1
    if "|" in text and any(map(_RULE.fullmatch, text.splitlines())):
        return _markdown(file, text.splitlines())
    if declared := re.match(r'"?sep=(.)"?[,;]*(?:\r\n|\r|\n)', text, re.IGNORECASE):
        text, separators, first = text[declared.end() :], declared[1], 2

    def rows(separator: str) -> Iterable[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)

    try:
        # The right separator is the one under which a header appears, or else the one on most lines.
        headed = (s for s in separators if any(map(is_header, islice(rows(s), HEADER_WITHIN))))
        top = text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
        separator = next(headed, max(separators, key=lambda s: sum(s in line for line in top)))
        table = list(islice(rows(separator), MAX_ROWS + 1))
        last_row = table[-1] if table else []
        if text.count('"') % 2 and any("\n" in cell or text.endswith(f'"{cell}') for cell in last_row):
            raise csv.Error("a quotation mark is never closed")
    except (csv.Error, ValueError) as error:
        remedy = "Save it again from the spreadsheet."
        raise Malformed(f"{file.name} is cut short or badly quoted: {error}.", remedy) from None
    _check_size(file, len(table), max(map(len, table), default=0))
    return Sheet("", table, separator, first)


def _check_size(file: File, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        remedy = "Split the list, or delete stray cells far below or beside it."
        raise TooLarge(f"{file.name} spans more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells.", remedy)


def _workbook(file: File) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        formats = _survey(file)
        book = CalamineWorkbook.from_filelike(_errors_as_text(file))
        sheets = []
        for about in book.sheets_metadata:
            name, hidden = about.name, about.visible != SheetVisibleEnum.Visible
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            sheets.append(Sheet(name, rows, formats=formats, hidden=hidden))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        remedy = "Save it again, without a password."
        raise Malformed(f"{file.name} is not a whole XLSX or ODS workbook.", remedy) from None
    _check_size(file, sum(len(sheet.rows) for sheet in sheets), 1)
    return sheets


def _errors_as_text(file: File) -> io.BytesIO:
    """Return the workbook with errors such as #REF! as text. The library would read them as empty."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(file.data)) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            text = old.read(name).replace(b' t="e"', b' t="str"')
            new.writestr(name, text.replace(b' office:string-value="" calcext:value-type="error"', b""))
    copy.seek(0)
    return copy


def _survey(file: File) -> frozenset[str]:
    """Refuse a workbook that would unpack to something vast, and collect the words in its number formats."""
    words: set[str] = set()
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            remedy = "Save just the list as CSV."
            raise TooLarge(f"{file.name} unpacks to over {MAX_UNPACKED // MEGABYTE} MB.", remedy)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                sheet = archive.read(name)
                if re.search(rb"</f>(?:<v ?/>|<v></v>)?</c>", re.sub(rb't="str"><f>[^<]*</f>', b"", sheet)):
                    remedy = "Open it in a spreadsheet, and save it."
                    raise Malformed(f"{file.name} has formulas that were never calculated.", remedy)
                cells = re.findall(rb' r="([A-Z]{1,3})(\d{1,9})"(?:[^>/]*)>', sheet)
                columns = (int(letters, 36) for letters in {letters for letters, _ in cells})
                _check_size(file, max((int(row) for _, row in cells), default=0), max(columns, default=0))
            elif name == "xl/styles.xml":
                for code in re.findall(r'formatCode="([^"]*)"', archive.read(name).decode(errors="replace")):
                    words.update(re.findall(r'(?<=")[^"]+(?=")|£', html.unescape(code).replace("\\", "")))
            elif name == "content.xml":
                content = archive.read(name).decode(errors="replace")
                words.update(re.findall(r"<number:(?:text|currency-symbol)\b[^<>]*>([^<]{1,20})<", content))
                _check_size(file, *_ods_extent(content))
    return frozenset(word.strip().casefold() for word in words)


def _ods_extent(content: str) -> tuple[int, int]:
    """Return the last row and column with a value. A few bytes can repeat a row a million times."""
    row = column = last_row = last_column = 0
    for kind, attributes in re.findall(r"<table:table(?:-(row|cell))?(\s[^<>]*|/?)>", content):
        if not kind:  # A new sheet.
            row = 0
            continue
        repeat = re.search(r'-repeated="(\d{1,12})"', attributes) if "-repeated" in attributes else None
        count = int(repeat[1]) if repeat else 1
        row, column = (row + count, 0) if kind == "row" else (row, column + count)
        if "value-type" in attributes:
            last_row, last_column = max(last_row, row), max(last_column, column)
    return last_row, last_column
