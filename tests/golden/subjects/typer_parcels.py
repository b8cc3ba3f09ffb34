# gen-tests: --max-executions 800 --call-timeout-ms 2000
import enum
from typing import Annotated

import typer

app = typer.Typer()


class Speed(str, enum.Enum):
    SLOW = "slow"
    FAST = "fast"


@app.command()
def quote(grams: int, speed: Speed = Speed.SLOW, insured: bool = typer.Option(False)):
    if grams > 2000:
        typer.echo("too heavy", err=True)
        raise typer.Exit(3)
    typer.echo((9 if speed is Speed.FAST else 4) + insured)


@app.command()
def label(names: Annotated[list[str], typer.Option("--name")]):
    typer.echo(" and ".join(names))
