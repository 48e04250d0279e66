from dataclasses import replace

import numpy as np
import pytest
from samples import cupt, parse, render

import phraseme
from phraseme import Mwe, Sentence, UsageError
from phraseme.systems.scope import Judged, scoped
from phraseme.training import Marked

TAGS = {"gave": "VERB", "took": "VERB", "saw": "VERB", "up": "ADP", "of": "ADP"}
FULL = ["we gave/1:VPC.full up/1 of/2:AdvID course/2", "we took/1:LVC.full walks/1", "we saw cats"]
VERBAL = ["they gave/1:VPC.full up/1 of course", "of course they saw dogs"]


def corpus(texts, tagged=False, times=1):
    sentences = parse(cupt(*texts))
    if tagged:
        sentences = [
            Sentence.from_words(s.forms, upos=[TAGS.get(f, "NOUN") for f in s.forms]).with_mwes(
                s.mwes
            )
            for s in sentences
        ]
    return sentences * times


def judged(text, kinds, *sets, tagged=True):
    sentence = scoped([corpus([text]), corpus(FULL, tagged)], [kinds, ("everything",)], "en")[0]
    return [bool(Judged.of([sentence])(np.array([words]))[0]) for words in sets]


@pytest.mark.parametrize("tagged", [True, False])
def test_a_verbal_corpus_without_tags_judges_the_sets_that_have_a_verb(tagged):
    text = "they gave/1:VPC.full up/1 hot dogs of course"
    sets = (0, 1), (1, 4), (3, 4), (5, 6)
    assert judged(text, ("verbal",), *sets, tagged=tagged) == [True, True, False, False]


def test_a_corpus_of_particles_does_not_judge_light_verbs():
    text = "they gave/1:VPC.full up/1 , took long walks and saw up"
    assert judged(text, ("VPC",), (8, 9), (4, 6), (0, 1)) == [True, False, False]


def test_a_target_is_all_that_its_sentence_judges():
    text = cupt("he broke the ice of course").replace("1\the", "# target_ids = 2,3,4\n1\the")
    tagger = phraseme.train([corpus(FULL, times=3), parse(text) * 40], lang="en")
    assert [source.get("marks") for source in tagger.card.data] == [None, "target"]
    assert [m.text for m in tagger.tag("he broke the ice of course")[0].mwes] == ["of course"]
    with pytest.raises(phraseme.InputError, match="target_ids has '9'"):
        phraseme.train([corpus(FULL), parse(text.replace("3,4", "9"))], lang="en")


@pytest.mark.parametrize("system", ["fast", "mumuls", "accurate"])
def test_what_one_corpus_does_not_mark_is_still_learnt_from_another(system, request):
    settings = {"trees": 30, "folds": 3}
    if system != "fast":
        pytest.importorskip("transformers")
        settings = {"epochs": 8, "learning_rate": 0.01, "batch_size": 8}
    if system == "accurate":
        settings |= {"encoder": request.getfixturevalue("encoder"), "learning_rate": 0.003}
    # Neither corpus comes from a file, and the larger is silent on "of course" in this context.
    data = [corpus([VERBAL[0], *VERBAL], times=15), corpus(FULL, times=8)]
    tagger = phraseme.train(data, lang="en", system=system, **settings)
    [test] = corpus(VERBAL[:1])
    assert [mwe.text for mwe in tagger.tag([test])[0].mwes] == ["gave up", "of course"]
    if system == "fast":
        data[0] = Marked(data[0], "everything")
        tagger = phraseme.train(data, lang="en", **settings)
        assert [mwe.text for mwe in tagger.tag([test])[0].mwes] == ["gave up"]


def test_the_command_takes_marks_for_each_file(run, tmp_path):
    (tmp_path / "full.cupt").write_text(cupt(*FULL))
    particles = [replace(s, mwes=(Mwe((1, 2), "VPC.full"),)) for s in corpus(VERBAL[:1])]
    (tmp_path / "few.cupt").write_text(render(particles))
    arguments = "train", "full.cupt", "few.cupt", "--out=m", "--lang=en"
    assert "few.cupt marks only: VPC" in run(*arguments, "--marks=./few.cupt=VPC").stderr
    assert "not among the training files" in run(*arguments, "--marks=x=VPC", status=2).stderr
    with pytest.raises(UsageError, match="unknown kind of MWE 'verbs'"):
        phraseme.train(Marked(corpus(FULL), "verbs"))
