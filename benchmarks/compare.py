"""inarow beside Colyseus and boardgame.io, on the same moves in the same run: `make bench`.

It needs Linux and two cores, and for the peers Node 22 or newer on the PATH.
"""

import json
import os
import shutil
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

import click
import platformdirs
import uvloop

from benchmarks import load
from benchmarks.rig import DRIVER_CORE, Rig, running_server

_PEERS = Path(__file__).with_name("peers")
_OLDEST_NODE = 22
_WARM_UP_SECONDS = 3
_NAMES = {"inarow": "inarow", "colyseus": "Colyseus", "boardgameio": "boardgame.io"}


@dataclass(frozen=True)
class Workload:
    title: str
    figure: str
    ours: Callable[[Rig, float], Awaitable[dict[str, float]]]
    peer_flags: str
    peers: tuple[str, ...] = ("colyseus",)


WORKLOADS = {
    "100": Workload(
        "CPU µs a move, 100 rooms",
        "cpu_us_per_move",
        lambda rig, seconds: load.moves(rig, 100, _WARM_UP_SECONDS, seconds),
        "--rooms 100",
    ),
    "1000": Workload(
        "CPU µs a move, 1,000 rooms",
        "cpu_us_per_move",
        lambda rig, seconds: load.moves(rig, 1000, _WARM_UP_SECONDS, seconds),
        "--rooms 1000",
        ("colyseus", "boardgameio"),
    ),
    "games": Workload(
        "CPU µs a whole game",
        "cpu_us_per_game",
        lambda rig, seconds: load.whole_games(rig, 100, _WARM_UP_SECONDS, seconds),
        "--rooms 100 --games",
    ),
    "memory": Workload(
        "KB a started room, 2,000 rooms",
        "kb_per_room",
        lambda rig, seconds: load.idle_rooms(rig, 2000),
        "--rooms 2000 --idle",
    ),
}


def install_peers() -> Path | None:
    """The folder to run the peers in, or None without a new enough Node."""
    if shutil.which("node") is None:
        return None
    if (
        int(subprocess.check_output(["node", "-p", "parseInt(process.versions.node)"]))
        < _OLDEST_NODE
    ):
        return None
    folder = platformdirs.user_cache_path("inarow") / "peers"
    shutil.copytree(_PEERS, folder, dirs_exist_ok=True)
    install = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
    subprocess.run(install, cwd=folder, check=True)
    return folder


def run_peer(folder: Path, peer: str, workload: Workload, seconds: float) -> float:
    # Without Node's own WebSocket, the Colyseus SDK uses the `ws` package.
    command = (
        f"taskset -c {DRIVER_CORE} node --no-experimental-websocket driver.js {peer} "
        f"{workload.peer_flags} --warmup {_WARM_UP_SECONDS} --seconds {seconds}"
    )
    environment = os.environ | {"NODE_ENV": "production"}
    output = subprocess.check_output(command.split(), cwd=folder, env=environment)
    return float(json.loads(output)[workload.figure])


def draw(medians: dict[str, dict[str, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for axes, (title, values) in zip(figure.subplots(2, 2).flat, medians.items(), strict=False):
        colours = ["#d9480f" if who == "inarow" else "#adb5bd" for who in values]
        bars = axes.barh([_NAMES[who] for who in values], list(values.values()), color=colours)
        axes.bar_label(bars, [f"{value:,.1f}" for value in values.values()], padding=3)
        axes.set_title(f"{title} (less is better)", loc="left", fontsize=10)
        axes.margins(x=0.2)
        axes.invert_yaxis()
        axes.set_xticks([])
        axes.spines[:].set_visible(False)
    figure.savefig(path, dpi=100)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(WORKLOADS)))
@click.option("--runs", default=3, show_default=True)
@click.option("--seconds", default=5.0, show_default=True, help="Measured time per run.")
@click.option("--plot", type=click.Path(path_type=Path), help="Draw the medians in this file.")
def main(names: tuple[str, ...], runs: int, seconds: float, plot: Path | None) -> None:
    """Run the named workloads, or all, taking turns with the peers, and print the medians."""
    peers_folder = install_peers()
    if peers_folder is None:
        click.echo(
            f"There is no Node {_OLDEST_NODE} or newer, so these are inarow's figures alone."
        )
    medians = {}
    for workload in (WORKLOADS[name] for name in names or WORKLOADS):
        results = defaultdict(list)
        for _ in range(runs):
            with running_server() as rig:
                results["inarow"].append(uvloop.run(workload.ours(rig, seconds))[workload.figure])
            for peer in workload.peers if peers_folder else ():
                results[peer].append(run_peer(peers_folder, peer, workload, seconds))
        median = medians[workload.title] = {w: statistics.median(r) for w, r in results.items()}
        click.echo(workload.title)
        for who, values in results.items():
            spread = f"{min(values):.1f} to {max(values):.1f}"
            ratio = median[who] / median["inarow"]
            click.echo(f"  {_NAMES[who]:13}{median[who]:9.1f}  {ratio:5.2f}x  ({spread})")
    if plot is not None:
        draw(medians, plot)


if __name__ == "__main__":
    main()
