"""Nim on the bare protocol, with none of its optional parts."""

import json
import sys

heaps: dict[int, tuple[int, int]] = {}
stones = 0
for line in sys.stdin:
    message = json.loads(line)
    answer: dict[str, object] = {}
    if message["type"] == "describe":
        answer = {"name": "nim", "settings": [{"name": "stones", "type": "integer", "default": 21}]}
    elif message["type"] == "configure":
        stones = message["settings"]["stones"]
        answer = {"seats": 2, "payoffs": [-1, 1], "zero_sum": True, "perfect_information": True}
    elif message["type"] == "view":
        answer = {"view": {"stones": heaps[message["position"]][0]}}
    elif message["type"] in ("start", "play"):
        left, mover = heaps[message["from"]] if "from" in message else (stones, 1)
        left -= int(message["actions"][mover]) if "from" in message else 0
        heaps[message["to"]] = left, 1 - mover
        takes = [str(take) for take in range(1, min(3, left) + 1)]
        won = [1, -1] if mover == 0 else [-1, 1]
        answer = {"to_act": [1 - mover], "legal": [takes]} if left else {"result": won}
    print(json.dumps(answer))
