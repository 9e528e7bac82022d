"""An async actor holds its lock while it waits for one that calls back. With `blocking`, it waits in `ray.get`."""

import asyncio
import pathlib
import sys

import ray
from start import start


@ray.remote(num_cpus=0)
class Router:
    def __init__(self):
        self.lock = asyncio.Lock()

    async def route(self, me, engine, is_blocking):
        async with self.lock:
            if is_blocking:
                return ray.get(engine.generate.remote(me))  # blocks
            return await engine.generate.remote(me)  # waits

    async def config(self):
        async with self.lock:  # stuck
            return 1


@ray.remote(num_cpus=0)
class Engine:
    async def generate(self, router):
        pathlib.Path("awaiting.ready").touch()
        return await router.config.remote()  # waits


start()
router = Router.remote()
ray.get(router.route.remote(router, Engine.remote(), "blocking" in sys.argv))
