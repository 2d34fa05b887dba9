"""onnxruntime sessions that keep to a thread budget."""

from pathlib import Path

import onnxruntime
from onnxruntime import GraphOptimizationLevel

_CPU = ["CPUExecutionProvider"]


def open_session(model: Path, threads: int, optimise: bool = True) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    # An idle thread may spin from one operator to the next. By default it goes on for some 30 ms,
    # also when it has only just been made, on a core that another model needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.intra_op.spin_duration_us", "1000")
    if not optimise:
        options.graph_optimization_level = GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(str(model), options, _CPU)


def save_optimised(model: bytes, path: Path) -> None:
    """As far as that is the same for every processor."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(path)
    onnxruntime.InferenceSession(model, options, _CPU)
