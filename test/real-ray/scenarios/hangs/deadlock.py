import pathlib

import ray
from start import start


@ray.remote(num_cpus=0)
class Store:
    def read(self):
        return 1

    def refresh(self, worker):
        return ray.get(worker.compute.remote())  # waits


@ray.remote(num_cpus=0)
class Worker:
    def __init__(self, store):
        self.store = store

    def compute(self):
        pathlib.Path("deadlock.ready").touch()
        return ray.get(self.store.read.remote())  # waits


start()
store = Store.remote()
ray.get(store.refresh.remote(Worker.remote(store)))
