# gen-tests: --max-executions 2500
import csv

import click


@click.group()
@click.option("--loud/--quiet", default=False)
@click.pass_context
def notes(ctx, loud):
    ctx.obj = loud


@notes.command()
@click.argument("words", nargs=-1)
@click.option("--times", type=click.IntRange(1, 5), default=1)
@click.pass_obj
def say(loud, words, times):
    if not words:
        raise click.UsageError("nothing to say")
    text = " ".join(words * times)
    click.echo(text.upper() if loud else text)


@notes.command()
@click.argument("table", type=click.File())
@click.option("--state", type=click.Choice(["open", "done"]), required=True)
def count(table, state):
    total = sum(row["state"] == state for row in csv.DictReader(table))
    if total and click.confirm("Show the total?"):
        click.echo(total)
