"""Networks to start training from: a pretrained BERT whole, or a small one with that BERT's embeddings."""

from dataclasses import replace
from typing import Any

import torch
import transformers
from transformers import AutoTokenizer, BertModel

from geology.errors import InputError
from ner_model.description import Description
from ner_model.labels import WINDOW
from ner_model.networks.network import Network

_FULL_MIDDLE_SIZE = 128
_HEADS = 4


def small_network(description: Description, width: int, layers: int, dropout: float, bert: str | None) -> Network:
    """With `bert`, it starts from what that model knows of each character, reduced to this width by PCA."""
    encoder = {
        "vocab_size": len(description.alphabet) + 1,
        "hidden_size": width,
        "num_hidden_layers": layers,
        "num_attention_heads": _HEADS,
        "intermediate_size": 2 * width,
        "max_position_embeddings": WINDOW,
        "hidden_dropout_prob": dropout,
        "attention_probs_dropout_prob": 0.0,
        "hidden_act": "relu",
        "pad_token_id": None,
    }
    network = Network(replace(description, encoder=encoder, middle_size=width // 2), dropout)
    if bert:
        tokenizer, pretrained = _open(bert, num_hidden_layers=0)
        rows = tokenizer.convert_tokens_to_ids([tokenizer.unk_token, *map(str.lower, description.alphabet)])
        vectors = pretrained.embeddings.word_embeddings.weight.detach()[rows]
        vectors = vectors - vectors.mean(dim=0)
        reduced = (vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh.T)[:, :width]
        table = network.encoder.bert.embeddings.word_embeddings.weight.data
        table[:, : reduced.shape[1]] = reduced * 0.1 / reduced.std()
    return network


def full_size_network(description: Description, dropout: float, bert: str) -> Network:
    """Of the vocabulary it keeps the single characters, so that no tokenizer is needed afterwards."""
    tokenizer, pretrained = _open(bert)
    vocabulary = tokenizer.get_vocab()
    alphabet = "".join(character for character in map(chr, range(0x21, 0xFFFF)) if character.lower() in vocabulary)
    tokens = [tokenizer.unk_token, *map(str.lower, alphabet), tokenizer.cls_token, tokenizer.sep_token]
    weights = pretrained.state_dict()
    table = "embeddings.word_embeddings.weight"
    weights[table] = weights[table][[vocabulary[token] for token in tokens]]
    sizes = (
        "hidden_size num_hidden_layers num_attention_heads intermediate_size hidden_act max_position_embeddings "
        "type_vocab_size layer_norm_eps hidden_dropout_prob"
    )
    encoder = {name: getattr(pretrained.config, name) for name in sizes.split()}
    encoder |= {"vocab_size": len(tokens), "attention_probs_dropout_prob": 0.0, "pad_token_id": None}
    network = Network(
        replace(description, alphabet=alphabet, encoder=encoder, framed=True, middle_size=_FULL_MIDDLE_SIZE), dropout
    )
    network.encoder.bert.load_state_dict(weights)
    return network


def _open(bert: str, **config: Any) -> tuple[Any, BertModel]:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        return AutoTokenizer.from_pretrained(bert), BertModel.from_pretrained(bert, add_pooling_layer=False, **config)
    except (OSError, ValueError) as error:
        raise InputError(
            f"无法取得预训练模型 {bert}。离线时，请把它下载到一个文件夹，用 --bert 文件夹 指定；"
            "小模型也可以用 --bert none 从头训练。"
        ) from error
