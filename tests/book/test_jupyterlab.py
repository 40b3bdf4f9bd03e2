"""A chapter in JupyterLab, on a server of the test's own."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

PRIMER = Path(__file__).parents[2] / "chapters" / "primer.ipynb"


@pytest.fixture
def notebook_address(tmp_path):
    shutil.copy(PRIMER, tmp_path)
    token = secrets.token_hex()
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
    environment = os.environ | dict.fromkeys(folders, str(tmp_path)) | {"JUPYTER_TOKEN": token}
    options = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --expose-app-in-browser"
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options.split(), *offline]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            while not list(tmp_path.glob("jpserver-*-open.html")):
                assert server.poll() is None, "JupyterLab did not start"
                time.sleep(0.2)
            address = json.loads(next(tmp_path.glob("jpserver-*.json")).read_text())["url"]
            yield f"{address}doc/tree/{PRIMER.name}?token={token}"
        finally:
            server.terminate()


def test_a_live_slider_moves(browser, notebook_address):
    # JupyterLab draws only the cells in view.
    page = browser.new_page(viewport={"width": 1000, "height": 4000})
    page.set_default_timeout(120_000)
    page.goto(notebook_address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    assert page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")

    picture = page.locator("img.widget-image").first
    before = picture.screenshot()
    address = picture.get_attribute("src")
    page.locator(".noUi-handle").first.press("ArrowRight")
    expect(page.locator(".widget-readout").first).to_have_text("105°", timeout=60_000)
    expect(picture).not_to_have_attribute("src", address, timeout=60_000)
    assert picture.screenshot() != before
