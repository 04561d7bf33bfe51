import pytest

from raytm import Glossary
from raytm.languages.language import Language
from raytm.languages.names import parse_name
from raytm.languages.tags import OTHER_SCRIPT, distance, parse_code, same_language
from raytm.model.language_tokens import find_token

SAME = "iw:he no:nb nor:nb-NO zh-CHT:zh-TW zh-CHS:zh sr@latin:sr-Latn sr_RS@latin:sr-Latn fra:fr"
SAME += " cmn:zh tl:fil pt_BR.UTF-8:pt-BR fr_XX:fr az-AZ-Latn:az"


@pytest.mark.parametrize("pair", SAME.split())
def test_other_spellings_name_the_same_language_and_script(pair):
    for offered, wanted in pair.split(":"), pair.split(":")[::-1]:
        assert distance(parse_code(offered), wanted) < OTHER_SCRIPT


def test_scripts_and_neighbouring_languages_stay_apart():
    assert distance(parse_code("zh-CHT"), "zh") == distance(parse_code("sr@latin"), "sr") == 4
    assert not any(same_language(*pair) for pair in [("nn", "nb"), ("yue", "zh"), ("", "fr")])


def test_tags_that_enter_fingerprints_keep_their_spelling():
    given = ["iw", "no", "fra", "zh-CHT", "sr_RS@latin"]
    assert [Language.of(tag).tag for tag in given] == ["iw", "no", "fra", "zh-cht", "sr-Latn-RS"]
    assert Language.of("zh-CHT").convert("接种") == "接種"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Francais", "fr"),
        ("French (Canada)", "fr-CA"),
        ("Chinese (Traditional)", "zh-Hant"),
        ("Brazilian Portuguese", "pt-BR"),
        ("Englishh", "en"),
        ("French fries", ""),
        ("Bench", ""),
    ],
)
def test_a_name_is_a_language_only_as_a_whole(name, code):
    assert parse_name(name, ("en", "fr")) == parse_code(code)


@pytest.mark.parametrize(
    ("table", "target", "terms"),
    [
        ("en,de,iw\nfever,Fieber,חום", "he", ["חום"]),
        ("en,sr,sr@latin\nfever,грозница,groznica", "sr-Latn", ["groznica"]),
        ("en,zh-CHS,zh-CHT\nfever,发烧,發熱", "zh-TW", ["發熱"]),
        ("English,Dansk,Norsk\nfever,febril,feber", "nb", ["feber"]),
        ("en,nb,no\nfever,feber,febersykdom", "no", ["febersykdom"]),
        ("no,en,nb\n1,fever,feber\n2,cough,", "nb", ["feber"]),
        ("No.,source,target\n1,fever,feber", "nb", ["feber"]),
    ],
)
def test_a_column_is_found_under_another_code(tmp_path, table, target, terms):
    (tmp_path / "terms.csv").write_text(table, encoding="utf-8")
    glossary = Glossary.load(tmp_path / "terms.csv", "en", target)
    assert [entry.targets[0] for entry in glossary] == terms


NLLB = "eng_Latn kor_Hang nob_Latn nno_Latn pbt_Arab pes_Arab prs_Arab zho_Hans zho_Hant ary_Arab"
OPUS = ">>zho<< >>zho_Hans<< >>cmn<< >>cmn_Hant<< >>cmn_Hans<< >>yue<< >>yue_Hans<< >>yue_Hant<<"
OPUS += " >>bel_Latn<< >>bel<<"
MADLAD = "<2fr_CA> <2fr> <2zh_Latn> <2zh_Hant> <2zh> <2no> <2nn> <2en_xx_simple> <2en>"


@pytest.mark.parametrize(
    ("codes", "chosen"),
    [
        (NLLB, "ko:kor_Hang no:nob_Latn ps:pbt_Arab fa:pes_Arab zh-TW:zho_Hant ary:ary_Arab"),
        ("__no__ __he__ __tl__ __zh__", "nb:__no__ iw:__he__ fil:__tl__ zh-CN:__zh__"),
        (">>pob<< >>por<< >>hbs<< >>srp_Latn<<", "pt-BR:>>pob<< pt:>>por<< sr-Latn:>>srp_Latn<<"),
        (OPUS, "zh:>>cmn_Hans<< zh-CN:>>cmn_Hans<< zh-TW:>>cmn_Hant<< zh-HK:>>cmn_Hant<<"),
        (OPUS, "cmn:>>cmn_Hans<< zh-Hans:>>cmn_Hans<< yue:>>yue_Hant<< be:>>bel<<"),
        (MADLAD, "fr:<2fr> fr-BE:<2fr> fr-CA:<2fr_CA> zh:<2zh> zh-TW:<2zh_Hant> nb:<2no> en:<2en>"),
        ("ar_AR pt_XX zh_CN tl_XX sv_SE", "ar:ar_AR pt-BR:pt_XX zh:zh_CN fil:tl_XX sv:sv_SE"),
    ],
)
def test_a_model_gets_its_closest_language_token(codes, chosen):
    wanted = dict(item.split(":") for item in chosen.split())
    assert {tag: find_token(tag, codes.split(), "model") for tag in wanted} == wanted
