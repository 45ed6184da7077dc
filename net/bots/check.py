"""`inarow-bot check`: does a bot load, and does it play legally?"""

import asyncio
import itertools
import random
import re
import time
from collections import deque
from textwrap import indent

import click

from game_core import Game, IllegalMove, Mark, Rules
from game_core.notation import is_numbered, move_name, parse_move, parse_rules, rules_title
from net.bots.entrants import Entrant, Kind, NotABot, identify
from net.bots.log import usual_log_path
from net.bots.runner import Bot, Forfeit, Limits, kind_option, limit_options
from net.parameters import Parsed

_DESCRIPTIONS = {
    Kind.PYTHON: "a Python bot",
    Kind.KAGGLE: "a Kaggle agent",
    Kind.GOMOCUP: "a Gomocup brain",
    Kind.PROGRAM: "a program that speaks JSON lines",
    Kind.COMPUTER: "the built-in player",
}
_MOST_PAIRS = 10
_ENOUGH_SECONDS = 1
_MOST_MOVES = 42
_LINES_TO_SHOW = 3


@click.command()
@click.argument("bots", nargs=-1, required=True, metavar="BOT...")
@click.option(
    "--game",
    "rules",
    type=Parsed(parse_rules),
    metavar="GAME",
    help="The game to test.  [default: connect4, or gomoku for a Gomocup brain]",
)
@click.option("--position", metavar="MOVES", help="Ask for one move, after these: 4,4,5 or h8,i9.")
@click.option(
    "--since",
    type=click.IntRange(1),
    metavar="N",
    help="With --position: first show the bot each of its turns from move N, as in a game.",
)
@click.option("--seed", default=1, help="Seeds the bot's random numbers, and its opponent's.")
@kind_option
@limit_options
def check(
    bots: tuple[str, ...],
    rules: Rules | None,
    position: str | None,
    since: int | None,
    seed: int,
    kind: str | None,
    limits: Limits,
) -> None:
    """Say whether each BOT loads and plays legally as both sides.

    A BOT is a file, a folder, or a level such as computer:hard. The exit status is 1 if any fails.
    """
    if since is not None and position is None:
        raise click.UsageError("--since goes with --position.")
    failures = 0
    for text in bots:
        try:
            entrant = identify(text, kind)
            its_rules = rules or entrant.usual_rules
            game = None if position is None else _parse_position(its_rules, position)
            click.secho(f"{entrant.name}: {_DESCRIPTIONS[entrant.kind]}", bold=True)
            if entrant.warning:
                _say(f"Warning: it {entrant.warning}.")
            if game is None:
                asyncio.run(_try_games(entrant, limits, its_rules, seed))
            else:
                asyncio.run(_try_position(entrant, limits, game, since or game.ply + 1, seed))
        except NotABot as error:
            failures += 1
            click.secho(f"FAILED: {error}", fg="red")
        except Forfeit as forfeit:
            failures += 1
            _say(f"{click.style('FAILED:', fg='red')} {forfeit.report}")
        except OSError as error:
            raise click.ClickException(str(error)) from None
    if len(bots) > 1:
        click.echo(f"\n{len(bots) - failures} of {len(bots)} passed.")
    click.get_current_context().exit(int(failures > 0))


def _say(text: str) -> None:
    click.echo(indent(text, "  "))


def _say_notes(bot: Bot) -> None:
    for note in bot.notes:
        _say(f"It {note}.")


def _parse_position(rules: Rules, text: str) -> Game:
    has_one_digit_moves = is_numbered(rules) and rules.columns <= 9
    game = Game.new(rules)
    for word in re.findall(r"[^\s,]" if has_one_digit_moves else r"[^\s,]+", text):
        try:
            game = game.play(parse_move(game, word))
        except IllegalMove as error:
            raise click.UsageError(f"Move {game.ply + 1} of --position: {error}") from None
    if game.outcome is not None:
        raise click.UsageError("The game in --position is over.")
    return game


async def _try_position(
    entrant: Entrant, limits: Limits, game: Game, since: int, seed: int
) -> None:
    assert game.turn is not None
    async with Bot(entrant, limits, echo=_say) as bot:
        await bot.start_game(game.rules, game.turn, seed)
        _say_notes(bot)
        for ply in reversed(range(game.ply - 2, since - 2, -2)):
            await bot.choose(game.at(ply))
        cell = await bot.choose(game)
    _say(f"{game.play(cell)}\nIt plays {move_name(game.rules, cell)}.")


async def _try_games(entrant: Entrant, limits: Limits, rules: Rules, seed: int) -> None:
    log_path = usual_log_path(entrant.name)
    log_path.unlink(missing_ok=True)
    printed: deque[str] = deque(maxlen=_LINES_TO_SHOW)
    bot = Bot(entrant, limits, log_path, echo=lambda text: printed.extend(text.split("\n")))
    seeds, pairs = itertools.count(seed), 0
    enough_at = time.monotonic() + _ENOUGH_SECONDS
    try:
        while not pairs or (pairs < _MOST_PAIRS and time.monotonic() < enough_at):
            for mark in Mark:
                await _spar(bot, rules, mark, next(seeds))
            pairs += 1
    finally:
        await bot.close()
        _say_notes(bot)
    if printed:
        _say(f"What it printed is in {log_path}, and ends:\n" + indent("\n".join(printed), "  "))
    _say(
        f"{click.style('OK:', fg='green')} it loads, and played legally as X and as O in "
        f"{2 * pairs} games of {rules_title(rules)}. Slowest move: {bot.slowest_seconds:.3f} s."
    )


async def _spar(bot: Bot, rules: Rules, mark: Mark, seed: int) -> None:
    chance, game = random.Random(f"opponent {seed}"), Game.new(rules)
    await bot.start_game(rules, mark, seed)
    while game.outcome is None and game.ply < _MOST_MOVES:
        game = game.play(await bot.choose(game) if game.turn is mark else _prolong(game, chance))
    await bot.end_game()


def _prolong(game: Game, chance: random.Random) -> int:
    """A move that neither wins nor loses, because mistakes show on a crowded board."""
    cells = game.legal_moves
    chance.shuffle(cells)
    for cell in cells:
        after = game.play(cell)
        if after.outcome is None and not any(after.play(c).outcome for c in after.legal_moves):
            return cell
    return cells[0]
