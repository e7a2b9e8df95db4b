"""Commands that are stricter than click's: they drop no value, and repeat no stray secret."""

from __future__ import annotations

import copy
import os

import click
from click.core import ParameterSource


class Command(click.Command):
    allow_extra_args = True  # So that the error is ours.

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        typed = list(args)  # Parsing empties `args`.
        rest = super().parse_args(ctx, args)
        if not ctx.resilient_parsing:
            self._refuse_strays(ctx, rest)
            self._refuse_repeats(ctx, typed)
        return rest

    def _refuse_strays(self, ctx: click.Context, words: list[str]) -> None:
        if words and not self.context_settings.get("allow_extra_args"):  # Then it does that itself.
            names = [
                f"one {each.metavar or each.human_readable_name} and "
                for each in self.params
                if isinstance(each, click.Argument)
            ]
            raise stray_word(ctx, words[0], f"this command takes only {''.join(names)}options")

    def _refuse_repeats(self, ctx: click.Context, args: list[str]) -> None:
        """Parse again, with copies of the options that keep every value."""
        twins = [copy.copy(each) for each in self.params if isinstance(each, click.Option)]
        for twin in twins:
            twin.multiple = True
        given = click.Command(self.name, params=[*twins]).make_parser(ctx).parse_args(args)[0]
        for option in self.params:
            if option.multiple or len(set(given.get(str(option.name), ()))) < 2:
                continue
            if option.secondary_opts:
                choice = f"{option.opts[-1]} or {option.secondary_opts[-1]}"
                raise click.UsageError(f"give {choice}, not both", ctx)
            names = "/".join(option.opts)
            raise click.UsageError(f"{names} is given more than once; give only one", ctx)


class Group(click.Group):
    command_class = Command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if error.option_name != "--device":
                raise
            example = "gold448 device info --device sim"
            raise click.UsageError(f"--device goes after the command: {example}", ctx) from None


def stray_word(ctx: click.Context, word: str, expected: str) -> click.UsageError:
    """Repeat the word only if it plainly names a file, a slot or a device."""
    if os.path.lexists(word) or word.partition(":")[0] in ("-", "slot", "sim", "host"):
        return click.UsageError(f"unexpected argument {word!r}; {expected}", ctx)
    return click.UsageError(
        f"unexpected argument; {expected}.\n"
        "It is not repeated here, in case it is a PIN or a password. Those come from a\n"
        "file, a variable or a prompt, and never from an argument.",
        ctx,
    )


def is_given(name: str) -> bool:
    """Whether a parameter is on the command line, and not a default or from the environment."""
    ctx = click.get_current_context()
    is_typed = ctx.get_parameter_source(name) is ParameterSource.COMMANDLINE
    return is_typed and ctx.params[name] is not None  # --device host gives no device.
