"""Importing this loads all that a worker needs, so that no one's request waits for it."""

import gc
import os
import pkgutil
from importlib import import_module

from craftwright import rulesets
from craftwright.core.model import build_all
from craftwright.packs.load import builtin

# A worker may use one core. NumPy reads this when it is first imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import_module("highspy")  # This starts no thread, so it is safe before a fork.
for module in ("campaign", "house_rules", "importing.import_preview", "import_offers", "outfit.report"):
    import_module(f"craftwright.app.{module}")
for name in rulesets.NAMES:
    odds = import_module(f"craftwright.rulesets.{name}.odds")
    for found in pkgutil.iter_modules(odds.__path__):
        import_module(f"{odds.__name__}.{found.name}")
    rulesets.bench(name)
    builtin(name)
build_all()
# The collector would otherwise write to every object, and each worker would end up with its own copy.
gc.freeze()
