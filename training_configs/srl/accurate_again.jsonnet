// The second stage of ready://accurate, which starts from what accurate.jsonnet learned.
// scripts/build_labeler.py writes those weights, and runs this.
(import 'accurate.jsonnet') {
  encoder_learning_rate:: 2.5e-4,
  head_learning_rate:: 1e-3,

  vocabulary: { type: 'from_files', directory: 'runs/labeler/first_stage.tar.gz' },
  model+: {
    // It has now seen each sentence several times.
    backbone+: { changes+: { hidden_dropout_prob: 0.05 } },
    role_encoder+: { dropout: 0.2 },
    dropout: 0.2,
    initializer: {
      regexes: [['.*', { type: 'pretrained', weights_file_path: 'runs/labeler/first_stage.th' }]],
    },
  },
  // It ends at a third of its learning rate, where accurate_last.jsonnet goes on.
  trainer+: { num_epochs: 2, learning_rate_scheduler+: { num_epochs: 3 } },
}
