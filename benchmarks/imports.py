from statistics import median

import craftwright as cw
from benchmarks.timing import CRAFTWRIGHT, process, seconds

ROW = {"hourly": 'Thing {n},"{n:,} sp 5 cp"', "workshop": "Thing {n},{n}s 6d,metalwork,{n}½d,{hours}"}
HEAD = {"hourly": "name,price", "workshop": "name,price,trade,materials,hours"}


def importing(folder, ruleset, rows):
    """The whole `import` process, for a list in which no price repeats."""
    lines = (ROW[ruleset].format(n=n, hours=n % 90 + 1) for n in range(1, rows + 1))
    (prices := folder / "prices.csv").write_text("\n".join([HEAD[ruleset], *lines]), encoding="utf-8")
    campaign = cw.Campaign.new(folder / "import.craft", ruleset)
    before, taken = (
        len(campaign.pack.articles),
        seconds(process(*CRAFTWRIGHT, "-c", campaign.path, "import", prices)),
    )
    assert len(campaign.pack.articles) == before + rows
    campaign.path.unlink()
    return taken


def measure(folder):
    for ruleset in ROW:
        half, whole = (
            median(importing(folder, ruleset, rows) for _ in range(3)) for rows in (25_000, 50_000)
        )
        text = f"{whole:.1f} s; {whole / half:.2f}× the time for 25,000"
        yield f"Importing 50,000 {ruleset} rows", text, "5 s; linear", whole < 5 and whole < 2.3 * half
