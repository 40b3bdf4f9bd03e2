"""Named sets, .npz files and missing data."""

import io
import runpy
import zipfile
from pathlib import Path

import numpy as np
import pytest

from eigenbook.datasets import data_home, load

ARRAYS = {"images": np.full((2, 3, 4), 0.2), "identity": ["ada", "bo"], "pose": [0, 15]}


@pytest.mark.parametrize(
    ("dtype", "level"), [("u1", 51), ("u2", 13107), (">u2", 13107), ("f4", 0.2), ("f8", 0.2)]
)
def test_npz(tmp_path, dtype, level):
    arrays = ARRAYS | {"images": np.full((2, 3, 4), level, dtype), "light": [b"sun", b"lamp"]}
    np.savez_compressed(tmp_path / "set.npz", **arrays)
    data = load(str(tmp_path / "set.npz"))
    assert data.images == pytest.approx(ARRAYS["images"])
    assert (data.identity.tolist(), data.light.tolist()) == (["ada", "bo"], ["sun", "lamp"])
    assert data.pose.tolist() == [0, 15]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"images": np.full((2, 3, 4), np.nan)}, r"images\[0\] holds NaN"),
        ({"pose": [0, np.inf]}, r"pose\[1\] holds NaN or infinity"),
        ({"images": np.zeros((2, 12))}, r"\(n, h, w\); got \(2, 12\)"),
        ({"images": np.zeros((0, 3, 4))}, r"got \(0, 3, 4\)"),
        ({"images": np.full((2, 3, 4), 255.0)}, "between 0 and 1"),
        ({"identity": [1, 2, 3]}, r"identity must have shape \(2,\)"),
        ({"pose": ["left", "right"]}, "pose cannot be of type"),
        ({"pose": None}, "needs the arrays"),
    ],
)
def test_faulty_npz(tmp_path, change, cause):
    np.savez(tmp_path / "set.npz", **{k: v for k, v in (ARRAYS | change).items() if v is not None})
    with pytest.raises(ValueError, match=rf"set\.npz: .*{cause}"):
        load(tmp_path / "set.npz")


def test_no_pickle_is_loaded(tmp_path):
    class Telltale:
        def __reduce__(self):
            return Path.touch, (tmp_path / "unpickled",)

    np.savez(tmp_path / "set.npz", **ARRAYS | {"identity": np.array([Telltale(), Telltale()])})
    with pytest.raises(ValueError, match="identity is pickled"):
        load(tmp_path / "set.npz")
    assert not (tmp_path / "unpickled").exists()


def test_an_oversized_npz_is_refused_from_its_header(tmp_path):
    header = io.BytesIO()
    fields = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 1000, 1000)}
    np.lib.format.write_array_header_1_0(header, fields)
    with zipfile.ZipFile(tmp_path / "set.npz", "w") as archive:
        archive.writestr("images.npy", header.getvalue())
    with pytest.raises(ValueError, match="over the limit"):
        load(tmp_path / "set.npz")


def test_a_truncated_npz(tmp_path):
    np.savez(file := tmp_path / "set.npz", **ARRAYS)
    file.write_bytes(file.read_bytes()[:300])
    with pytest.raises(ValueError, match=r"set\.npz is damaged"):
        load(file)


@pytest.mark.parametrize(
    ("name", "remedy"),
    [
        ("coil20", "eigenbook fetch coil20"),
        ("pointing04", "eigenbook fetch pointing04"),
        ("pie", "your own copy"),
        ("haeds", "The named sets are heads"),
        ("", "no file or folder"),
    ],
)
def test_missing_data_says_how_to_get_it(tmp_path, monkeypatch, name, remedy):
    monkeypatch.setenv("EIGENBOOK_DATA", str(tmp_path))
    with pytest.raises(FileNotFoundError, match=remedy):
        load(name)
    assert not any(tmp_path.iterdir())


def test_an_empty_folder(tmp_path):
    with pytest.raises(ValueError, match="holds no images"):
        load(tmp_path)


def test_the_sample_folder_is_what_its_script_makes(tmp_path):
    folder = Path(__file__).parents[2] / "data"
    runpy.run_path(str(folder / "build_sample.py"))["build"](tmp_path)
    fresh, kept = load(tmp_path), load(folder / "sample")
    for labels in ("identity", "pose", "light"):
        assert np.array_equal(getattr(fresh, labels), getattr(kept, labels))
    assert abs(fresh.images - kept.images).mean() < 1e-4


@pytest.mark.real_data
@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("name", "shape", "persons", "poses"),
    [
        ("pie", (67 * 5 * 21, 32, 32), 67, [5, 7, 9, 27, 29]),
        ("coil20", (20 * 72, 32, 32), 20, range(0, 360, 5)),
        ("pointing04", (15 * 2 * 93, 48, 48), 15, range(-90, 91, 15)),
    ],
)
def test_photographs(name, shape, persons, poses):
    if not (data_home() / name).is_dir():
        pytest.skip(f"{name} is not in EIGENBOOK_DATA")
    data = load(name)
    assert (data.name, data.images.shape, len(set(data.identity))) == (name, shape, persons)
    assert np.unique(data.pose).tolist() == list(poses)
    assert 0 <= data.images.min() < 0.1 and 0.9 < data.images.max() <= 1


def test_float32_poses_equal_the_numbers_that_were_typed(tmp_path):
    np.savez(tmp_path / "set.npz", **ARRAYS | {"pose": np.float32([-19.8, 0.1])})
    assert load(tmp_path / "set.npz").pose.tolist() == [-19.8, 0.1]
