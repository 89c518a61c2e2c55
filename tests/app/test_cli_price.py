import json

import pytest

from app.cli import main


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("price 0.55 0.40", {"launches": 173}),
        ("price 40% 0,55", {"launches": 173}),
        ("price 0.55 0.40 --alpha 0.01 --power 0.9", {"launches": 328}),
        ("clean 100", {"launches": 100, "failure_rate": pytest.approx(1 - 0.05**0.01)}),
        ("clean --below 1%", {"launches": 299, "failure_rate": 0.01}),
        (
            "judge 0.55 0.4 --accuracy 0.7",
            {"episodes": pytest.approx(227.2, abs=0.05), "seen": pytest.approx([0.52, 0.46])},
        ),
    ],
)
def test_the_json_answers(command, expected, capsys):
    assert main([*command.split(), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == expected


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("price 0.55 0.40", "173 launches per policy"),
        ("clean 1", "After 1 launch without a failure, the failure rate is below 95 %"),
        ("judge 0.55 0.4 --accuracy 0.7", "as 52 % and 46 %"),
    ],
)
def test_the_plain_answers(command, words, capsys):
    main(command.split())
    assert words in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "field", "reason"),
    [
        ("price 0.5 0.5", "launches", "rates are equal"),
        ("clean --below 0", "launches", "never fails"),
        ("judge 0.6 0.4 --accuracy 0.5", "episodes", "no better than a coin"),
        ("judge 0.6 0.6 --accuracy 0.9", "episodes", "rates are equal"),
    ],
)
def test_no_answer_is_null_with_a_reason(command, field, reason, capsys):
    assert main([*command.split(), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer[field] is None
    assert reason in answer["reason"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("price 55 40", "from 0 to 1"),
        ("price nan 0.4", "from 0 to 1"),
        ("price half 0.4", "from 0 to 1"),
        ("price -0.1 0.4", "from 0 to 1"),
        ("price 0.5 0.4 --power 1", "above 0 and below 1"),
        ("clean 0", "whole number from 1"),
        ("clean", "required"),
        ("judge 0.5 0.4 --accuracy 70", "from 0 to 1"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(command, message, capsys):
    with pytest.raises(SystemExit) as stop:
        main(command.split())
    (line,) = capsys.readouterr().err.splitlines()
    assert stop.value.code == 2
    assert message in line
