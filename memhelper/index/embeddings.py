"""Turns texts into vectors with an ONNX sentence model on the CPU, and says how near they are.

Nothing here is imported without `semantic: true`.
"""

import hashlib
import math
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memhelper.config import Config
from memhelper.errors import ConfigError, MissingExtraError
from memhelper.index.analysis.documents import split_targets
from memhelper.index.analysis.words import is_english
from memhelper.index.retriever import NearRow
from memhelper.model.entry import Entry
from memhelper.text import one_line

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_MAX_CHARACTERS = 2000
_MAX_TOKENS = 256
_RELATED = 0.3  # the cosine from which meaning alone makes a match
_RELATED_TO_UNKNOWN = 0.5  # gibberish resembles any text with odd words in it
_PEERS = 300
_DISCOUNT = 20
_FEW = 20  # the mean of fewer vectors than this says more about them than about their topic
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
    if isinstance(config.semantic, str):
        return config.semantic
    return DEFAULT_MODEL


def fetch_model(config: Config) -> ModelFiles:
    """Return the files in the folder that `semantic` names, else those of the Hugging Face model of that name."""
    name = model_name(config)
    folder = config.path(name, "semantic")
    if not folder.is_dir() and not name.startswith((".", "/", "~")):
        return _download(name)
    for weights in _WEIGHTS:
        if (folder / weights).is_file() and (folder / _TOKENIZER).is_file():
            return ModelFiles(str(folder / weights), str(folder / _TOKENIZER))
    raise ConfigError(f"semantic: the folder {folder} needs {_TOKENIZER} and one of {', '.join(_WEIGHTS)}.")


def _download(name: str) -> ModelFiles:
    """Look for the model in Hugging Face's cache, and download it only if it is not there."""
    try:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import EntryNotFoundError
    except ImportError:
        raise MissingExtraError("semantic: true", "semantic") from None
    problem: Exception | None = None
    for offline in (True, False):
        for weights in _WEIGHTS:
            try:
                return ModelFiles(
                    weights=hf_hub_download(name, weights, local_files_only=offline),
                    tokenizer=hf_hub_download(name, _TOKENIZER, local_files_only=offline),
                )
            except Exception as error:  # the hub's errors have no common base
                problem = error
                is_unreachable = isinstance(error, OSError | ValueError) and not isinstance(error, EntryNotFoundError)
                if is_unreachable and not offline:
                    break
    raise ConfigError(
        f"semantic: cannot get the model '{name}' ({one_line(str(problem))}). "
        f"Check the network, or name a Hugging Face model or a folder that has {_TOKENIZER} and ONNX weights."
    )


def checksum_of(files: ModelFiles) -> str:
    """Hash a model's files, by which two hosts know that they have the same."""
    hashes = []
    try:
        for path in files:
            with open(path, "rb") as file:
                hashes.append(hashlib.file_digest(file, "sha256").hexdigest()[:16])
    except OSError as error:
        raise ConfigError(f"semantic: cannot read the model's file {error.filename} ({error.strerror}).") from None
    return "".join(hashes)


class Embedder:
    """A loaded model. It is safe across threads."""

    def __init__(self, files: ModelFiles) -> None:
        try:
            import onnxruntime
            import tokenizers
        except ImportError:
            raise MissingExtraError("semantic: true", "semantic") from None
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3  # errors only
        try:
            tokenizer = tokenizers.Tokenizer.from_file(files.tokenizer)
            tokenizer.padding = None
            tokenizer.truncation = tokenizers.Truncation(max_length=_MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(files.weights, options, ["CPUExecutionProvider"])
            self._inputs = [each.name for each in self._session.get_inputs()]
            self._origin = _shared_part(np.array([self._pooled(text) for text in _UNRELATED]))
        except Exception as error:  # neither library has a base class for its errors
            folder = Path(files.tokenizer).parent
            raise ConfigError(f"semantic: cannot load the model in {folder} ({one_line(str(error))}).") from None

    def embed(self, text: str) -> Vector:
        """Return a unit vector. Unrelated texts come out near a cosine of 0, whichever model it is."""
        return unit(self._pooled(text) - self._origin)

    def least_cosine(self, model: str, question: str) -> float:
        """Return the cosine from which meaning alone makes a match for this question."""
        # To a model that cannot read them, all texts of a language are alike, and so are all symbols.
        if not any(map(str.isalpha, question)):
            return math.inf
        if model == DEFAULT_MODEL and not is_english(question[:_MAX_CHARACTERS]):
            return math.inf
        if self._knows_words_of(question[:200]):
            return _RELATED
        return _RELATED_TO_UNKNOWN

    def _knows_words_of(self, text: str) -> bool:
        """Return False when the tokenizer has to spell the text out in bits of a letter or two."""
        pieces = len(self._tokenizer.encode(text).ids) - 2
        return len(text.encode()) >= 2.5 * pieces

    def _pooled(self, text: str) -> Vector:
        ids = np.array([self._tokenizer.encode(text[:_MAX_CHARACTERS]).ids or [0]], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        outputs = self._session.run(None, {name: known[name] for name in self._inputs})
        output = outputs[0][0]
        if output.ndim == 2:  # a vector for each token
            output = output.mean(axis=0)
        return unit(output)


@lru_cache(maxsize=2)
def load_embedder(files: ModelFiles) -> Embedder:
    return Embedder(files)


def text_to_embed(entry: Entry) -> str:
    """Return the entry's description, the start of its body and its aliases."""
    prose, _ = split_targets(entry.body[: 2 * _MAX_CHARACTERS])
    body = prose.strip()
    title = entry.description
    if " " in title and body.startswith(title.rstrip("…")):
        title = ""
    text = ": ".join(filter(None, (title, body)))
    return " ".join((text, *entry.aliases))[:_MAX_CHARACTERS]


def unit(vectors: Vector) -> Vector:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def signs(vector: Vector) -> bytes:
    """Return one bit for each dimension, filled up to whole 64-bit words."""
    bits = np.packbits(vector > 0).tobytes()
    return bits + bytes(-len(bits) % 8)


def near_rows(ids: list[int], vectors: Vector, asked: Vector, least_cosine: float) -> list[NearRow]:
    """Say how near each of these rows is to the question."""
    cosines = _discounted_cosines(vectors, asked)
    closeness = np.maximum(cosines, 0) / max(float(cosines.max()), _RELATED)
    margins = vectors @ asked - least_cosine
    return list(map(NearRow, ids, closeness.tolist(), margins.tolist()))


def _discounted_cosines(vectors: Vector, asked: Vector) -> Vector:
    """Return cosines that discount what many of the nearest vectors share, such as the name of a project.

    The question is multiplied by the inverse of (1 + _DISCOUNT * covariance), in a few conjugate-gradient steps.
    """
    peers = np.argsort(vectors @ asked)[-_PEERS:]
    count = len(peers) + _FEW
    middle = vectors[peers].sum(axis=0) / np.float32(count)
    centred = unit(vectors - middle)
    centred_peers = centred[peers]
    residual = asked - middle
    direction = residual
    solution = np.zeros_like(residual)
    for _ in range(3):
        error = residual @ residual
        if error < 1e-9:
            break
        moved = direction + _DISCOUNT / count * (centred_peers @ direction @ centred_peers)
        step = error / (direction @ moved)
        solution = solution + step * direction
        residual = residual - step * moved
        direction = residual + (residual @ residual) / error * direction
    return centred @ unit(solution)


def _shared_part(unrelated: Vector) -> Vector:
    """Estimate what a model puts into every vector: the mean of some, less the part of it that is chance."""
    mean = unrelated.mean(axis=0)
    count = len(unrelated)
    length = float(mean @ mean)
    return np.asarray(mean * max(count * length - 1, 0) / ((count - 1) * length), np.float32)
