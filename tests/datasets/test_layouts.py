"""File names as labels. The presets are tried on rendered heads saved under each set's names."""

import numpy as np
import pytest
from PIL import Image

from eigenbook.datasets import load, render_heads

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
PATTERN = r"(?P<identity>[^/]+)/(?P<pose>-?\d+)"


@pytest.fixture(scope="module")
def heads():
    return (255 * render_heads(2, [-45, 0, 5]).images).round().astype(np.uint8)


def save(folder, names, images=None, mode="L"):
    for number, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        image = (
            Image.new("L", (4, 4), number) if images is None else Image.fromarray(images[number])
        )
        image.convert(mode).save(folder / name)


def test_numeric_order_and_system_files(tmp_path):
    save(tmp_path, ["José 2/-5.png", "José 2/2.jpg", "José 2/10.JPG", "José 10/0.png"])
    (tmp_path / "__MACOSX" / "José 2").mkdir(parents=True)
    for name in [".DS_Store", "Thumbs.db", "José 2/._2.jpg", "__MACOSX/José 2/2.jpg", "notes.txt"]:
        (tmp_path / name).write_text("no image")
    data = load(tmp_path, PATTERN)
    assert data.identity.tolist() == ["José 2"] * 3 + ["José 10"]
    assert data.pose.tolist() == [-5, 2, 10, 0]
    assert 255 * data.images[:, 0, 0] == pytest.approx([0, 1, 2, 3])


def test_linked_folders_are_read_once(tmp_path):
    save(tmp_path, ["elsewhere/0.png", "set/ada/0.png"])
    (tmp_path / "set" / "bo").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "set" / "ada" / "loop").symlink_to(tmp_path / "set")
    assert load(tmp_path / "set", PATTERN).identity.tolist() == ["ada", "bo"]


def test_a_pattern_cannot_match_part_of_a_name_and_lose_a_sign(tmp_path):
    save(tmp_path, ["30.png", "-30.png"])
    with pytest.warns(UserWarning, match=r"Left out 1 file.*-30\.png"):
        assert load(tmp_path, r"(?P<pose>\d+)\.png").pose.tolist() == [30]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        (None, "no manifest.csv, and names such as 1/17.png"),
        ("(?P<pose>", "no regular expression"),
        (r"(?P<identity>\d+)", "must be one of yaleb"),
        (r"(?P<person>\d)/(?P<pose>\d+)", "besides it only"),
        (r"x(?P<pose>\d+)", "No image .* matches .* called 1/17.png"),
        (r"(?P<pose>\d/\d+)", "17.png: the pose '1/17' is not a number"),
    ],
)
def test_faulty_patterns(tmp_path, pattern, cause):
    save(tmp_path, ["1/17.png"])
    with pytest.raises(ValueError, match=cause):
        load(tmp_path, pattern)


def test_yale_b(tmp_path, heads):
    poses = [f"yaleB{person:02}_P{pose:02}" for person in (3, 10) for pose in (0, 6, 8)]
    save(tmp_path, [f"{pose}/{pose}A+035E-40.pgm" for pose in poses], heads)
    save(tmp_path, [f"{pose}/{pose}_Ambient.pgm" for pose in poses])
    (tmp_path / "yaleB03_P06.info").write_text("a list of files")
    data = load(tmp_path)
    assert (data.identity.tolist(), data.pose.tolist()) == ([3] * 3 + [10] * 3, [0, 6, 8] * 2)
    assert set(data.light) == {"A+035E-40"} and not data.has_angles
    np.testing.assert_allclose(data.images, heads / 255)


def test_the_cropped_edition_of_yale_b_is_recognised(tmp_path, heads):
    save(tmp_path, ["yaleB01/yaleB01_P00A+000E+00.pgm", "yaleB02/yaleB02_P00A+000E+00.pgm"], heads)
    with pytest.raises(ValueError, match="pose 0 only, like the cropped edition"):
        load(tmp_path)


@pytest.mark.parametrize(
    ("name", "mode"), [("pose/Clip{:02}_pose_{}.png", "RGBA"), ("{}({}).jpg", "RGB")]
)
def test_facepix(tmp_path, heads, name, mode):
    save(tmp_path, [name.format(p, yaw) for p in (1, 20) for yaw in (-45, 0, 5)], heads, mode)
    data = load(tmp_path)
    assert (data.identity.tolist(), data.pose.tolist()) == ([1] * 3 + [20] * 3, [-45, 0, 5] * 2)
    assert abs(data.images - heads / 255).mean() < 0.02


def test_pointing04_is_cropped_to_its_face_boxes(tmp_path, heads):
    face = np.kron(heads[0][4:28, 4:28], np.ones((2, 2), dtype=np.uint8))
    scene = np.pad(face, [(10, 30), (50, 5)], constant_values=255)
    save(tmp_path, ["Person12/person12203-60+15.png", "Front/personne12146+0+0.png"], [scene] * 2)
    assert load(tmp_path).images.shape == (1, *scene.shape)

    box = tmp_path / "Person12" / "person12203-60+15.txt"
    box.write_text("person12203-60+15.jpg\n\nFace\n74\n34\n30\n40\n")
    data = load(tmp_path)
    assert (data.identity.tolist(), data.pose.tolist(), data.name) == ([12], [15], "pointing04")
    np.testing.assert_allclose(data.images[0], face / 255)

    box.write_text("Face\n74\n34")
    with pytest.raises(ValueError, match=r"15\.txt should end with"):
        load(tmp_path)


def test_pie_keeps_the_flash_series_of_whole_persons(tmp_path):
    save(tmp_path, [f"PIE/2/{n}.png" for n in (15, 16, 36, 37, 120, 121)] + ["PIE/38/16.png"])
    data = load(tmp_path / "PIE")
    assert data.identity.tolist() == [2] * 4
    assert (data.pose.tolist(), data.light.tolist()) == ([5, 5, 7, 29], [0, 20, 0, 20])


def test_one_identity_spelt_two_ways_is_refused(tmp_path):
    save(tmp_path, ["Ada_0.png", "ada_10.png"])
    with pytest.raises(ValueError, match="'ada' is spelt 'Ada' in Ada_0.png"):
        load(tmp_path, pattern=r"(?P<identity>\w+)_(?P<pose>\d+)")


def test_a_tilde_marks_a_lock_file_but_not_a_person(tmp_path):
    save(tmp_path, ["~ada/0.png", "~$lock.png"])
    assert load(tmp_path, pattern=PATTERN).identity.tolist() == ["~ada"]
