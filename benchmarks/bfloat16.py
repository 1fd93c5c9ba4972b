"""Lets the stock `srl_bert` train in the precision that our teacher trains in."""

from allennlp.training import TrainerCallback

from allennlp_srl_tc.layers.precision import bfloat16_if


@TrainerCallback.register("bert_in_bfloat16")
class BertInBfloat16(TrainerCallback):
    def on_start(self, trainer, is_primary=True, **kwargs):
        super().on_start(trainer, is_primary, **kwargs)
        bert = trainer.model.bert_model
        forward = bert.forward

        def in_bfloat16(*args, **options):
            with bfloat16_if(True, bert.device):
                return forward(*args, **options)

        bert.forward = in_bfloat16
