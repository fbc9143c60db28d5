"""The tokens in the group's links, kept apart from any campaign so that no log, export or backup has one."""

import json
import secrets
import threading
from pathlib import Path

from craftwright.core.errors import Malformed
from craftwright.core.files import creating, disk_errors


class Tokens:
    """One token for each named seat, kept in a file that only its owner can read, or else in memory."""

    def __init__(self, path: Path | None = None, renew: bool = False) -> None:
        self._path, self._lock = path, threading.Lock()
        self._tokens: dict[str, str] = {}
        if path and renew:
            with disk_errors(path):
                path.unlink(missing_ok=True)
        self._tokens = self._stored()

    def _stored(self) -> dict[str, str]:
        if (path := self._path) is None:
            return self._tokens
        with disk_errors(path):
            try:
                return dict(json.loads(path.read_bytes())) if path.exists() else {}
            except (ValueError, TypeError):
                raise Malformed(f"The links in {path} cannot be read.", "Start with --new-links.") from None

    def _store(self, tokens: dict[str, str]) -> None:
        if self._path:
            with disk_errors(self._path):
                self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with creating(self._path, overwrite=True) as draft:
                draft.touch(mode=0o600)
                draft.write_text(json.dumps(tokens), encoding="utf-8")
        self._tokens = tokens

    def token(self, seat: str, renew: bool = False) -> str:
        """A seat's token. Renewing it revokes the old one."""
        with self._lock:
            if renew or seat not in self._tokens:
                # Read afresh, so as not to bring back a token that another server has revoked.
                stored, new = self._stored(), {seat: secrets.token_urlsafe(24)}
                self._store(stored | new if renew else new | stored)
            return self._tokens[seat]

    def rename(self, old: str, new: str) -> None:
        """Move a token to another seat's name, unless that seat has a token already."""
        with self._lock:
            if old in self._tokens:
                stored = self._stored()
                moved = {new: stored.pop(old)} if old in stored else {}
                self._store(moved | stored)

    def seat(self, token: str) -> str | None:
        offered = token.encode(errors="replace")
        held = (seat for seat, real in self._tokens.items() if secrets.compare_digest(real.encode(), offered))
        return next(held, None)
