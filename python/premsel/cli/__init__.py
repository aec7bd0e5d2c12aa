"""The `premsel` command. Each subcommand is a thin layer over a public function."""

import importlib
import sys
from typing import Any

import click

from premsel import _core
from premsel.cli import endings

# A command's module is imported only when it runs: start-up time is part of every benchmark.
_MODULES = {
    "proving": ["prove", "check"],
    "reproving": ["provers", "reprove", "merge", "loop"],
    "selecting": ["rank", "prune", "eval", "info", "features"],
    "embedding": ["learn", "serve", "mcp", "tree"],
    "lean": ["lean"],
    "research": ["train", "run", "data"],
}


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # click would turn it into exit code 1.
            endings.on_closed_pipe()

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _MODULES.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = next((module for module, names in _MODULES.items() if cmd_name in names), None)
        return (
            getattr(importlib.import_module(f"premsel.cli.{module}"), f"{cmd_name}_command")
            if module
            else None
        )


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 100},
)
@click.version_option(_core.VERSION, prog_name="premsel")
def premsel() -> None:
    """Picks the few facts of a large library that a prover needs, and gets the proof."""


def _run() -> int:
    try:
        status = premsel(prog_name="premsel", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return endings.INTERRUPTED
    except BrokenPipeError:
        endings.on_closed_pipe()
    except (_core.InputError, OSError, MemoryError, UnicodeError) as error:
        click.echo(f"premsel: {describe(error)}", err=True)
        return 2
    except SystemExit:
        raise
    except KeyboardInterrupt:
        return endings.INTERRUPTED
    except BaseException as error:
        # A panic in the core is not an `Exception`.
        if sys.flags.dev_mode:
            raise
        click.echo(f"premsel: internal error: {error!r}; PYTHONDEVMODE=1 shows where", err=True)
        return 70
    return status or 0


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error) or "out of memory"


def main() -> None:
    # Lean's server forks, which no other thread may be running for.
    if sys.argv[1:] != ["lean", "serve"]:
        endings.enforce_interrupts()
    endings.leave(_run())
