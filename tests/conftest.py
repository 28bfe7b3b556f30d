import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def r():
    """Live R. A test that needs it fails, and is never skipped, where R is missing."""
    from pyhclust.validation._session import RSession

    return RSession()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "r" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.live_r)
