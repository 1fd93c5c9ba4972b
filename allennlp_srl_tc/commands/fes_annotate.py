"""The `fes-annotate` subcommand."""

import argparse
from functools import partial

from allennlp.commands import Subcommand
from overrides import overrides
from tqdm import tqdm

from allennlp_srl_tc.commands.common import (
    Command,
    add_labeler_arguments,
    add_ray_argument,
    output_of,
)
from allennlp_srl_tc.fes import annotation
from allennlp_srl_tc.runtime.cluster import Job


@Subcommand.register("fes-annotate")
class FesAnnotate(Command):
    """Write the events of each document of a corpus. A stopped run goes on where it was."""

    @overrides
    def add_arguments(self, command: argparse.ArgumentParser) -> None:
        add = command.add_argument
        add("corpus", nargs="+", help="a folder of texts, .jsonl, ROCStories .csv, or .txt")
        add("--output-file", help="where to write; by default stdout")
        add_labeler_arguments(command)
        add_ray_argument(command)
        add("--semlink", nargs=2, metavar=("PB_VN", "VN_FN"), help="name frames as FrameNet does")
        add("--opinion-lexicon", nargs=2, metavar=("POSITIVE", "NEGATIVE"), help="Hu and Liu's")
        add("--mpqa-lexicon", help="MPQA's subjectivity clues")
        add("--coreference", help="an AllenNLP coreference archive")
        add("--no-pronoun-rule", action="store_true", help="pronouns can be new, as in news")
        add("--encoding", default="utf-8", help="of text files and tables, such as latin-1")
        add("--skip-unreadable", action="store_true", help="name a bad file and go on")

    @overrides
    def run(self, args: argparse.Namespace) -> None:
        names = ("labeler", "device", "semlink", "opinion_lexicon", "mpqa_lexicon", "coreference")
        options = {name: getattr(args, name) for name in names}
        build = partial(annotation.Annotator, pronoun_rule=not args.no_pronoun_rule, **options)
        with output_of(args) as output:
            documents = annotation.documents_to_annotate(
                args.corpus, output.file, args.encoding, args.skip_unreadable
            )
            job = Job(build, args.ray, args.device)
            done = annotation.resume(output, documents, job.worker.extractor.settings)
            lines = job.run(documents, lambda document: len(document.text))
            shown = tqdm(
                lines,
                unit=" documents",
                initial=done,
                disable=args.quiet,
                mininterval=1,
                smoothing=0,
            )
            output.write_lines(shown)
