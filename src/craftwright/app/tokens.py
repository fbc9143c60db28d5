"""The tokens in the group's links, kept apart from any campaign so that no log, export or backup has one."""

import json
import secrets
import threading
from pathlib import Path

from craftwright.core.errors import Malformed
from craftwright.core.files import creating, disk_errors


class Tokens:
    """One token for each named seat, kept in a file that only its owner can read."""

    def __init__(self, path: Path, renew: bool = False) -> None:
        self._path, self._lock = path, threading.Lock()
        self._tokens: dict[str, str] = {}
        with disk_errors(path):
            if renew:
                path.unlink(missing_ok=True)
            try:
                self._tokens = dict(json.loads(path.read_bytes())) if path.exists() else {}
            except (ValueError, TypeError):
                raise Malformed(f"The links in {path} cannot be read.", "Start with --new-links.") from None

    def token(self, seat: str, renew: bool = False) -> str:
        """A seat's token. Renewing it revokes the old one."""
        with self._lock:
            if renew or seat not in self._tokens:
                tokens = self._tokens | {seat: secrets.token_urlsafe(24)}
                with disk_errors(self._path):
                    self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                with creating(self._path, overwrite=True) as draft:
                    draft.touch(mode=0o600)
                    draft.write_text(json.dumps(tokens), encoding="utf-8")
                self._tokens = tokens
            return self._tokens[seat]

    def seat(self, token: str) -> str | None:
        offered = token.encode(errors="replace")
        held = (seat for seat, real in self._tokens.items() if secrets.compare_digest(real.encode(), offered))
        return next(held, None)
