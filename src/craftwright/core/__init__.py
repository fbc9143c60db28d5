"""The basics that both rulesets use: dice, money, time, names, errors and cards."""
