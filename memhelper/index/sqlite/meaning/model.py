"""An ONNX sentence model on the CPU."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memhelper.config import Config
from memhelper.errors import ConfigError, MissingExtraError
from memhelper.text import one_line

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_CHARACTERS, _MAX_TOKENS = 2000, 256

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_UNRELATED = (
    "Glaciers carve deep valleys.", "Interest is paid each quarter.", "Whisk the eggs with sugar.",
    "The jury reached a verdict.", "Bees pollinate the orchard.", "Which train leaves first?",
    "She rehearsed the sonata.", "Restart the router.", "Bronze is an alloy of copper.",
    "The striker missed the penalty.", "Take two tablets a day.", "Who built the pyramids?",
)  # fmt: skip

Vector = NDArray[np.float32]


class ModelFiles(NamedTuple):
    weights: str
    tokenizer: str


def model_name(config: Config) -> str:
    return config.semantic if isinstance(config.semantic, str) else DEFAULT_MODEL


def fetch_model(config: Config) -> ModelFiles:
    """The files in the folder that `semantic` names, else those of the Hugging Face model, downloaded once."""
    name = model_name(config)
    if (folder := config.path(name, "semantic")).is_dir() or name.startswith((".", "/", "~")):
        for weights in _WEIGHTS:
            if (folder / weights).is_file() and (folder / _TOKENIZER).is_file():
                return ModelFiles(str(folder / weights), str(folder / _TOKENIZER))
        raise ConfigError(f"semantic: the folder {folder} needs {_TOKENIZER} and one of {', '.join(_WEIGHTS)}.")
    try:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import EntryNotFoundError
    except ImportError:
        raise MissingExtraError("semantic: true", "semantic") from None
    problem: Exception | None = None
    for offline, weights in ((offline, weights) for offline in (True, False) for weights in _WEIGHTS):
        try:
            return ModelFiles(
                *(hf_hub_download(name, each, local_files_only=offline) for each in (weights, _TOKENIZER))
            )
        except Exception as error:  # the hub's errors have no common base
            problem = error
            if not offline and (isinstance(error, OSError | ValueError) and not isinstance(error, EntryNotFoundError)):
                break
    raise ConfigError(
        f"semantic: cannot get the model '{name}' ({one_line(str(problem))}). "
        f"Check the network, or name a Hugging Face model or a folder that has {_TOKENIZER} and ONNX weights."
    )


class Embedder:
    """Safe across threads."""

    def __init__(self, files: ModelFiles) -> None:
        try:
            import onnxruntime
            import tokenizers
        except ImportError:
            raise MissingExtraError("semantic: true", "semantic") from None
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        try:
            tokenizer = tokenizers.Tokenizer.from_file(files.tokenizer)
            tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(max_length=_MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(files.weights, options, ["CPUExecutionProvider"])
            self._inputs = [each.name for each in self._session.get_inputs()]
            self._origin = _shared_part(np.array([self._pooled(text) for text in _UNRELATED]))
        except Exception as error:  # neither library has a base class for its errors
            folder = Path(files.tokenizer).parent
            raise ConfigError(f"semantic: cannot load the model in {folder} ({one_line(str(error))}).") from None

    def embed(self, text: str) -> Vector:
        """A unit vector. Unrelated texts come out near a cosine of 0, whichever model it is."""
        return unit(self._pooled(text) - self._origin)

    def knows_words_of(self, text: str) -> bool:
        """False when the tokenizer has to spell the text out in bits of a letter or two."""
        pieces = len(self._tokenizer.encode(text[:200]).ids) - 2
        return len(text[:200].encode()) >= 2.5 * pieces

    def _pooled(self, text: str) -> Vector:
        ids = np.array([self._tokenizer.encode(text[:MAX_CHARACTERS]).ids or [0]], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        return unit(output.mean(axis=0) if output.ndim == 2 else output)


@lru_cache(maxsize=2)
def load_embedder(files: ModelFiles) -> Embedder:
    return Embedder(files)


def unit(vectors: Vector) -> Vector:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)


def signs(vector: Vector) -> bytes:
    """One bit for each dimension, filled up to whole 64-bit words."""
    bits = np.packbits(vector > 0).tobytes()
    return bits + bytes(-len(bits) % 8)


def _shared_part(unrelated: Vector) -> Vector:
    """What a model puts into every vector: the mean of some, less the part of it that is chance."""
    mean, count = unrelated.mean(axis=0), len(unrelated)
    length = float(mean @ mean)
    return np.asarray(mean * max(count * length - 1, 0) / ((count - 1) * length), np.float32)
