"""Drives `premsel serve` as a hammer in any language would: a JSON line out, a JSON line back."""

import json
import subprocess
from typing import Any

with subprocess.Popen(
    ["premsel", "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
) as server:

    def ask(**request: object) -> Any:
        assert server.stdin and server.stdout
        print(json.dumps(request), file=server.stdin, flush=True)
        reply = json.loads(server.stdout.readline())
        if not reply["ok"]:
            raise RuntimeError(reply["error"])
        return reply

    ask(op="add", name="plus_comm", statement="![X,Y]: plus(X,Y) = plus(Y,X)")
    ask(op="add", name="times_comm", statement="![X,Y]: times(X,Y) = times(Y,X)")
    print(ask(op="rank", goal="plus(a,b) = plus(b,a)", n=1)["premises"])
