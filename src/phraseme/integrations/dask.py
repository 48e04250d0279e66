"""A Dask cluster as an ordinary executor, for `shards.run_shards`."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from distributed import Client

from phraseme.errors import PhrasemeError


@contextmanager
def executor(address: str) -> Iterator[Executor]:
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PhrasemeError(f"cannot reach the Dask scheduler at {address}: {error}") from error
    with client:
        # A shard's outcome depends on files, so equal calls must not share a result.
        yield client.get_executor(pure=False)
