"""`invoice.db`. Entries are only ever added: one that is undone or ended is marked so, and stays."""

import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any

import msgspec

from invoice_cli.errors import DataError, Failure, InternalError
from invoice_cli.log.entries import LogEntry

VERSION = 1
_APPLICATION = int.from_bytes(b"INVC")
_WAIT_SECONDS = 60
# The journal is SQLite's default. A write-ahead log could not be read in a read-only folder, or on a network drive.
_SCHEMA = (
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY,
        command INTEGER NOT NULL,  -- the same for all that one command recorded
        date TEXT NOT NULL,
        kind TEXT NOT NULL,
        customer_key TEXT,
        until TEXT,                -- the last day on which it matters even with its invoices paid
        token TEXT,
        ended_by INTEGER,          -- the entry that sent, replaced or lifted it; its own id if none did
        ended_on TEXT,
        undone INTEGER NOT NULL DEFAULT 0,
        body TEXT NOT NULL         -- the whole entry, as JSON
    )""",
    "CREATE TABLE subjects (handle TEXT, kind TEXT, entry INTEGER, PRIMARY KEY (handle, kind, entry)) WITHOUT ROWID",
    "CREATE TABLE firm (mark TEXT NOT NULL)",
    "INSERT INTO firm VALUES (lower(hex(randomblob(16))))",
    "CREATE INDEX running ON entries (until) WHERE until IS NOT NULL",
    "CREATE INDEX tokens ON entries (token) WHERE token IS NOT NULL",
    "CREATE INDEX waiting ON entries (id) WHERE kind = 'draft' AND ended_by IS NULL",
    "CREATE INDEX letters ON entries (customer_key, date, kind, undone) WHERE kind = 'sent' AND NOT undone",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)
# Added to a log that lacks it, on the next write. Every release can read a log with or without it.
_KINDS_INDEX = "CREATE INDEX IF NOT EXISTS kinds ON entries (kind) WHERE ended_by IS NULL AND NOT undone"
_ON_HANDLES = "SELECT entry FROM json_each(:handles) CROSS JOIN subjects WHERE handle = value"
_decode = msgspec.json.Decoder(LogEntry).decode


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Log:
    """Reading makes no file. Changes are made inside `writing`, all or none."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._writer: sqlite3.Connection | None = None
        self._command: int | None = None

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def bearing_on(self, handles: Collection[str], day: date) -> list[LogEntry]:
        """Notes and standing marks about these invoices, and whatever has not run out, letters too."""
        return self._entries(
            f"""id IN ({_ON_HANDLES} AND kind NOT IN ('payment', 'sent')
                UNION SELECT id FROM entries WHERE until >= :day)
            AND date <= :day AND (ended_by IS NULL OR ended_on > :day)""",
            handles=_json(list(handles)),
            day=str(day),
        )

    def about(self, kind: str, handles: Collection[str]) -> list[LogEntry]:
        condition = f"id IN ({_ON_HANDLES} AND kind = :kind) AND ended_by IS NULL"
        return self._entries(condition, kind=kind, handles=_json(list(handles)))

    def standing(self, *kinds: str) -> list[LogEntry]:
        condition = "kind IN (SELECT value FROM json_each(:kinds)) AND ended_by IS NULL"
        return self._entries(condition, kinds=_json(kinds))

    def drafts_since(self, day: date) -> list[LogEntry]:
        """Ended and undone ones too, since any of them may yet be sent."""
        return self._entries_even_undone("kind = 'draft' AND date >= :day", day=str(day))

    def waiting_drafts(self) -> list[LogEntry]:
        return self._entries("kind = 'draft' AND ended_by IS NULL")

    def with_token(self, token: str) -> list[LogEntry]:
        """Ended ones too."""
        return self._entries("token = :token", token=token)

    def everything(self) -> list[LogEntry]:
        """But drafts that are no longer waiting."""
        return self._entries("(kind != 'draft' OR ended_by IS NULL)")

    def latest(self, kind: str, most: int) -> list[LogEntry]:
        condition = "id IN (SELECT id FROM entries WHERE kind = :kind ORDER BY id DESC LIMIT :most)"
        return self._entries(condition, kind=kind, most=most)

    def ever_drafted(self, place: str) -> bool:
        """From the newest back, since a file that is still there is seldom old."""
        query = "SELECT 1 FROM entries WHERE json_extract(body, '$.place') = :place ORDER BY id DESC LIMIT 1"
        return bool(self._rows(query, place=place))

    def letter_counts(self, day: date) -> list[tuple[str | None, int, date]]:
        """For each customer's key, how many letters were sent, and when the last was."""
        query = """SELECT customer_key, count(*), max(date) FROM entries
            WHERE kind = 'sent' AND NOT undone AND date <= :day GROUP BY customer_key"""
        with self._as_failures():
            return [(key, count, date.fromisoformat(last)) for key, count, last in self._rows(query, day=str(day))]

    def mark(self) -> str:
        """Tells this log's drafts from another firm's."""
        return "".join(mark for (mark,) in self._rows("SELECT mark FROM firm"))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Another command that writes waits until this is over."""
        if self._writer:
            yield
            return
        if not self.exists():
            self._create()
        with self._as_failures(), self._connected() as connection:
            connection.execute("BEGIN IMMEDIATE")
            is_first_write = self._command is None
            if is_first_write and connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise self._damaged("a part of it is not as it was written")
            connection.execute(_KINDS_INDEX)
            self._writer = connection
            try:
                yield
                connection.execute("COMMIT")
            finally:
                self._writer = None

    def record(self, entry: LogEntry, *, ends: Iterable[LogEntry] = ()) -> None:
        """Gives the entry its id."""
        assert self._writer
        [(entry.id,)] = self._rows("SELECT coalesce(max(id), 0) + 1 FROM entries")
        self._command = self._command or entry.id
        self._writer.execute(
            "INSERT INTO entries (id, command, date, kind, customer_key, until, token, body) VALUES (?,?,?,?,?,?,?,?)",
            (
                *(entry.id, self._command, str(entry.date), entry.kind, entry.customer_key),
                *(entry.runs_until and str(entry.runs_until), entry.token, _json(entry)),
            ),
        )
        if entry.kind != "draft":
            handles = {(subject.handle, entry.kind, entry.id) for subject in entry.subjects}
            self._writer.executemany("INSERT INTO subjects VALUES (?,?,?)", handles)
        self.end(ends, entry.date, by=entry)

    def end(self, entries: Iterable[LogEntry], day: date, by: LogEntry | None = None) -> None:
        assert self._writer
        rows = [((by or entry).id, str(day), entry.id) for entry in entries]
        self._writer.executemany(
            "UPDATE entries SET ended_by = ?, ended_on = ? WHERE id = ? AND ended_by IS NULL", rows
        )

    def to_undo(self, entry_id: int | None) -> list[LogEntry]:
        """One entry, or else all that the last command recorded."""
        if entry_id is not None:
            return self._entries("id = :id", id=entry_id)
        shown = "NOT undone AND (kind != 'draft' OR ended_by IS NULL)"
        return self._entries(
            f"{shown} AND command = (SELECT command FROM entries WHERE {shown} ORDER BY id DESC LIMIT 1)"
        )

    def undo(self, entries: list[LogEntry]) -> None:
        """What they sent or lifted stands again. A draft that was replaced does not: its file is gone."""
        assert self._writer
        among = "IN (SELECT value FROM json_each(:ids))"
        self._rows(f"UPDATE entries SET undone = 1 WHERE id {among}", ids=_json([entry.id for entry in entries]))
        enders = _json([entry.id for entry in entries if entry.kind != "draft"])
        self._rows(f"UPDATE entries SET ended_by = NULL, ended_on = NULL WHERE ended_by {among}", ids=enders)

    def _entries(self, condition: str, **values: object) -> list[LogEntry]:
        return self._entries_even_undone(f"NOT undone AND {condition}", **values)

    def _entries_even_undone(self, condition: str, **values: object) -> list[LogEntry]:
        rows = self._rows(f"SELECT body FROM entries WHERE {condition} ORDER BY id", **values)
        with self._as_failures():
            return [_decode(body) for (body,) in rows]

    def _rows(self, query: str, **values: object) -> Sequence[Any]:
        with self._as_failures():
            if self._writer:
                return self._writer.execute(query, values).fetchall()
            if not self.exists():
                return []
            with self._connected() as connection:
                return connection.execute(query, values).fetchall()

    def _create(self) -> None:
        """It takes its name only once it is whole, so an empty file is a damaged log and not a new one."""
        unfinished = self.path.with_name(f".{self.path.name}.{os.getpid()}")
        try:
            with self._as_failures(), closing(sqlite3.connect(unfinished)) as connection:
                connection.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {'; '.join(_SCHEMA)}; COMMIT")
            try:
                os.link(unfinished, self.path)  # which, unlike renaming, cannot replace another command's
            except OSError:
                if not self.exists():  # the drive has no links
                    unfinished.rename(self.path)
        finally:
            with suppress(OSError):
                unfinished.unlink()

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        """Not read-only, so that it can roll back what a killed command left half written."""
        address = f"{self.path.absolute().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, uri=True, timeout=_WAIT_SECONDS, isolation_level=None)) as connection:
            self._check_format(connection)
            yield connection

    def _check_format(self, connection: sqlite3.Connection) -> None:
        application, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not tables:
            raise self._damaged("it is empty")
        if application != _APPLICATION:
            raise DataError(f"{self.path} is another program's database. It was left as it is.", "Move it elsewhere.")
        if version > VERSION:
            cause = f"{self.path} has format {version}, and this reads {VERSION}. It was left as it is."
            raise DataError(cause, "Upgrade invoice.")

    @contextmanager
    def _as_failures(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")
            if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
                raise self._damaged(str(error)) from error
            if "BUSY" in name:
                problem, advice = "another command is writing to it", "Try again once it has finished."
            else:
                problem, advice = str(error), "Check that its folder can be written to, and has room."
            raise InternalError(f"{self.path} cannot be used: {problem}. Nothing was recorded.", advice) from error
        except msgspec.DecodeError as error:
            raise self._damaged("an entry cannot be read") from error

    def _damaged(self, problem: str) -> Failure:
        advice = "Restore it from a backup, or move it elsewhere to start a new log."
        return DataError(f"{self.path} is damaged: {problem}. It was left as it is.", advice)
