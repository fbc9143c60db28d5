"""English plurals, so that a list can ask for “3 daggers”."""

import re

_ENDINGS = (
    (r"(kni|wi)ves$", r"\1fe"),
    (r"staves$", "staff"),
    (r"(loa|lea|shea|shel|hal|cal|scar|hoo)ves$", r"\1f"),
    (r"(..[^aeiou])ies$", r"\1y"),
    (r"(ch|sh|ss|ox)es$", r"\1"),
    (r"([^su])s$", r"\1"),
)
_ALWAYS_PLURAL = re.compile(
    r"boots|shoes|sandals|gloves|mittens|gauntlets|greaves|leggings|trousers|breeches"
    r"|tongs|shears|scissors|bellows|tools|clothes|canvas",
    re.IGNORECASE,
)


def _singulars(word: str) -> list[str]:
    """Return the possible singulars of a word, with the likeliest first."""
    changed = (re.sub(ending, single, word, flags=re.IGNORECASE) for ending, single in _ENDINGS)
    return [each for each in changed if each != word]


def possible_singulars(name: str) -> list[str]:
    """Return the name with each word in turn made singular, to look up in a list of names."""
    return [
        name[: word.start()] + single + name[word.end() :]
        for word in re.finditer(r"[^\W\d]+", name)
        for single in _singulars(word[0])
    ]


def singular(name: str) -> str:
    """Return the likeliest singular of a name that is in no list: “coils of rope” gives “coil of rope”."""
    noun = re.search(r"[^\W\d]+(?= of | ?[(,]|$)", name)
    if not noun or _ALWAYS_PLURAL.fullmatch(noun[0]) or not (singles := _singulars(noun[0])):
        return name
    return name[: noun.start()] + singles[0] + name[noun.end() :]
