"""Orders handed to Dask's workers, a few at a time, so that a job of any length takes the same memory."""

from __future__ import annotations

import logging
import os
import uuid
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import dask
import distributed

from ...learning.batches.orders import Delivery, Failure, Order, failed
from ...learning.errors import PiGraphError
from .process import dismiss, fulfil

AHEAD = 2  # orders for each thread of the cluster
CONNECTING = 10  # s
WORKER_MEMORY = 1.5 * 2**30  # bytes that are left for each local worker
Client = Any


def usual_workers() -> int:
    return int(max(1, min(dask.system.CPU_COUNT, distributed.system.MEMORY_LIMIT // WORKER_MEMORY)))


@contextmanager
def connected(scheduler: str | None, workers: int) -> Iterator[Client]:
    """To a scheduler, or else to workers that are started here and listen on loopback alone."""
    with ExitStack() as stack:
        for log in map(logging.getLogger, ("distributed", "distributed.client")):  # a refusal is one line
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        if scheduler is None:
            # A worker that was interrupted would print a page of its own.
            stack.enter_context(dask.config.set({"logging.distributed": "critical"}))
            quiet: dict[str, Any] = {"dashboard_address": None, "silence_logs": logging.CRITICAL, "host": "127.0.0.1"}
            quiet["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
            local = distributed.LocalCluster(n_workers=workers, threads_per_worker=1, memory_limit=0, **quiet)
            stack.enter_context(local)
        try:
            client = distributed.Client(
                local if scheduler is None else scheduler, timeout=CONNECTING, set_as_default=False
            )
        except (OSError, ValueError, RuntimeError) as error:
            raise PiGraphError(f"--scheduler {scheduler}: cannot be reached: {error}.") from error
        stack.callback(client.close)
        yield client


def check_workers(client: Client, inputs: list[Path]) -> None:
    """Waits for a worker, and refuses a cluster on which every sample would fail."""
    try:
        missing = client.submit(_missing, inputs, pure=False).result()
    except Exception as error:  # whatever the cluster raises comes here as it is
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise PiGraphError(
            f"The cluster cannot run PiGraph. Install it for the scheduler and workers: {cause}"
        ) from error
    if missing:
        raise PiGraphError(f"A worker has no {missing[0]}. The job's files must be at the same path on each.")


def deliveries(client: Client, orders: Iterator[Order]) -> Generator[Delivery, None, None]:
    """In the order in which they end. Dask itself gives the work of a worker that died to another."""
    waiting, done = dict[str, Order](), distributed.as_completed(loop=client.loop)
    try:
        while True:
            wanted = AHEAD * max(sum(client.nthreads().values()), 1) - len(waiting)
            for order in islice(orders, max(wanted, 0)):
                key = f"pigraph-{uuid.uuid4().hex}"
                waiting[key] = order
                done.add(client.submit(_fulfil, order, key=key))
            if not waiting:
                return
            for future in done.next_batch():
                yield _delivery(future, waiting.pop(future.key))
    except (OSError, CancelledError) as error:
        raise PiGraphError("The scheduler was lost. What was done is kept: run the job again to go on.") from error
    finally:
        if client.status == "running":
            with suppress(Exception):  # a worker's Blender ends with it anyway
                client.cancel(list(done.futures))
                client.run(dismiss, on_error="ignore")


def _delivery(future: Any, order: Order) -> Delivery:  # noqa: ANN401 (Dask is optional, and so has no types)
    try:
        delivery: Delivery = future.result()
        return delivery
    except Exception as error:
        if future.status != "error":
            raise
        return failed(order, Failure(f"{type(error).__name__}: {error}"))
    finally:
        future.release()


def _fulfil(order: Order) -> Delivery:
    return fulfil(order, threads=1)


def _missing(paths: list[Path]) -> list[Path]:
    return [path for path in paths if not os.access(path, os.R_OK)]
