"""`analyze`, evaluators and `solve`."""

import numpy as np
import pytest
import torneio
from conftest import command, games_of, json_of


def network(spec, seed=0):
    """It looks its answers up, so they are the same in a batch of any size."""
    game, sizes = torneio.Game(spec), []
    table = np.random.default_rng(seed).uniform(-1, 1, (101, game.num_actions + 1))
    cells = np.arange(np.prod(game.observation_shape))

    def evaluate(planes):
        sizes.append(len(planes))
        rows = table[(planes.reshape(len(planes), -1) > 0) @ cells % 101]
        return rows[:, 1:], rows[:, 0]

    return evaluate, sizes


def without_time(result):
    return {key: value for key, value in result.items() if key != "seconds"}


def test_an_analysis_is_that_of_the_command(spec):
    found = torneio.analyze(spec, "mcts:playouts=100", top=2, seed=5)
    printed = json_of("analyze", spec, "--agent", "mcts:playouts=100", "--top", "2", "--seed", "5")
    assert without_time(found) == without_time(printed)
    assert found.top[0].move == found.best


@pytest.mark.parametrize("options", ["playouts=40,batch=2", "playouts=16,root=gumbel,noise=1"])
def test_states_analysed_together_get_what_each_gets_alone(spec, options):
    evaluate, sizes = network(spec)
    agent, start = torneio.Agent(f"mcts:{options}", evaluate), torneio.Game(spec).new_state()
    states = [start.after(move) for move in start.legal_moves()[:5]]
    alone = [torneio.analyze(it, agent, top=3, seed=7 + n) for n, it in enumerate(states)]
    largest_alone = max(sizes)
    together = torneio.analyze(states, agent, top=3, seed=7, batch_games=3)
    assert list(map(without_time, together)) == list(map(without_time, alone))
    assert max(sizes) == 3 * largest_alone


@pytest.mark.parametrize("spec", ["amazons:size=5", "dots:size=2x3", "ouri"])
def test_a_tournament_gathers_leaves_from_many_games_and_plays_the_same(spec):
    evaluate, sizes = network(spec)
    agents = {"net": torneio.Agent("mcts:playouts=[4,8]", evaluate), "uct": "uct:playouts=3"}
    options = {"pairs": 3, "opening_plies": 2, "figures": True}
    torneio.match(spec, agents, out="one", batch_games=1, threads=1, **options)
    assert max(sizes) == 1
    torneio.match(spec, agents, out="many", threads=2, **options)
    assert max(sizes) >= 3
    one, many = (games_of(run).drop(columns="figures") for run in ("one", "many"))
    assert one.equals(many)


def test_the_policy_and_the_value_reach_the_search():
    def evaluate(planes):
        assert planes.dtype == np.float32 and planes.shape[1:] == (5, 5, 5)
        return np.asfortranarray(np.tile(np.arange(26) == 7, (len(planes), 1))), [[0.25]] * len(
            planes
        )

    found = torneio.analyze("hex:size=5", torneio.Agent("mcts:playouts=1", evaluate))
    assert (found.best, found.value) == ("c2", pytest.approx(0.25, abs=0.01))


@pytest.mark.parametrize("options", ["time=2ms", "playouts=60,threads=3"])
def test_timed_and_threaded_searches_take_an_evaluator(options):
    evaluate, sizes = network("hex:size=4")
    agent = torneio.Agent(f"mcts:{options}", evaluate)
    assert torneio.analyze("hex:size=4", agent).nodes > 0
    assert torneio.match("hex:size=4", [agent, "random"], pairs=2).finished == 4 and sizes


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda rows: None, "must return two arrays"),
        (lambda rows: (np.zeros((rows, 9)), np.zeros(rows)), r"this game needs \[\d+, 10\]"),
        (lambda rows: (np.zeros((rows, 10)), np.zeros((rows, 2))), "values of shape"),
        (lambda rows: (np.full((rows, 10), np.nan), np.zeros(rows)), "`policy` is NaN"),
        (lambda rows: (np.zeros((rows, 10)), np.full(rows, 3)), "`value` is 3"),
        (lambda rows: ("logits", "values"), "could not convert"),
    ],
)
def test_a_bad_answer_is_refused_and_scores_no_game(answer, message):
    agent = torneio.Agent("mcts:playouts=20", lambda planes: answer(len(planes)))
    state = torneio.Game("hex:size=3").new_state()
    for states in (state, [state, state]):
        with pytest.raises(ValueError, match=message):
            torneio.analyze(states, agent)
    with pytest.raises(ValueError, match=message):
        torneio.match("hex:size=3", [agent, "random"], opening_plies=0, out="run")
    assert games_of("run").empty


def test_a_solution_is_that_of_the_command():
    solution = torneio.solve("dots:size=2", all=True, memory="16MiB", proof="dots.proof")
    printed = json_of("solve", "dots:size=2", "--all", "--memory", "16MiB", "--proof", "dots.proof")
    assert without_time(solution) == without_time(printed)
    assert (solution.winner, solution.margin, solution.moves[0].result) == ("first", 2, "won")
    assert solution._repr_svg_().startswith("<svg")
    assert command("check", "dots.proof").returncode == 0


def test_a_solve_that_runs_out_of_time_has_no_winner():
    solution = torneio.solve("hex:swap=none", time=0.05, memory=1 << 24)
    assert (solution.winner, solution.stopped) == (None, "time")
