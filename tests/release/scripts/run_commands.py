"""Runs `python -m aggregator` for each line of input, in one process: starting takes longer than most do."""

import io
import json
import runpy
import sys
from contextlib import redirect_stdout

for line in sys.stdin:
    arguments, typed = json.loads(line)
    sys.argv = ["aggregator", *arguments]
    sys.stdin = io.TextIOWrapper(io.BytesIO(typed.encode()), "utf-8")
    printed, failure = io.TextIOWrapper(io.BytesIO(), "utf-8"), None
    try:
        with redirect_stdout(printed):
            runpy.run_module("aggregator", run_name="__main__")
    except SystemExit as end:
        failure = end.code
    printed.seek(0)
    print(json.dumps([failure, printed.read()]), flush=True)
