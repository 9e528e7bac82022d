import os

import ray
import rayenv


def start():
    """Joins the test's cluster if it has one."""
    return ray.init() if "RAY_ADDRESS" in os.environ else rayenv.start(num_cpus=1)
