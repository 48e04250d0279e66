import pytest

import phraseme
from phraseme import Entry, UsageError
from phraseme.categories import is_of_kind

TEXT = "She gave the job up. We made the decision. They overdid the plan."


def categories(tagger):
    return [mwe.category for sentence in tagger.tag(TEXT) for mwe in sentence.mwes]


@pytest.mark.parametrize(
    ("category", "kinds", "others"),
    [
        ("LVC.full", "LVC lvc.full verbal", "LVC.cause LV nonverbal"),
        ("V.VPC.full", "VPC VPC.full IVPC verbal", "VID names"),
        ("ID", "ID VID verbal", "NID"),
        ("NID", "NID nonverbal non-verbal", "ID verbal names"),
        ("NAME", "NAME names", "verbal nonverbal"),
    ],
)
def test_a_kind_is_a_group_a_category_or_a_prefix(category, kinds, others):
    assert all(is_of_kind(category, kind) for kind in kinds.split())
    assert not any(is_of_kind(category, kind) for kind in others.split())


def test_only_and_without_filter_the_results(toy, toy_model):
    assert categories(toy.using(only="verbal")) == ["VPC.full", "LVC.full", "VID"]
    assert categories(toy.using(only="VID, LVC")) == ["LVC.full", "VID"]
    tagger = phraseme.load(toy_model, only=["VPC", "VID"], without="VID", edition="2.0")
    assert categories(tagger) == ["IVPC.full"]
    assert categories(tagger.using(only=[])) == ["IVPC.full", "LVC.full"]


def test_an_unknown_kind_is_refused_unless_the_users_list_has_it(toy):
    with pytest.raises(UsageError, match="unknown kind of MWE 'slang'; choose from verbal"):
        toy.using(without="slang")
    assert categories(toy.using(only="slang", lexicon=[Entry("the plan", "slang")])) == ["slang"]
