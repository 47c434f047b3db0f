"""Runs a command, and prints its exit code, its seconds and its peak memory in kilobytes.

A process's peak starts at the size of its parent, so commands are started from this small program.
The command's own output goes to standard error.
"""

import os
import sys
import time

start = time.perf_counter()
output_to_stderr = [(os.POSIX_SPAWN_DUP2, 2, 1)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=output_to_stderr)
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), time.perf_counter() - start, usage.ru_maxrss)
