import pytest

from allennlp_srl_tc import EventExtractor


@pytest.fixture(scope="session")
def extractor():
    return EventExtractor(device="cpu")
