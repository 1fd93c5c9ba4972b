"""Times training the paper's FES-LM beside the same model with a plain softmax."""

import argparse
import logging
import resource
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.models import Model
from allennlp.training import Trainer

from allennlp_srl_tc.fes.indexing import FRAMES, PAIRS
from allennlp_srl_tc.fes.softmax import EventSoftmax

CONFIG = Path(__file__).parents[1] / "training_configs" / "fes" / "paper.jsonnet"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", help="the output of fes-annotate")
    parser.add_argument("--frames", type=int, default=0, help="add made-up frames up to this many")
    args = parser.parse_args()
    logging.disable(logging.INFO)
    with tempfile.TemporaryDirectory() as folder:
        # PropBank's names are the default of fes-annotate, and make more frames than FrameNet's.
        changes = {"train_data_path": args.events, "dataset_reader.extractor.framenet": False}
        params = Params.from_file(CONFIG, changes)
        job = TrainModel.from_params(params.duplicate(), serialization_dir=folder, local_rank=0)
        loader, vocab = job.trainer.data_loader, job.model.vocab
        events = [
            event for i in loader.iter_instances() for event in i["sequences"].metadata.events
        ]

        def report(name, speed):
            space, peak = (
                job.model.network.space,
                resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
            )
            sizes = f"{len(space.names):,} frames, {len(space.pairs):,} biases"
            print(f"{name} ({sizes}): {speed:,.0f} events/s, peak so far {peak / 2**20:.1f} GB")

        def epoch_speed(batches):
            """Whole steps of AllenNLP's trainer, drawing the batches included."""
            loader.batches_per_epoch, loader._batch_generator = batches, None
            with patch.object(job.model, "forward", wraps=job.model.forward) as spy:
                start = time.perf_counter()
                job.trainer._train_epoch(0)
                seconds = time.perf_counter() - start
            sequences = (s for call in spy.call_args_list for s in call.kwargs["sequences"])
            return sum(len(s.events) for s in sequences) / seconds

        report("sampled softmax", epoch_speed(None))
        frames, combinations = torch.tensor(sorted({event[:2] for event in events})).T

        def plain(softmax, contexts, *_):
            seen = frames.to(contexts.device), combinations.to(contexts.device)
            vectors = softmax.targets(softmax.space, *seen)
            return torch.addmm(softmax.biases(*seen), contexts, vectors.T).logsumexp(dim=1)

        if args.frames:
            # Each made-up frame gets as many biases as a real one has on average.
            each = vocab.get_vocab_size(PAIRS) // vocab.get_vocab_size(FRAMES)
            for number in range(vocab.get_vocab_size(FRAMES), args.frames):
                vocab.add_token_to_namespace(f"made-up.{number}", FRAMES)
                chosen = combinations[torch.randint(len(combinations), (each,))].tolist()
                vocab.add_tokens_to_namespace([f"made-up.{number} {c}" for c in chosen], PAIRS)
            small = job
            model = Model.from_params(params.duplicate()["model"], vocab=vocab)
            trainer = Trainer.from_params(
                params.duplicate()["trainer"],
                model=model,
                data_loader=loader,
                serialization_dir=folder,
            )
            job = TrainModel(folder, model, trainer)
            report("sampled softmax", epoch_speed(30))
            job = small
        with patch.object(EventSoftmax, "sampled_log_total", plain):
            report(f"plain softmax over the {len(frames):,} events seen", epoch_speed(6))


if __name__ == "__main__":
    main()
