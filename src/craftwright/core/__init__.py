"""What both rulesets stand on: dice, money, time, names, refusals and cards."""
