"""Changing a campaign's rules without losing the figures that its GM has set."""

import tomllib
from dataclasses import replace

from craftwright.core.model import Document
from craftwright.core.names import key
from craftwright.engine.pack import Articles, Pack
from craftwright.engine.rules import Rules, trade_of
from craftwright.packs.load import build, builtin


def figures_of(rules: Rules) -> Document:
    """Return every figure of the rules, as a pack would write it."""
    figures = rules.model_dump(mode="json", exclude_none=True)
    if "presets" in figures:  # A new campaign stores only the dice that it rolls, but may take up the others.
        figures["presets"] = (
            builtin(rules.ruleset).rules.model_dump(mode="json")["presets"] | figures["presets"]
        )
    return figures


def with_figures(pack: Pack, figures: Document, origin: str) -> Pack:
    """Return the pack with these figures as its rules, dropping the articles of any trade that is gone."""
    rules = build({"name": pack.name, **figures}, origin).rules
    kept = {k: a for k, a in pack.articles.items() if not trade_of(a) or rules.has_trade(trade_of(a))}
    return replace(pack, rules=rules, articles=Articles(kept))


def likely_base(rules: Rules) -> Rules:
    """Guess the pack's own rules for an old campaign that did not store them. Only its dice could differ."""
    usual = builtin(rules.ruleset).rules
    return rules.model_copy(update={name: value for name, value in usual if name in ("preset", "presets")})


def laid_over(pack: Pack, base: Rules, in_force: Rules) -> Pack:
    """Return a new pack with the GM's changes kept, wherever the pack does not set those figures itself.

    The GM's changes are the differences between the old pack's rules (`base`) and those `in_force`.
    """
    stated = tomllib.loads(pack.source)
    if "extends" not in stated or pack.rules.ruleset != in_force.ruleset:
        return pack
    figures = figures_of(pack.rules)
    kept = _with_own_changes(figures, stated, figures_of(base), figures_of(in_force))
    if kept == figures:
        return pack
    return with_figures(pack, kept, f"{pack.name}, with the campaign's own figures")


def _with_own_changes(figures: Document, stated: Document, last: Document, now: Document) -> Document:
    """Apply to `figures` each change from `last` to `now`, unless the new pack has `stated` that key."""
    kept, stated = dict(figures), {key(name): value for name, value in stated.items()}
    for name in last | now:
        old, own, new = last.get(name), now.get(name), figures.get(name)
        if old == own:
            continue
        if isinstance(old, dict) and isinstance(own, dict) and old.get("kind") == own.get("kind"):
            if isinstance(new, dict) and new.get("kind") == own.get("kind"):
                kept[name] = _with_own_changes(new, stated.get(key(name), {}), old, own)
        elif key(name) not in stated:
            kept[name] = own
    return {name: value for name, value in kept.items() if value is not None}
