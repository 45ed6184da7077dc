"""`inarow-bot tournament`: from a folder of bots to a results page."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from game_core import Mark, Rules
from game_core.notation import rules_name
from net.bots.contest import INTERRUPTED, Contest, contest_options
from net.bots.entrants import Entrant, NotABot, Skipped, identify, scan
from net.bots.limits import Limits, kind_option
from net.bots.refereeing import Contender, Fixture
from net.bots.tournament.page import as_page
from net.bots.tournament.results import GAMES, LOGS, PAGE, STANDINGS, Key, Results
from net.bots.tournament.schedule import round_robin
from net.bots.tournament.standings import Standing, as_csv, standings
from net.protocol.text import clean

_MOST_GAMES = 200_000


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(True, file_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    help="The folder for the results.",
)
@click.option(
    "--rounds",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Openings that each two bots play, from both sides.",
)
@click.option(
    "--also", multiple=True, metavar="BOT", help="One more entrant, such as computer:medium."
)
@click.option("--list", "only_list", is_flag=True, help="List the entrants, and play nothing.")
@kind_option
@contest_options
def tournament(
    folder: Path,
    out: Path,
    rounds: int,
    also: tuple[str, ...],
    only_list: bool,
    kind: str | None,
    contest: Contest,
) -> None:
    """Play every bot in DIR against every other, and write a results page.

    The same command goes on where it stopped, and replays the games of any bot that has changed.
    """
    entrants, skipped = _gather(folder, out, also, kind, contest.rules)
    _list(entrants, skipped)
    if only_list:
        return
    if len(entrants) < 2:
        raise click.ClickException("A tournament needs two bots or more.")
    if len(entrants) * (len(entrants) - 1) * rounds > _MOST_GAMES:
        raise click.ClickException(f"A tournament has {_MOST_GAMES:,} games at most.")
    contenders = [Contender(entrant, entrant.digest()) for entrant in entrants]
    fixtures = {_key(fixture): fixture for fixture in round_robin(contenders, rounds, contest)}
    results, total = Results(out), len(fixtures)
    with results.opened(_settings(contest), fixtures):
        for record in results.records:
            del fixtures[Key.of(record)]
        if results.newly_superseded:
            click.echo(
                f"{results.newly_superseded:,} earlier games are set aside, "
                "because a bot has changed or gone, or there are fewer rounds."
            )
        click.echo(f"{len(fixtures):,} of {total:,} games to play, {contest.jobs} at a time.")
        try:
            contest.play(
                fixtures.values(),
                out / LOGS,
                lambda record, _: results.add(record),
                total=total,
                done=len(results.records),
            )
        finally:
            rows = standings([entrant.name for entrant in entrants], results.records)
            missing = total - len(results.records)
            _publish(results, rows, missing, contest)
    if missing:
        click.echo(f"\nStopped with {missing:,} games to go. The same command plays the rest.")
        click.get_current_context().exit(INTERRUPTED)
    _show(rows)
    shown = clean(str(out))
    click.echo(f"Open {Path(shown, PAGE)}. Beside it are {STANDINGS} and {GAMES}.")
    if any(row.forfeits for row in rows):
        click.echo(f"Each forfeit is explained in the bot's own file in {Path(shown, LOGS)}.")


def _gather(
    folder: Path, out: Path, also: Sequence[str], kind: str | None, rules: Rules
) -> tuple[list[Entrant], list[Skipped]]:
    if out.resolve() == folder.resolve():
        raise click.UsageError("The results need a folder of their own. Choose another --out.")
    found, skipped = scan(folder, kind)
    skipped = [each for each in skipped if not _holds(folder / each.name, out)]
    try:
        found += [identify(text, kind) for text in also]
    except NotABot as error:
        raise click.ClickException(str(error)) from None
    entrants: dict[str, Entrant] = {}
    for entrant in found:
        if entrant.path and _holds(entrant.path, out):
            raise click.UsageError(f"--out lies within the bot {entrant.name}. Choose another.")
        if reason := entrant.why_cannot_play(rules):
            skipped.append(Skipped(entrant.name, reason))
        elif entrants.setdefault(entrant.name, entrant) != entrant:
            raise click.UsageError(f"Two bots are called {entrant.name}. Rename one.")
    return list(entrants.values()), skipped


def _holds(folder: Path, path: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _list(entrants: Sequence[Entrant], skipped: Sequence[Skipped]) -> None:
    from rich.cells import cell_len, set_cell_size

    width = max((cell_len(each.name) for each in entrants), default=0)
    click.echo(f"Entrants ({len(entrants)}):")
    for entrant in entrants:
        warning = click.style(f"  {entrant.warning}", "yellow") if entrant.warning else ""
        click.echo(f"  {set_cell_size(entrant.name, width)}  {entrant.kind}{warning}")
    if skipped:
        click.secho(f"Skipped ({len(skipped)}):", fg="yellow")
    for each in skipped:
        click.echo(f"  {each.name} {clean(each.reason)}")
    click.echo()


def _key(fixture: Fixture) -> Key:
    x, o = fixture.sides[Mark.X], fixture.sides[Mark.O]
    return Key(fixture.round, x.entrant.name, x.digest, o.entrant.name, o.digest)


def _settings(contest: Contest) -> dict[str, str]:
    """The options that could change a result."""
    values = asdict(contest.limits)
    # The command may name private paths, and this is written where others can read it.
    values["wrap"] = (
        values["wrap"] and f"#{hashlib.sha256(values['wrap'].encode()).hexdigest()[:8]}"
    )
    values |= {"game": rules_name(contest.rules), "opening": contest.opening, "seed": contest.seed}
    return {
        f"--{name.replace('_', '-')}": f"{value:g}" if isinstance(value, float) else str(value)
        for name, value in values.items()
        if value is not None and value is not False
    }


def _publish(results: Results, rows: Sequence[Standing], missing: int, contest: Contest) -> None:
    page = as_page(
        rows,
        results.records,
        rules=contest.rules,
        opening=contest.opening,
        timing=_timing(contest.limits),
        missing=missing,
    )
    results.publish(PAGE, page)
    # A spreadsheet could not show that it is unfinished, and might be graded from.
    if not missing:
        results.publish(STANDINGS, as_csv(rows))


def _timing(limits: Limits) -> str:
    bank = f", and a bank of {limits.bank_seconds:g} s" if limits.bank_seconds else ""
    return f"{limits.move_seconds:g} s a move{bank}"


def _show(rows: Sequence[Standing]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    numbers = ("Points", "Won", "Drawn", "Lost", "Forfeits", "Rating")
    table = Table(
        Column("#", justify="right", no_wrap=True),
        Column("Bot", overflow="fold"),
        *(Column(heading, justify="right", no_wrap=True) for heading in numbers),
        box=box.SIMPLE_HEAD,
        collapse_padding=True,
    )
    for row in rows:
        counts = map(str, (row.wins, row.draws, row.losses, row.forfeits))
        rating = f"{row.rating} ±{row.margin}"
        table.add_row(str(row.rank), Text(row.name), f"{row.points:g}", *counts, rating)
    Console().print(table)
