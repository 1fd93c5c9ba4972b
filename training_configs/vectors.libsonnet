// Word vectors for words.libsonnet. Add one to a task's config with `+`.
local fine_tuned(name, dim, rate, head_rate, epochs) = {
  transformer:: name,
  transformer_dim:: dim,
  trainer+: {
    optimizer: {
      type: 'fused_adamw',
      lr: head_rate,
      betas: [0.9, 0.98],
      weight_decay: 0.01,
      parameter_groups: [[['token_embedder_transformer'], { lr: rate }]],
    },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
    num_epochs: epochs,
    grad_norm: 2,
    patience: null,
    moving_average: null,
    run_confidence_checks: false,
  },
};
{
  glove_50: {
    glove:: '(https://nlp.stanford.edu/data/glove.6B.zip)#glove.6B.50d.txt',
    word_dim:: 50,
    lowercase:: true,
  },
  glove_300: {
    glove:: '(https://nlp.stanford.edu/data/glove.840B.300d.zip)#glove.840B.300d.txt',
    word_dim:: 300,
  },
  bert_base: fine_tuned('google-bert/bert-base-uncased', 768, 3e-5, 5e-4, epochs=3),
  bert_large: fine_tuned('google-bert/bert-large-uncased', 1024, 2e-5, 5e-4, epochs=3),
  // These two have already learned their task, from all of its training data.
  nli_minilm: fine_tuned('cross-encoder/nli-MiniLM2-L6-H768', 768, 4e-4, 1e-3, epochs=1) + {
    adapters:: { rank: 16, layers: 3 },
    transformer_changes:: { attention_probs_dropout_prob: 0.0, hidden_dropout_prob: 0.0 },
  },
  squad_distilbert: fine_tuned('distilbert/distilbert-base-cased-distilled-squad', 768, 1e-4, 1e-3, epochs=1) + {
    adapters:: { rank: 8, layers: 1 },
    transformer_changes:: { attention_dropout: 0.0, dropout: 0.0 },
  },
  minilm: fine_tuned('sentence-transformers/all-MiniLM-L6-v2', 384, 1.2e-4, 1e-3, epochs=2) + {
    // Both save much time on a CPU.
    transformer_changes:: { attention_probs_dropout_prob: 0.0 },
    trainer+: { no_grad: ['word_embeddings'] },
  },
}
