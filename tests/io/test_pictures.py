import io

import bpy
import numpy as np
import pytest

from pigraph.learning.errors import PiGraphError
from pigraph.learning.io.drafts import draft_of
from pigraph.learning.io.pictures import is_cut_short


def by_blender(path):
    image = bpy.data.images.new("Noise", 24, 40)
    image.pixels = np.random.default_rng(0).random(len(image.pixels))
    image.save(filepath=str(path))
    bpy.data.images.remove(image)
    return path.read_bytes()


def test_a_picture_of_blenders_is_cut_short_at_every_length_but_its_own(tmp_path):
    content = by_blender(tmp_path / "a.png")
    assert [n for n in range(len(content) + 1) if not is_cut_short(io.BytesIO(content[:n]), ".PNG")] == [len(content)]


def test_a_cut_picture_is_refused_and_the_earlier_one_stays(tmp_path):
    content = by_blender(path := tmp_path / "a.png")
    with pytest.raises(PiGraphError, match=r"a\.png: cannot be written: .*cut short"), draft_of(path) as draft:
        draft.write_bytes(content[:-3])
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [content]
