import pytest

from evenhand import reports


@pytest.fixture
def no_report(monkeypatch):
    """Drawing the report is most of a toy sweep's time, and is tested elsewhere."""
    monkeypatch.setattr(reports, "write_report", lambda results, lang: None)
