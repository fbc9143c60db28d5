"""Changing the rules in force, so that only what was changed is altered."""

import tomllib
from contextlib import suppress
from dataclasses import replace

from craftwright.core.errors import Refusal
from craftwright.core.files import File
from craftwright.core.model import Document
from craftwright.core.names import key
from craftwright.engine.pack import Articles, Pack
from craftwright.engine.rules import Rules, trade_of
from craftwright.packs.load import build, builtin, load_pack


def figures_of(rules: Rules) -> Document:
    """Every figure of some rules, as a pack would give it."""
    figures = rules.model_dump(mode="json", exclude_none=True)
    if "presets" in figures:  # A new campaign stores only the dice that it rolls, but may take up the others.
        figures["presets"] = (
            builtin(rules.ruleset).rules.model_dump(mode="json")["presets"] | figures["presets"]
        )
    return figures


def with_figures(pack: Pack, figures: Document, origin: str) -> Pack:
    """A pack with other figures. The articles of a trade that is gone go with it."""
    rules = build({"name": pack.name, **figures}, origin).rules
    kept = {k: a for k, a in pack.articles.items() if not trade_of(a) or rules.has_trade(trade_of(a))}
    return replace(pack, rules=rules, articles=Articles(kept))


def laid_over(pack: Pack, in_force: Pack) -> Pack:
    """A pack to replace a campaign's last, with the table's own figures wherever it is silent."""
    stated, ruleset = tomllib.loads(pack.source), in_force.rules.ruleset
    if "extends" not in stated or pack.rules.ruleset != ruleset:
        return pack
    last = builtin(ruleset)
    with suppress(Refusal):  # With no last file that can be read, every difference is the table's own.
        last = load_pack(File("pack.toml", in_force.source.encode()))
    figures = figures_of(pack.rules)
    kept = _kept(figures, stated, figures_of(last.rules), figures_of(in_force.rules))
    if kept == figures:
        return pack
    return with_figures(pack, kept, f"{pack.name}, with the campaign's own figures")


def _kept(figures: Document, stated: Document, last: Document, now: Document) -> Document:
    """The figures, with each difference from `last` to `now` that is not `stated` otherwise."""
    kept, stated = dict(figures), {key(name): value for name, value in stated.items()}
    for name in last | now:
        old, own, new = last.get(name), now.get(name), figures.get(name)
        if old == own:
            continue
        if isinstance(old, dict) and isinstance(own, dict) and old.get("kind") == own.get("kind"):
            if isinstance(new, dict) and new.get("kind") == own.get("kind"):
                kept[name] = _kept(new, stated.get(key(name), {}), old, own)
        elif key(name) not in stated:
            kept[name] = own
    return {name: value for name, value in kept.items() if value is not None}
