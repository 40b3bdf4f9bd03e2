"""Skip, with a reason, the tests that need photographs or a browser. In CI a skip fails."""

import os
import shutil
from pathlib import Path

import matplotlib
import pytest

matplotlib.use("agg")
os.environ["EIGENBOOK_SLIDERS"] = "test"  # nbval's kernels inherit it

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
CHROMIUM = os.environ.get("EIGENBOOK_CHROMIUM") or next(
    filter(None, map(shutil.which, BROWSERS)), None
)
DATA = os.environ.get("EIGENBOOK_DATA")
HAS_PHOTOGRAPHS = DATA and all(Path(DATA, n).is_dir() for n in ("pie", "coil20", "pointing04"))


@pytest.fixture(scope="session")
def chromium_path():
    return CHROMIUM


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep a file, such as a notebook, with one worker. Share out the slow tests on photographs."""
    for item in items:
        if not item.get_closest_marker("real_data"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


def pytest_runtest_setup(item):
    if item.get_closest_marker("real_data") and not HAS_PHOTOGRAPHS:
        pytest.skip("needs pie, coil20 and pointing04 in EIGENBOOK_DATA (see docs/data.md)")
    if item.get_closest_marker("browser") and not CHROMIUM:
        pytest.skip("needs Chromium: put it on the PATH, or set EIGENBOOK_CHROMIUM")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    # scikit-learn skips its own check of array back ends, which the package does not offer.
    excused = "check_array_api" in item.name or (item.get_closest_marker("real_data") and not DATA)
    skipped = report.skipped and not hasattr(report, "wasxfail")
    if skipped and os.environ.get("EIGENBOOK_NO_SKIPS") and not excused:
        report.outcome, report.longrepr = "failed", f"CI allows no skip. {report.longrepr[-1]}"
    return report
