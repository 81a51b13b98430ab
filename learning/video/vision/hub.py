"""Pretrained networks, by their name on a model hub or from a folder. Only weights are loaded, and never code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
import transformers

from ...errors import PiGraphError
from .footage import Image

MEAN, SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's, unless a model has its own


class Network:
    def __init__(self, name: str, loader: Any, what: str) -> None:  # noqa: ANN401 (a class of transformers)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        with _blamed(name, what):
            config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
            options = {"key_mapping": _without_timm(config), "output_loading_info": True, "use_safetensors": True}
            model, loaded = loader.from_pretrained(name, config=config, trust_remote_code=False, **options)
            given = transformers.ImageProcessingMixin.get_image_processor_dict(name)[0]
        if loaded["missing_keys"]:
            raise PiGraphError(f"{name}: is not {what}: it lacks the weights {min(loaded['missing_keys'])}.")
        self.model, self.config = model.eval().to(memory_format=torch.channels_last), config
        self.given: dict[str, Any] = given

    def __call__(self, images: Sequence[Image]) -> Any:  # noqa: ANN401 (each model has its own output)
        pixels = np.stack(images)[..., ::-1] / 255
        if self.given.get("do_normalize", True):
            pixels = (pixels - self.given.get("image_mean", MEAN)) / self.given.get("image_std", SPREAD)
        with torch.inference_mode():
            return self.model(pixel_values=torch.from_numpy(pixels.astype(np.float32)).permute(0, 3, 1, 2))


@contextmanager
def _blamed(name: str, what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's client, the readers and each model raise kinds of their own
        cause = str(error).strip().partition("\n")[0][:200].rstrip(".")
        raise PiGraphError(
            f"{name}: cannot be loaded as {what}: {cause}. Its first use needs the internet, or a folder that holds it."
        ) from error


def _without_timm(config: Any) -> dict[str, str] | None:  # noqa: ANN401
    """DETR asks for timm's ResNet-50, and so for a torchvision that suits torch. transformers has the same network."""
    backbone = getattr(config, "backbone_config", None)
    if getattr(backbone, "backbone", None) != "resnet50" or getattr(config, "dilation", False):
        return None
    config.backbone_config = transformers.ResNetConfig(out_indices=list(backbone.out_indices))  # type: ignore[union-attr]
    names = {}
    for number, (short, long) in enumerate((("conv", "convolution"), ("bn", "normalization"))):
        names[rf"model\.{short}1\."] = f"model.embedder.embedder.{long}."
        for stage in range(4):
            old, new = rf"layer{stage + 1}\.(\d+)\.", rf"encoder.stages.{stage}.layers.\1."
            names[rf"{old}downsample\.{number}\."] = f"{new}shortcut.{long}."
            names |= {rf"{old}{short}{layer + 1}\.": f"{new}layer.{layer}.{long}." for layer in range(3)}
    return names
