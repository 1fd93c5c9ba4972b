"""Fine-tunes a small transformer on a TSV, with each piece's role added to its input vector.

    python examples/fine_tune.py train.tsv dev.tsv --columns sentence1 sentence2 --label gold_label

It uses PyTorch, transformers and datasets, and no AllenNLP.
"""

import argparse
import csv
from collections.abc import Sequence

import datasets
import torch
import transformers
from torch.utils.data import DataLoader

from srl_tc.pytorch.embedding import RoleEmbedding
from srl_tc.pytorch.encoding import RoleCollator, RoleEncoder


class RoleClassifier(torch.nn.Module):
    def __init__(self, name: str, labels: int) -> None:
        super().__init__()
        self.transformer = transformers.AutoModelForSequenceClassification.from_pretrained(
            name, num_labels=labels
        )
        self.roles = RoleEmbedding(self.transformer.get_input_embeddings().embedding_dim)
        # At zero, the roles leave the pretrained model as it was until they have been learned.
        torch.nn.init.zeros_(self.roles.weight)

    def forward(self, input_ids: torch.Tensor, role_ids: torch.Tensor, **others: torch.Tensor):
        vectors = self.transformer.get_input_embeddings()(input_ids) + self.roles(role_ids)
        return self.transformer(inputs_embeds=vectors, **others)


def read_table(path: str) -> datasets.Dataset:
    with open(path, encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return datasets.Dataset.from_list(list(rows))


def main(arguments: Sequence[str] | None = None) -> float:
    parser = argparse.ArgumentParser(description="Fine-tunes a transformer with roles.")
    parser.add_argument("train", help="a TSV with a header")
    parser.add_argument("dev")
    parser.add_argument("--columns", nargs="+", default=["text"], help="one text, or a pair")
    parser.add_argument("--label", default="label")
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--learning-rate", type=float, default=1e-4)
    args = parser.parse_args(arguments)

    torch.manual_seed(0)
    tables = [read_table(args.train), read_table(args.dev)]
    labels = sorted({label for table in tables for label in table[args.label]})
    tokenizer = transformers.AutoTokenizer.from_pretrained(args.model)
    encode = RoleEncoder(tokenizer)

    def prepare(rows: dict[str, list[str]]) -> dict[str, list]:
        encoded = encode(*(rows[name] for name in args.columns), truncation=True, max_length=256)
        return {**encoded, "label": [labels.index(label) for label in rows[args.label]]}

    train, dev = (
        DataLoader(
            table.map(prepare, batched=True, remove_columns=table.column_names),
            batch_size=32,
            shuffle=table is tables[0],
            collate_fn=RoleCollator(tokenizer),
        )
        for table in tables
    )
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = RoleClassifier(args.model, len(labels)).to(device)
    # The roles start from nothing, so they learn faster than the transformer.
    groups = [
        {"params": model.transformer.parameters()},
        {"params": model.roles.parameters(), "lr": 10 * args.learning_rate},
    ]
    optimizer = torch.optim.AdamW(groups, lr=args.learning_rate)

    accuracy = 0.0
    for epoch in range(args.epochs):
        model.train()
        for batch in train:
            model(**{name: tensor.to(device) for name, tensor in batch.items()}).loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        model.eval()
        right = 0
        with torch.no_grad():
            for batch in dev:
                scores = model(**{name: tensor.to(device) for name, tensor in batch.items()}).logits
                right += int((scores.argmax(1).cpu() == batch["labels"]).sum())
        accuracy = right / len(tables[1])
        print(f"epoch {epoch + 1}: dev accuracy {accuracy:.1%}")
    return accuracy


if __name__ == "__main__":
    main()
