"""The command line. Each command parses its options, calls the library and prints."""

import gc
import os
import signal
import sys
import warnings
from importlib import import_module

import typer

from phraseme import __version__
from phraseme.cli.messages import say
from phraseme.errors import PhrasemeError, UsageError, describe

_COMMANDS = "tag train evaluate compare extract convert validate models serve reproduce"

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def _options(
    version: bool = typer.Option(False, "--version", help="Print the version."),
) -> None:
    """Find multiword expressions in text."""
    if version:
        print(f"phraseme {__version__}")
        raise typer.Exit


def main() -> None:
    # Nothing here multiplies matrices in NumPy, and starting its threads costs time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Unwinding on a kill removes half-written files.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    warnings.showwarning = lambda message, *args, **kwargs: say(f"warning: {message}")
    if sys.argv[1:2] != ["serve"]:
        # Sentences hold no cycles, so searching for some after every 700 objects is wasted.
        gc.set_threshold(200_000)
    try:
        # A command waits for no other's imports.
        for name in set(sys.argv[1:2]) & set(_COMMANDS.split()) or _COMMANDS.split():
            app.command(name)(import_module(f"{__name__}.{name}").command)
        # Globs are ours to expand, and --text is no glob.
        app(prog_name="phraseme", windows_expand_args=False)
    except (PhrasemeError, OSError) as error:
        say(f"phraseme: {describe(error)}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    finally:
        # Spares the interpreter one last search through the caches of words.
        gc.freeze()
