"""A node's life: serving its clients, following the lead, and leading when the lease is free."""

import asyncio
import logging
import ssl
import time
from contextlib import suppress
from dataclasses import replace

from net.cluster import lease, tables
from net.cluster.lead import Lead
from net.cluster.link import SILENCE_SECONDS, Link, link_context, open_link
from net.cluster.postgres import Postgres
from net.cluster.relay import Relay
from net.protocol.address import Address
from net.protocol.messages import Farewell
from net.server import sockets
from net.server.certificate import load_tls, pem_file
from net.server.connection import Connection
from net.server.frontage import Frontage
from net.server.hub import Hub
from net.server.limits import Limits
from net.server.settings import Settings, StartupError
from net.storage import StorageError, Store

log = logging.getLogger("inarow")

_POLL_SECONDS = 0.25
_LEADERLESS_SECONDS = 15


class Node(Frontage):
    """Starts and stops like a `Server`."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(replace(settings, data=None))
        self._relay = Relay(Limits(self.settings))
        self._lead: Lead | None = None
        self._led_term: lease.Term | None = None
        self._followed_term: lease.Term | None = None
        self._linked_at = time.monotonic()
        self._look_again = asyncio.Event()
        self._last_failure = ""

    @property
    def hub(self) -> Hub | None:
        return self._lead.hub if self._lead else None

    @property
    def connections(self) -> int:
        return self._relay.limits.connections

    @property
    def trouble(self) -> str | None:
        if self._lead is not None:
            return self._lead.hub.trouble
        # A takeover is no trouble: clients wait it out.
        is_cut_off = time.monotonic() - self._linked_at > 2 * SILENCE_SECONDS
        return "no node leads" if is_cut_off and not self._is_linked else None

    @property
    def _is_linked(self) -> bool:
        return self._relay.link is not None and self._relay.link.is_open

    async def _start(self) -> None:
        settings, cleanup = self.settings, self._cleanup
        assert settings.database is not None
        try:
            self._database = await Postgres.connect(settings.database)
            cleanup.push_async_callback(self._database.close)
            # The lease has its own connection, so that no crowd of readers can make it lapse.
            self._arbiter = await Postgres.connect(settings.database)
            cleanup.push_async_callback(self._arbiter.close)
            async with tables.setting_up(self._database) as transaction:
                clients_pem = await tables.certificate_for(transaction, "clients")
                links_pem = await tables.certificate_for(transaction, "links")
                [(own_host,)] = await transaction.fetch("SELECT host(inet_client_addr())")
        except StorageError as error:
            raise StartupError(f"Cannot use the --database: {error}.") from None
        with pem_file(clients_pem) as shared:
            self._bind(
                load_tls(settings.cert or shared, settings.key) if settings.uses_tls else None
            )
        self._link_tls = link_context(links_pem, is_lead=False)
        await self._listen_for_links(own_host, link_context(links_pem, is_lead=True))
        cleanup.push_async_callback(self._wind_down)
        await self._take_step()
        self._steps = asyncio.create_task(self._keep_stepping())
        cleanup.push_async_callback(self._stop_stepping)
        await self._open_doors()

    def _admit(self, connection: Connection, host: str) -> bool:
        return self._relay.admit(connection, host)

    async def _listen_for_links(self, own_host: str | None, tls: ssl.SSLContext) -> None:
        # The address by which this node reaches the database is one that the others can reach too.
        try:
            wanted = Address.parse(self.settings.link or own_host or "127.0.0.1", default_port=0)
        except ValueError as error:
            raise StartupError(f"--link: {error}") from None
        [listener] = sockets.listen([wanted.host], wanted.port)
        self._link_address = replace(wanted, port=listener.getsockname()[1])
        server = await asyncio.get_running_loop().create_server(
            self._accept_link, sock=listener, ssl=tls, ssl_handshake_timeout=SILENCE_SECONDS
        )
        self._cleanup.callback(server.close)

    def _accept_link(self) -> asyncio.Protocol:
        return self._lead.accept() if self._lead and self._lead.is_serving else _Refusal()

    async def _keep_stepping(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._look_again.wait(), _POLL_SECONDS)
            if self._is_stopping:
                return
            self._look_again.clear()
            await self._take_step()

    async def _stop_stepping(self) -> None:
        # A step that was cut short could leave the lease taken, or a lead half stopped.
        self._look_again.set()
        await self._steps

    async def _take_step(self) -> None:
        try:
            try:
                term = await self._settle_term()
            except StorageError:
                # With the database away, the last lead can at least tell clients so.
                if self._followed_term is not None:
                    await self._follow(self._followed_term)
                raise
            if term is not None:
                await self._follow(term)
            self._last_failure = ""
        except (StorageError, OSError) as error:
            what = "the database" if isinstance(error, StorageError) else "the lead"
            if what != self._last_failure:
                self._last_failure = what
                log.warning("cannot reach %s: %s", what, str(error) or "timed out")
        if self._is_linked:
            self._linked_at = time.monotonic()
        elif time.monotonic() - self._linked_at > _LEADERLESS_SECONDS:
            self._relay.dismiss_all(Farewell.SHUTTING_DOWN, "The server cannot reach its games.")

    async def _settle_term(self) -> lease.Term | None:
        if self._lead is not None and self._led_term is not None:
            if self._lead.is_serving and await lease.renew(self._arbiter, self._led_term):
                return self._led_term
            self._lead.cut_off()
        await self._step_down()
        if term := await lease.current_term(self._arbiter):
            return term
        if term := await lease.claim(self._arbiter, self._link_address):
            await self._step_up(term)
        return term

    async def _step_up(self, term: lease.Term) -> None:
        self._led_term = term

        def on_stale() -> None:
            if self._lead is not None and self._led_term == term:
                self._lead.cut_off()
                self._look_again.set()

        store = await Store.of(lease.Fenced(self._database, term, on_stale))
        self._lead = Lead(await Hub.load(self.settings, store, self.address))
        log.info("this node leads, in term %d", term.epoch)

    async def _step_down(self) -> None:
        if self._lead is not None:
            await self._lead.stop()
            self._lead = None
            log.info("this node no longer leads")
        if self._led_term is not None:
            await lease.release(self._arbiter, self._led_term)
            self._led_term = None

    async def _follow(self, term: lease.Term) -> None:
        if term == self._followed_term and self._is_linked:
            return
        if self._relay.link is not None:
            self._relay.link.abort()
        link = Link(self._relay.receive, self._note_lost_link)
        await open_link(term.link, self._link_tls, link)
        self._followed_term = term
        self._relay.attach(link)
        log.info("linked to the lead at %s, in term %d", term.link, term.epoch)

    def _note_lost_link(self) -> None:
        # A lead that is handing over gives the lease up a moment after it closes its links.
        asyncio.get_running_loop().call_later(0.02, self._look_again.set)

    async def _wind_down(self) -> None:
        with suppress(StorageError):
            await self._step_down()
        # The link goes first, so that the lead sees a node stop and not its players walk out.
        if self._relay.link is not None:
            self._relay.link.close()
        self._relay.dismiss_all(Farewell.SHUTTING_DOWN, "This node is stopping. Connect again.")
        await self._see_clients_out()
        log.info("stopped")


class _Refusal(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()
