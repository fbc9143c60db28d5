"""The stylesheets, scripts and pictures, at addresses that let a browser keep them."""

import hashlib
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "static"


@cache
def static_address(name: str) -> str:
    """Return a file's address. It changes with the file, so no browser need ask whether its copy is fresh."""
    return f"/static/{name}?v={hashlib.sha256((FOLDER / name).read_bytes()).hexdigest()[:10]}"
