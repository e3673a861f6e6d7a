"""How the two shipped models are made. The one for messages is the larger, and teaches the one for mentions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random

from ner_model.alphabet import usual_characters
from ner_model.description import WEIGHTS_FILE, Description
from ner_model.labels import MENTION_TYPES
from ner_model.loading import fingerprint, load_model
from ner_model.networks.network import Network
from ner_model.training.batches import by_length
from ner_model.training.corpora import Corpora
from ner_model.training.distil import label_with
from ner_model.training.examples import Example
from ner_model.training.fitting import Course, fit
from ner_model.training.material import Material
from ner_model.training.mixture import MENTIONS, MESSAGES, mixture
from ner_model.training.runs import Record, Report, digest
from ner_model.training.scoring import Seen
from ner_model.training.settings import Settings
from ner_model.training.train import finish, save, saving, start

_DEV_TEXTS = 3000
_DEV_SEED = 1001
_PLAIN = Settings(epochs=1, dropout=0, batch_characters=1200, dictionary=False, forgetting=0, swapping=0, inventing=0)


@dataclass(frozen=True)
class Recipe:
    settings: Settings
    shares: Mapping[str, float]
    characters: int
    messages: bool = False
    earlier: Path | None = None
    """A model made by this recipe, to carry on from."""

    def continuing(self, earlier: Path, characters: int) -> "Recipe":
        # Another seed, so that it reads new text.
        settings = replace(self.settings, bert=None, pace=0.4, seed=int(fingerprint(earlier)[:6], 16))
        return replace(self, earlier=earlier, characters=characters, settings=settings)


FOR_MESSAGES = Recipe(replace(_PLAIN, width=192, layers=2), MESSAGES, 25_000_000, messages=True)
FOR_MENTIONS = Recipe(replace(_PLAIN, width=128, layers=1), MENTIONS, 27_000_000)


def train_shipped(
    recipe: Recipe, corpora: Path | None, out: Path, report: Report, teacher: Path | None = None, device: str = "cpu"
) -> Record:
    """Without the corpora, all the text is generated."""
    settings = recipe.settings
    public, held_out = (Corpora(corpora), Corpora(corpora, held_out=True)) if corpora else (None, None)
    taught: Sequence[Example] = ()
    if public and teacher:
        taught = label_with(load_model(teacher, device), public.unlabelled, report)
    dev = [[example] for example in islice(mixture(recipe.shares, held_out, _DEV_SEED), _DEV_TEXTS)]
    seen = Seen()

    def noted(examples: Iterator[Example]) -> Iterator[Example]:
        for example in examples:
            seen.note([example])
            yield example

    stream = noted(mixture(recipe.shares, public, settings.seed, taught, reword=recipe.messages))
    data = {
        "shares": recipe.shares,
        "train_characters": recipe.characters,
        "public_corpora": bool(corpora),
        "teacher": teacher and fingerprint(teacher),
        "continued_from": recipe.earlier and fingerprint(recipe.earlier),
        "digest": digest(dev, taught),
    }
    batches = by_length(stream, settings.batch_characters, Random(settings.seed))
    course = Course(batches, recipe.characters, dev, seen, digest(asdict(settings), data))
    types = {type: type for type in MENTION_TYPES}
    description = Description(
        settings.architecture, list(types), types, alphabet=usual_characters(), messages=recipe.messages
    )
    with saving(out) as folder:
        earlier = recipe.earlier
        network = (
            Network.load(Description.read(earlier), earlier / WEIGHTS_FILE) if earlier else start(description, settings)
        )
        curve = fit(network.to(device), course, settings, out, report)
        # Messages come one at a time, so int8 costs them no speed, and it makes the file a third of the size.
        save(network, folder, int8=recipe.messages)
        return finish(folder, settings, data, curve, Material((), dev), seen, device)
