"""A server's data folder: what is in it, who may use it, and copying it."""

import shutil
from pathlib import Path
from typing import BinaryIO

from net.private_files import make_folder, try_lock, write_whole
from net.server.settings import StartupError
from net.storage.sqlite import copy_database

DATABASE_NAME = "games.sqlite3"
CERTIFICATE_NAME = "certificate.pem"
CONTROL_SOCKET_NAME = "control.sock"


def take_folder(folder: Path) -> BinaryIO:
    """The lock that keeps a second server out. Raises `StartupError`."""
    try:
        make_folder(folder)
        lock = try_lock(folder / "lock")
    except OSError as error:
        raise StartupError(f"Cannot write to the folder {folder}: {error.strerror}.") from None
    if lock is None:
        raise StartupError(f"Another server is using {folder}. Choose another with --data.")
    return lock


def own_certificate(folder: Path | None) -> Path:
    """The file with the server's certificate and key, made on first use. Raises `StartupError`."""
    from net.server.certificate import make_certificate

    if folder is None:
        raise StartupError("TLS needs a data folder or a certificate.")
    path = folder / CERTIFICATE_NAME
    try:
        if not path.exists():
            write_whole(path, make_certificate())
    except OSError as error:
        raise StartupError(f"Cannot write {path}: {error.strerror}.") from None
    return path


def back_up(folder: Path, destination: Path) -> None:
    """Make a new data folder from one moment of this one. Raises OSError or `StorageError`."""
    destination.mkdir(mode=0o700, parents=True)
    try:
        copy_database(folder / DATABASE_NAME, destination / DATABASE_NAME)
        if (certificate := folder / CERTIFICATE_NAME).exists():
            write_whole(destination / CERTIFICATE_NAME, certificate.read_bytes())
    except BaseException:
        shutil.rmtree(destination)
        raise
