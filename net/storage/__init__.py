"""What a server keeps on disk. The project's only SQL is here."""

from net.storage.database import Statement, StorageError
from net.storage.records import GameRecord, PlayerRecord, Seat, new_id
from net.storage.store import Store

__all__ = ["GameRecord", "PlayerRecord", "Seat", "Statement", "StorageError", "Store", "new_id"]
