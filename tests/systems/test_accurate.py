import json
import pickle
import shutil
import subprocess
import sys
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import marks, toy_corpus

import phraseme
from phraseme import Mwe, Sentence
from phraseme.decoding import choose, stack, texts
from phraseme.reproduce import reproduce, runs
from phraseme.reproduce.suites import plan
from phraseme.systems import Silent
from phraseme.systems.accurate import sampling
from phraseme.systems.accurate.inputs import REACH, STRETCH, Inventory
from phraseme.systems.accurate.join import LINKS_ALONE, Pool, gather, learn_join
from phraseme.systems.accurate.links import Links
from phraseme.systems.settings import AccurateSettings

TEST = toy_corpus(40, seed=1)


@pytest.fixture(scope="module")
def options(encoder):
    tuning = {"epochs": 6, "learning_rate": 0.003, "layers": 2, "tuned_layers": 1}
    return {"system": "accurate", "encoder": encoder, **tuning}


@pytest.fixture(scope="module")
def model(options, tmp_path_factory):
    folder = tmp_path_factory.mktemp("accurate") / "model"
    phraseme.train(toy_corpus(), folder, lang="en", **options)
    return folder


def perfect_links(length, mwes):
    chances = np.zeros((length, 1 + REACH), np.float32)
    for words in mwes:
        for first, second in combinations(words * (1 + (len(words) == 1)), 2):
            chances[first, second - first] = 0.99
    return Links(chances, 0 * chances, np.zeros((length, 1), np.float32), ["VID"], np.array([0]))


@given(st.lists(st.integers(0, 5), min_size=1, max_size=18))
def test_links_express_gaps_interleaving_and_single_words(owners):
    mwes = {tuple(i for i, o in enumerate(owners) if o == owner) for owner in set(owners) - {0}}
    (found,) = LINKS_ALONE.find(gather([], "en", perfect_links(len(owners), mwes), None))
    assert {mwe.words for mwe in found} == mwes


@pytest.mark.parametrize("mwes", [{(0, 1), (1, 2)}, {(0, 1, 2), (0, 1, 5)}, {(0, 3), (2, 3, 50)}])
def test_links_express_shared_words(mwes):
    (found,) = LINKS_ALONE.find(gather([], "en", perfect_links(60, mwes), None))
    assert {mwe.words for mwe in found} == mwes


def test_a_sets_score_is_its_mean_link_less_that_of_a_word_that_would_complete_it():
    chances = np.random.default_rng(0).random((9, 1 + REACH), np.float32)
    chances[np.add.outer(range(9), range(1 + REACH)) >= 9] = 0
    links = Links(chances, 0 * chances, np.zeros((9, 1), np.float32), ["VID"], np.array([0]))

    def link(a, b):
        return chances[min(a, b), abs(a - b)]

    for words in combinations(range(9), 3):
        mean = sum(link(a, b) for a, b in combinations(words, 2)) / 3
        leaving = max(min(link(a, b) for a in words) for b in range(9) if b not in words)
        assert links.score(np.array([words])) == pytest.approx([mean * (1 - leaving)], abs=1e-6)


@given(st.lists(st.sets(st.integers(0, 79), min_size=1, max_size=5), min_size=1, max_size=4))
def test_a_match_is_judged_by_the_mean_of_its_pairs_within_reach(sets):
    chances, uses = np.random.default_rng(0).random((2, 80, 1 + REACH), np.float32)
    links = Links(chances, uses, np.zeros((80, 1), np.float32), ["VID"], np.array([0]))
    found = links.within(stack([np.array([[*words]]) for words in sets]))
    for at, words in enumerate(map(sorted, sets)):
        pairs = combinations(words * (1 + (len(words) == 1)), 2)
        near = [(first, second - first) for first, second in pairs if second - first <= REACH]
        expected = [sum(own[pair] for pair in near) / (len(near) or 1) for own in (chances, uses)]
        assert [found[0][at], found[1][at]] == pytest.approx(expected, abs=1e-5)


@given(st.integers(1, 3 * STRETCH))
def test_every_pair_within_reach_is_scored_in_a_sentence_of_any_length(length):
    sentence = Sentence.from_words(["a"] * length).with_mwes([Mwe((0,), "VID")])

    def reader(stretches, batch):
        return np.full(batch.pairs.shape[1], 9.0), np.zeros((len(batch.attributes), 2), np.float32)

    links = Links.read([sentence], "en", Inventory.learn({"en": [sentence]}), reader)
    assert ((links.chances > 0) == (np.add.outer(range(length), range(1 + REACH)) < length)).all()


def test_languages_are_drawn_by_the_square_root_of_their_size():
    quotas = sampling.quotas({("ga", True): 100, ("de", True): 900})
    assert quotas == {("ga", True): 250, ("de", True): 750}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("links_know", [0, 1])
def test_the_join_gains_from_good_links_and_loses_nothing_to_bad_ones(seed, links_know):
    random = np.random.default_rng(seed)
    labels = random.random(400) < 0.3
    trees, links = (
        np.float32(1 / (1 + np.exp(1 - knows * (4 * labels - 2) - 2 * random.normal(size=400))))
        for knows in (1, links_know)
    )
    gold = [Sentence.from_words(["a"]).with_mwes([Mwe((0,), "VID")] * int(y)) for y in labels]
    at = np.arange(400)
    pool = Pool(at[:, None], at, trees, links, at % 2 == 0, texts(["VID"] * 400), texts([""] * 400))
    alone = choose(pool.sets, trees, 0.3)
    join, score = learn_join(pool, gold, 0.3)
    tagged = [s.with_mwes(mwes) for s, mwes in zip(gold, join.find(pool), strict=True)]
    assert phraseme.evaluate(gold, tagged).mwe == score
    assert (
        score.f >= 2 * labels[alone].sum() / (len(alone) + labels.sum()) + 0.03 * links_know - 1e-9
    )


def test_it_learns_with_and_without_columns_and_ignores_its_batch(model):
    tagger = phraseme.load(model)
    bare = [Sentence.from_words(s.forms) for s in TEST]
    for given_as in TEST, bare:
        tagged = tagger.tag(given_as)
        result = phraseme.evaluate(TEST, tagged)
        assert result.mwe.f > 0.95 and result.category_accuracy == 1
        assert [*map(marks, tagged)] == [marks(tagger.tag([s])[0]) for s in given_as]
    assert tagger.tag("") == [] and not tagger.tag(".")[0].mwes
    assert tagger.card.scores["en"]["method"] == "held-out training data"
    assert [path.name for path in model.parent.iterdir()] == ["model"]


def test_typography_and_shouting_change_nothing(model):
    links = phraseme.load(model).model.system.links
    texts = "we gave l'idée up", "we gave l’ide\u0301e up", "WE GAVE L'IDÉE UP"
    plain, *others = (links.read([Sentence.from_words(t.split())], "en").chances for t in texts)
    assert all((plain == other).all() for other in others)


def test_columns_that_training_lacked_are_ignored(model):
    bare = [Sentence.from_words(s.forms).with_mwes(s.mwes) for s in toy_corpus(10)]
    tagger = phraseme.train(bare, lang="en", system="accurate", encoder=str(model), epochs=1)
    given = tagger.model.system.links.read(toy_corpus(10), "en")
    assert (given.chances == tagger.model.system.links.read(bare, "en").chances).all()
    assert [source["words"] > 1000 for source in tagger.card.data] == [False, True]


def test_both_runtimes_agree(model, monkeypatch):
    sentences = [*TEST, Sentence.from_words(["\u200b", *TEST[0].forms * 90])]
    small = phraseme.load(model).model.system.links.read(sentences, "en")
    monkeypatch.setenv("PHRASEME_RUNTIME", "torch")
    full = phraseme.load(model).model.system.links.read(sentences, "en")
    assert full.chances.max() > 0.9 and np.allclose(small.chances, full.chances, atol=0.05)


def test_tagging_needs_no_torch_and_switches_telemetry_off(model, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    program = f"""
import os, sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "onnx"]))
class Watch:
    def find_spec(self, name, *_):
        assert name != "onnxruntime" or os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.meta_path.insert(0, Watch())
import phraseme
print(phraseme.load({str(model)!r}).tag("we gave the job up.")[0].mwes[0].lemma)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "give up\n"


def test_it_tags_a_language_that_it_was_not_trained_on(model):
    with pytest.warns(UserWarning, match="knows en, not 'nl'"):
        tagger = phraseme.load(model, lang="Dutch")
    assert phraseme.evaluate(TEST, tagger.tag(TEST)).mwe.f > 0.8
    assert marks(tagger.tag("we gave the job up.")[0]) == [((1, 4), "VPC.full")]


def test_a_tagger_outlives_its_folder(model, tmp_path):
    tagger = phraseme.load(shutil.copytree(model, tmp_path / "copy"))
    shutil.rmtree(tmp_path / "copy")
    pickle.loads(pickle.dumps(tagger)).save(tmp_path / "again")
    assert (tmp_path / "again/model.json").read_text() == (model / "model.json").read_text()


def test_an_interrupted_run_resumes_to_the_same_model(model, options, tmp_path):
    class Interrupt(Silent):
        def note(self, message):
            if message.startswith("epoch 4"):
                raise KeyboardInterrupt

    class Notes(Silent, list):
        note = list.append

    with pytest.raises(KeyboardInterrupt):
        phraseme.train(toy_corpus(), tmp_path / "m", lang="en", progress=Interrupt(), **options)
    notes = Notes([""])
    phraseme.train(toy_corpus(), tmp_path / "m", lang="en", progress=notes, **options)
    assert "resuming after epoch 3" in notes
    assert (tmp_path / "m/model.json").read_text() == (model / "model.json").read_text()


def test_each_language_keeps_its_own_categories(encoder, tmp_path, run):
    renamed = [s.with_mwes(Mwe(m.words, "ID") for m in s.mwes) for s in toy_corpus(60, 2)]
    for name, corpus in {"a": toy_corpus(60), "b": renamed, "dev": TEST}.items():
        phraseme.write(corpus, tmp_path / f"{name}.cupt")
    switches = ["--inhibition", "--adversarial", "--epochs=2", f"--encoder={encoder}"]
    arguments = ["ga=a.cupt", "hi=b.cupt", "--dev=ga=dev.cupt", "--out=m", "--system=accurate"]
    assert "discriminator accuracy" in run("train", *arguments, *switches).stderr
    tagged = run("tag", "dev.cupt", "--model=m", "--lang=hi", "--to=jsonl").stdout.splitlines()
    assert {m["category"] for line in tagged for m in json.loads(line)["mwes"]} == {"ID"}


def test_a_model_can_start_from_another(model):
    """Five sentences are too few to learn from, and too few to hold any out."""
    few = toy_corpus(5, seed=3)
    system = phraseme.train(few, lang="nl", system="accurate", encoder=str(model)).model.system
    found = LINKS_ALONE.find(gather(TEST, "nl", system.links.read(TEST, "nl"), None))
    tagged = [sentence.with_mwes(mwes) for sentence, mwes in zip(TEST, found, strict=True)]
    assert phraseme.evaluate(TEST, tagged).mwe.f > 0.8


def test_a_reproduced_run_starts_from_other_languages(model, tmp_path, monkeypatch):
    for seed, name in enumerate(["1.2/HI/train", "1.2/HI/test", "1.1/FR/dev"]):
        (path := tmp_path / f"parseme-{name}.cupt").parent.mkdir(parents=True, exist_ok=True)
        phraseme.write(toy_corpus(10, seed), path)
    monkeypatch.setattr(runs, "train", partial(phraseme.train, encoder=str(model)))
    (table,) = reproduce("accurate", tmp_path, tmp_path / "runs")
    assert table.rows[0][-1] == "FR" and float(table.rows[0][3]) > 70


def test_borrowed_data_has_no_test_sentence_and_only_verbal_mwes(tmp_path):
    def sentence(text, *categories):
        mwes = [Mwe((i, i + 1), category) for i, category in enumerate(categories)]
        return Sentence.from_words(text.split()).with_mwes(mwes)

    corpora = {
        "parseme-1.1/EN/train": [sentence("we gave up", "VPC.full")],
        "parseme-1.1/EN/test": [sentence("Do n't give in .", "VPC.full")],
        "streusle/train": [sentence("don't give in"), sentence("eat up hot dogs", "V.VID", "N")],
        "streusle/test": [sentence("no")],
    }
    for name, corpus in corpora.items():
        (path := tmp_path / f"{name}.cupt").parent.mkdir(parents=True, exist_ok=True)
        phraseme.write(corpus, path)
    english, streusle = plan("accurate-monolingual", tmp_path)
    assert [*map(marks, english.benchmarks[0].borrow(english.donor))] == [[((0, 1), "VID")]]
    assert streusle.donor is None


def test_frozen_layers_give_what_the_whole_encoder_does(encoder):
    import torch

    from phraseme.systems.neural.frozen import FrozenEncoder, WordEncoder

    whole, frozen = (k.pretrained(encoder, window=30).eval() for k in (WordEncoder, FrozenEncoder))
    frozen.freeze(layers=2, tuned=1)
    windows = [whole.windows(sentence.forms) for sentence in TEST]
    frozen.remember([own[0] for own in windows[:20]])
    for part in windows[:20], windows[10:]:
        assert torch.allclose(frozen(part)[0], whole(part)[0], atol=0.01)
    assert all(p.requires_grad == (".layer.1." in name) for name, p in frozen.named_parameters())


def test_defaults_follow_the_machine(encoder):
    from phraseme.systems.accurate.training.links import settle

    small, large = {"en": toy_corpus(50)}, {"en": toy_corpus(50) * 1000}
    chosen = [settle(AccurateSettings(), c, 12, gpu) for gpu in (0, 1) for c in (small, large)]
    assert [(s.layers, s.tuned_layers, s.epochs) for s in chosen] == [
        (8, 4, 8),
        (8, 4, 3),
        (12, 12, 8),
        (12, 12, 8),
    ]


def test_the_inventory_is_saved_as_hashes_and_an_old_model_keeps_its_results(model, tmp_path):
    old = phraseme.load(Path(__file__).parents[1] / "saved_models/accurate-1")
    old.save(tmp_path)
    for folder in model, tmp_path:
        assert "very" not in (folder / "links/outline.json").read_text()
    assert phraseme.load(tmp_path).tag(TEST) == old.tag(TEST)


def test_a_model_keeps_the_licence_of_the_one_that_it_starts_from(model, tmp_path):
    start = shutil.copytree(model, tmp_path / "start")
    card = json.loads((start / "model.json").read_text())
    (start / "model.json").write_text(json.dumps(card | {"licence": "CC BY-NC-SA 4.0"}))
    tagger = phraseme.train(TEST[:5], lang="en", system="accurate", encoder=str(start), epochs=1)
    assert tagger.card.licence == "CC BY-NC-SA 4.0"


def other_encoder(encoder, kind, **config):
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    from phraseme.systems.neural.frozen import FrozenEncoder

    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    sizes |= {"num_hidden_layers": 3, "vocab_size": 99, "pad_token_id": 0, "initializer_range": 0.3}
    model = AutoModel.from_config(AutoConfig.for_model(kind, **sizes, **config)).eval()
    return FrozenEncoder(model=model, tokenizer=AutoTokenizer.from_pretrained(encoder), window=150)


def test_an_encoder_with_local_attention_exports_faithfully(encoder, tmp_path):
    import torch

    from phraseme.systems.accurate.runtime.onnx import open_session
    from phraseme.systems.accurate.training.export import export_encoder

    modern = other_encoder(encoder, "modernbert")
    export_encoder(modern, tmp_path / "graph")
    for length in 3, 64, 100:
        embedded = torch.randn(length, 32)
        [states] = open_session(tmp_path / "graph").run(None, {"embedded": embedded.numpy()})
        expected = modern.model(inputs_embeds=embedded[None]).last_hidden_state[0].detach()
        assert np.allclose(states, expected, atol=0.01)


def test_an_encoder_whose_graph_differs_is_refused(encoder, tmp_path):
    from phraseme.systems.accurate.training.export import export_encoder

    def by_length(layer, given, output):
        return -output if output.shape[1] < 20 else output

    odd = other_encoder(encoder, "bert")
    odd.model.embeddings.register_forward_hook(by_length)
    with pytest.raises(phraseme.ModelError, match="bert encoders do not export faithfully"):
        export_encoder(odd, tmp_path / "graph")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("kernel", [0, 3])
def test_an_encoder_that_cannot_be_split_runs_whole(encoder, kernel):
    import torch

    from phraseme.systems.neural.encoder import WordEncoder

    frozen = other_encoder(encoder, "deberta-v2", conv_kernel_size=kernel)
    frozen.freeze(layers=3, tuned=1)
    whole = WordEncoder(model=frozen.model, tokenizer=frozen.tokenizer, window=150)
    windows = [frozen.windows(sentence.forms) for sentence in TEST[:5]]
    assert torch.allclose(frozen(windows)[0], whole(windows)[0], atol=0.02)
    assert bool(frozen._frozen) == (not kernel)


def test_each_process_takes_the_gpu_of_its_rank(monkeypatch):
    cuda = pytest.importorskip("torch").cuda
    from phraseme.systems.neural.network import own_device

    monkeypatch.setattr(cuda, "is_available", lambda: True)
    monkeypatch.setattr(cuda, "device_count", lambda: 4)
    monkeypatch.setenv("LOCAL_RANK", "2")
    assert own_device() == "cuda:2"
