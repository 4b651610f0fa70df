"""A fit from Parquet on a local Dask cluster whose workers have 1 GB each."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster

from verifygmm import RobustGaussianMixture, total_variation
from verifygmm.data import Rows

from .tables import NAMES, TRUTH
from .timing import Timing, command_seconds, main, seconds

N_FILES = 100


def corrupted_rows(n: int, corrupted: int, rng: np.random.Generator) -> pd.DataFrame:
    """Rows of `TRUTH`, the first of them replaced by a clump near one component and by wide scatter."""
    x = TRUTH.sample(n, rng)
    x[:corrupted] = TRUTH.means[0] + 1.5 + 0.3 * rng.normal(size=(corrupted, 10))
    x[: corrupted // 2] = rng.uniform(-30, 30, (corrupted // 2, 10))
    return pd.DataFrame(x, columns=NAMES)


def _cluster(n_workers: int) -> LocalCluster:
    loopback = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=n_workers, threads_per_worker=1, memory_limit="1GB", **loopback)


def _peak_gigabytes() -> float:
    """This process's own peak; getrusage would count its parent's too."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1e6


def _error(model: RobustGaussianMixture) -> float:
    return total_variation(TRUTH, model.distribution_).value


def _trial(folder: Path, n: int) -> Iterator[Timing]:
    rng, size = np.random.default_rng(0), f"{n:,} × 10 in {N_FILES} files"
    for number in range(N_FILES):
        # All the corruption, 5% of the rows, sits in the first five files.
        table = corrupted_rows(n // N_FILES, n // N_FILES * (number < 5), rng)
        table.to_parquet(folder / f"{number:03}.parquet", compression=None, use_dictionary=False)
    sampled = min(n, 1_000_000)
    in_memory = RobustGaussianMixture(5, random_state=0).fit(corrupted_rows(sampled, sampled // 20, rng))

    def one_pass() -> float:
        return seconds(lambda: in_memory.score(dd.read_parquet(folder)), repeats=2, budget=60)

    with _cluster(1) as cluster, Client(cluster):
        one_worker = one_pass()
    with _cluster(2) as cluster, Client(cluster) as client:
        yield Timing(
            "score on two workers", size, one_pass(), "one worker", one_worker, "validation and one pass"
        )
        workers, rows, start = set(client.nthreads()), Rows(dd.read_parquet(folder)), time.perf_counter()
        model = RobustGaussianMixture(5, random_state=0).fit(rows)
        elapsed = time.perf_counter() - start
        note = (
            f"{rows.passes} passes; error {_error(model):.4f}, against {_error(in_memory):.4f} "
            f"on {sampled:,} rows in memory; "
            f"worker peak {max(client.run(_peak_gigabytes).values()):.2f} GB, "
            f"{len(workers - set(client.nthreads()))} restarts"
        )
        yield Timing("RobustGaussianMixture.fit on two workers", size, elapsed, note=note)
        elapsed = command_seconds("fit", folder, "-k", 5, "--scheduler", cluster.scheduler_address, repeats=1)
        yield Timing("verifygmm fit --scheduler", size, elapsed)


def timings(large: bool) -> Iterator[Timing]:
    with TemporaryDirectory() as folder:
        yield from _trial(Path(folder), 50_000_000 if large else 1_000_000)


if __name__ == "__main__":
    main(timings)
