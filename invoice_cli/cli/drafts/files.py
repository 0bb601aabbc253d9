"""Draft files on disk, each known by its place. Only our own, unedited ones are read or removed."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from invoice_cli.cli.drafts.mail import SEAL_HEADER, sealed, unsealed
from invoice_cli.log.database import Log
from invoice_cli.log.letters import IN_MAILBOX, Drafts


class DraftFiles:
    def __init__(self, log: Log) -> None:
        self._home, self._mark = log.path.parent, log.mark()

    def prefix_of(self, folder: Path) -> str:
        """Of its files' places: from the log's folder where it can be, so that the two can be moved together."""
        whole, home = folder.resolve() / "x", self._home.resolve()
        return (whole.relative_to(home) if whole.is_relative_to(home) else whole).as_posix().removesuffix("x")

    def sealed(self, name: str, message: bytes) -> bytes:
        return sealed(self._mark, name, message)

    def message_in(self, place: str) -> bytes | None:
        """None unless it is ours and unedited."""
        path = self._home / place
        with suppress(OSError):
            if path.is_file() and not path.is_symlink():
                with path.open("rb") as file:
                    start = file.read(len(SEAL_HEADER))
                    if start == SEAL_HEADER.encode():
                        return unsealed(self._mark, path.name, start + file.read())
        return None

    def is_someone_elses(self, place: str) -> bool:
        return os.path.lexists(self._home / place) and self.message_in(place) is None

    def remove(self, place: str) -> bool:
        if self.message_in(place) is not None:
            with suppress(OSError):
                (self._home / place).unlink()
                return True
        return False

    def remove_unwanted(self, drafts: Drafts, others: Iterable[str] = ()) -> None:
        """Those of ended drafts and any of ours in the other places, unless they now hold a draft to send."""
        ended = {draft.place: draft for draft in drafts.ended()}
        wanted = {IN_MAILBOX, *(draft.place for draft in drafts.to_send())}
        for place in sorted({*others, *ended} - wanted):
            if self.remove(place):
                drafts.removed.append(Path(place).name)
            elif place in ended and os.path.lexists(self._home / place):
                drafts.add(ended[place], "left_behind")
