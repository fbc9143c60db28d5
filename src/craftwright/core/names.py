"""Names: kept as plain text, and matched whatever their case, accents, punctuation or word order."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from craftwright.core.errors import Ambiguous, Malformed, Refusal, TooLarge, Unknown, listed, quoted

T = TypeVar("T")

MAX_NAME = 120
MAX_REMARK = 500
_MAX_SUGGESTIONS = 8

# Terminal escapes, lone surrogates and the marks that reorder text.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSEEN = re.compile("[\u0300-\u036f'’\u200b\u00ad\ufeff]")
# Characters that draw nothing, though Unicode does not class them as spaces, formats or marks.
_BLANK = re.compile("[\u115f\u1160\u2065\u2800\u3164\uffa0\ufff0-\ufff8\U000e0000-\U000e0fff]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "−": "-"})
# A sign or a decimal point belongs to its number: "Sword +1" is not "Sword -1".
_WORD = re.compile(r"(?:(?<!\w)-|\+)?\d+(?:\.\d+)?|[^\s\d!-/:-@\[-`{-~\u2010-\u205e«»×]+")


def remark(text: str, limit: int = MAX_REMARK) -> str:
    """Return a user's text as one printable line, or refuse it if it is too long."""
    if text.isascii() and text.isprintable() and len(text) <= limit and "  " not in text:
        return text.strip()  # A shortcut for plain text, which speeds up long price lists.
    text = " ".join(text.split())
    if len(text) > limit:
        raise TooLarge(f"{quoted(text)} is too long.", f"Keep it within {limit} characters.")
    if not text.isprintable() and UNPRINTABLE.search(text):
        raise Malformed(f"{quoted(printable(text))} holds a control character.", "Type it as plain text.")
    return unicodedata.normalize("NFC", text)


def label(text: str) -> str:
    """Return a name as one printable line, or refuse it if it is empty."""
    if not (name := remark(text, MAX_NAME)):
        raise Malformed("The name is empty.", "Give a name.")
    return name


def visible(name: str) -> str:
    """Refuse a new name made only of invisible characters. Old files may hold such names."""
    if name.isascii() and name.strip():
        return name
    if all(unicodedata.category(c) in ("Zs", "Cf", "Mn", "Me") for c in _BLANK.sub("", name)):
        raise Malformed("The name is empty.", "Give a name that can be seen.")
    return name


def printable(text: str) -> str:
    """Replace any characters that could control a terminal."""
    return UNPRINTABLE.sub("\ufffd", text)


def words(name: str) -> list[str]:
    """Return the words of a name, without case, accents or punctuation."""
    folded = name.casefold()
    if folded.isascii():
        return _WORD.findall(folded.replace("'", "")) or [folded.strip()]
    folded = unicodedata.normalize("NFKD", folded).translate(_PLAIN_LETTERS)
    return _WORD.findall(_UNSEEN.sub("", folded)) or [folded.strip()]


@lru_cache(maxsize=65_536)
def key(name: str) -> str:
    """Return a form of a name that is the same whatever its case, accents, punctuation and word order."""
    return " ".join(sorted(words(name)))


def search_words(text: str) -> list[str]:
    return [word.removesuffix("s") if len(word) > 3 else word for word in words(text)]


def search(text: str, names: Iterable[str]) -> list[str]:
    """Return the names that contain every word of the text. A plural also matches its singular."""
    wanted = search_words(text)
    return [name for name in names if all(word in "".join(words(name)) for word in wanted)]


def find(name: str, among: Iterable[str], what: str, remedy: str = "") -> str:
    """Return the one name meant, or refuse with suggestions. Never guess."""
    names = list(among)
    if name in names:
        return name
    wanted, joined = key(name), "".join(words(name))
    same = [n for n in names if key(n) == wanted] or [n for n in names if "".join(words(n)) == joined]
    if len(same) == 1:
        return same[0]
    raise no_match(name, same or names, what, remedy)


def pick(name: str, among: Mapping[str, T], what: str, remedy: str = "") -> T:
    """Look a name up in a table."""
    return among[find(name, among, what, remedy)]


def no_match(name: str, names: list[str], what: str, remedy: str = "", like: Iterable[str] = ()) -> Refusal:
    """Build the refusal for a name that matches none or several of `names`. `like` adds suggestions."""
    partial = search(name, names) if name.strip() else []
    close = partial or list(like) or nearest(name, names)
    options = listed(map(quoted, close[:_MAX_SUGGESTIONS]), "or")
    if len(partial) > 1:
        more = f" ({len(partial)} match in all.)" if len(partial) > _MAX_SUGGESTIONS else ""
        return Ambiguous(f"{quoted(name)} could be more than one {what}.", f"Did you mean {options}?{more}")
    if close:
        remedy = f"Did you mean {options}? {remedy}".strip()
    elif 0 < len(names) <= 2 * _MAX_SUGGESTIONS:
        remedy = f"Choose from {listed(names, 'or')}. {remedy}".strip()
    return Unknown(f"There is no {what} called {quoted(name)}.", remedy or "Check the spelling.")


def nearest(name: str, names: list[str], cutoff: int = 66, keyed: bool = False) -> list[str]:
    """Return up to three names that `name` may be a typo for. `keyed` means `names` are `key`s already."""
    from rapidfuzz import fuzz, process

    typed, fold = name[:MAX_NAME], None if keyed else key
    hits = process.extract(typed, names, scorer=fuzz.ratio, processor=fold, limit=3, score_cutoff=cutoff)
    return [hit for hit, score, _ in hits if score >= hits[0][1] - 10]
