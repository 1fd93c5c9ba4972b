// small.jsonnet's model, narrowed, and then taught by the teacher.
// scripts/build_labeler.py makes the files named here, and runs this.
(import 'small.jsonnet') {
  encoder_learning_rate:: 5e-4,
  head_learning_rate:: 1.5e-3,
  batch_words:: 768,
  warmup_steps:: 100,

  dataset_reader: { type: 'srl_lessons' },
  validation_dataset_reader: { type: 'propbank' },
  train_data_path: 'runs/labeler/lessons',
  vocabulary: { type: 'from_files', directory: 'runs/labeler/small/vocabulary' },
  model+: {
    type: 'srl_student',
    backbone: {
      pretrained_file: 'runs/labeler/pruned',
      changes: { hidden_dropout_prob: 0.05 },
      closing_token: false,
    },
    role_encoder+: { dropout: 0 },
    dropout: 0.05,
    initializer: {
      regexes: [['.*', { type: 'pretrained', weights_file_path: 'runs/labeler/pruned/labeler.th' }]],
    },
  },
  trainer+: { num_epochs: 4 },
}
