import pytest

from gold448.device import conversation, touch
from gold448.link import channel
from support.relay import Relay, VirtualClock
from support.token import Token


@pytest.fixture(scope="module")
def boards():
    """Each board is powered up once for a module."""
    made = {}
    yield made
    for board in made.values():
        board.close()


@pytest.fixture
def board_name():
    return "stm32f407"


@pytest.fixture
def line(boards, board_name, monkeypatch, cheap_scrypt):
    """The relay that any `connect` reaches. Its `board` is a blank `Token`, on virtual time."""
    if board_name not in boards:
        boards[board_name] = Token(board_name)
    board, clock = boards[board_name], VirtualClock()
    board.clock = clock
    board.load()
    line = Relay(board, clock)
    monkeypatch.setattr(conversation, "open_port", lambda _spec: line)
    for module in channel, touch:
        monkeypatch.setattr(module, "time", clock)
    return line
