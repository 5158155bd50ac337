"""Policies of real models. These tests need PyTorch, sb3-contrib, ONNX Runtime and nbclient."""

import json
import os
import tempfile
import unittest
import warnings
from pathlib import Path

import botarena
import nbclient
import nbformat
import onnx
import torch
from onnx import helper, numpy_helper

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"


def raiser(hidden=1):
    """A network for Kuhn poker that bets, raises or else calls with any card."""
    net = torch.nn.Sequential(torch.nn.Linear(11, hidden), torch.nn.Linear(hidden, 3))
    with torch.no_grad():
        net[1].weight.zero_()
        net[1].bias.copy_(torch.tensor([-50.0, 0.0, 50.0]))
    return net


class Training(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        warnings.simplefilter("error", botarena.ArenaWarning)

    def test_the_notebook_trains_an_agent_that_gets_better(self):
        notebook = json.loads((EXAMPLES / "training.ipynb").read_text())
        checks = """
lines = league.standings.set_index("bot")
assert (lines["faults"] == 0).all()
assert lines.loc["step 65536", "low"] > lines.loc["step 0", "high"], lines
assert (duel.bot, duel.verdict) == ("step 65536", "better"), duel
with botarena.env("connect-four", {checkpoints[-1]: 1}) as env:
    assert "step 65536" in env.reset(seed=1)[1]["lineup"]
"""
        notebook["cells"].append({**notebook["cells"][-1], "id": "checks", "source": checks})
        done = nbclient.NotebookClient(
            nbformat.reads(json.dumps(notebook), 4), timeout=600
        ).execute()
        outputs = [out for it in done.cells for out in it.get("outputs", [])]
        self.assertEqual(sum("image/png" in out.get("data", {}) for out in outputs), 1)

    def test_a_large_network_and_its_onnx_play_as_it_was_when_they_were_made(self):
        net = raiser(hidden=2_000_000)
        large = botarena.policy(net, name="large")
        self.assertGreater(len(large.pickled), 100 << 20)
        with torch.no_grad():
            net[1].bias.neg_()
        weights = {"w": torch.zeros(11, 3), "b": torch.tensor([-50.0, 0.0, 50.0])}
        graph = helper.make_graph(
            [helper.make_node("Gemm", ["x", "w", "b"], ["y"])],
            "raiser",
            [helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [1, 11])],
            [helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, [1, 3])],
            [numpy_helper.from_array(it.numpy(), name) for name, it in weights.items()],
        )
        opsets = [helper.make_opsetid("", 17)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=9), "raiser.onnx")
        for bot in large, botarena.policy("raiser.onnx"):
            # The best card wins 2, the worst is folded for 1, and the middle one breaks even.
            found = botarena.exploit("kuhn", bot)
            self.assertTrue(found.exact)
            self.assertAlmostEqual(found.responses["payoff"][0], 1 / 3)

    def test_a_network_is_loaded_once_for_all_cycles(self):
        loads, session = os.path.abspath("loads"), os.getpid()

        class Counted(torch.nn.Linear):
            def __setstate__(self, state):
                super().__setstate__(state)
                if os.getpid() == session:
                    return
                # Neither chance nor a library's threads may keep it from being a template.
                __import__("onnxruntime")
                torch.rand(1)
                with open(loads, "a") as file:
                    file.write(".")

        bot = botarena.policy(Counted(11, 3))
        botarena.league("kuhn:hands=2,probes=0", [bot, "random"], cycles=30, jobs=1)
        # Once to see that it starts, and once as a template.
        self.assertLessEqual(len(Path(loads).read_text()), 3)
