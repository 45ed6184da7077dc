"""Who is kept out: addresses, networks and players."""

from collections.abc import Iterable
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

Network = IPv4Network | IPv6Network


def as_network(text: str) -> Network | None:
    """An address or a CIDR range. One IPv6 address stands for its /64. None for anything else."""
    try:
        network = ip_network(text, strict=False)
    except ValueError:
        return None
    is_one_customer = network.version == 6 and "/" not in text and not network.is_loopback
    return network.supernet(new_prefix=64) if is_one_customer else network


class Networks:
    def __init__(self, networks: Iterable[Network]) -> None:
        self._networks = list(networks)

    @staticmethod
    def parse(text: str) -> "Networks":
        """Addresses and CIDR ranges, apart by commas or spaces. Raises ValueError."""
        return Networks(ip_network(word, strict=False) for word in text.replace(",", " ").split())

    def __bool__(self) -> bool:
        return bool(self._networks)

    def __contains__(self, host: str) -> bool:
        return any(ip_address(host) in network for network in self._networks)


class Bans:
    def __init__(self, labels: dict[str, str]) -> None:
        self.labels = labels
        """For each banned network or player id, what the operator called it."""
        self._index()

    def add(self, target: str, label: str) -> None:
        self.labels[target] = label
        self._index()

    def remove(self, target: str) -> None:
        del self.labels[target]
        self._index()

    def covers_host(self, host: str) -> bool:
        return host in self._networks

    def covers_player(self, player_id: str) -> bool:
        return player_id in self.labels

    def _index(self) -> None:
        self._networks = Networks(filter(None, map(as_network, self.labels)))
