"""The class behind each baseline's name."""

from ner_model.baselines.baseline import Baseline
from ner_model.baselines.feature_crf import FeatureCrf
from ner_model.baselines.forest import Forest
from ner_model.baselines.lookup import DictionaryAndRules, MajorityVote

BASELINE_OF: dict[str, type[Baseline]] = {
    "dictionary": DictionaryAndRules,
    "majority": MajorityVote,
    "forest": Forest,
    "feature-crf": FeatureCrf,
}
