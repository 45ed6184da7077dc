"""Getting past what a server asks for: trust, passwords and a free name. No urwid here."""

import os
from collections.abc import Awaitable, Callable
from typing import Protocol, TypeVar

from net.client import Client, Reason, Refused, UnknownCertificate, trust
from net.client.identity import made_up_name
from net.protocol.requests import MIN_ACCOUNT_PASSWORD_LENGTH
from net.protocol.text import clean_name

SERVER_PASSWORD_VARIABLE = "INAROW_SERVER_PASSWORD"

Result = TypeVar("Result")


class Declined(Exception):
    """The player would not answer. The text says what therefore did not happen."""


class Asker(Protocol):
    async def confirm(self, title: str, question: str) -> bool: ...

    async def ask(
        self, title: str, question: str, *, is_secret: bool = False, draft: str = ""
    ) -> str:
        """Raises `Declined`."""


async def connect(client: Client, asker: Asker) -> None:
    """Make the first connection, asking the player for whatever it takes."""
    own_name = None
    while True:
        try:
            await client.connect()
            break
        except UnknownCertificate as unknown:
            await _ask_to_trust(unknown, asker)
        except Refused as refusal:
            if refusal.reason == Reason.WRONG_SERVER_PASSWORD:
                client.server_password = await _server_password(client, asker)
            elif refusal.reason != Reason.NAME_TAKEN:
                raise
            elif await asker.confirm(
                "Name taken",
                f"{client.name} is registered on this server. Sign in? "
                "Say no to choose another name.",
            ):
                # Signing in takes a connection, and that takes a name that is free.
                own_name, client.name = client.name, made_up_name()
            else:
                client.name = await ask_name(asker, "Another name", "Type the name to play under.")
    if own_name is not None:
        try:
            await sign_in(client, own_name, asker)
        except BaseException:
            await client.close()
            raise


async def enter_room(
    enter: Callable[[str | None], Awaitable[Result]], password: str | None, asker: Asker
) -> Result:
    """Call `enter` with the room's password, until the player gives the right one."""
    while True:
        try:
            return await enter(password or None)
        except Refused as refusal:
            if refusal.reason != Reason.WRONG_PASSWORD:
                raise
            password = await asker.ask("Room password", str(refusal), is_secret=True)


async def sign_in(client: Client, name: str, asker: Asker) -> None:
    question = f"Type the password of {name}."
    while not (client.is_registered and client.name.casefold() == name.casefold()):
        try:
            await client.sign_in(name, await asker.ask("Sign in", question, is_secret=True))
            return
        except Refused as refusal:
            if refusal.reason != Reason.WRONG_PASSWORD:
                raise
            question = f"{refusal} Type it again."


async def register(client: Client, asker: Asker) -> None:
    """Reserve a name, or change the password of one that is reserved."""
    name = client.name
    if not client.is_registered:
        question = f"Type the name to reserve on {client.address}."
        name = await ask_name(asker, "Register", question, draft=name)
    complaint = ""
    while True:
        question = f"Choose a password of {MIN_ACCOUNT_PASSWORD_LENGTH} characters or more."
        password = await asker.ask("Password", complaint + question, is_secret=True)
        if len(password) < MIN_ACCOUNT_PASSWORD_LENGTH:
            complaint = "That is too short. "
        elif password != await asker.ask("Password", "Type it once more.", is_secret=True):
            complaint = "The two differ. "
        else:
            return await client.register(password, name=name)


async def ask_name(asker: Asker, title: str, question: str, *, draft: str = "") -> str:
    while True:
        draft = await asker.ask(title, question, draft=draft)
        try:
            return clean_name(draft)
        except Refused as refusal:
            question = str(refusal)


async def _ask_to_trust(unknown: UnknownCertificate, asker: Asker) -> None:
    question = (
        f"{unknown.address} is new to you. Its certificate's SHA-256 fingerprint is\n\n"
        f"{unknown.fingerprint}\n\nCompare that with its operator's. Trust it from now on?"
    )
    if not await asker.confirm("New server", question):
        raise Declined(f"Not connected: you did not trust {unknown.address}.")
    trust(unknown.address, unknown.fingerprint)


async def _server_password(client: Client, asker: Asker) -> str:
    if client.server_password is not None:
        question = f"That is not the password of {client.address}. Type it again."
    elif from_environment := os.environ.get(SERVER_PASSWORD_VARIABLE, "").strip():
        return from_environment
    else:
        question = f"{client.address} has a password. Ask its operator for it."
    return await asker.ask("Server password", question, is_secret=True)
