import shutil

import pytest

from gold448.firmware import shipped


@pytest.fixture
def add_board(tmp_path, monkeypatch):
    """Ship one more board, as the build would: its board.toml, and images copied from `like`."""
    built = shutil.copytree(shipped.BUILT, tmp_path / "built")
    monkeypatch.setattr(shipped, "BUILT", built)

    def add(name, settings, like=shipped.DEFAULT_BOARD):
        for image in list(built.glob(f"*/{like}.elf")):
            shutil.copy(image, image.with_stem(name))
        (built / f"{name}.toml").write_text(settings)

    return add
