import pytest

from raytm import Translator


@pytest.fixture(scope="package")
def german():
    return Translator("hf:google-t5/t5-small", {}, source="en", target="de")


@pytest.fixture(scope="package")
def french():
    return Translator("hf:google-t5/t5-small", {}, source="en", target="fr")
