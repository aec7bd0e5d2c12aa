"""A ranker of your own: sentence embeddings of the words in Lean's names, fused with `boost`.

pip install huggingface-hub onnxruntime "tokenizers>=1"
python examples/embeddings.py CORPUS THEOREMS
"""

import functools
import re
import sys
from collections.abc import Sequence

import numpy as np
import onnxruntime
import premsel
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from premsel import selectors
from tokenizers import CompiledTokenizer, Padding, Tokenizer, Truncation

MODEL = "Xenova/all-MiniLM-L6-v2"
LONGEST = 24


@functools.cache
def model() -> tuple[CompiledTokenizer, onnxruntime.InferenceSession]:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.truncation, tokenizer.padding = Truncation(max_length=LONGEST), Padding()
    return tokenizer.compile(), onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))


def words(fact: premsel.Fact) -> str:
    """Those of its name, and then those of its symbols."""
    found = re.findall(r"[A-Z]?[a-z]+", f"{fact.name} {fact.statement}")
    return " ".join(dict.fromkeys(word.lower() for word in found))


@functools.cache
def embed(texts: tuple[str, ...]) -> NDArray[np.float32]:
    tokenizer, session = model()
    encoded = tokenizer.encode_batch(list(texts))
    ids, mask = np.array([it.ids for it in encoded]), np.array([it.attention_mask for it in encoded])
    [tokens] = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
    sums = (tokens * mask[..., None]).sum(axis=1)
    return (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float32)


class Embeddings:
    """Ranks facts by the cosine between their embedding and the goal's."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.vectors: list[NDArray[np.float32]] = []

    def learn(self, facts: Sequence[premsel.Fact]) -> None:
        self.names += [fact.name for fact in facts]
        texts = tuple(map(words, facts))
        self.vectors += [embed(texts[start : start + 64]) for start in range(0, len(texts), 64)]

    def rank(self, goals: Sequence[premsel.Fact], n: int) -> list[list[str]]:
        wanted = embed(tuple(map(words, goals)))
        cosines = np.concatenate([vectors @ wanted.T for vectors in self.vectors]).T
        return [[self.names[place] for place in np.argsort(-row)[:n]] for row in cosines]


if __name__ == "__main__":
    corpus = premsel.Corpus.load(sys.argv[1])
    theorems = corpus.select(sys.argv[2])
    for selector in "boost", selectors.own(Embeddings), selectors.fusion("boost", Embeddings):
        print(selector, premsel.evaluate(corpus, only=theorems, selector=selector))
