import pytest
from workbench_rig import serving, with_kuhn


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A workbench on a fresh folder that holds Kuhn poker."""
    with serving(with_kuhn(tmp_path_factory.mktemp("bench") / "游戏 folder")) as started:
        yield started
