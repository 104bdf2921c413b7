import gzip
import json
from itertools import zip_longest

import msgspec
import pytest

from kgcache.errors import InvalidInput
from kgcache.policy.logs.demonstrations import agreement, chance, hold_out, log_files, read_logs
from kgcache.policy.step import Decision
from kgcache.policy.transcripts import Move, Transcript, read_transcripts, write_transcripts

COMMANDS = ("look", "take pear", "eat pear")


def episode(name, *commands, won=True):
    last = len(commands) - 1
    moves = [
        Move(f"{name} {i}", "", "", COMMANDS, it, float(won and i == last)) for i, it in enumerate(commands)
    ]
    return Transcript(name, "", "Eat.", float(won), won, moves)


EPISODES = [
    episode("a", "take pear", "eat pear"),
    episode("b", "look", won=False),
    episode("c", "look", "eat pear"),
]


def steps(*marks):
    """For each episode its lines, with only the given marks of where episodes begin and end."""
    for it in EPISODES:
        yield [
            {"goal": it.goal, "observation": move.observation, "commands": COMMANDS, "command": move.command}
            | {"reward": move.reward}
            | {key: {"episode": it.game, "step": i, "done": move is it.moves[-1]}[key] for key in marks}
            for i, move in enumerate(it.moves)
        ]


def lines(*marks):
    return [line for some in steps(*marks) for line in some]


def renamed(line):
    info = {"admissibleCommands": line["commands"], "Mission": line["goal"]}
    action = COMMANDS.index(line["command"])
    return {"Episode ID": line["episode"], "obs": line["observation"], "ACTION": action, "info": info} | {
        "reward": str(line["reward"]),
        "logprob": float("-inf"),
    }


def shifted(nothing):
    for some in steps("episode"):
        for before, line in zip([{}, *some], [*some, {"episode": some[0]["episode"]}], strict=True):
            yield line | {"command": before.get("command", nothing), "reward": before.get("reward")}


def with_closing_lines():
    for some, it in zip(steps(), EPISODES, strict=True):
        yield from ({key: value for key, value in line.items() if key != "reward"} for line in some)
        yield {"observation": "The end.", "done": True, "success": it.won, "reward": it.reward}


FORMS = {
    "transcripts": msgspec.to_builtins(EPISODES),
    "episodes of steps": [{"steps": some} for some in steps()],
    "ids": lines("episode"),
    "step numbers": lines("step"),
    "done": lines("done"),
    "interleaved": [line for row in zip_longest(*steps("episode")) for line in row if line],
    "steps out of order": [line for some in steps("episode", "step", "done") for line in reversed(some)],
    "ids used again": [line | {"episode": 0} for line in lines("step")],
    "other keys": [renamed(line) for line in lines("episode")],
    "commands beside their replies": list(shifted(None)),
    "the same, with an empty first command": list(shifted("")),
    "closing lines": list(with_closing_lines()),
}


def write(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


@pytest.mark.parametrize("records", FORMS.values(), ids=FORMS)
def test_every_form_of_a_log_gives_the_same_episodes(tmp_path, records):
    read = read_transcripts(write(tmp_path / "log.jsonl", records))
    assert [(it.goal, it.won, it.moves) for it in read] == [(it.goal, it.won, it.moves) for it in EPISODES]


def test_gzip_a_byte_order_mark_blank_lines_and_windows_line_ends_change_nothing(tmp_path):
    write_transcripts(tmp_path / "log.jsonl.gz", EPISODES)
    text = gzip.decompress((tmp_path / "log.jsonl.gz").read_bytes()).replace(b"\n", b"\r\n\r\n")
    (tmp_path / "log.json").write_bytes(b"\xef\xbb\xbf" + text)
    assert read_transcripts(tmp_path / "log.jsonl.gz") == read_transcripts(tmp_path / "log.json") == EPISODES


def test_logs_are_told_from_games(tmp_path):
    log, other = write(tmp_path / "a.jsonl", lines("done")), write(tmp_path / "b.jsonl.gz", [])
    assert log_files(tmp_path) == [log, other]
    assert log_files(named := write(tmp_path / "c.json", lines("done"))) == [named]
    assert log_files(write(tmp_path / "game.json", [{"world": []}])) == log_files(tmp_path) == []
    assert log_files("python:shop:make,stock=a.jsonl") == []


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (b'{"episode": "a", "obse', "not JSON"),
        (b"[1, 2]", "not a JSON object"),
        (b"\xff\xfe{\x00", "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"prompt": "Hi"}', "Its keys: 'prompt'"),
        (b'{"episode": "a", "observation": "Hi", "commands": ["look"]}', "no `command`"),
        (b'{"episode": "a", "command": "look"}', "no `observation`"),
        (b'{"episode": "a", "observation": "Hi", "commands": "look", "command": "look"}', "`commands`"),
        (
            b'{"episode": "a", "observation": "Hi", "commands": ["look"], "command": 1}',
            "there are 1 commands",
        ),
        (b'{"episode": "a", "observation": "Hi", "command": "look", "reward": NaN}', "`reward`"),
        (b'{"episode": "a", "observation": "\\ud800", "command": "look"}', "`observation`"),
        (b'{"moves": [{"observation": 7, "command": "look"}]}', "In move 1, `observation`"),
        (b'{"episode": "a", "goal": "%s", "command": "look"}' % (b"x" * 8001), "`goal`.*8,?000"),
    ],
    ids=range(13),
)
def test_a_malformed_line_is_named_by_its_number(tmp_path, bad, message):
    first, *rest = write(tmp_path / "log", lines("episode")).read_bytes().splitlines()
    (tmp_path / "log").write_bytes(b"\n".join([first, b"", bad, *rest]))
    with pytest.raises(InvalidInput, match=f"log, line 3: .*{message}"):
        read_logs([tmp_path / "log"])


def without(key):
    return [{name: value for name, value in line.items() if name != key} for line in lines("episode")]


@pytest.mark.parametrize(
    ("records", "message"),
    [
        (without("commands"), "no admissible commands"),
        (without("reward"), "does not say which episodes were won"),
        (without("episode"), "does not say where its episodes end"),
        ([line | {"won": False} for line in lines("episode")], "no won episode.*Read 3 episodes"),
        ([], "no won episode.*Read 0 episodes"),
    ],
)
def test_a_log_that_cannot_be_learned_from_says_why(tmp_path, records, message):
    with pytest.raises(InvalidInput, match=message):
        read_logs([write(tmp_path / "log", records)])


def test_a_gzipped_log_that_was_cut_short_is_refused(tmp_path):
    write_transcripts(tmp_path / "log.gz", EPISODES)
    (tmp_path / "log.gz").write_bytes((tmp_path / "log.gz").read_bytes()[:-9])
    with pytest.raises(InvalidInput, match="cut short"):
        read_logs([tmp_path / "log.gz"])


def test_lost_episodes_and_slips_are_counted_and_not_imitated(tmp_path):
    slips = episode("d", "think: I need food", "Take Pear.", "eat pear")
    write_transcripts(tmp_path / "log", [*EPISODES, slips, episode("e", "xyzzy")])
    demonstrations, account = read_logs([tmp_path / "log"])
    assert [it.game for it in demonstrations] == ["a", "c", "d"]
    assert [(it.observation, it.command) for it in demonstrations[2].moves] == [
        ("d 0", "take pear"),
        ("d 2", "eat pear"),
    ]
    assert str(account) == (
        "Read 5 episodes (4 won) and 9 steps. Skipped episodes that were not won: 1; "
        "steps whose command is not admissible: 2; episodes with no step left to imitate: 1."
    )


def test_plays_of_one_game_are_held_out_together():
    training, held_out = hold_out([episode(f"game {n % 30}", "look") for n in range(90)])
    assert (len(training), len(held_out)) == (81, 9)
    assert not {it.game for it in training} & {it.game for it in held_out}
    assert hold_out(EPISODES) == (EPISODES, [])
    assert hold_out([]) == ([], [])


def test_agreement_follows_the_logged_history_and_not_the_policys_own():
    def act(step):
        command = "eat pear" if step.last_command == "take pear" else "look"
        return Decision(policy="", command=command, index=0, probabilities=[], value=0, memory="")

    assert (agreement(act, EPISODES), chance(EPISODES)) == (3 / 5, pytest.approx(1 / 3))
