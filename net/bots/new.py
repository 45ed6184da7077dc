"""`inarow-bot new`: a working bot to start from."""

import shlex
from importlib.resources import files
from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def new(file: Path) -> None:
    """Write a working Python bot to FILE, for you to improve."""
    if file.suffix.lower() not in (".py", "") or not file.name:
        raise click.UsageError("The starter is in Python, so give a name that ends in .py.")
    file = file.with_suffix(file.suffix or ".py")
    starter = (files("net.bots") / "starter.py.txt").read_bytes()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as content:
            content.write(starter)
    except OSError as error:
        raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from None
    name = shlex.quote(str(file))
    click.echo(
        f"Wrote {file}. Next:\n"
        f"  inarow-bot check {name}\n"
        f"  inarow computer connect4 --bot {name}\n"
        f"  inarow-bot match {name} computer:easy"
    )
