from itertools import chain, pairwise, product

import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from ner_model.description import ARCHITECTURES, BASELINES, GRAPHS, WEIGHTS_FILE, Description  # noqa: E402
from ner_model.loading import load_model  # noqa: E402
from ner_model.networks.crf import Crf  # noqa: E402
from ner_model.networks.graphs import REPEAT, sentence_edges, word_edges  # noqa: E402
from ner_model.networks.network import Network  # noqa: E402
from ner_model.networks.torch_model import TorchModel  # noqa: E402

NETWORKS = [name for name in ARCHITECTURES if name not in BASELINES]


def in_torch(folder):
    return Network.load(Description.read(folder), folder / WEIGHTS_FILE)


def tag_scores(model, texts):
    return model.network(*model.inputs(texts, [[] for _ in texts]), texts)[0]


def test_the_crf_agrees_with_a_sum_over_every_path():
    torch.manual_seed(0)
    crf = Crf(3)
    for weights in crf.parameters():
        torch.nn.init.normal_(weights)
    lengths = [4, 1, 3, 4, 2]
    scores, mask = 3 * torch.randn(5, 4, 3), torch.arange(4) < torch.tensor(lengths)[:, None]
    start, end, between = crf.allowed()
    tags, loss = crf.best_tags(scores, mask), 0
    for row, length, found in zip(scores, lengths, tags.tolist(), strict=True):
        paths = list(product(range(3), repeat=length))
        totals = torch.stack(
            [
                start[p[0]] + row[range(length), p].sum() + sum(between[s] for s in pairwise(p)) + end[p[-1]]
                for p in paths
            ]
        )
        assert found == [*paths[totals.argmax()], *[0] * (4 - length)]
        assert (0, 2) not in pairwise([0, *found])
        loss += totals.logsumexp(0) - totals.max()
    assert torch.allclose(crf.loss(scores, tags, mask), loss, atol=1e-4)


@pytest.mark.parametrize("architecture", [name for name in NETWORKS if name not in GRAPHS])
def test_padding_changes_no_score(trained, architecture):
    model = TorchModel(in_torch(trained(architecture)))
    padded = tag_scores(model, ["本区未见砂岩", "矿区出露青石岭组,岩性为花岗岩。"])[0, :6]
    assert torch.allclose(padded, tag_scores(model, ["本区未见砂岩"])[0], atol=1e-4)


@pytest.mark.parametrize("architecture", NETWORKS)
def test_the_gpu_s_code_run_on_the_cpu_agrees_with_the_saved_model(trained, architecture, material):
    texts = [example.text for example in chain(*material.test)]
    half = TorchModel(in_torch(trained(architecture)).half())
    assert half.tag(texts) == load_model(trained(architecture)).tag(texts)


@pytest.mark.parametrize("architecture", GRAPHS)
def test_a_graph_carries_what_a_distant_sentence_says(trained, architecture):
    model = TorchModel(in_torch(trained(architecture)))

    def first(last):
        return tag_scores(model, ["见青石岭", "本区", "钻孔", last])[0, :4]

    assert torch.allclose(first("出露白云山群"), first("穿过红柳园组"), atol=1e-5)
    assert not torch.allclose(first("出露青石岭组"), first("穿过青石岭中"), atol=1e-4)


def test_repeats_are_joined_position_by_position():
    def repeats(edges):
        return sorted((one, other) for one, other, kind in edges.tolist() if kind == REPEAT and one < other)

    sentences = ["灰岩的的", "岩", "见灰岩的"]
    assert repeats(word_edges(sentences)) == [(0, 9), (1, 10)]
    assert repeats(sentence_edges(sentences)) == [(0, 2)]
