"""Every way in which a server refuses a request."""

from enum import StrEnum, auto


class Reason(StrEnum):
    """The word that programs match on. It never changes meaning."""

    BAD_JSON = auto()
    BAD_REQUEST = auto()
    LINE_TOO_LONG = auto()
    INVALID_CELL = auto()
    INVALID_RULES = auto()
    INVALID_NAME = auto()
    NO_SUCH_GAME = auto()
    CODE_IN_USE = auto()
    NAME_TAKEN = auto()
    NOT_STARTED = auto()
    NOT_FINISHED = auto()
    GAME_FINISHED = auto()
    NOT_YOUR_TURN = auto()
    CELL_OCCUPIED = auto()
    COLUMN_FULL = auto()
    CELL_UNSUPPORTED = auto()
    STALE_PLY = auto()
    GAME_FULL = auto()
    MARK_TAKEN = auto()
    LEVEL_UNAVAILABLE = auto()
    OFFER_DECLINED = auto()
    NOT_A_PLAYER = auto()
    WRONG_PASSWORD = auto()
    BANNED = auto()
    BAD_TOKEN = auto()
    WRONG_SERVER_PASSWORD = auto()
    SERVER_FULL = auto()
    TOO_MANY_GAMES = auto()
    RATE_LIMITED = auto()
    DISK_LOW = auto()
    STORAGE_FAILED = auto()
    SHUTTING_DOWN = auto()
    SERVER_BUG = auto()


_REASONS_BY_STATUS = {
    "INVALID_ARGUMENT": (
        Reason.BAD_JSON,
        Reason.BAD_REQUEST,
        Reason.LINE_TOO_LONG,
        Reason.INVALID_CELL,
        Reason.INVALID_RULES,
        Reason.INVALID_NAME,
    ),
    "NOT_FOUND": (Reason.NO_SUCH_GAME,),
    "ALREADY_EXISTS": (Reason.CODE_IN_USE, Reason.NAME_TAKEN),
    "FAILED_PRECONDITION": (
        Reason.NOT_STARTED,
        Reason.GAME_FINISHED,
        Reason.NOT_YOUR_TURN,
        Reason.CELL_OCCUPIED,
        Reason.COLUMN_FULL,
        Reason.CELL_UNSUPPORTED,
        Reason.STALE_PLY,
        Reason.GAME_FULL,
        Reason.MARK_TAKEN,
        Reason.LEVEL_UNAVAILABLE,
        Reason.NOT_FINISHED,
        Reason.OFFER_DECLINED,
    ),
    "PERMISSION_DENIED": (Reason.NOT_A_PLAYER, Reason.WRONG_PASSWORD, Reason.BANNED),
    "UNAUTHENTICATED": (Reason.BAD_TOKEN, Reason.WRONG_SERVER_PASSWORD),
    "RESOURCE_EXHAUSTED": (
        Reason.SERVER_FULL,
        Reason.TOO_MANY_GAMES,
        Reason.RATE_LIMITED,
        Reason.DISK_LOW,
    ),
    "UNAVAILABLE": (Reason.STORAGE_FAILED, Reason.SHUTTING_DOWN),
    "INTERNAL": (Reason.SERVER_BUG,),
}
STATUS_OF: dict[str, str] = {
    reason: status for status, reasons in _REASONS_BY_STATUS.items() for reason in reasons
}
"""The gRPC status name that goes with each reason, as an error's `code`."""


class Refused(Exception):
    """A request was refused and changed nothing. `str()` of it tells a person what to do.

    `reason` is a `Reason`, or on a client a word from a newer server.
    """

    def __init__(self, reason: str, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.reason = reason
        self.retry_after = retry_after
