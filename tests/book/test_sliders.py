import io
import json
import re
from base64 import b64decode

import IPython.display
import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from eigenbook.book import Control, slider
from eigenbook.book.frames import Camera, split_still_part

WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr(IPython.display, "display", lambda bundle, raw: bundles.append(bundle))
    return bundles


def grey_square():
    figure, ax = plt.subplots(figsize=(1, 1))
    picture = ax.imshow([[0.0]], cmap="gray", vmin=0, vmax=255)
    return figure, lambda x, offset=0: picture.set_data([[x + offset]])


def grey_level(file_bytes):
    picture = Image.open(io.BytesIO(file_bytes)).convert("L")
    return picture.getpixel((picture.width // 2, picture.height // 2))


def live_parts(bundle):
    box = ipywidgets.widget_serialization["from_json"](
        "IPY_MODEL_" + bundle[WIDGET]["model_id"], None
    )
    return box.children[0], box.children[1].children[0]


def test_still_and_live_picture_start_at_the_chosen_value(shown):
    slider(*grey_square(), alt="A square.", x=Control([0, 100, 200], start=90))
    (bundle,) = shown
    image, handle = live_parts(bundle)
    assert "text/html" not in bundle
    assert grey_level(b64decode(bundle["image/png"])) == pytest.approx(100, abs=2)
    assert grey_level(image.value) == pytest.approx(100, abs=2)
    handle.index = 2
    assert grey_level(image.value) == pytest.approx(200, abs=2)


def test_site_has_a_frame_for_every_combination(shown, monkeypatch):
    monkeypatch.setenv("EIGENBOOK_SLIDERS", "frames")
    x, offset = Control([0, 100, 200]), Control([0, 30], label="</script>")
    slider(*grey_square(), alt='A "square".', x=x, offset=offset)
    html = shown[0]["text/html"]
    data = json.loads(re.search(r"= (\{\"controls.*\});", html)[1])
    levels = [grey_level(b64decode(frame)) for frame in data["frames"]]
    assert levels == pytest.approx([0, 30, 100, 130, 200, 230], abs=3)
    assert 'alt="A &quot;square&quot;."' in html
    assert html.count("</script>") == 1


@pytest.mark.parametrize("bad", [0, 4])
def test_an_error_at_either_end_fails_the_tests(shown, bad):
    figure, update = grey_square()
    with pytest.raises(ZeroDivisionError):
        slider(figure, lambda x: update(100 / (x - bad)), alt="", x=Control(range(5), start=2))


def test_a_slider_that_does_nothing_fails_the_tests(shown):
    with pytest.raises(ValueError, match="does not change"):
        slider(grey_square()[0], lambda x: None, alt="", x=Control(range(5)))


def test_later_cells_may_reuse_a_sliders_variables(shown):
    figure, paint = grey_square()
    notebook = {"paint": paint, "gain": 100}
    exec("def level(x): return gain * x\ndef update(x): paint(level(x))", notebook)
    slider(figure, notebook["update"], alt="", x=Control([0, 1, 2]))
    notebook.update(gain=0, paint=None)
    image, handle = live_parts(shown[0])
    handle.index = 2
    assert grey_level(image.value) == pytest.approx(200, abs=2)


def test_controls_show_their_values():
    assert Control([-1e-17, 0.5]).texts == ["0.00", "0.50"]
    assert Control(["a", "b"], start="b").start == 1
    with pytest.raises(ValueError, match="at least two"):
        Control([1])


@pytest.mark.parametrize("projection", [None, "3d"])
@pytest.mark.parametrize("limit", [1, 3])
def test_a_fast_picture_matches_a_full_drawing(projection, limit):
    figure, ax = plt.subplots(figsize=(3, 2), subplot_kw={"projection": projection})
    ax.set(xlim=(-1, 1), ylim=(-1, 1))
    (line,) = ax.plot([-0.5, 0.5], [0.5, -0.5], label="line")
    ax.legend(loc="upper left")
    camera = Camera(figure, dpi=80)
    before = np.asarray(camera.picture())
    line.set(color="red", linestyle=":")
    ax.set_xlim(-limit, limit)
    fast = np.asarray(camera.picture())
    camera.canvas.draw()
    assert np.array_equal(fast, np.asarray(camera.canvas.buffer_rgba())[..., :3])
    assert not np.array_equal(fast, before)


def test_titles_stay_in_place_on_a_grid_of_shared_axes():
    figure, axes = plt.subplots(2, 2, sharex=True, sharey=True, layout="constrained")
    for ax in axes.flat:
        ax.set_title("title")
    camera = Camera(figure, dpi=50)
    places = [ax.title.get_window_extent().bounds for ax in axes.flat]
    camera.picture()
    assert [ax.title.get_window_extent().bounds for ax in axes.flat] == places


def test_the_still_part_laid_over_a_frame_gives_the_picture_back():
    pixels = np.random.default_rng(0).integers(0, 200, (40, 50, 3), dtype=np.uint8)
    changed = pixels.copy()
    changed[39, 49, 2] += 1
    overlay, frames = split_still_part([Image.fromarray(pixels), Image.fromarray(changed)])
    for frame, picture in zip(frames, [pixels, changed]):
        assert np.all(np.asarray(frame)[:28] == 255)
        assert np.array_equal(Image.composite(overlay.convert("RGB"), frame, overlay), picture)
