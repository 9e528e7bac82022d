"""Where the recorder meets Ray. Each hook lies on a path that runs once per process, or only after a failure."""

from __future__ import annotations

import atexit
import itertools
import os
import sys
from types import FrameType
from typing import Any

from . import events, stacks
from .observers import ObservedExit, ObservedMethod, observe_function, quietly
from .tracebacks import as_raised, format_call, format_error

_watched_pid: int | None = None
_task_errors = itertools.count(1)


def _worker() -> Any:
    return sys.modules["ray._private.worker"].global_worker


def _trial_id() -> str | None:
    for actor in list(_worker().actors.values()):
        trial = getattr(actor, "__dict__", {}).get("_trial_info")
        if trial is not None:
            return str(trial.trial_id)
    return None


def _may_keep_task_error() -> bool:
    return next(_task_errors) <= events.TASK_ERRORS_PER_PROCESS


def _note_task_error(*_: object) -> None:
    error = sys.exc_info()[1]
    trial = _trial_id()
    if error is not None and (trial is not None or _may_keep_task_error()):
        events.write("raised", format_error(as_raised(error)), expendable=trial is None, trial=trial)


def _note_unhandled(_caller: FrameType, error: BaseException) -> None:
    if _may_keep_task_error():
        events.write("unhandled", format_error(error), expendable=True)


def _note_hard_exit(caller: FrameType, status: int) -> None:
    # Forked helpers, such as those of multiprocessing, always end this way.
    if os.getpid() == _watched_pid:
        text = format_call(caller, f"SystemExit: os._exit({int(status)})")
        events.write("hard-exit", text, trial=_trial_id(), status=int(status))


def _note_exit(caller: FrameType) -> None:
    if os.getpid() == _watched_pid and not caller.f_globals.get("__name__", "").startswith("ray."):
        events.write("exit", format_call(caller, "SystemExit"), expendable=True, trial=_trial_id())


def _note_thread_exit(_thread: object) -> None:
    error = sys.exc_info()[1]
    # Other exceptions go on to fail the actor's task. This one ends the worker instead.
    if isinstance(error, SystemExit):
        events.write("exit", format_error(error), trial=_trial_id())


def _note_experiment(storage: Any) -> None:
    events.write("experiment", path=str(storage.experiment_fs_path))


def _watch_process() -> None:
    global _watched_pid
    if _watched_pid is None:
        observe_function("os", "_exit", _note_hard_exit)
        if events.folder and events.folder == os.environ.get("RAYCAUSE_RECORD"):
            quietly(stacks.answer_requests, events.folder)
    _watched_pid = os.getpid()


def _watch_driver() -> None:
    node = _worker().node
    if _watched_pid is None and events.folder:
        # It is registered after Ray's own shutdown, and so runs before it.
        atexit.register(stacks.wait_until_taken, events.folder)
    _watch_process()
    job = _worker().current_job_id.hex()
    events.write("driver", session=node.get_session_dir_path(), joined=not node.head, job=job)


def watch_worker(beside_ray_logs: bool = False) -> None:
    if beside_ray_logs and not (events.folder and os.path.isdir(events.folder)):
        events.folder = os.path.join(_worker().node.get_logs_dir_path(), "raycause")
        os.makedirs(events.folder, 0o700, exist_ok=True)
    if _watched_pid is None:
        _watch_process()
        # Ray calls this with the text of each exception that leaves a task, while handling it and before pickling it.
        observe_function("ray._private.utils", "format_error_message", _note_task_error)
        vars(sys)["exit"] = ObservedExit(_note_exit)
    events.write("worker")


def hook_module(name: str) -> None:
    module = sys.modules[name]
    if name == "ray._private.worker":
        ObservedMethod(module.Worker, "main_loop", lambda _: watch_worker())
        module._post_init_hooks.append(lambda: quietly(_watch_driver))
        observe_function(name, "_unhandled_error_handler", _note_unhandled)
    elif name == "ray.air._internal.util":
        ObservedMethod(module.RunnerThread, "_propagate_exception", _note_thread_exit)
    elif name == "ray.tune.experiment.trial":
        ObservedMethod(module.Trial, "handle_error", lambda trial: events.write("trial-failed", trial=trial.trial_id))
    else:
        ObservedMethod(module.StorageContext, "_create_validation_file", _note_experiment)


def note_shutdown(uncaught: BaseException | None) -> None:
    if uncaught is not None:
        events.write("uncaught", format_error(uncaught))
    if _watched_pid == os.getpid():
        events.write("shutdown")
