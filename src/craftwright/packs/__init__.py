"""Rule packs: TOML files that give every figure of a ruleset."""
