import json
import shutil

import pytest

spacy = pytest.importorskip("spacy")
Doc = spacy.tokens.Doc

TEXTS = ["Well.  She gave the new\nplan up.", "", "He was pulling my leg."]
EXPECTED = [[("give up", ["gave", "up"])], [], [("pull someone's leg", ["pulling", "leg"])]]


def found(docs):
    return [[(m.lemma, [doc[i].text for i in m.words]) for m in doc._.mwes] for doc in docs]


@pytest.fixture
def nlp(toy_model, tmp_path):
    nlp = spacy.blank("en")
    folder = shutil.copytree(toy_model, tmp_path / "model")
    nlp.add_pipe("phraseme", config={"model": str(folder), "lexicon": ["pull someone's leg"]})
    return nlp


def test_results_are_on_the_document_and_its_tokens(nlp):
    assert found(map(nlp, TEXTS)) == found(nlp.pipe(TEXTS)) == EXPECTED
    doc = nlp(TEXTS[0])
    assert [token.text for token in doc if token._.mwes] == [s.text for s in doc.spans["mwes"]]
    assert [(span.text, span.label_) for span in doc.spans["mwes"]] == [
        ("gave", "VPC.full"),
        ("up", "VPC.full"),
    ]


def test_results_survive_docbin_and_other_processes(nlp):
    packed = spacy.tokens.DocBin(docs=nlp.pipe(TEXTS, n_process=2, batch_size=1)).to_bytes()
    assert found(spacy.tokens.DocBin().from_bytes(packed).get_docs(nlp.vocab)) == EXPECTED


def test_a_saved_pipeline_carries_its_model(nlp, tmp_path):
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "model")
    assert found(spacy.load(tmp_path / "pipeline").pipe(TEXTS)) == EXPECTED


def test_the_default_is_the_ready_model_of_the_pipelines_language():
    nlp = spacy.blank("en")
    nlp.add_pipe("phraseme")
    assert found([nlp("She gave the whole idea up.")]) == EXPECTED[:1]


def test_results_survive_joining_and_json(nlp):
    docs = list(nlp.pipe(TEXTS))
    joined = Doc.from_docs(docs)
    copy = Doc(spacy.blank("en").vocab).from_json(json.loads(json.dumps(joined.to_json())))
    assert found([joined]) == [EXPECTED[0] + EXPECTED[2]]
    assert copy._.mwes == joined._.mwes
    assert [m.score for m in copy._.mwes] == [m.score for doc in docs for m in doc._.mwes]
    assert [copy.text[a:b] for a, b in copy._.mwes[1].spans] == ["pulling", "leg"]


def test_documents_spans_and_tokens_give_plain_json(nlp):
    doc = nlp(TEXTS[0])
    [mwe] = json.loads(json.dumps(doc.to_json(underscore=["mwes_json"])))["_"]["mwes_json"]
    assert (mwe["lemma"], mwe["words"], mwe["meaning"]) == ("give up", [4, 9], None)
    assert doc[3:]._.mwes_json == doc[4]._.mwes_json == [mwe]
    assert doc[:3]._.mwes_json == doc[5]._.mwes_json == []


@pytest.mark.parametrize(
    ("config", "lemmas"),
    [({"only": "VPC"}, ["give up"]), ({"without": ["VPC.full", "names"]}, ["make decision"])],
)
def test_kinds_are_chosen_in_the_config(toy_model, config, lemmas):
    nlp = spacy.blank("en")
    nlp.add_pipe("phraseme", config={"model": str(toy_model), "system": "fast", **config})
    doc = nlp("We gave the job up. She made the decision.")
    assert [mwe.lemma for mwe in doc._.mwes] == lemmas
