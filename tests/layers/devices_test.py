import threading

import torch
from allennlp.modules.seq2vec_encoders import CnnEncoder

from allennlp_srl_tc import Labeler, WordBytesEncoder
from allennlp_srl_tc.labeling.engines import TorchEngine


def test_padding_among_spelled_words_stays_finite_in_bfloat16():
    spellings = torch.zeros(1, 2, 20, dtype=torch.uint8)
    spellings[0, 0, :6] = 100
    encoder = WordBytesEncoder(CnnEncoder(4, 4, (5,)))
    with torch.autocast("cpu", torch.bfloat16):
        assert torch.equal(encoder(spellings)[0, 1], torch.zeros(4))


def test_auto_takes_the_gpu_of_the_callers_thread(monkeypatch):
    chosen = threading.local()
    chosen.gpu = 3
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: getattr(chosen, "gpu", 0))
    started = []

    class Idle(TorchEngine):
        window_words = 10

        def _start(self, device, threads):
            started.append(device)
            return lambda queries: [[] for _ in queries]

    engine = Idle()
    engine.use_device("auto")
    Labeler(engine).label(["Ida sang."])
    assert started == ["cuda:3"]
