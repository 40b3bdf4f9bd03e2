import pytest

from eigenbook.book import exercise_check


@exercise_check
def check_double(double):
    if double(2) != 4:
        raise AssertionError("twice 2 is wrong")


def stub(x):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (stub, "Not done yet"),
        (abs, "Not right yet: twice 2 is wrong"),
        (lambda x: 2 * x, "Correct"),
    ],
)
def test_a_reader_is_told_the_verdict(answer, verdict, capsys):
    check_double(answer)
    assert capsys.readouterr().out.startswith(verdict)


@pytest.mark.parametrize(("answer", "error"), [(stub, NotImplementedError), (abs, AssertionError)])
def test_a_wrong_worked_solution_raises(answer, error):
    with pytest.raises(error):
        check_double(answer, solution=True)
