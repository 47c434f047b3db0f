"""The first use of a release imports its modules, which several threads may do at once."""

from tests import support

# The first thread is held up inside the release's `__init__.py` until the others have come.
PROGRAM = """
import sys, threading, time
from concurrent.futures import ThreadPoolExecutor
from mcp_models import ProtocolError, unified as u

REVISION, importing = "2025-11-25", threading.Event()

def hold_up(event, arguments):
    if event == "exec" and getattr(arguments[0], "co_filename", "").endswith(sys.argv[1]):
        importing.set()
        time.sleep(0.2)

def refuse():
    try:
        u.parse_message({"jsonrpc": "2.0", "id": 1, "method": "tools/call"}, revision=REVISION)
    except ProtocolError as error:
        return error.code

def convert():
    return u.convert(u.TextContent(text="tea"), to=REVISION).value.text

def later(work):
    assert importing.wait(30)
    return work()

sys.addaudithook(hold_up)
with ThreadPoolExecutor(4) as pool:
    jobs = [pool.submit(refuse), *(pool.submit(later, each) for each in (convert, refuse, convert))]
    print(*(job.result() for job in jobs))
"""


def test_four_threads_may_be_the_first_to_use_a_release():
    done = support.python("-c", PROGRAM, "v2025_11_25/__init__.py", cwd=support.ROOT / "generated")
    assert (done.out, done.err) == ("-32602 tea -32602 tea\n", "")
