// A faster labeler, distilled from the teacher. scripts/build_labeler.py makes its data and runs it.
(import 'labeler.libsonnet') {
  encoder_learning_rate:: 6e-4,
  head_learning_rate:: 2.5e-3,

  train_data_path: 'runs/labeler/student.jsonl',
  // The teacher's roles and senses. Counting them anew would take a pass over the data.
  vocabulary: { type: 'from_files', directory: 'runs/labeler/teacher/vocabulary' },
  model+: {
    backbone: {
      // Uncased, so that capitals or their absence cannot change a frame.
      pretrained_file: 'sentence-transformers/all-MiniLM-L6-v2',
      changes: {
        num_hidden_layers: 3,
        intermediate_size: 512,
        hidden_act: 'relu',
        hidden_dropout_prob: 0.05,
        attention_probs_dropout_prob: 0.0,
      },
      special_tokens: false,
    },
    word_encoder: $.bilstm(384, 128),
    role_encoder: $.bilstm(128, 128),
    dropout: 0.05,
  },
  // A million sentences are streamed rather than held.
  data_loader: {
    // With max_tokens_sampler, AllenNLP puts no bound on the workers' queue.
    batch_sampler: { type: 'bucket', batch_size: 512, padding_noise: 0.5 },
    num_workers: 2,
    max_instances_in_memory: 4096,
    batches_per_epoch: 2000,
  },
  trainer+: { num_epochs: 8 },
}
