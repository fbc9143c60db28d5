import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

import craftwright
from benchmarks import bot, bystander, campaigns, growth, hosting, imports, odds, outfit, pages, table

PARTS = {
    "odds": odds,
    "campaigns": campaigns,
    "growth": growth,
    "table": table,
    "pages": pages,
    "bystander": bystander,
    "hosting": hosting,
    "bot": bot,
    "imports": imports,
    "outfit": outfit,
}


def main(names):
    compileall.compile_dir(Path(craftwright.__file__).parent, quiet=1)  # As installing does.
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Measure | Found | Target | Met |\n| --- | --- | --- | --- |", flush=True)
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        for name in names or PARTS:
            for measure, found, target, met in PARTS[name].measure(Path(folder)):
                print(f"| {measure} | {found} | {target} | {'yes' if met else 'NO'} |", flush=True)
                missed += not met
    return bool(missed)


sys.exit(main(sys.argv[1:]))
