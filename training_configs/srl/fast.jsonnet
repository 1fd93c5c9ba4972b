// ready://fast: small.jsonnet's network, taught by ready://accurate. Its sizes suit a GPU.
// scripts/build_labeler.py writes the lessons, and runs this.
(import 'small.jsonnet') {
  encoder_learning_rate:: 6e-4,
  head_learning_rate:: 3e-3,
  batch_words:: 12288,
  warmup_steps:: 300,

  dataset_reader: { type: 'srl_lessons' },
  validation_dataset_reader: { type: 'propbank' },
  train_data_path: 'runs/labeler/lessons',
  // The lessons number their labels as the teacher does.
  vocabulary: { type: 'from_files', directory: 'ready://accurate' },
  model+: {
    type: 'srl_student',
    // With so much text, dropout only slows learning.
    backbone+: { changes+: { hidden_dropout_prob: 0.0 }, closing_token: false },
    lexicon: { type: 'described', pretrained_file: 'data/lexicons/propbank_frames_3.4.tar.xz' },
    role_encoder+: { dropout: 0 },
    dropout: 0,
    syntax_weight: 0.25,
  },
  data_loader+: { max_instances_in_memory: 12000, batches_per_epoch: 1000, num_workers: 0 },
  trainer+: { num_epochs: 10, no_grad: [], callbacks: [{ type: 'srl_batches_in_loader' }] },
}
