from random import Random

import pytest

from ner_model.training.examples import Example, Piece
from ner_model.training.material import Material

ROCKS = ["花岗岩", "闪长岩", "砂岩", "灰岩", "片麻岩", "玄武岩"]
FORMATIONS = ["青石岭组", "黑水河组", "大柳沟组", "白云山群", "红柳园组"]
FRAMES = ["矿区出露{STR},岩性为{ROC}。", "{ROC}侵入于{STR}中。", "本区未见{ROC}。", "钻孔穿过{STR}的{ROC}和{ROC}。"]


def sentence(random):
    names = {"ROC": ROCKS, "STR": FORMATIONS}
    parts = random.choice(FRAMES).replace("}", "{").split("{")
    return Example.join(Piece(random.choice(names[part]), part) if part in names else Piece(part) for part in parts)


@pytest.fixture(scope="session")
def material():
    """A corpus small and regular enough for any architecture to learn in a moment."""
    random = Random(0)
    train, dev, test = ([[sentence(random) for _ in range(8)] for _ in range(count)] for count in (20, 2, 4))
    return Material(train, dev, test, {"ROC": "rock", "STR": "stratum"})


@pytest.fixture(scope="session")
def tiny():
    from ner_model.training.settings import Settings

    pytest.importorskip("torch", reason="needs the train extra")
    return Settings(epochs=6, bert=None, width=32, dropout=0.0, batch_characters=200)


@pytest.fixture(scope="session")
def trained(material, tiny, tmp_path_factory):
    """The folder of a model of the given architecture, trained when first asked for."""
    from dataclasses import replace
    from functools import cache

    from ner_model.training.train import train

    @cache
    def folder_of(architecture="bert-bilstm-crf"):
        folder = tmp_path_factory.mktemp(architecture)
        train(material, folder, replace(tiny, architecture=architecture), lambda *_: None)
        return folder

    return folder_of


@pytest.fixture(scope="session")
def tiny_bert(tiny, tmp_path_factory):
    """A BERT in the form of a downloaded one, with three narrow layers."""
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("bert")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set("".join(ROCKS + FORMATIONS + FRAMES).lower()))]
    BertTokenizer({token: number for number, token in enumerate(tokens)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder)
    return str(folder)
