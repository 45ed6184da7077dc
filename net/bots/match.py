"""`inarow-bot match`: is one bot better than another?"""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import click

from game_core import Rules
from game_core.notation import rules_title
from net.bots import elo
from net.bots.contest import INTERRUPTED, Contest, contest_options
from net.bots.entrants import Entrant, NotABot, identify
from net.bots.limits import kind_option
from net.bots.openings import openings
from net.bots.records import Record, as_lines, pairs_of
from net.bots.refereeing import Contender, Fixture, Offence, both_ways
from net.protocol.text import clean

_VERDICTS = {1: "{} is better than {}.", -1: "{} is worse than {}."}


@click.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--games",
    type=click.IntRange(1, 10**6),
    default=200,
    metavar="N",
    help="How many to play. An odd number is rounded up.",
)
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the games to this new .jsonl file, for `inarow replay`.",
)
@kind_option
@contest_options
def match(
    a: str, b: str, games: int, save: Path | None, kind: str | None, contest: Contest
) -> None:
    """Find out whether bot A is better than bot B.

    Each is a file, a folder or a level such as computer:hard. They play each random opening from
    both sides.
    """
    first, second = _entrants(a, b, kind, contest.rules)
    if save and save.suffix.lower() != ".jsonl":
        raise click.UsageError("The file for --save must end in .jsonl.")
    if save and save.exists() and save.stat().st_size:
        raise click.UsageError(f"{clean(str(save))} already exists. Choose another name.")
    rounds = (games + 1) // 2
    records: list[Record] = []
    reported: set[Entrant] = set()

    def note(record: Record, offence: Offence | None) -> None:
        records.append(record)
        if saved:
            saved.write(as_lines([record]))
        if offence and offence.entrant not in reported:
            reported.add(offence.entrant)
            print(f"\n{offence.forfeit.report}\n", flush=True)

    with ExitStack() as cleanup:
        saved = cleanup.enter_context(save.open("ab", buffering=0)) if save else None
        logs = Path(tempfile.mkdtemp(prefix="inarow-match-"))
        cleanup.callback(_mention_or_remove, logs)
        title = rules_title(contest.rules)
        click.echo(f"{first.name} against {second.name}: {2 * rounds:,} games of {title}")
        fixtures = _fixtures(first, second, rounds, contest)
        is_complete = contest.play(fixtures, logs, note, total=2 * rounds)
        if not is_complete:
            click.echo(f"\nStopped after {len(records):,} games.")
            # Half a pair would favour whoever had the better side of its opening.
            played = Counter(record.round for record in records)
            records = [record for record in records if played[record.round] == 2]
        if records:
            click.echo("\n".join(_summary(first.name, second.name, records)))
    click.get_current_context().exit(0 if is_complete else INTERRUPTED)


def _entrants(a: str, b: str, kind: str | None, rules: Rules) -> tuple[Entrant, Entrant]:
    try:
        first, second = identify(a, kind), identify(b, kind)
    except NotABot as error:
        raise click.ClickException(str(error)) from None
    if first.name == second.name:
        first, second = (
            replace(e, name=f"{e.name} ({x})") for e, x in ((first, "A"), (second, "B"))
        )
    for entrant in first, second:
        if reason := entrant.why_cannot_play(rules):
            raise click.ClickException(f"{entrant.name} {reason}. Choose the game with --game.")
        if entrant.warning:
            click.echo(f"{entrant.name} {entrant.warning}.", err=True)
    return first, second


def _fixtures(first: Entrant, second: Entrant, rounds: int, contest: Contest) -> Iterator[Fixture]:
    sides = [Contender(entrant, entrant.digest()) for entrant in (first, second)]
    seed = str(contest.seed)
    positions = openings(contest.rules, contest.opening, seed)
    for number in range(1, rounds + 1):
        yield from both_ways(number, next(positions), sides[0], sides[1], seed)


def _summary(first: str, second: str, records: Sequence[Record]) -> Iterator[str]:
    points = [record.points(record.mark_of(first)) for record in records]
    yield (
        f"Score:    {sum(points):.10g} to {len(points) - sum(points):.10g}, or "
        f"{sum(points) / len(points):.1%} "
        f"({points.count(1)} won, {points.count(0.5)} drawn, {points.count(0)} lost)"
    )
    forfeits = Counter(r.name(r.winner.opponent) for r in records if r.forfeit and r.winner)
    if forfeits:
        yield f"Forfeits: {', '.join(f'{count} by {name}' for name, count in forfeits.items())}"
    pairs = pairs_of(first, records)
    if repeats := len(pairs) - elo.distinct(pairs):
        yield f"Repeats:  {repeats} of {len(pairs)} pairs of games, which add no certainty"
    difference = elo.difference(pairs)
    yield f"Elo:      {round(difference.elo):+}, with a 95% interval {_interval(difference)}"
    if difference.sign:
        yield f"Verdict:  {_VERDICTS[difference.sign].format(first, second)}"
    elif len({(record.round, *record.moves) for record in records}) == len(pairs) and not forfeits:
        yield "Verdict:  cannot tell yet. The two made the same moves in every game."
    else:
        remedy = "a longer --opening" if 2 * repeats >= len(pairs) else "more --games"
        yield f"Verdict:  cannot tell yet. Try {remedy}."


def _interval(difference: elo.Difference) -> str:
    low, high = (None if end is None else f"{round(end):+}" for end in difference[1:])
    if low and high:
        return f"from {low} to {high}"
    return f"from {low} upwards" if low else f"from {high} downwards"


def _mention_or_remove(logs: Path) -> None:
    if any(logs.iterdir()):
        click.echo(f"Logs:     {logs}")
    else:
        logs.rmdir()
