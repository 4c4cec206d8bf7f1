"""Programs that start a command elsewhere or later, by their forecasts."""

import pytest


@pytest.mark.parametrize(
    "line",
    [
        "tmux new -d -s work 'cd sub && rm a.txt'",
        "tmux -L own new-session -dc sub rm a.txt \\; detach",
        "tmux split-window -h 'rm sub/a.txt'",
        "screen -dmS work rm sub/a.txt",
        "echo 'rm sub/a.txt' | at now + 1 minute",
        "unshare -r --wd=sub rm a.txt",
    ],
)
def test_its_command_may_run_and_it_stays_opaque(trial, line):
    forecast = trial.forecast(line)
    assert [(change.kind, change.path, change.certain) for change in forecast.changes] == [
        ("delete", "sub/a.txt", False)
    ]
    assert {unknown.kind for unknown in forecast.unknowns} == {"opaque"}


@pytest.mark.parametrize(
    "line",
    [
        'tmux new -d "$COMMAND"',
        "tmux send-keys -t work 'rm a.txt' Enter",
        "screen -S work -X rm a.txt",
        "at -l",
        "unshare --root=other rm a.txt",
    ],
)
def test_words_that_are_not_known_to_be_a_command_here_are_only_opaque(trial, line):
    forecast = trial.forecast(line)
    assert ([unknown.kind for unknown in forecast.unknowns], forecast.changes) == (["opaque"], ())
