"""Keeps track of what Google stores for one conversation, and deletes it."""

from collections.abc import Callable, Set
from concurrent.futures import Future, wait
from functools import partial

from invoice_cli.providers.background import in_background


class StoredInteractions:
    def __init__(self, delete: Callable[[str], object]) -> None:
        self._delete = delete
        self._ids: set[str] = set()
        self._deletions: dict[str, Future[None]] = {}  # by id

    def add(self, interaction_id: str) -> None:
        self._ids.add(interaction_id)

    def start_deleting(self, *, keep: Set[str]) -> None:
        for interaction_id in self._ids.difference(keep, self._deletions):
            self._deletions[interaction_id] = in_background(partial(self._remove, interaction_id))

    def delete_all(self, patience: float) -> list[str]:
        """Returns the ids that are left. One whose earlier deletion failed is tried again."""
        self._deletions = {name: deletion for name, deletion in self._deletions.copy().items() if not deletion.done()}
        self.start_deleting(keep=set())
        wait(list(self._deletions.values()), patience)
        return sorted(self._ids)

    def _remove(self, interaction_id: str) -> None:
        try:
            self._delete(interaction_id)
        except Exception as error:
            if getattr(error, "status_code", None) != 404:
                raise
        self._ids.discard(interaction_id)
