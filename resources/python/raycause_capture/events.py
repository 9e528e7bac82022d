"""Appends events to the record. `docs/formats.md` describes the format."""

from __future__ import annotations

import json
import os
import re
import socket
import time

VERSION = 1
# The same as RECORD_LIMITS in src/core/limits.ts.
FILE_SIZE = 32 * 1024 * 1024
EVENT_LENGTH = 256 * 1024
TASK_ERRORS_PER_PROCESS = 200

_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)

# Read once: the program may change its environment.
folder = os.environ.get("RAYCAUSE_RECORD")


def _shortened(text: str) -> str:
    if len(text) <= EVENT_LENGTH:
        return text
    half = EVENT_LENGTH // 2
    return f"{text[:half]}\n[{len(text) - 2 * half} characters left out]\n{text[-half:]}"


def _encoded(event: str, text: str, fields: dict[str, object]) -> bytes:
    # A space goes before a line of the text that would pass for a header, or for the empty line that ends an event.
    lines = _shortened(text).replace("\r\n", "\n").replace("\r", "\n").rstrip("\n").split("\n") if text else []
    header = {"version": VERSION, "event": event, "time": round(time.time() * 1000), "pid": os.getpid(), **fields}
    body = "".join(f" {line}\n" if not line or line.startswith("@raycause ") else f"{line}\n" for line in lines)
    return f"@raycause {json.dumps(header)}\n{body}\n".encode("utf-8", "backslashreplace")


def write(event: str, text: str = "", *, expendable: bool = False, **fields: object) -> None:
    """Expendable events may fill only half of the file, which leaves room for what ends a trial or the program."""
    if folder is None:
        return
    host = re.sub(r"[^\w.-]", "_", socket.gethostname())
    data = _encoded(event, text, fields)
    # Opened each time: the program sees no extra descriptor, and cannot close ours.
    file = os.open(os.path.join(folder, f"events-{host}.log"), _APPEND, 0o600)
    try:
        size = os.fstat(file).st_size
        if size + len(data) <= (FILE_SIZE // 2 if expendable else FILE_SIZE):
            # One write, so that the events of several processes never mix.
            os.write(file, data)
        elif size <= FILE_SIZE and not expendable:
            os.write(file, _encoded("full", "", {}).ljust(FILE_SIZE + 1 - size, b"\n"))
    finally:
        os.close(file)
