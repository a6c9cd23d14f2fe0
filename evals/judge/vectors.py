"""Distils the oracle's word vectors from all-MiniLM-L6-v2 (Apache-2.0): `python -m evals.judge.vectors`."""

import json
import re
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

from stones.agents.judge.meaning import VECTORS

SOURCE = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 128
BATCH = 512


def main() -> None:
    vocabulary = json.loads(Path(hf_hub_download(SOURCE, "tokenizer.json")).read_bytes())["model"]["vocab"]
    # The vocabulary runs from common to rare, an order that the spelling mender relies on.
    words = sorted((word for word in vocabulary if re.fullmatch("[a-z]+", word)), key=vocabulary.get)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(hf_hub_download(SOURCE, "onnx/model.onnx"), options)
    ids = np.array([[vocabulary["[CLS]"], vocabulary[word], vocabulary["[SEP]"]] for word in words])
    states = np.concatenate(
        [
            model.run(None, {"input_ids": part, "attention_mask": part * 0 + 1, "token_type_ids": part * 0})[
                0
            ].mean(1)
            for part in np.array_split(ids, len(ids) // BATCH)
        ]
    )
    states /= np.linalg.norm(states, axis=1, keepdims=True)
    states -= states.mean(0)
    vectors = states @ np.linalg.eigh(states.T @ states)[1][:, ::-1][:, :DIMENSIONS]
    vectors /= np.abs(vectors).max(1, keepdims=True)
    np.savez_compressed(
        VECTORS,
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        vectors=np.round(vectors * 15).astype(np.int8),
    )


if __name__ == "__main__":
    main()
