"""Changing the rules in force, so that only what was changed is altered."""

import tomllib
from dataclasses import replace

from craftwright.core.model import Document
from craftwright.core.names import key
from craftwright.engine.pack import Articles, Pack
from craftwright.engine.rules import Rules, trade_of
from craftwright.packs.load import build, builtin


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


def likely_base(rules: Rules) -> Rules:
    """The rules as their pack gave them, where that was not stored. Then a table could set only its dice."""
    usual = builtin(rules.ruleset).rules
    return rules.model_copy(update={name: value for name, value in usual if name in ("preset", "presets")})


def laid_over(pack: Pack, base: Rules, in_force: Rules) -> Pack:
    """A pack to replace the one that gave `base`, with the table's own figures wherever it is silent."""
    stated = tomllib.loads(pack.source)
    if "extends" not in stated or pack.rules.ruleset != in_force.ruleset:
        return pack
    figures = figures_of(pack.rules)
    kept = _kept(figures, stated, figures_of(base), figures_of(in_force))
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
