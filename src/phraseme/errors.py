"""The errors that phraseme raises on purpose. Each message is one line, fit to show to a user."""

import importlib
from types import ModuleType


class PhrasemeError(Exception):
    """Something the user can put right: a bad file, a damaged model, a missing extra."""


class InputError(PhrasemeError, ValueError):
    """Input that cannot be used as it is."""

    @classmethod
    def at(cls, name: str, line: int, cause: str) -> InputError:
        return cls(f"{name}:{line}: {cause}")


class UsageError(PhrasemeError, ValueError):
    """Options that are unknown or do not go together."""


class OutputError(PhrasemeError):
    """An output that cannot be written, or that would replace something of value."""


class ModelError(PhrasemeError):
    """A model that is missing, damaged or too new."""


def describe(error: PhrasemeError | OSError) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import one of our modules that depends on an extra, or say how to install the extra."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise PhrasemeError(
            f"this needs the '{extra}' extra ({error.name} is missing); "
            f'in a clone of phraseme, run: pip install ".[{extra}]"'
        ) from error
