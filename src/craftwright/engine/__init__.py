"""What a ruleset is, and what every ruleset shares: options, the driver, distributions and packs."""
