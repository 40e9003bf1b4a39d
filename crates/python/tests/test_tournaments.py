"""`match`, `run`, `rate` and `sprt`, and functions as agents."""

import inspect
import pickle
import threading
import traceback
from pathlib import Path

import pandas
import pytest
import torneio
from conftest import command, games_of, json_of


def careless(state, rng):
    return rng.choice(state.legal_moves())


def test_a_match_of_specs_is_that_of_the_command():
    agents = ["uct:playouts=[5,50]", "random", "random"]
    result = torneio.match("hex:size=4", agents, pairs=4, seed=9)
    printed = json_of("match", "hex:size=4", *agents, "--pairs", "4", "--seed", "9")
    assert (printed["folder"], printed["played"], result.played) == (result.folder, 0, 48)
    assert list(result) == list(printed) and result.pairings == printed["pairings"]
    for rating, expected in zip(result.ratings, printed["ratings"], strict=True):
        assert {key: getattr(rating, key) for key in expected} == expected
    assert pickle.loads(pickle.dumps(result)).ratings[0].pool == 1
    assert "95% interval" in repr(result)


def test_the_tables_are_those_of_the_folder():
    agents = {"mine": careless, "uct": "uct:playouts=[5,50]"}
    result = torneio.match("hex:size=4", agents, pairs=10, anchor=("mine", 1000))
    for rows, file in ((result.ratings, "elo.csv"), (result.pairings, "pairings.csv")):
        stored = pandas.read_csv(Path(result.folder) / file)
        pandas.testing.assert_frame_equal(
            pandas.DataFrame(rows), stored, check_dtype=False, atol=1e-4
        )
    assert {rating.agent: rating.elo for rating in result.ratings}["mine"] == 1000
    assert "mine" in (Path(result.folder) / "report.html").read_text(encoding="utf-8")
    assert command("report", result.folder).returncode == 0


def test_results_declare_every_key_of_the_json():
    def check(result):
        declared = {key for kind in type(result).__mro__ for key in inspect.get_annotations(kind)}
        assert set(result) <= declared
        assert all(hasattr(result, key) for key in declared)
        for part in result.values():
            for item in part if isinstance(part, list) else [part]:
                if isinstance(item, dict):
                    check(item)

    played = torneio.match("hex:size=4", ["uct:playouts=50", "random"], sprt=(0, 100))
    assert played.sprt.decision == "H1"
    check(played)
    check(torneio.rate(played.folder, first_move=True))
    check(torneio.sprt([1, 2, 3], 0, 5))
    check(torneio.analyze("ouri", "alphabeta:depth=2", top=2))
    check(torneio.solve("hex:size=2", all=True, memory="16MiB"))


def test_rate_and_sprt_are_those_of_the_commands():
    folder = torneio.match("ouri", [careless, "uct:playouts=5"], pairs=15).folder
    rated, printed = torneio.rate(folder, out="tables"), json_of("rate", folder)
    assert rated.pairings == printed["pairings"]
    assert list(pandas.DataFrame(rated.ratings)) == list(pandas.read_csv("tables/elo.csv"))
    assert torneio.rate(pandas.read_csv(f"{folder}/games.csv")).pairings == rated.pairings
    arguments = [
        "--counts",
        "5,40,100,48,13",
        "--elo0",
        "-1",
        "--elo1",
        "5",
        "--model",
        "normalized",
    ]
    assert torneio.sprt([5, 40, 100, 48, 13], -1, 5, model="normalized") == json_of(
        "sprt", *arguments
    )


def test_a_function_plays_every_game_by_text_or_by_actions(spec):
    def by_actions(state, rng):
        actions = state.actions(careless(state, rng))
        return actions if len(actions) > 1 else actions[0]

    for out, mine, threads in (("text", careless, 1), ("actions", by_actions, 3)):
        torneio.match(
            spec,
            {"mine": mine, "random": "random"},
            pairs=3,
            opening_plies=2,
            out=out,
            threads=threads,
        )
    assert games_of("text").equals(games_of("actions"))
    assert set(games_of("text").ending) == {"normal"}


def test_a_function_runs_on_the_calling_thread_with_a_state_of_its_own():
    threads = set()

    def meddler(state):
        threads.add(threading.get_ident())
        move = state.legal_moves()[0]
        state.play(move)
        return move

    torneio.match("hex:size=4", [meddler, "random"], pairs=10, threads=4, out="run")
    assert threads == {threading.get_ident()} and set(games_of("run").ending) == {"normal"}


@pytest.mark.parametrize("kind", ["function", "evaluator"])
def test_an_exception_stops_the_run_with_its_traceback_and_keeps_the_games(kind):
    calls = iter(range(300))

    def mine(given):
        if next(calls, None) is None:
            raise ZeroDivisionError("my mistake")
        return (
            given.legal_moves()[0]
            if kind == "function"
            else (given[:, 0, 0].repeat(4, 1)[:, :10], given[:, 0, 0, 0])
        )

    agent = mine if kind == "function" else torneio.Agent("mcts:playouts=2", mine)
    with pytest.raises(ZeroDivisionError, match="my mistake") as raised:
        torneio.match("hex:size=3", [agent, "random"], pairs=1000, batch_games=2, out="run")
    assert traceback.extract_tb(raised.tb)[-1].name == "mine"
    assert 10 < len(games_of("run")) < 300 and set(games_of("run").ending) == {"normal"}


def test_an_illegal_move_forfeits_and_no_move_stops_the_run():
    def hasty(state):
        return "b2" if state.to_move == "second" else state.legal_moves()[0]

    result = torneio.match("hex:size=4", [hasty, "random"], pairs=3, opening_plies=0, out="run")
    assert {rating.agent: rating.forfeits for rating in result.ratings} == {"hasty": 3, "random": 0}
    assert "`b2` is not legal here" in Path("run/forfeits.jsonl").read_text()
    with pytest.raises(ValueError, match="failed 10 games in a row"):
        torneio.match("hex:size=4", [lambda state: "z9", "random"])
    with pytest.raises(ValueError, match="returned None"):
        torneio.match("hex:size=4", [lambda state: None, "random"])


def test_functions_join_the_agents_of_a_file():
    Path("two.toml").write_text('games = ["ouri", "hex:size=3"]\npairs = 2\nanchor = "mine=100"')
    result = torneio.run("two.toml", {"mine": careless, "other": "random"})
    assert (result.finished, result.folder) == (8, str(Path("runs/two")))


@pytest.mark.parametrize(
    ("call", "arguments"),
    [
        (lambda: torneio.Game("hax"), ["show", "hax"]),
        (lambda: torneio.Game("hex:size=99"), ["show", "hex:size=99"]),
        (lambda: torneio.Game("hex").new_state("a1 a1"), ["show", "hex", "--moves", "a1 a1"]),
        (lambda: torneio.Game("ouri").new_state(position="x"), ["show", "ouri", "--position", "x"]),
        (lambda: torneio.read_record("none.sgf"), ["show", "--record", "none.sgf"]),
        (
            lambda: torneio.analyze("hex", "uct:playout=1"),
            ["analyze", "hex", "--agent", "uct:playout=1"],
        ),
        (lambda: torneio.match("hex", ["random", "mtcs"]), ["match", "hex", "random", "mtcs"]),
        (lambda: torneio.run("none.toml"), ["run", "none.toml"]),
        (lambda: torneio.rate("none.csv"), ["rate", "none.csv"]),
        (
            lambda: torneio.sprt([1, 2], 0, 5),
            ["sprt", "--counts", "1,2", "--elo0", "0", "--elo1", "5"],
        ),
        (lambda: torneio.solve("hex", tables="t"), ["solve", "hex", "--tables", "t"]),
    ],
)
def test_bad_input_has_the_command_lines_message(call, arguments):
    with pytest.raises(ValueError) as raised:
        call()
    assert command(*arguments).stderr == f"error: {raised.value}\n"


@pytest.mark.parametrize(
    "call",
    [
        lambda: torneio.match("hex", ["random"], pairs=-1),
        lambda: torneio.match("hex", ["random"], seed=2**64),
        lambda: torneio.match("hex", ["random"], threads=0),
        lambda: torneio.match("hex", ["random"], shard="3/2"),
        lambda: torneio.match("hex", ["random"] * 2, sprt=(5, float("nan"))),
        lambda: torneio.match("hex", []),
        lambda: torneio.match("hex", {"": "random"}),
        lambda: torneio.match("hex\0", ["random"]),
        lambda: torneio.Agent("uct", evaluator=print),
        lambda: torneio.BatchEnv("hex", 10**12),
        lambda: torneio.BatchEnv("hex", 0),
        lambda: torneio.BatchEnv(torneio.Game("hex:size=2,swap=none").new_state("a1 b1 a2"), 1),
        lambda: torneio.Game("hex").new_state().apply(-1),
        lambda: torneio.analyze(torneio.Game("hex:size=2,swap=none").new_state("a1 b1 a2")),
        lambda: torneio.analyze([torneio.Game(game).new_state() for game in ("hex", "ouri")]),
        lambda: torneio.solve("hex", time=float("inf")),
        lambda: torneio.solve("hex", memory=512),
        lambda: torneio.solve("hex", method="magic"),
        lambda: torneio.sprt([-1, 2, 3], 0, 5),
        lambda: torneio.rate(),
    ],
)
def test_values_out_of_range_are_value_errors(call):
    with pytest.raises(ValueError):
        call()
