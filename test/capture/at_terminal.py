"""Plays a user at an interactive shell. The argument is a JSON list of steps; prints what the screen received."""

import fcntl
import json
import os
import pty
import select
import struct
import sys
import termios
import time

pid, terminal = pty.fork()
if pid == 0:
    os.execvpe("bash", ["bash", "--norc", "--noediting", "-i"], {**os.environ, "PS1": "prompt> "})


def resize(rows, columns):
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))


resize(30, 100)
screen, position = b"", 0
for action, value in json.loads(sys.argv[1]):
    if action == "type":
        os.write(terminal, value.encode())
    elif action == "pause":
        time.sleep(value)
    elif action == "resize":
        resize(*value)
    else:
        while value.encode() not in screen[position:]:
            if not select.select([terminal], [], [], 40)[0]:
                sys.exit(f"{value!r} never came after {screen!r}")
            screen += os.read(terminal, 65536)
        position = screen.index(value.encode(), position) + len(value)
sys.stdout.buffer.write(screen)
