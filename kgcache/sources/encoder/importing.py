"""Importing the encoder, from its hub or from a folder."""

from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from kgcache.errors import DamagedStore, InvalidInput, MissingExtra, SourceUnavailable
from kgcache.settings import Settings
from kgcache.sources.cache.edge_files import Import
from kgcache.sources.encoder.stored import StoredEncoder, checksum

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
CHECKSUM = "cb5c87937e5faa00b3a711310293d0308c03d218317aa76a63d91c763c8d42a7"
LICENCE = "Some names were placed with all-MiniLM-L6-v2, by the Sentence Transformers project. Apache-2.0."

_TOKENIZER, _MODEL = "tokenizer.json", "onnx/model_quantized.onnx"
_MODELS = (_MODEL, "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_BY_HAND = (
    f"copy {_TOKENIZER} and {_MODEL} from huggingface.co/{REPOSITORY} into a folder, "
    "and run: kgcache sources import encoder FOLDER"
)


def import_encoder(settings: Settings, paths: Sequence[Path] = ()) -> Import:
    """Store the encoder in the given folder, or else the pinned one, which is downloaded only if it is not held."""
    if not all(map(find_spec, ("huggingface_hub", "onnxruntime", "tokenizers"))):
        raise MissingExtra.named("encoder")
    stored = StoredEncoder(settings.home)
    if paths:
        tokenizer, model = _read_folder(paths)
        is_pinned = checksum(tokenizer, model) == CHECKSUM
        return stored.put(REPOSITORY if is_pinned else paths[0].resolve().name, tokenizer, model)
    with suppress(DamagedStore):  # A damaged copy is replaced.
        stored.verify()
        if (held := stored.describe()) and held[0].sha256 == CHECKSUM:
            return held[0]
    return stored.put(REPOSITORY, *_download(settings))


def advice(held: Sequence[Import]) -> list[str]:
    """What a user should know about an encoder that is not the pinned one."""
    return [
        f"The encoder {about.name!r} is not the pinned {REPOSITORY}, for which the weights and thresholds were "
        "chosen, so the published scores may not hold. For the pinned one, run: kgcache sources import encoder"
        for about in held
        if about.sha256 != CHECKSUM
    ]


def _read_folder(paths: Sequence[Path]) -> tuple[bytes, bytes]:
    """The tokenizer and the model in a folder, once they have been seen to work."""
    from kgcache.sources.encoder.model import Encoder

    folder = paths[0]
    model = next((folder / name for name in _MODELS if (folder / name).is_file()), None)
    if len(paths) > 1 or model is None or not (folder / _TOKENIZER).is_file():
        raise InvalidInput(
            f"{folder} is not an encoder. Give one folder that holds {_TOKENIZER} and {_MODEL} (or model.onnx). "
            "An ontology needs another name than 'encoder'."
        )
    files = (folder / _TOKENIZER).read_bytes(), model.read_bytes()
    try:
        apple, pear, hammer = Encoder(*files).encode(["apple", "pear", "hammer"])
        works = apple @ pear > apple @ hammer
    except Exception as error:  # The errors of onnxruntime share no other base class.
        raise InvalidInput(
            f"The encoder in {folder} cannot be run ({error}). Copy its files again."
        ) from error
    if not works:
        raise InvalidInput(
            f"The model in {folder} is no English sentence encoder, or is not its tokenizer's."
        )
    return files


def _download(settings: Settings) -> tuple[bytes, bytes]:
    from huggingface_hub import hf_hub_download

    if settings.offline:
        raise SourceUnavailable(f"KGCACHE_OFFLINE is set, so nothing is downloaded. Unset it, or {_BY_HAND}")
    with TemporaryDirectory() as cache:
        try:
            tokenizer, model = (
                Path(
                    hf_hub_download(REPOSITORY, name, revision=REVISION, cache_dir=cache, token=False)
                ).read_bytes()
                for name in (_TOKENIZER, _MODEL)
            )
        except Exception as error:  # The client lets the errors of its HTTP libraries through.
            raise SourceUnavailable(
                f"Cannot download {REPOSITORY} ({type(error).__name__}). Try again, or {_BY_HAND}"
            ) from error
    if (found := checksum(tokenizer, model)) != CHECKSUM:
        raise SourceUnavailable(
            f"The download of {REPOSITORY} has the checksum {found}, not {CHECKSUM}, so it was not imported. "
            f"Try again, or {_BY_HAND}"
        )
    return tokenizer, model
