"""Shows what the ready models make of a few sentences."""

from allennlp.predictors import Predictor

from allennlp_srl_tc.layers.published_encoder import EncoderUnavailable
from srl_tc.files.paths import local_path

PREMISE = "If the rain stops, the farmer will pay the men who mended her barn."
HYPOTHESES = [
    "The barn was mended by the men.",
    "The men were mended by the barn.",
    "The rain stops.",
]
PASSAGE = (
    "Marie Curie was born in Warsaw in 1867. She moved to Paris to study physics, "
    "and in 1898 she and her husband Pierre discovered radium."
)
QUESTIONS = ["Why did she move to Paris?", "What did the couple discover?"]
STORY = "Steven Avery committed murder. He was arrested, charged and tried."


def entailment(predictor: Predictor) -> None:
    print(PREMISE)
    for hypothesis in HYPOTHESES:
        answer = predictor.predict_json({"premise": PREMISE, "hypothesis": hypothesis})
        print(f"  {hypothesis} -> {answer['label']}")


def reading(predictor: Predictor) -> None:
    print(PASSAGE)
    for question in QUESTIONS:
        answer = predictor.predict_json({"passage": PASSAGE, "question": question})
        print(f"  {question} -> {answer['best_span_str']}")


def events(predictor: Predictor) -> None:
    print(STORY)
    for entry in predictor.predict_json({"text": STORY, "top": 8})["next_frames"]:
        print(f"  next: {entry['frame']} ({entry['meaning']}), {entry['probability']:.0%}")


def main() -> None:
    for show in entailment, reading, events:
        name = f"ready://{show.__name__}"
        print(f"\n{name}")
        try:
            predictor = Predictor.from_path(local_path(name), import_plugins=False)
        except EncoderUnavailable as error:
            print(f"Left out. {error}")
        else:
            show(predictor)


if __name__ == "__main__":
    main()
