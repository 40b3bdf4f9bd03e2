"""Image files of every awkward kind become upright grey arrays, or an error that names them."""

import struct
import tracemalloc
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from eigenbook.datasets import load

POSE = r"(?P<pose>\d+)"
BLOCKS = np.kron([[0, 50, 100], [150, 200, 250]], np.ones((8, 8))).astype(np.uint8)


@pytest.mark.parametrize("suffix", ["png", "tif", "pgm"])
def test_sixteen_bits_are_scaled_not_clipped(tmp_path, suffix):
    levels = np.array([[100, 300, 60000]], dtype=np.uint16)
    Image.fromarray(levels).save(tmp_path / f"0.{suffix}")
    assert load(tmp_path, POSE).images[0] == pytest.approx(levels / 65535)
    assert load(tmp_path, POSE, crop=(2, 0, 3, 1), size=2).images == pytest.approx(60000 / 65535)


def test_a_twelve_bit_pgm_is_scaled_by_its_own_maximum(tmp_path):
    (tmp_path / "0.pgm").write_bytes(b"P5 2 1 4095 " + struct.pack(">2H", 1000, 4095))
    assert load(tmp_path, POSE).images.ravel() == pytest.approx([1000 / 4095, 1], abs=1e-4)


@pytest.mark.parametrize("level", [np.nan, -0.5, 2.0])
def test_a_floating_point_image_must_lie_in_the_unit_interval(tmp_path, level):
    Image.new("F", (2, 2), level).save(tmp_path / "0.tif")
    with pytest.raises(ValueError, match=r"0\.tif.*between 0 and 1"):
        load(tmp_path, POSE)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (6, 1), (3, 2), (8, 3)])
def test_exif_rotation_is_undone(tmp_path, suffix, orientation, turns):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(np.rot90(BLOCKS, turns)).save(tmp_path / f"0.{suffix}", exif=exif)
    Image.fromarray(BLOCKS).save(tmp_path / "1.png")
    np.testing.assert_allclose(load(tmp_path, POSE).images, [BLOCKS / 255] * 2, atol=0.03)


def test_a_rotation_that_the_header_does_not_show_is_never_squashed(tmp_path):
    exif, file = Image.Exif(), tmp_path / "0.png"
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(BLOCKS).save(file, exif=exif)
    content = file.read_bytes()
    tag, pixels, end = (content.index(chunk) - 4 for chunk in (b"eXIf", b"IDAT", b"IEND"))
    file.write_bytes(content[:tag] + content[pixels:end] + content[tag:pixels] + content[end:])
    with pytest.raises(ValueError, match=r"0\.png.*EXIF rotation"):
        load(tmp_path, POSE)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "LA", "P", "PA", "CMYK"])
def test_colour_modes_become_grey(tmp_path, mode):
    Image.fromarray(BLOCKS).convert(mode).save(tmp_path / "0.tif")
    assert load(tmp_path, POSE).images[0] == pytest.approx(BLOCKS / 255)


def test_a_palette_is_looked_up(tmp_path):
    image = Image.fromarray(np.array([[0, 1]], dtype=np.uint8))
    image.putpalette([255, 255, 255, 255, 0, 0])
    image.save(tmp_path / "0.png", transparency=bytes([255, 254]))
    assert load(tmp_path, POSE).images.ravel() == pytest.approx([1, 0.299], abs=0.003)


@pytest.mark.parametrize("suffix", ["png", "jpg", "pgm", "tif", "bmp", "gif", "webp"])
@pytest.mark.parametrize("kept", [0, 0.02, 0.6])
def test_a_truncated_image_is_named(tmp_path, suffix, kept):
    file = tmp_path / f"7.{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (40, 40), np.uint8)).save(file)
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    with pytest.raises(ValueError, match=rf"7\.{suffix}"):
        load(tmp_path, POSE)


def test_the_odd_size_is_named_even_when_it_comes_first(tmp_path):
    for pose, side in enumerate([9, 8, 8]):
        Image.new("L", (side, side)).save(tmp_path / f"{pose}.png")
    with pytest.raises(ValueError, match=r"0\.png is 9 x 9 pixels, where others are 8 x 8"):
        load(tmp_path, POSE)
    assert load(tmp_path, POSE, size=(4, 6)).images.shape == (3, 4, 6)


def test_crop_and_resize_agree_for_files_and_arrays(tmp_path):
    Image.fromarray(BLOCKS).save(tmp_path / "0.png")
    np.savez(tmp_path / ".same.npz", images=[BLOCKS], identity=[0], pose=[0])
    for source, pattern in [(tmp_path, POSE), (tmp_path / ".same.npz", None)]:
        cropped = load(source, pattern, crop=(4, 2, 20, 11)).images[0]
        assert cropped == pytest.approx(BLOCKS[2:11, 4:20] / 255)
        shrunk = load(source, pattern, max_side=12).images[0]
        assert shrunk.shape == (8, 12)
        assert shrunk[1::4, 1::4] == pytest.approx(BLOCKS[::8, ::8] / 255)
        enlarged = load(source, pattern, crop=(8, 8, 16, 16), size=(16, 24)).images
        assert enlarged == pytest.approx(200 / 255)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"crop": (0, 0, 25, 16)}, "24 pixels wide"),
        ({"crop": (5, 0, 5, 16)}, "no box"),
        ({"crop": (0, 0, 5)}, "four whole numbers"),
        ({"size": 0}, "positive whole number"),
        ({"size": 2.5}, "positive whole number"),
        ({"size": 10**6}, "over the limit"),
    ],
)
def test_impossible_crops_and_sizes(tmp_path, option, cause):
    Image.fromarray(BLOCKS).save(tmp_path / "0.png")
    with pytest.raises(ValueError, match=cause):
        load(tmp_path, POSE, **option)


def claim_size(file, side):
    """Save a tiny PNG whose header promises a large one."""
    Image.new("L", (1, 1)).save(file)
    content = file.read_bytes()
    header = b"IHDR" + struct.pack(">2I", side, side) + content[24:29]
    file.write_bytes(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])


@pytest.mark.parametrize(
    ("count", "side", "limit"), [(1, 12_500, "150,"), (1, 60_000, "150,"), (6, 10_000, "500,")]
)
def test_limits_are_enforced_before_allocating(tmp_path, count, side, limit):
    for pose in range(count):
        claim_size(tmp_path / f"{pose}.png", side)
    tracemalloc.start()
    with pytest.raises(ValueError, match=f"over the limit of {limit}"):
        load(tmp_path, POSE)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10**7
