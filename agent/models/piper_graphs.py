"""A Piper voice as two ONNX graphs, which `audio.tts.streaming` runs.

prior.onnx    phonemes → latent frames, for a whole sentence at once
vocoder.onnx  any stretch of those frames → its sound
"""

from pathlib import Path

import onnx
from onnx.utils import Extractor

from audio.onnx import save_optimised


def split_voice(voice: Path, folder: Path) -> None:
    model = onnx.load(voice)
    latent = next(node.input[0] for node in model.graph.node if "dec.conv_pre.weight" in node.input)
    model.graph.value_info.append(
        onnx.helper.make_tensor_value_info(latent, onnx.TensorProto.FLOAT, None)
    )
    parts = Extractor(model)
    onnx.save(parts.extract_model([latent], ["output"]), folder / "vocoder.onnx")
    prior = parts.extract_model([each.name for each in model.graph.input], [latent])
    # Folding its thousands of constants takes longer than the rest of loading, so it is done now.
    save_optimised(prior.SerializeToString(), folder / "prior.onnx")
