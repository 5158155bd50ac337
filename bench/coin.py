"""A program for `--exec` that plays at random, with as little work as Python can."""

import json
import random
import sys

rng = random.Random()
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        rng.seed(message["seed"])
    answer = {"action": rng.choice(message["legal"])} if message["type"] == "act" else {}
    print(json.dumps(answer), flush=True)
