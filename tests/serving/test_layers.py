import pytest

from raytm.glossary.glossary import Glossary
from raytm.serving.layers import LayeredGlossary

BELOW = {"fever": "a", "dry cough": "b", "cell count test": "c", "test": "d"}
ABOVE = {"fever": "e", "cough": "f", "blood cell": "g"}


@pytest.mark.parametrize("text", ["a fever, a dry cough, a cough", "a blood cell count test"])
def test_layers_match_as_one_merged_glossary_does(text):
    layered = LayeredGlossary([Glossary(ABOVE, "en", "fr"), Glossary(BELOW, "en", "fr")])
    assert layered.match(text) == Glossary(BELOW | ABOVE, "en", "fr").match(text)
