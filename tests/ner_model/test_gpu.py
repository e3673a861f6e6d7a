from dataclasses import replace
from itertools import chain, islice

import pytest

from geology.errors import InputError
from kg_builder.extraction import Extractor
from ner_model.description import ARCHITECTURES, BASELINES
from ner_model.devices import choose_device
from ner_model.loading import load_model
from ner_model.tagger import Tagger
from ner_model.training.mixture import MENTIONS, mixture

HAS_GPU = choose_device("auto") == "cuda"
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="needs a CUDA GPU")


@pytest.mark.skipif(HAS_GPU, reason="there is a GPU")
def test_asking_for_cuda_without_one_is_a_clear_error():
    with pytest.raises(InputError, match=r"无法使用 --device cuda.*--device cpu"):
        Tagger(device="cuda")


@needs_gpu
def test_the_gpu_finds_the_facts_that_the_cpu_does():
    texts = [example.text for example in islice(mixture(MENTIONS, None, seed=5), 1000)]
    on_gpu, on_cpu = (Extractor(Tagger(device=device)).facts(texts) for device in ("cuda", "cpu"))
    assert sum(one == other for one, other in zip(on_gpu, on_cpu, strict=True)) >= 995


@needs_gpu
@pytest.mark.parametrize("architecture", [name for name in ARCHITECTURES if name not in BASELINES])
def test_a_model_trained_on_the_gpu_runs_on_both(architecture, material, tiny, tmp_path):
    from ner_model.training.train import train

    record = train(material, tmp_path, replace(tiny, architecture=architecture), lambda *_: None, "cuda")
    assert record["test"]["all"]["f1"] > 0.9
    texts = [example.text for example in chain(*material.test)]
    assert load_model(tmp_path, "cuda").tag(texts) == load_model(tmp_path, "cpu").tag(texts)
