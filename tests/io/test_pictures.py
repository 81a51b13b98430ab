import io

import bpy
import numpy as np
import pytest
from PIL import Image

from pigraph.learning.errors import PiGraphError
from pigraph.learning.io.drafts import draft_of
from pigraph.learning.io.pictures import is_cut_short

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".tif": "TIFF", ".tiff": "TIFF"}


def by_blender(path):
    image = bpy.data.images.new("Noise", 24, 40)
    image.pixels = np.random.default_rng(0).random(len(image.pixels))
    image.file_format = FORMATS[path.suffix.lower()]
    image.save(filepath=str(path))
    bpy.data.images.remove(image)
    content = path.read_bytes()
    assert Image.open(io.BytesIO(content)).format == FORMATS[path.suffix.lower()]
    return content


def lengths_that_pass(content, suffix):
    return [n for n in range(len(content) + 1) if not is_cut_short(io.BytesIO(content[:n]), suffix)]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_picture_of_blenders_is_cut_short_at_every_length_but_its_own(tmp_path, suffix):
    content = by_blender(tmp_path / f"a{suffix}")
    assert lengths_that_pass(content, suffix) == [len(content)]


@pytest.mark.parametrize("mode", ["RGB", "I;16B"])
def test_so_is_a_tiff_whose_directory_comes_first_in_either_byte_order(mode):
    Image.new(mode, (9, 7)).save(file := io.BytesIO(), "TIFF")
    assert lengths_that_pass(file.getvalue(), ".tif") == [len(file.getvalue())]


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp", ".TIF"])
def test_a_cut_picture_is_refused_and_the_earlier_one_stays(tmp_path, suffix):
    content = by_blender(path := tmp_path / f"a{suffix}")
    with pytest.raises(PiGraphError, match=rf"a\{suffix}: cannot be written: .*cut short"), draft_of(path) as draft:
        draft.write_bytes(content[:-3])
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [content]
