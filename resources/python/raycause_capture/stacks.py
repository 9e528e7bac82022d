"""Writes this process's stacks when Raycause asks for them with SIGURG: see src/main/stacks/recorder-dump.ts."""

from __future__ import annotations

import contextlib
import faulthandler
import gc
import linecache
import os
import signal
import sys
import threading
import time
from types import FrameType
from typing import Any

MOST_COROUTINES = 200
LONGEST_DELAY_SECONDS = 1.5


def _place(frame: FrameType) -> str:
    return f'File "{frame.f_code.co_filename}", line {frame.f_lineno or 0}'


def _awaiting_frames(coroutine: Any) -> list[FrameType]:
    """Innermost first."""
    frames: list[FrameType] = []
    while coroutine is not None:
        frame = getattr(coroutine, "cr_frame", None)
        if frame:
            frames.insert(0, frame)
        coroutine = getattr(coroutine, "cr_await", None)
        # Ray's Cython code awaits an actor's method through a wrapper, which has no attribute for what it wraps.
        if type(coroutine).__name__ == "coroutine_wrapper":
            coroutine = next(iter(gc.get_referents(coroutine)), None)
    return frames


def _coroutine_stacks() -> list[list[FrameType]]:
    """One of each place at which asyncio's tasks await. They are on no thread's stack."""
    module = sys.modules.get("asyncio.tasks")
    # `asyncio.all_tasks` needs the loop, which Ray keeps to itself. Python 3.12 renamed the set behind it.
    tasks = getattr(module, "_scheduled_tasks", getattr(module, "_all_tasks", ()))
    coroutines = [task.get_coro() for task in list(tasks)]
    stacks = [_awaiting_frames(each) for each in coroutines if not getattr(each, "cr_running", False)]
    by_place = {tuple(map(_place, stack)): stack for stack in stacks if stack}
    return [by_place[place] for place in sorted(by_place)[:MOST_COROUTINES]]


def _write_details(file: int, interrupted: FrameType | None) -> None:
    """Adds to faulthandler's answer. Only its source line tells whether a frame waits for a lock or sleeps."""
    threads: dict[int, FrameType | None] = {**sys._current_frames(), threading.get_ident(): interrupted}
    innermost = [frame for frame in threads.values() if frame]
    lines = []
    for number, stack in enumerate(_coroutine_stacks()):
        innermost.append(stack[0])
        lines.append(f"Thread {number:#x} [coroutine] (most recent call first):\n")
        lines.extend(f"  {_place(frame)} in {frame.f_code.co_name}\n" for frame in stack)
    for frame in innermost:
        code = linecache.getline(frame.f_code.co_filename, frame.f_lineno or 0)
        lines.append(f"@source {_place(frame)}: {code.strip()}\n")
    os.write(file, "".join(lines).encode("utf-8", "backslashreplace"))


def wait_until_taken(record_folder: str) -> None:
    """Ctrl+C reaches the driver by itself, and Ray would end the workers before Raycause has their stacks."""
    if not isinstance(getattr(sys, "last_value", None), KeyboardInterrupt) or hasattr(sys, "ps1"):
        return
    folder = os.path.join(record_folder, "stacks")
    deadline = time.monotonic() + LONGEST_DELAY_SECONDS
    with contextlib.suppress(KeyboardInterrupt):
        while os.path.isdir(folder) and not os.path.exists(f"{folder}/taken") and time.monotonic() < deadline:
            time.sleep(0.02)


def answer_requests(record_folder: str) -> None:
    """A process with no handler ignores SIGURG. One that has a handler of its own keeps it, and is not asked."""
    if not hasattr(signal, "SIGURG") or signal.getsignal(signal.SIGURG) != signal.SIG_DFL:
        return
    folder = os.path.join(record_folder, "stacks")
    os.makedirs(folder, 0o700, exist_ok=True)
    file = os.open(os.path.join(folder, f"{os.getpid()}.txt"), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)

    def on_request(_number: int, frame: FrameType | None) -> None:
        with contextlib.suppress(Exception):
            _write_details(file, frame)

    is_main_thread = threading.current_thread() is threading.main_thread()
    if is_main_thread:
        signal.signal(signal.SIGURG, on_request)
    # faulthandler answers even while a thread holds the interpreter's lock.
    faulthandler.register(signal.SIGURG, file, all_threads=True, chain=is_main_thread)
