"""Search on a local Dask cluster. Install Dask with `pip install '.[cluster]'`, then run this file.

For a cluster of your own, pass its address to `Client`. Its workers need symkernel too.
"""

from dask.distributed import Client, LocalCluster

from symkernel import search

CLAIMS = ["loss >= objective", "T < 8 or loss <= 2 * objective"]


def main() -> None:
    # FLINT holds Python's lock, so each worker is a process with one thread.
    # Dask serves a status page even without a dashboard: give it any free port on the loopback interface.
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client:
        for claim in CLAIMS:
            print(search(claim, instances=2_000, seconds=120, executor=client.get_executor()))


if __name__ == "__main__":
    main()
