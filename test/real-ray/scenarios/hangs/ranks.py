"""Three gloo ranks in plain actors. Rank 1 has a step that lasts until `go` is written, and then takes a lock twice."""

import pathlib
import threading
import time

import ray
from start import start


@ray.remote(num_cpus=0)
class Rank:
    def train(self, rank):
        import torch
        import torch.distributed as dist

        dist.init_process_group("gloo", init_method="tcp://127.0.0.1:29511", rank=rank, world_size=3)
        lock = threading.Lock()
        for step in range(3):
            with lock:
                if rank == 1 and step == 1:
                    pathlib.Path("slow.ready").touch()
                    while not pathlib.Path("go").exists():
                        time.sleep(2)
                if rank == 1 and step == 2:
                    pathlib.Path("stuck.ready").touch()
                    with lock:  # stuck
                        pass
            dist.all_reduce(torch.ones(4))


start()
ranks = [Rank.remote() for _ in range(3)]
ray.get([actor.train.remote(rank) for rank, actor in enumerate(ranks)])
