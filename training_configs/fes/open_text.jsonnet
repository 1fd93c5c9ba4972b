// ready://events: the paper's three aspects, read by an LSTM. Its model card gives the commands.
(import 'news.jsonnet') {
  context:: 'recurrent',
  framenet:: false,
  batch_events:: 1024,

  train_data_path: 'open_text_events.jsonl',
  vocabulary+: { min_count+: { fes_frames: 20, fes_events: 5 } },
  model+: {
    context+: { hidden_size: 256, window: 24 },
    dropout: 0.15,
    tied_frames: true,
    repeat_share: 0.2,
  },
  trainer+: { num_epochs: 5, grad_norm: 2 },
}
