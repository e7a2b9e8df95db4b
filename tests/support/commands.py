"""The command line, in this process."""

import shlex

import click
from click.testing import CliRunner

from gold448_cli.main import main


def invoke(line, status=0, **options):
    """Run `gold448 LINE`, which must exit with `status`."""
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def every_command(command=main, line=""):
    """Each command and group, with the words that name it."""
    yield line, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from every_command(command.get_command(context, name), f"{line} {name}")
