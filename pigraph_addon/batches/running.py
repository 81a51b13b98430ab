"""Running a job: what is left to do, who does it, and the lists at the end. The open scene is not touched."""

from __future__ import annotations

import importlib.util
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

from ...learning.batches import coco
from ...learning.batches.folder import LISTS, SETTINGS, Folder
from ...learning.batches.job import Plan, Scene, located, read_plan
from ...learning.batches.orders import Delivery, Failure, Order, order_of
from ...learning.errors import PiGraphError
from ...learning.io.drafts import drafts
from ...learning.progress import Progress, Steps, finish
from ..outputs import checked_output
from ..results import Batched
from ..whole_numbers import is_whole
from .process import dismiss, fulfil

CAUSES = 3  # of failure, that the report names
SET_UP = 'Install the extra with `pip install ".[cluster]"` in the checkout'


def batch(
    job: Path | str,
    out: Path | str,
    workers: int | None = None,
    scheduler: str | None = None,
    shard: tuple[int, int] = (1, 1),
    limit: int | None = None,
    retry: bool = False,
) -> Batched:
    """Make the labelled samples of a job file that the folder `out` still lacks.

    `workers` is how many local processes Dask starts; zero does without Dask. `shard` is which of how many equal parts
    of the job to do, and `limit` the most scenes. With `retry`, samples that were refused are tried again.
    """
    return finish(batching(job, out, workers, scheduler, shard, limit, retry))


def batching(
    job: Path | str,
    out: Path | str,
    workers: int | None,
    scheduler: str | None,
    shard: tuple[int, int],
    limit: int | None,
    retry: bool,
) -> Steps[Batched]:
    workers, notes = _checked(workers, scheduler, shard, limit)
    plan, folder = read_plan(job), Folder(checked_output(Path(out, SETTINGS), ".json").parent)
    yield Progress(0, "Looking at what is done")
    settings = folder.settings_for(plan)
    counts, causes = Counter[str](), Counter[str]()
    states = Counter(state for scene in _scenes(plan, shard) for state in _states(plan, folder, scene, retry))
    with ExitStack() as stack:
        deliveries: Iterator[Delivery] = iter(())
        if states["due"] and limit != 0:
            yield Progress(0, "Waiting for a worker")
            orders = islice(_orders(plan, folder, shard, retry), limit)
            deliveries = _started(stack, plan, orders, workers, scheduler)
        folder.claim(settings)
        began = time.monotonic()
        for delivery in deliveries:
            folder.store(delivery)
            failures = [each.cause for each in delivery.samples.values() if isinstance(each, Failure)]
            counts.update(made=len(delivery.samples) - len(failures), failed=len(failures))
            causes.update(failures)
            ended, rate = counts.total(), 3600 * counts.total() / max(time.monotonic() - began, 1e-3)
            doing = f"{ended:,} of {states['due']:,}, {counts['failed']:,} failed, {rate:,.0f} an hour"
            yield Progress(ended / states["due"], doing)
    yield Progress(1, "Writing the lists")
    total, left = _write_lists(folder), max(states["due"] - counts.total(), 0)
    report = [*notes, *_account(counts, causes, states, left, folder)]
    if counts["failed"] and not total:
        raise PiGraphError(f"No sample could be made. {causes.most_common(1)[0][0]} See {folder.root / 'failed'}.")
    report.append(f"{folder.root} holds {total:,}, which are listed in {', '.join(LISTS)}.")
    return Batched(
        folder.root, counts["made"], states["done"], counts["failed"] + states["refused"], left, tuple(report)
    )


def _checked(
    workers: int | None, scheduler: str | None, shard: tuple[int, int], limit: int | None
) -> tuple[int | None, list[str]]:
    if str(__package__).startswith("bl_ext."):
        raise PiGraphError(f"A batch runs from the pip package, and not inside Blender. {SET_UP}.")
    for name, value in (("workers", workers), ("limit", limit)):
        if value is not None and not is_whole(value):
            raise PiGraphError(f"--{name} {value!r} is not a whole number from zero up.")
    if len(shard) != 2 or not 1 <= shard[0] <= shard[1]:
        raise PiGraphError(f"--shard {'/'.join(map(str, shard))} is not one of so many, such as 2/8.")
    if scheduler is not None and workers is not None:
        raise PiGraphError("--workers is for this machine, and a --scheduler has its own. Give one of them.")
    if workers == 0 or importlib.util.find_spec("distributed"):
        return workers, []
    if workers or scheduler is not None:
        raise PiGraphError(f"--{'workers' if workers else 'scheduler'} needs Dask. {SET_UP}.")
    return 0, [f"Dask is missing, so one process did the work. {SET_UP}."]


def _scenes(plan: Plan, shard: tuple[int, int]) -> Iterator[Scene]:
    """By their ids, so that a scene stays in its shard when the job grows."""
    return (scene for scene in plan if int(scene.id, 16) % shard[1] == shard[0] - 1)


def _states(plan: Plan, folder: Folder, scene: Scene, retry: bool) -> Iterator[str]:
    for name in map(scene.sample, range(plan.job.cameras.total)):
        yield "done" if folder.sample(name).is_dir() else "due" if retry or not folder.is_refused(name) else "refused"


def _orders(plan: Plan, folder: Folder, shard: tuple[int, int], retry: bool) -> Iterator[Order]:
    for scene in _scenes(plan, shard):
        if due := tuple(n for n, state in enumerate(_states(plan, folder, scene, retry)) if state == "due"):
            yield order_of(plan, scene, due)


def _started(
    stack: ExitStack, plan: Plan, orders: Iterator[Order], workers: int | None, scheduler: str | None
) -> Iterator[Delivery]:
    if workers == 0:
        stack.callback(dismiss)
        return (fulfil(order, threads=0) for order in orders)
    from . import cluster

    client = stack.enter_context(cluster.connected(scheduler, workers or min(cluster.usual_workers(), len(plan))))
    cluster.check_workers(client, [path for name in plan.inputs if (path := located(plan.home, name))])
    return stack.enter_context(closing(cluster.deliveries(client, orders)))


def _write_lists(folder: Folder) -> int:
    with drafts() as pending, ExitStack() as stack:
        files = [stack.enter_context(pending.of(folder.root / name).open("w", encoding="ascii")) for name in LISTS]
        return coco.write_lists(folder, *files)


def _account(counts: Counter[str], causes: Counter[str], states: Counter[str], left: int, folder: Folder) -> list[str]:
    lines = [f"Samples made: {counts['made']:,}. Done before: {states['done']:,}. Still to do: {left:,}."]
    if counts["failed"]:
        lines.append(f"Failed: {counts['failed']:,}. Each has a record in {folder.root / 'failed'}.")
        lines += [f"{number:,} of them: {cause}" for cause, number in causes.most_common(CAUSES)]
    if states["refused"]:
        lines.append(f"Refused before: {states['refused']:,}. Add --retry to try those again.")
    return lines
