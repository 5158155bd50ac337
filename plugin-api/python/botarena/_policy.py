"""Makes a bot of a function or a fitted model.

All that the bot runs is defined within functions, so that its file holds it by value and needs
nothing of this package.
"""

from __future__ import annotations

import copy
import os
import re
import sys
from collections.abc import Callable
from typing import Any

import arena_bot

from ._classes import Snapshot
from ._pickling import Step
from ._process import InputError

Weigh = Callable[[Any, Any], Any]
"""Takes observations and masks, a row for each position, and gives a weight for each action."""


class Policy(Snapshot):
    """A bot that `policy` has made."""

    @property
    def is_heavy(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<policy {self.name}>"


def policy(choose: Any, name: str | None = None, *, greedy: bool = False) -> Policy:
    """A bot that gets the same observations and masks as an environment gives.

    `choose(observation, mask)` returns an action's index, or a probability for each action. It may
    also be a model of Stable-Baselines3, a PyTorch module or an ONNX file that gives logits, or a
    classifier of scikit-learn. The bot draws by the probabilities, or if `greedy` takes the
    likeliest legal action. It is `choose` as that is now, so training may go on.
    """
    own = getattr(choose, "__name__", "")
    name = name if name is not None else own if own.isidentifier() else "policy"
    if not re.fullmatch(r"\w([\w .+=()-]{0,98}[\w)])?", name):
        raise InputError(
            f"a policy's name is up to 100 letters, digits and `_ .+=()-`, not {name!r}"
        )
    sizes = None
    if _is(choose, "stable_baselines3.common.base_class", "BaseAlgorithm"):
        sizes = tuple(choose.observation_space.shape), int(choose.action_space.n)
        greedy = greedy or hasattr(choose.policy, "q_net")
        weigh = _softmax(_of_baselines(choose))
    elif _is(choose, "torch.nn", "Module"):
        weigh = _softmax(_of_torch(copy.deepcopy(choose), lambda net, batch: net(batch)))
    elif isinstance(choose, (str, os.PathLike)) or _is(choose, "onnx", "ModelProto"):
        weigh = _softmax(_of_onnx(choose))
    elif hasattr(choose, "predict_proba"):
        weigh = _of_classifier(choose)
    elif callable(choose):
        return Policy(_bot(_of_function(choose), greedy, None, may_draw=True), name, "arena_bot")
    else:
        raise InputError(f"a policy is made of a function or a fitted model, not {choose!r}")
    return Policy(_bot(weigh, greedy, sizes, may_draw=False), name, "arena_bot")


def _is(thing: object, module: str, kind: str) -> bool:
    return isinstance(thing, getattr(sys.modules.get(module), kind, ()))


def _bot(weigh: Weigh, greedy: bool, sizes: object, may_draw: bool) -> type:
    """If it `may_draw`, `weigh` may use chance of its own."""
    import numpy

    class Player(arena_bot.Bot):
        omit_fields = ("counts",)
        setup_chance = False

        def __init__(self, setup: arena_bot.Setup) -> None:
            super().__init__(setup)
            layout = self.layout()
            self.width = len(layout.actions)
            if sizes not in (None, own := (layout.shape, self.width)):
                raise arena_bot.Refusal(
                    f"its shape of observations and number of actions are {sizes}, but this game "
                    f"with these settings has {own}"
                )

        def shares(self, observations: Any, indices: dict[str, int]) -> Any:
            """A row for each observation, and a column for each legal action."""
            legal = list(indices.values())
            masks = numpy.zeros((len(observations), self.width), numpy.int8)
            masks[:, legal] = 1
            weights = numpy.asarray(weigh(observations.copy(), masks), float)
            if weights.shape != masks.shape or not (weights >= 0).all():
                raise ValueError(f"expected {self.width} probabilities, not {weights[0]}")
            weights = weights[:, legal]
            if not (totals := weights.sum(axis=1, keepdims=True)).all():
                raise ValueError(f"it chose no action of the legal {sorted(legal)}")
            return numpy.eye(len(legal))[weights.argmax(axis=1)] if greedy else weights / totals

        def act(self, view: arena_bot.View, legal: arena_bot.Legal) -> arena_bot.Move:
            observation, indices = self.tensors()

            def draw(own: dict[str, int]) -> str:
                return self.rng.choices(list(own), self.shares(observation[None], own)[0])[0]

            if isinstance(legal, dict):
                return {part: draw(own) for part, own in indices.items()}
            return draw(indices)

        def probabilities_of_each(self, views: list[arena_bot.View], legal: list[str]) -> Any:
            observations, indices = self.tensors_of_each()
            shares = self.shares(observations, indices)
            # One draw of its own would pass for a certainty.
            again = (self.shares(observations[:8], indices) for _ in range(4 * may_draw))
            if not all(numpy.allclose(it, shares[:8]) for it in again):
                return None
            return [dict(zip(indices, row)) for row in shares.tolist()]  # noqa: B905

    return Player


def _of_function(choose: Callable[[Any, Any], Any]) -> Weigh:
    import numpy

    def weigh_one(observation: Any, mask: Any) -> Any:
        chosen = choose(observation, mask)
        if type(chosen) is tuple and chosen[1:] == (None,):  # As Stable-Baselines3 predicts.
            chosen = chosen[0]
        chosen = numpy.asarray(chosen.tolist() if hasattr(chosen, "tolist") else chosen)
        if chosen.size == 1 and chosen.dtype.kind in "iu":
            return numpy.arange(len(mask)) == chosen.item()
        if chosen.size != len(mask) or chosen.dtype.kind not in "biuf":
            raise ValueError(f"expected an index or {len(mask)} probabilities, not {chosen}")
        return chosen.ravel()

    return lambda observations, masks: list(map(weigh_one, observations, masks.copy()))


def _softmax(logits_of: Callable[[Any], Any]) -> Weigh:
    import numpy

    def weigh(observations: Any, masks: Any) -> Any:
        logits = numpy.asarray(logits_of(observations), float)
        if logits.shape != masks.shape:
            raise ValueError(
                f"its model gives {logits.shape[1:]} logits for {len(masks[0])} actions"
            )
        logits = numpy.where(masks, logits, -numpy.inf)
        return numpy.exp(logits - logits.max(axis=1, keepdims=True))

    return weigh


def _of_torch(network: Any, call: Callable[[Any, Any], Any]) -> Callable[[Any], Any]:
    """The `network` must be a copy."""
    import torch

    network.cpu().eval().zero_grad()

    def logits_of(observations: Any) -> Any:
        with torch.no_grad():
            return call(network, torch.from_numpy(observations)).numpy()

    return logits_of


def _of_baselines(model: Any) -> Callable[[Any], Any]:
    own = model.policy
    if model.get_vec_normalize_env() is not None or hasattr(own, "lstm_actor"):
        raise InputError(
            "this model has a memory or normalises its observations, which its network alone would "
            "not do; give `policy` a function that does that, or write a class on arena_bot.Bot"
        )
    # Playing needs neither, and the second holds tensors that cannot be copied.
    left_out = own.optimizer, getattr(getattr(own, "action_dist", None), "distribution", None)
    network = copy.deepcopy(own, {id(it): None for it in left_out})
    if hasattr(own, "q_net"):
        return _of_torch(network, lambda net, batch: net.q_net(batch))
    return _of_torch(network, lambda net, batch: net.get_distribution(batch).distribution.logits)


def _of_onnx(model: Any) -> Callable[[Any], Any]:
    import numpy
    import onnx

    if isinstance(model, (str, os.PathLike)):
        if not os.fspath(model).lower().endswith(".onnx") or not os.path.isfile(model):
            raise InputError(f"{model}: this is no .onnx file; load any other model first")
        model = onnx.load(model)

    def start(serialised: bytes) -> Any:
        import onnxruntime

        # A process with threads could not be forked.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        return onnxruntime.InferenceSession(serialised, options, ["CPUExecutionProvider"])

    # It becomes the session as the bot is loaded.
    session: Any = Step(start, model.SerializeToString())

    def logits_of(observations: Any) -> Any:
        # A model is often exported for one row at a time.
        name = session.get_inputs()[0].name
        return numpy.concatenate([session.run(None, {name: it[None]})[0] for it in observations])

    return logits_of


def _of_classifier(model: Any) -> Weigh:
    import numpy

    if numpy.asarray(getattr(model, "classes_", [None])).dtype.kind not in "iu":
        raise InputError("a classifier must have been fitted to the indices of actions")

    def weigh(observations: Any, masks: Any) -> Any:
        weights = numpy.zeros(masks.shape)
        weights[:, model.classes_] = model.predict_proba(observations.reshape(len(masks), -1))
        # Where it knows none of the legal actions, they are all alike.
        return numpy.where((weights * masks).any(axis=1, keepdims=True), weights, masks)

    return weigh
