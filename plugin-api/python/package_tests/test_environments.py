"""Environments and policies. These tests need Gymnasium, PettingZoo, OpenSpiel and Axelrod."""

import contextlib
import copy
import io
import os
import signal
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

import arena_bot
import arena_game
import botarena
import numpy
import psutil
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import SyncVectorEnv
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

ROOT = Path(__file__).resolve().parents[3]
OWN = ROOT / "examples/games"
GAMES = ["connect-four", "leduc", "kuhn:hands=1", "ipd", "holdem:mode=cash", "holdem:seats=6"]
GAMES += ["onca", "tactics", OWN / "auction.efg", OWN / "goofspiel.py", OWN / "harvest.py"]
GAMES += ["openspiel:game=leduc_poker"]

C_GAME = r"""
#include "arena_game.h"
static const char *configure(arena_context *g, arena_facts *f) {
    f->seats = 2; f->most_payoff = 9; return 0; }
static void start(arena_context *g, void *s) {}
static uint32_t to_act(arena_context *g, const void *s) { return *(int *)s < 3; }
static void legal(arena_context *g, const void *s, size_t seat) { arena_offer(g, 1); }
static void play(arena_context *g, void *s, const arena_action *a) { ++*(int *)s; }
static void view(arena_context *g, const void *s, size_t seat) { arena_print(g, "{}"); }
static double result(arena_context *g, const void *s, size_t seat) { return 7; }
static void layout(arena_context *g) {
    arena_print(g, "{\"shape\":[1],\"actions\":[\"a\",\"b\"]}"); }
static void tensor(arena_context *g, const void *s, size_t seat, float *v, size_t n) {
    v[0] = *(int *)s; }
static const arena_game count = {.name = "count", .about = "", .state_size = sizeof(int),
    .configure = configure, .start = start, .to_act = to_act, .legal = legal, .play = play,
    .view = view, .result = result, .layout = layout, .tensor = tensor};
ARENA_EXPORT_GAME(count)
"""


class Quitter(arena_bot.Bot):
    def act(self, view, legal):
        if view["rounds_played"] == 2:
            raise RuntimeError("I give up")
        return "cooperate"


class Sleeper(arena_bot.Bot):
    def act(self, view, legal):
        __import__("time").sleep(60)


def first_legal(masks):
    return masks.argmax(axis=-1)


def episode(env, choose, seed=None):
    """Each step's observation and mask, the rewards, and the last step."""
    (observation, info), seen, rewards = env.reset(seed=seed), [], []
    while True:
        seen.append((observation, info["action_mask"]))
        observation, reward, ended, cut, info = last = env.step(choose(*seen[-1]))
        rewards.append(reward)
        if ended or cut:
            return seen, rewards, last


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="arena onça ")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        warnings.simplefilter("error", botarena.ArenaWarning)


class Environments(InFolder):
    def test_every_kind_of_game_passes_the_libraries_own_checks(self):
        for game in GAMES:
            quiet = contextlib.redirect_stdout(io.StringIO())
            with self.subTest(game), quiet, warnings.catch_warnings():
                warnings.simplefilter("ignore")
                env = botarena.env(game, render_mode="ansi")
                check_env(env)
                env.reset(seed=1)
                self.assertTrue(env.render().strip())
                api_test(botarena.aec_env(game), 100)
                parallel_api_test(botarena.parallel_env(game), 100)
                seed_test(lambda game=game: botarena.aec_env(game), 50)
                parallel_seed_test(lambda game=game: botarena.parallel_env(game), 50)

    def test_a_vector_is_gymnasiums_own_of_single_environments(self):
        cases = [("connect-four", "mcts:playouts=5"), ("kuhn:hands=1", "random")]
        for game, bot in [*cases, (f"{OWN}/goofspiel.py:cards=3", "mcts:playouts=5")]:
            for mode in "NextStep", "SameStep", "Disabled":
                singles = [lambda game=game, bot=bot: botarena.env(game, bot)] * 3
                pair = botarena.vector_env(game, 3, bot, autoreset_mode=mode)
                pair = pair, SyncVectorEnv(singles, autoreset_mode=mode)
                ours, theirs = (it.reset(seed=5) for it in pair)
                for _ in range(40):
                    numpy.testing.assert_equal(ours[:-1], theirs[:-1])
                    for key in {"action_mask", "seat", "final_obs"} & {*ours[-1], *theirs[-1]}:
                        own, other = (
                            it[-1][key][it[-1][f"_{key}"]].tolist() for it in (ours, theirs)
                        )
                        numpy.testing.assert_equal(ours[-1][f"_{key}"], theirs[-1][f"_{key}"])
                        numpy.testing.assert_equal(own, other)
                    if mode == "Disabled" and len(ours) == 5 and ours[2].any():
                        ended = ours[2]
                        ours, theirs = (it.reset(options={"reset_mask": ended}) for it in pair)
                    else:
                        actions = first_legal(ours[-1]["action_mask"])
                        ours, theirs = (it.step(actions) for it in pair)

    def test_each_round_pays_and_an_illegal_action_forfeits_the_match(self):
        _, rewards, last = episode(botarena.env("ipd:rounds=4", "tft"), lambda *_: 1)
        self.assertEqual((rewards, last[2:4], last[4]["place"]), ([5, 1, 1, 1], (True, False), 1))
        # Both defected last, and before that it defected against a cooperator.
        self.assertEqual(last[0][12:16].tolist(), [0, 1, 1, 0])
        env = botarena.env("kuhn:hands=10", seat=0)
        _, rewards, last = episode(env, lambda *_: 0)
        self.assertEqual((rewards, last[2]), ([-20], True))
        self.assertIn("illegal", last[4]["fault"])
        for wrong in -1, 3, 0.5, None:
            self.assertRaisesRegex(botarena.InputError, "from 0 to 2", env.step, wrong)

    def test_a_hand_that_ends_before_the_learners_turn_is_still_paid(self):
        env = botarena.env("holdem:mode=cash,hands=1", "check-fold")
        paid = {tuple(episode(env, lambda *_: 5, seed)[1]) for seed in range(8)}
        self.assertEqual(paid, {(5,), (10,)})

    def test_connect_four_is_pettingzoos(self):
        from pettingzoo.classic.connect_four.connect_four import env as peer

        ours, theirs, rng = botarena.aec_env("connect-four"), peer(), numpy.random.default_rng(1)
        for _ in range(20):
            ours.reset(), theirs.reset()
            while not (own := ours.last())[2]:
                seen = theirs.last()[0]
                numpy.testing.assert_equal(own[0], seen["observation"].transpose(2, 0, 1))
                numpy.testing.assert_equal(own[4]["action_mask"], seen["action_mask"])
                action = rng.choice(numpy.flatnonzero(seen["action_mask"]))
                ours.step(action), theirs.step(action)
            self.assertEqual(ours.rewards, theirs.rewards)

    def test_seats_that_choose_at_once_are_stepped_at_once(self):
        env = botarena.parallel_env("ipd")
        env.reset()
        self.assertEqual(
            env.step({"player_0": 1, "player_1": 0})[1], {"player_0": 5, "player_1": 0}
        )
        self.assertRaisesRegex(botarena.InputError, "player_1", env.step, {"player_0": 1})

    def test_a_pool_is_drawn_by_its_weights_and_can_be_changed(self):
        envs = botarena.vector_env("ipd", 2000, {"ac": 3, "ad": 1, "tft": 0})
        info = envs.reset(seed=1)[1]
        met = info["lineup"][range(2000), 1 - info["seat"]]
        self.assertAlmostEqual((met == "ad").mean(), 0.25, delta=0.03)
        self.assertAlmostEqual(info["seat"].mean(), 0.5, delta=0.04)
        self.assertRaisesRegex(botarena.InputError, "nobody", envs.set_opponents, ["nobody"])
        envs.set_opponents("ad")
        self.assertAlmostEqual(envs.step(numpy.zeros(2000, int))[1].mean(), 2.25, delta=0.1)
        envs.reset()
        self.assertFalse(envs.step(numpy.zeros(2000, int))[1].any())
        table = botarena.env("holdem", ["random", "check-fold", "fuzzy"]).reset()[1]["lineup"]
        self.assertCountEqual(table, [None, "random", "check-fold", "fuzzy"])

    def test_an_opponents_fault_is_reported_and_pays_nothing(self):
        env = botarena.env("ipd", Quitter, seat=0)
        for _ in range(2):
            with self.assertWarnsRegex(botarena.ArenaWarning, "I give up"):
                _, rewards, last = episode(env, lambda *_: 1)
            self.assertEqual((rewards, last[2:4]), ([5, 5, 0], (False, True)))
            self.assertIn("Quitter: panic", last[4]["fault"])

    def test_an_interrupt_or_a_close_leaves_no_process(self):
        before = set(psutil.Process().children(recursive=True))
        self.addCleanup(signal.signal, signal.SIGALRM, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for is_interrupted in True, False:
            envs = botarena.vector_env("ipd", 4, Sleeper, seat=0, move_time="2m")
            envs.reset()
            started = set(psutil.Process().children(recursive=True)) - before
            if is_interrupted:
                signal.setitimer(signal.ITIMER_REAL, 0.2)
                self.assertRaises(KeyboardInterrupt, envs.step, [0] * 4)
            else:
                envs.close()
            self.assertGreater(len(started), 4)
            self.assertFalse([it for it in started if it.is_running()])
        twin = copy.deepcopy(envs)
        self.assertEqual(twin.reset()[0].shape, (4, 46))

    def test_a_game_in_c_gives_tensors_and_one_without_is_told_how(self):
        Path("count.c").write_text(C_GAME)
        include = f"-I{ROOT}/plugin-api/abi/include"
        subprocess.run(["cc", "-shared", "-fPIC", include, "-o", "count.so", "count.c"], check=True)
        seen, rewards, _ = episode(botarena.env("./count.so", seat=0), lambda _, m: first_legal(m))
        self.assertEqual(([it[0].item() for it in seen], rewards), ([0, 1, 2], [0, 0, 7]))
        self.assertRaisesRegex(botarena.InputError, "all_actions", botarena.env, OWN / "nim.py")

    def test_a_wrong_tensor_is_the_games_failure(self):
        class Growing(arena_game.Game):
            name, payoffs, all_actions, steps = "growing", (0, 1), ("a",), 0
            to_act = lambda self: [0] if self.steps < 3 else []  # noqa: E731
            legal, view, result = (lambda *_: ["a"]), (lambda *_: {}), (lambda _: [0, 0])

            def play(self, actions):
                self.steps += 1

            def tensor(self, seat):
                return [0] * (1 + self.steps)

        env = botarena.env(Growing, seat=0)
        env.reset()
        self.assertRaisesRegex(botarena.ArenaError, "2 numbers, and its layout 1", env.step, 0)


class Policies(InFolder):
    def test_a_policy_gets_the_tensors_that_an_environment_gives(self):
        log = os.path.abspath("seen")

        def choose(observation, mask):
            legal = numpy.flatnonzero(mask)
            return legal[int(abs(observation).sum() * 997) % len(legal)]

        def line(*arrays):
            return repr([(it.dtype.name, it.shape, it.tobytes()) for it in arrays]) + "\n"

        def noting(observation, mask):
            with open(log, "a") as file:
                file.write(line(observation, mask))
            return choose(observation, mask)

        # Both seats choose alike, so a seed gives one match, whichever seat is the learner's.
        games = ["connect-four", "ipd:rounds=15,noise=0.2", "leduc:hands=9", "onca", "tactics"]
        for game in [*games, "holdem:mode=cash,hands=9", f"{OWN}/harvest.py:rounds=4"]:
            with self.subTest(game):
                episode(botarena.env(game, botarena.policy(noting), seat=0), choose, seed=3)
                env = botarena.env(game, botarena.policy(choose), seat=1)
                seen = episode(env, choose, seed=3)[0]
                self.assertEqual(Path(log).read_text(), "".join(line(*it) for it in seen))
                os.remove(log)

    def test_exploitability_is_openspiels(self):
        import pyspiel
        from open_spiel.python import policy
        from open_spiel.python.algorithms.exploitability import exploitability

        def weights(rank, raises):
            return numpy.array([3 - rank, 1 + raises, 1 + 2 * rank])

        def choose(observation, mask):
            return weights(observation[2:8].argmax() // 2, observation[15::2].sum())

        game = pyspiel.load_game("leduc_poker")
        table = policy.TabularPolicy(game)
        for state, shares in zip(table.states, table.action_probability_array):  # noqa: B905
            raises = sum(it.action == 2 and it.player >= 0 for it in state.full_history())
            rank = state.history()[state.current_player()] // 2
            shares[:] = weights(rank, raises) * state.legal_actions_mask()
            shares /= shares.sum()
        found = botarena.exploit("leduc", botarena.policy(choose))
        self.assertTrue(found.exact)
        self.assertAlmostEqual(found.responses["payoff"][0], exploitability(game, table), 9)

    def test_a_function_that_draws_by_itself_is_not_taken_for_certain(self):
        bot = botarena.policy(lambda _, mask: numpy.random.choice(numpy.flatnonzero(mask)))
        found = botarena.exploit("kuhn:probes=6000", bot, seed=1)
        self.assertFalse(found.exact)
        self.assertAlmostEqual(found.responses["payoff"][0], 11 / 24, delta=0.1)

    def test_a_python_bot_meets_a_local_best_response(self):
        class Folder(arena_bot.Bot):
            omit_fields = ("counts",)

            def act(self, view, legal):
                return legal[0]

            def probabilities(self, view, legal):
                return {legal[0]: 1}

        found = botarena.exploit("holdem:mode=cash", Folder, hands=100, seed=1)
        # It gives up every blind, which is 7.5 chips a hand.
        self.assertGreaterEqual(found.responses["payoff"][0], 7.5)

    def test_a_policy_is_checked_and_refuses_a_game_without_tensors(self):
        bot = botarena.policy(lambda _, mask: mask.argmax(), name="first")
        self.assertTrue(botarena.check(bot, "connect-four").passed)
        with self.assertRaisesRegex(botarena.InputError, "all_actions"):
            botarena.league(OWN / "nim.py", [bot, "random"])

    def test_a_bot_learns_its_payoff_and_gets_a_bulky_file(self):
        class Noting(arena_bot.Bot):
            book = arena_bot.Param(bytes)

            def act(self, view, legal):
                return self.book[-1:].decode()

            def match_over(self, payoff):
                with open(log, "a") as file:
                    file.write(f"{self.book[-1:].decode()} {self.setup.seat} {payoff}\n")

        log = os.path.abspath("paid")
        for column in "12":
            Path(column).write_bytes(column.encode() * 100_000)
        bots = [botarena.spec(Noting, book=os.path.abspath(it)) for it in "12"]
        botarena.league("connect-four", bots, cycles=2)
        paid = {"1 0 1.0", "1 1 -1.0", "2 0 1.0", "2 1 -1.0"}
        self.assertEqual(set(Path(log).read_text().splitlines()), paid)

    def test_bots_in_java_and_javascript_learn_their_payoff(self):
        Path("a").mkdir(), Path("b").mkdir()
        Path("a/bot.js").write_text("""const arena = require("./arena_bot.js");
            arena.run(class extends arena.Bot {
                act(view, legal) { return "defect"; }
                matchOver(payoff) { throw new Error(`paid ${payoff}`); } });""")
        Path("b/Bot.java").write_text("""public class Bot extends ArenaBot {
            Bot(Setup setup) { super(setup); }
            public String act(Json view, java.util.List<String> legal) { return "cooperate"; }
            public void matchOver(double payoff) { throw new RuntimeException("paid " + payoff); }
            public static void main(String[] words) { run(Bot::new); } }""")
        seats = botarena.play("ipd:rounds=2", ["./a", "./b"]).json["seats"]
        self.assertIn("paid 5", str(seats[0]["fault"]))
        self.assertIn("paid 0.0", str(seats[1]["fault"]))

    def test_axelrods_players_score_as_they_do_there(self):
        import axelrod

        class Late(axelrod.Player):
            def __init__(self, patience=1):
                super().__init__()
                self.patience = patience

            def strategy(self, opponent):
                return axelrod.Action.D if len(self.history) >= self.patience else axelrod.Action.C

        players = [axelrod.Grudger, axelrod.Cycler("CDD"), axelrod.TitForTat(), Late(patience=4)]
        labels = ["Grudger", "Cycler(cycle=CDD)", "TitForTat", "Late(patience=4)"]
        table = botarena.league("ipd:rounds=20", players, cycles=1).crosstable()
        for label, player in zip(labels[1:], players[1:]):  # noqa: B905
            match = axelrod.Match((player, axelrod.Grudger()), turns=20)
            match.play()
            self.assertAlmostEqual(table.loc[label, "Grudger"], match.final_score_per_turn()[0])
        names = botarena._names.Namer(None)
        self.assertFalse([it for it in map(names, axelrod.strategies) if "source=" in it])
