import os

import pytest
from hypothesis import settings

from tests import ROOT

settings.register_profile("quick", max_examples=150, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _own_cache_and_working_folder(tmp_path_factory):
    os.environ["SRL_TC_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["HF_HUB_OFFLINE"] = "1"
    os.chdir(ROOT)
