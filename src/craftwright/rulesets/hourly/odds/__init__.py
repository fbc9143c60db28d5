"""Exact odds and advice for hourly jobs.

`chain` turns a job into a Markov chain. When the Bad Things are chosen in advance, `forecast` gives the
odds by the method in `spectrum`, and `short` gives them more quickly from the tables in `pace`. `advisor`
finds the best Bad Thing with `limited` and `unlimited`, and `followed` gives the odds of taking that
advice. `opening`, `across` and `queued` deal with a downtime that ends part of the way through a job.
`report`, `advice` and `summaries` put the results into words.
"""
