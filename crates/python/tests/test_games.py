"""Games, states and records."""

import copy
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest
import torneio
from conftest import command, json_of


def wander(spec, seed, plies):
    """A state after some random moves, before the end of the game."""
    state, rng = torneio.Game(spec).new_state(), random.Random(seed)
    for _ in range(plies):
        later = state.after(rng.choice(state.legal_moves()))
        state = later if later.to_move else state
    return state


def test_a_state_says_what_show_says(spec):
    state = wander(spec, 1, 7)
    shown = json_of("show", spec, "--moves", " ".join(state.moves))
    assert (state.game.spec, state.position) == (shown["game"], shown["position"])
    assert (state.to_move, state.winner) == (shown["to_move"], shown["winner"])
    assert state.legal_moves() == shown["legal"]
    assert str(state) == command("show", spec, "--moves", " ".join(state.moves)).stdout.rstrip("\n")
    listed = json_of("list", spec)
    assert list(state.observation().shape) == listed["observation_shape"]
    assert state.legal_mask().shape == (listed["num_actions"],)


def test_actions_and_moves_play_the_same_game(spec):
    by_moves, by_actions, rng = wander(spec, 0, 0), wander(spec, 0, 0), random.Random(2)
    while by_moves.to_move:
        moves = by_moves.legal_moves()
        firsts = {by_moves.actions(move)[0] for move in moves}
        assert firsts == set(np.flatnonzero(by_actions.legal_mask()))
        move = rng.choice(moves)
        for action in by_moves.actions(move):
            by_actions.apply(np.int32(action))
        by_moves.play(move)
        assert by_actions == by_moves
    assert by_actions.moves == by_moves.moves and by_actions.winner
    assert not by_actions.legal_mask().any() and by_actions.legal_moves() == []


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_copies_are_equal_and_separate(spec, clone):
    middle = wander(spec, 3, 5)
    set_up = torneio.Game(spec).new_state(position=middle.position)
    begun = middle.copy()
    begun.apply(middle.actions(middle.legal_moves()[0])[0])
    for state in (middle, set_up, begun):
        twin = clone(state)
        assert twin == state and hash(twin) == hash(state) and twin.moves == state.moves
        assert np.array_equal(twin.observation(), state.observation())
        if state.to_move:
            twin.apply(np.flatnonzero(twin.legal_mask())[0])
            assert twin != state
    assert clone(middle.game) == middle.game


def test_transpositions_are_equal_and_other_games_are_not():
    game = torneio.Game("hex:size=5")
    assert len({game.new_state("a1 b2 c3 d4"), game.new_state(["c3", "d4", "a1", "b2"])}) == 1
    assert game.new_state() != torneio.Game("hex:size=5,swap=none").new_state()
    assert game.new_state() != "a state"


def test_a_position_sets_the_size():
    assert torneio.Game("hex").new_state(position=".../.b./... w").observation().shape == (5, 3, 3)
    with pytest.warns(UserWarning, match="sets the size"):
        torneio.Game("hex:size=7").new_state(position=".../.b./... w")


def test_whole_moves_wait_for_the_end_of_a_begun_one():
    state = torneio.Game("amazons:size=6").new_state()
    state.apply(state.actions("b1-b3(d5)")[0])
    for call in (state.legal_moves, state.record, lambda: torneio.analyze(state, "random")):
        with pytest.raises(ValueError, match="must finish it first"):
            call()
    assert "begun" in str(state)


def test_symmetries_act_on_batches_as_on_single_samples(spec):
    states = [wander(spec, seed, 4) for seed in range(3)]
    planes = np.stack([state.observation() for state in states])
    masks = np.stack([state.legal_mask() for state in states])
    for symmetry in states[0].game.symmetries:
        images = planes.reshape(3, -1)[:, symmetry.planes].reshape(planes.shape)
        assert np.array_equal(symmetry.apply_to_planes(planes), images)
        assert np.array_equal(symmetry.apply_to_planes(planes[1]), images[1])
        assert np.array_equal(symmetry.apply_to_actions(masks), masks[:, symmetry.actions])
    with pytest.raises(ValueError, match="must end in"):
        symmetry.apply_to_actions(masks[:, 1:])


def test_the_picture_is_that_of_show(spec, tmp_path):
    state = wander(spec, 4, 3)
    command("show", spec, "--moves", " ".join(state.moves), "--svg", "shown.svg")
    assert state._repr_svg_() == (tmp_path / "shown.svg").read_text(encoding="utf-8")
    assert ElementTree.fromstring(state.svg()).tag.endswith("svg")


@pytest.mark.parametrize(
    ("game", "file"), [("hex:size=4", "a.sgf"), ("ouri:rules=abapa", "a.ogn"), ("dots", "a.txt")]
)
def test_a_saved_game_reads_back(game, file):
    state = wander(game, 5, 6)
    state.save(file)
    record = torneio.read_record(file)
    assert (record.state, record.state.moves, record.result) == (state, state.moves, None)


def test_saving_replaces_no_other_file(tmp_path):
    (tmp_path / "notes.txt").write_text("my notes")
    with pytest.raises(ValueError, match="it exists"):
        wander("ouri", 0, 2).save("notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "my notes"
