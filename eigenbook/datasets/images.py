"""Image files to one array of grey levels in [0, 1]."""

import statistics
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps
from tqdm import tqdm

MAX_IMAGE_PIXELS = 150_000_000
MAX_TOTAL_PIXELS = 500_000_000
FORMATS = ("JPEG", "PNG", "PPM", "TIFF", "BMP", "GIF", "WEBP")
WHITE = {"I": 65535, "F": 1}  # by the first letter of Pillow's mode; all others have 8 bits

Box = Sequence[int]  # left, top, right, bottom
Shape = tuple[int, int]  # height, width


@dataclass(frozen=True)
class Framing:
    """How images are cropped and resized. The fields are the arguments of `load`."""

    crop: Box | None = None
    size: int | Sequence[int] | None = None
    max_side: int | None = None

    def __post_init__(self) -> None:
        for name, lengths, least, wanted in [
            ("crop", [4], 0, "four whole numbers: left, top, right, bottom"),
            ("size", [1, 2], 1, "a positive whole number, or two: height and width"),
            ("max_side", [1], 1, "a positive whole number"),
        ]:
            value = getattr(self, name)
            valid = [isinstance(n, np.integer) and least <= n for n in np.ravel(value)]
            if value is not None and not (len(valid) in lengths and all(valid)):
                raise ValueError(f"{name} must be {wanted}; got {value}.")

    def shape(self, original: Shape, source: object) -> Shape:
        """What an image of the original shape becomes."""
        height, width = original
        if self.crop is not None:
            left, top, right, bottom = self.crop
            if not (left < right <= width and top < bottom <= height):
                raise ValueError(
                    f"The crop (left {left}, top {top}, right {right}, bottom {bottom}) is no box "
                    f"inside {source}, which is {width} pixels wide and {height} high."
                )
            height, width = bottom - top, right - left
        if self.size is not None:
            height, width = np.broadcast_to(self.size, 2).tolist()
        scale = min(1, (self.max_side or np.inf) / max(height, width))
        return max(1, round(scale * height)), max(1, round(scale * width))

    def apply(self, images: np.ndarray, source: object) -> np.ndarray:
        """Crop and resize images that are already in memory."""
        shape = self.shape(images.shape[1:], source)
        if self.crop is None and shape == images.shape[1:]:
            return images
        check_limits(len(images), shape, source)
        return np.array([_grey(Image.fromarray(z.astype("f4")), self.crop, shape) for z in images])


def check_limits(count: int, shape: Sequence[int], source: object) -> None:
    """Refuse images too large or too many to hold, before memory is set aside for them."""
    height, width = shape
    if height * width > MAX_IMAGE_PIXELS:
        raise ValueError(
            f"{source}: an image of {width} x {height} pixels is over the limit of "
            f"{MAX_IMAGE_PIXELS:,} pixels."
        )
    if count * height * width > MAX_TOTAL_PIXELS:
        raise ValueError(
            f"{source}: {count:,} images of {width} x {height} pixels are over the limit of "
            f"{MAX_TOTAL_PIXELS:,} pixels in all. Make them smaller, for example with size 64."
        )


def read_images(
    files: Sequence[Path], framing: Framing, boxes: Sequence[Box] = (), progress: bool = False
) -> np.ndarray:
    """The files, upright and grey, shape (n, h, w). `boxes` gives each a crop of its own."""
    originals = [_upright_shape(file) for file in files]
    usual = statistics.mode(originals)
    for file, original in zip(files, originals):
        check_limits(1, original, file)
        if original != usual and framing.size is None:
            raise ValueError(
                f"{file} is {original[1]} x {original[0]} pixels, where others are "
                f"{usual[1]} x {usual[0]}. Remove it, or give a size to resize them all to."
            )
        shape = framing.shape(original, file)
    check_limits(len(files), shape, files[0].parent)

    images = np.empty((len(files), *shape))
    bar = tqdm(files, "Reading", unit="image", leave=False, delay=1, disable=not progress)
    for number, file in enumerate(bar):
        with _opened(file) as image:
            ImageOps.exif_transpose(image, in_place=True)
            if image.size[::-1] != originals[number]:
                raise ValueError("its EXIF rotation is stored after its pixels. Save it again.")
            images[number] = _grey(image, boxes[number] if boxes else framing.crop, shape)
    return images


@contextmanager
def _opened(file: Path) -> Iterator[Image.Image]:
    try:
        # Given a path rather than a stream, Pillow scrambles a TIFF that lies on its side.
        with warnings.catch_warnings(action="ignore"), file.open("rb") as stream:
            yield Image.open(stream, formats=FORMATS)
    except Image.DecompressionBombError as error:
        raise ValueError(f"{file} is over the limit of {MAX_IMAGE_PIXELS:,} pixels.") from error
    except Image.UnidentifiedImageError as error:
        raise ValueError(f"{file} is damaged, or is none of {', '.join(FORMATS)}.") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise ValueError(f"{file} cannot be read: {error}") from error


def _upright_shape(file: Path) -> Shape:
    with _opened(file) as image:
        # The base method reads only the header. Pillow has already turned a TIFF's size.
        orientation = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
        on_its_side = orientation in (5, 6, 7, 8) and image.format != "TIFF"
        return image.size if on_its_side else (image.height, image.width)


def _grey(image: Image.Image, box: Box | None, shape: Shape) -> np.ndarray:
    if box is not None:
        image = image.crop((box[0], box[1], box[2], box[3]))
    white = WHITE.get(image.mode[0], 255)
    levels = np.asarray(image.convert("L") if white == 255 else image, dtype=np.float32)
    if not (levels.min() >= 0 and levels.max() <= white):
        raise ValueError(f"its grey levels are not all between 0 and {white}.")
    if levels.shape != shape:
        levels = np.asarray(Image.fromarray(levels).resize(shape[::-1], Image.Resampling.BILINEAR))
    return np.clip(levels.astype(float) / white, 0, 1)
