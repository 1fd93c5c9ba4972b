// ready://accurate, which is also the teacher of ready://fast: adapters over roberta-large.
(import 'labeler.libsonnet') {
  encoder_learning_rate:: 3e-4,
  head_learning_rate:: 1.5e-3,
  batch_words:: 576,
  warmup_steps:: 100,

  // The examples have one predicate in twenty words, so they are read half as often.
  train_data_path: [
    'data/propbank_ewt/train',
    'data/propbank_ewt/train',
    'data/propbank_more/masc_train.jsonl.xz',
    'data/propbank_more/examples_train.jsonl.xz',
  ],
  model+: {
    backbone: {
      published: { name: 'FacebookAI/roberta-large', checksum: 'ea1b8d6ae9f5d799a2dae546' },
      // The last layers serve the pretraining task more than syntax.
      changes: { num_hidden_layers: 20, attention_probs_dropout_prob: 0.0, hidden_dropout_prob: 0.0 },
      adapters: { rank: 32, layers: 12, int8: true },
    },
    lexicon: { type: 'described', pretrained_file: 'data/lexicons/propbank_frames_3.4.tar.xz' },
    role_encoder: $.bilstm(256, 160, num_layers=2, dropout=0.1),
    dropout: 0.1,
    syntax_weight: 0.4,
    case_noise: 0.04,
    hyphen_noise: 0.3,
  },
  trainer+: {
    num_epochs: 2,
    optimizer+: {
      // The half of an adapter that starts at zero gains from a higher rate (Hayou et al. 2024).
      parameter_groups: [
        [['transformer.*\\.up$'], { lr: 4 * $.encoder_learning_rate }],
        [['transformer.*(down|weight|bias)$'], { lr: $.encoder_learning_rate }],
      ],
    },
    checkpointer+: { save_every_num_seconds: 300 },
  },
}
