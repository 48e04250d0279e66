import json
import os
import socket
import subprocess
import sys
from contextlib import nullcontext
from itertools import chain

import pytest
import samples
from hypothesis import given
from hypothesis import strategies as st
from samples import toy_corpus

import phraseme
from phraseme import Mwe, Sentence
from phraseme.systems import Silent
from phraseme.systems.neural import labels
from phraseme.systems.settings import BertSettings, MumulsSettings

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")

from phraseme.systems.neural import loop, mumuls, precision  # noqa: E402
from phraseme.systems.neural.bert import Bert  # noqa: E402
from phraseme.systems.neural.encoder import WordEncoder  # noqa: E402
from phraseme.systems.neural.layers import LateralInhibition  # noqa: E402
from phraseme.systems.neural.packed import PackedEncoder  # noqa: E402

SMALL = {"embedding_width": 12, "hidden_width": 12, "batch_size": 16, "learning_rate": 0.02}
undertrained = pytest.mark.filterwarnings("ignore:the model finds next to nothing")


def settings_of(system, encoder, epochs):
    bert = {"encoder": encoder, "learning_rate": 0.01, "batch_size": 16}
    return {
        "system": system,
        "lang": "en",
        "epochs": epochs,
        **(SMALL if system == "mumuls" else bert),
    }


def pairs(mwes):
    return sorted({(mwe.words, mwe.category) for mwe in mwes})


def random_layer():
    torch.manual_seed(0)
    layer = LateralInhibition(width=6, steepness=10.0).double()
    layer.bias.data.normal_(std=0.05)
    return layer, torch.randn(5, 6, dtype=torch.double)


def test_inhibition_is_equation_1():
    layer, vectors = random_layer()
    zero_diag = layer.weight.T * (1 - torch.eye(6))
    for x, y in zip(vectors, layer(vectors), strict=True):
        gate = torch.heaviside(x @ zero_diag + layer.bias, torch.zeros(1).double())
        assert torch.equal(y, x @ torch.diag(gate))
    assert 0 < (layer(vectors) == 0).sum() < 30


def test_inhibition_passes_the_surrogate_gradient_and_none_to_its_diagonal():
    layer, x = random_layer()
    layer(x.requires_grad_()).sum().backward()
    off = layer.weight * (1 - torch.eye(6))
    z = x @ off.T + layer.bias
    through = x * torch.sigmoid(10 * z) * torch.sigmoid(-10 * z)
    assert torch.allclose(layer.bias.grad, through.sum(0))
    assert torch.allclose(layer.weight.grad, (through.T @ x) * (1 - torch.eye(6)))
    assert torch.allclose(x.grad, (z > 0) + through @ off)


@pytest.mark.parametrize("adversarial", [True, False])
def test_gradients_obey_equation_7(encoder, adversarial):
    corpus = toy_corpus(4)
    names = sorted({label for s in corpus for label in labels.bio_labels(s.mwes, len(s.forms))})
    network = Bert(
        encoder=WordEncoder.pretrained(encoder, window=30),
        labels=names,
        languages=["ga", "hi"],
        settings=BertSettings(inhibition=True, adversarial=adversarial, reversal=0.3),
    )
    network.double().eval()
    batch = [
        network.examples([s], lang)[0]
        for s, lang in zip(corpus, ["ga", "hi", "hi", "ga"], strict=True)
    ]
    network(batch, batch)[0].backward()
    words, openings = network.encoder([example.inputs for example in batch])
    entropy, gold = torch.nn.functional.cross_entropy, [i for e in batch for i in e.labels]
    task = entropy(network.classifier(network.inhibition(words)), torch.tensor(gold))
    language = entropy(network.discriminator(openings), torch.tensor([0, 1, 1, 0]))
    for name, parameter in network.named_parameters():
        if "pooler" not in name:
            of_task, of_language = (
                torch.autograd.grad(loss, parameter, retain_graph=True, materialize_grads=True)[0]
                for loss in (task, language)
            )
            factor = -0.3 * adversarial if name.startswith("encoder") else 1
            assert torch.allclose(parameter.grad, of_task + factor * of_language), name


@given(samples.mwes(12))
def test_mwes_survive_labels_wherever_the_scheme_can_express_them(mwes):
    mwes = [Mwe(*pair) for pair in pairs(mwes)]
    crossing = [
        (a, b) for i, a in enumerate(mwes) for b in mwes[i + 1 :] if b.words[0] <= a.words[-1]
    ]
    if not crossing:
        assert pairs(labels.cont_mwes(labels.cont_labels(mwes, 12), [1] * 12)) == pairs(mwes)
    if all(a.category != b.category for a, b in crossing):
        assert pairs(labels.bio_mwes(labels.bio_labels(mwes, 12), [1] * 12)) == pairs(mwes)


def test_the_labels_are_those_of_the_papers():
    mwes = [Mwe((0, 2), "LVC"), Mwe((0, 3), "VID")]
    assert labels.cont_labels(mwes, 5) == ["LVC", "_", "CONT", "CONT", "_"]
    assert labels.bio_labels(mwes, 5) == ["B-LVC;B-VID", "o-LVC", "I-LVC", "I-VID", "O"]
    assert pairs(labels.cont_mwes(["CONT", "ID"], [1, 1])) == [((1,), "ID")]
    assert pairs(labels.bio_mwes(["I-ID", "B-LVC", "I-ID"], [1] * 3)) == [((1,), "LVC")]


def test_the_stepped_gru_equals_torchs_own():
    torch.manual_seed(0)
    cell, gru, vectors = torch.nn.GRUCell(3, 4), torch.nn.GRU(3, 4), torch.randn(7, 3)
    gru.load_state_dict({f"{name}_l0": value for name, value in cell.state_dict().items()})
    expected = torch.cat([gru(part)[0] for part in vectors.split([2, 5])])
    assert torch.allclose(
        mumuls._run(cell, vectors, [*torch.arange(7).split([2, 5])]), expected, atol=1e-6
    )


def test_each_word_gets_its_first_piece_however_odd_or_far(encoder):
    words = WordEncoder.pretrained(encoder, window=16).eval()
    forms = ["he", "\u200b", "gave", "\u00ad", "x" * 5000, "0000", "[SEP]", *["very"] * 700, "up"]
    windows = words.windows(forms)
    firsts = words.tokenizer.convert_ids_to_tokens(
        [w.pieces[i[0]] for w in windows for i in w.words]
    )
    assert firsts[:4] + firsts[-2:] == ["he", "[UNK]", "gave", "[UNK]", "very", "up"]
    assert "[SEP]" not in firsts and max(len(w.pieces) for w in windows) == 16
    assert words([windows])[0].shape == (len(forms), 32)
    reference = words.model(**words.tokenizer("he xyz up", return_tensors="pt")).last_hidden_state[
        0
    ]
    vectors, openings = words([windows[:2], words.windows(["he", "xyz", "up"])])
    assert torch.allclose(vectors[-3:], reference[[1, 2, 5]], atol=1e-5)
    assert torch.allclose(openings[1], reference[0], atol=1e-5)


@pytest.mark.parametrize("system", ["mumuls", "bert"])
def test_it_learns_loads_offline_and_ignores_its_batch(system, encoder, tmp_path):
    test = toy_corpus(30, seed=1)
    trained = phraseme.train(toy_corpus(), tmp_path / "m", **settings_of(system, encoder, 8))
    tagger = phraseme.load(tmp_path / "m")
    tagged = tagger.tag(test)
    assert tagged == trained.tag(test) and phraseme.evaluate(test, tagged).mwe.f > 0.85
    assert [pairs(s.mwes) for s in tagged] == [pairs(tagger.tag([s])[0].mwes) for s in test]
    assert len((tmp_path / "m/metrics.jsonl").read_text().splitlines()) == 8
    assert sorted(path.name for path in tmp_path.iterdir()) == ["m"]


def test_the_short_cuts_of_training_change_no_weight(encoder):
    def tuned(kind):
        words = kind.pretrained(encoder, window=8).double().eval()
        seen, unseen = [words.windows(s.forms) for s in toy_corpus(5)], words.windows(["xyz"])
        with words.tuning(chain(*seen)) if kind is PackedEncoder else nullcontext():
            parameters = [p for p in words.parameters() if p.requires_grad]
            adam = torch.optim.Adam(parameters, lr=0.01, eps=1e-4)
            for batch in seen[:3], seen[3:], seen:
                adam.zero_grad()
                torch.cat(words(batch))[:, :3].square().sum().backward()
                adam.step()
            vectors = words([unseen])[0]
        return sum(map(torch.numel, parameters)), (vectors, words([unseen])[0], words.state_dict())

    (few, packed), (many, plain) = tuned(PackedEncoder), tuned(WordEncoder)
    torch.testing.assert_close(packed, plain)
    assert few < many


@given(st.sampled_from([BertSettings, MumulsSettings]), st.integers(1, 20_000), st.integers(1, 30))
def test_the_batch_shrinks_only_until_there_are_enough_steps(kind, sentences, epochs):
    batch = kind(epochs=epochs).batch_for(sentences)
    assert 1 <= batch <= kind.PAPER_BATCH
    assert batch == 1 or sentences * epochs / batch >= kind.ENOUGH_STEPS
    assert batch == kind.PAPER_BATCH or sentences * epochs / (batch + 1) < kind.ENOUGH_STEPS
    assert kind(epochs=epochs, batch_size=100).batch_for(sentences) == 100


def test_a_corpus_of_the_papers_size_keeps_their_batch():
    assert (BertSettings().batch_for(7_000), MumulsSettings().batch_for(2_250)) == (32, 64)


@pytest.mark.parametrize("system", ["mumuls", "bert"])
def test_a_small_corpus_is_learnt_at_the_default_batch(system, encoder):
    options = {"encoder": encoder, "learning_rate": 0.001} if system == "bert" else {"epochs": 5}
    corpus = toy_corpus(40)
    tagger = phraseme.train(corpus, system=system, lang="en", **options)
    assert phraseme.evaluate(corpus, tagger.tag(corpus)).mwe.f > 0.5


@pytest.mark.parametrize("system", ["mumuls", "bert"])
def test_a_model_that_finds_nothing_says_so_and_replaces_no_other(system, encoder, tmp_path):
    options = settings_of(system, encoder, 1) | {"learning_rate": 1e-9}
    with pytest.warns(RuntimeWarning, match="next to nothing.*too few steps"):
        phraseme.train(toy_corpus(20), tmp_path / "m.v1", **options)
    earlier = (tmp_path / "m.v1/model.json").read_text()
    with pytest.raises(phraseme.ModelError, match=r"m\.v1: not replaced.*too few steps"):
        phraseme.train(toy_corpus(20), tmp_path / "m.v1", seed=1, **options)
    assert (tmp_path / "m.v1/model.json").read_text() == earlier


def test_the_kept_epoch_is_not_one_that_is_accurate_by_finding_nothing():
    dev = {"en": [Sentence.from_words("abcdefghij").with_mwes([Mwe((0, 1), "VID")])]}
    log = [
        {"dev_label_accuracy": accuracy, "dev": {"en": {"mwe": {"f": f}}}}
        for accuracy, f in [(0.8, 0), (0.7, 0.5), (0.6, 0.2), (0.9, 0)]
    ]
    assert (loop.best_epoch(log[:3], dev), loop.best_epoch(log, dev)) == (log[1], log[3])


def test_a_gpu_that_only_emulates_bfloat16_gets_float16(monkeypatch):
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda including_emulation=True: including_emulation
    )
    assert precision.mixed_on_gpu() == "fp16"


@undertrained
def test_mumuls_says_which_column_it_misses_and_ignores_those_it_never_had():
    corpus = toy_corpus(40)
    with pytest.raises(phraseme.InputError, match="trained with LEMMA"):
        phraseme.train(corpus, **settings_of("mumuls", None, 1)).tag("He gave up.")
    bare = [Sentence.from_words(s.forms).with_mwes(s.mwes) for s in corpus]
    network = phraseme.train(bare, **settings_of("mumuls", None, 1)).model.system
    assert network.predict(corpus) == network.predict(bare)


@undertrained
@pytest.mark.parametrize("system", ["mumuls", "bert"])
def test_an_interrupted_run_resumes_to_the_same_weights(system, encoder, tmp_path):
    class Interrupt(Silent):
        def advance(self, stage, done, total):
            if done == total - 1:
                raise KeyboardInterrupt

    class Count(Silent):
        steps = 0

        def advance(self, stage, done, total):
            self.steps += 1

    options, count = settings_of(system, encoder, 3), Count()
    phraseme.train(toy_corpus(60), tmp_path / "whole", **options)
    with pytest.raises(KeyboardInterrupt):
        phraseme.train(toy_corpus(60), tmp_path / "cut", progress=Interrupt(), **options)
    phraseme.train(toy_corpus(60), tmp_path / "cut", progress=count, **options)
    assert count.steps == 4
    assert (tmp_path / "cut/model.json").read_text() == (tmp_path / "whole/model.json").read_text()


@undertrained
def test_two_processes_train_as_one_does(encoder, tmp_path):
    """Without dropout, splitting each batch leaves its gradient as it was."""
    phraseme.write(toy_corpus(65), tmp_path / "a.cupt")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    launch += ["--master-addr=127.0.0.1", f"--master-port={port}", "-m", "phraseme", "train"]
    options = [
        "a.cupt",
        "--out=two",
        "--system=mumuls",
        "--epochs=3",
        "--batch-size=29",
        "--lang=en",
    ]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else None
    subprocess.run(launch + options, cwd=tmp_path, check=True, timeout=200, env=environment)
    one = phraseme.train(tmp_path / "a.cupt", system="mumuls", epochs=3, batch_size=29, lang="en")
    two = [json.loads(line)["loss"] for line in (tmp_path / "two/metrics.jsonl").open()]
    assert two == pytest.approx([epoch["loss"] for epoch in one.model.system.metrics], rel=1e-3)


def test_a_release_folder_trains_the_multilingual_variants(encoder, tmp_path, run):
    for seed, language in enumerate(["GA", "HI"]):
        (tmp_path / "release" / language).mkdir(parents=True)
        phraseme.write(toy_corpus(20, seed), tmp_path / "release" / language / "train.cupt")
    switches = ["--inhibition", "--adversarial", "--reversal=0.1", "--epochs=1"]
    done = run("train", "release", "--out=m", "--system=bert", f"--encoder={encoder}", *switches)
    assert "discriminator accuracy" in done.stderr
    tagger = phraseme.load(tmp_path / "m", lang="Irish")
    assert (tagger.card.languages, tagger.card.settings["reversal"]) == (["ga", "hi"], 0.1)


@pytest.mark.skipif(not os.environ.get("PHRASEME_DOWNLOAD"), reason="PHRASEME_DOWNLOAD is not set")
def test_real_mbert_learns():
    tagger = phraseme.train(toy_corpus(16), system="bert", lang="en", epochs=3, batch_size=8)
    first, *_, last = (epoch["loss"] for epoch in tagger.model.system.metrics)
    assert last < 0.8 * first
