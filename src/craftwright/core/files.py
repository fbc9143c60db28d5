"""Reading users' files up to a size limit, and writing files without losing existing ones."""

import os
import secrets
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

from craftwright.core.errors import Illegal, Malformed, Refusal, TooLarge

MEGABYTE = 1_000_000
MAX_FILES = 5_000
PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class File:
    """A file's name and bytes. Use one in place of a path when the data is in memory, as an upload is."""

    name: str
    data: bytes

    @classmethod
    def read(cls, source: "PathLike | File", limit: int) -> Self:
        """Load a file, refusing one that is too large.

        Args:
            source: A path, or a file that is already in memory.
            limit: The most bytes to allow.

        Returns:
            Its name and bytes.
        """
        if isinstance(source, File):
            file = cls(source.name, source.data)
        else:
            with disk_errors(source), Path(source).open("rb") as stream:
                file = cls(str(source), stream.read(limit + 1))
        if len(file.data) > limit:
            cause = f"{file.name} is larger than {limit // MEGABYTE} MB."
            raise TooLarge(cause, "Split it, or check that it is the right file.")
        return file

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def text(self) -> str:
        """Return the contents decoded as UTF-8, UTF-16 or Windows-1252. A binary file is refused."""
        from charset_normalizer import from_bytes

        readings = from_bytes(self.data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
        # Valid UTF-8 is UTF-8: the library's own ranking sometimes prefers "CafÃ©".
        best = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset, default=None)
        if best is None or "\0" in str(best):
            raise Malformed(f"{self.name} is not a text file.", "Save it as UTF-8 text.")
        return str(best).removeprefix("\ufeff")


def nests_deeper(document: object, depth: int) -> bool:
    """Return whether a document's lists and tables are nested `depth` or more levels deep."""
    level = [document]
    for _ in range(depth):
        nests = (x.values() if isinstance(x, dict) else x for x in level if isinstance(x, dict | list))
        level = [value for nest in nests for value in nest]
    return bool(level)


@contextmanager
def disk_errors(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Check the path, its permissions and the space on the disk."
        raise Refusal(f"{path}: {error.strerror or error}.", remedy) from None


def marks(path: Path) -> object:
    """Return a fingerprint that changes whenever the file is written to or replaced."""
    file = path.stat()
    return file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns


def free_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """Return the first path of `stem`, `stem-2`, `stem-3`… that does not exist."""
    paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def sync(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def scratch_file(folder: Path | None = None) -> Iterator[Path]:
    """Yield a path in a temporary folder, which is removed afterwards."""
    with tempfile.TemporaryDirectory(prefix=".craftwright-", dir=folder) as made:
        yield Path(made, "draft")


def copy_permissions(original: PathLike, copy: Path, more: int = 0) -> None:
    """Copy a file's permissions, adding the bits in `more`. Copy its owner and group too, if allowed."""
    was = Path(original).stat()
    if os.name == "posix":
        with suppress(OSError):
            os.chown(copy, -1, was.st_gid)
            os.chown(copy, was.st_uid, -1)
    with suppress(OSError):  # Memory sticks and some shared drives have no permissions to set.
        copy.chmod(was.st_mode & 0o777 | more)


def folder_like(folder: Path, file: Path) -> None:
    """Create a folder, if it is missing, that only those who can read `file` can open."""
    if not folder.is_dir():
        folder.mkdir(exist_ok=True)
        may_enter = (file.stat().st_mode & 0o444) >> 2
        copy_permissions(file, folder, stat.S_IRWXU | may_enter)


def note_beside(path: Path, subject: str) -> Path:
    """Return the path of a hidden note about a file."""
    real = path.resolve()
    return real.with_name(f".{real.name}.{subject}")


def write_note(note: Path, text: str, like: Path) -> bool:
    """Replace a small file atomically, with the permissions of `like`. Return whether that worked."""
    draft = note.with_name(f".craftwright-{secrets.token_hex(8)}")
    try:
        draft.touch(mode=0o600, exist_ok=False)
        draft.write_text(text, encoding="utf-8")
        copy_permissions(like, draft)
        draft.replace(note)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        return False
    return True


@contextmanager
def creating(path: PathLike, overwrite: bool = False, like: PathLike | None = None) -> Iterator[Path]:
    """Yield a temporary file to write, and move it to `path` once it is complete and on the disk.

    If `like` is given, the new file gets that file's permissions.
    """
    target = Path(path)
    taken = Illegal(f"{path} already exists, and is never overwritten.", "Choose another name.")
    with disk_errors(path):
        if not overwrite and os.path.lexists(target):
            raise taken
        with scratch_file(target.parent) as draft:
            yield draft
            sync(draft)
            if like is not None:
                copy_permissions(like, draft)
            try:
                target.touch(exist_ok=overwrite)  # Claims the name against a rival process.
            except FileExistsError:
                raise taken from None
            draft.replace(target)
        if os.name == "posix":
            directory = os.open(target.parent, os.O_RDONLY)
            try:
                os.fsync(directory)
            finally:
                os.close(directory)
