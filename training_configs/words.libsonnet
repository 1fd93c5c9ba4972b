// How ESIM and BiDAF see a word: the vectors chosen below, joined to the embedding of its tag.
// Fields with `::` are settings to override.
local elmo_file(suffix) = 'https://allennlp.s3.amazonaws.com/models/elmo/2x4096_512_2048cnn_2xhighway/'
                          + 'elmo_2x4096_512_2048cnn_2xhighway_' + suffix;
{
  // The one switch for a baseline without tags.
  srl:: true,
  // 'roles', 'pos' or 'entities'.
  tags:: 'roles',
  // At 0, roles reach the model through `align` alone.
  srl_dim:: 5,
  // How many frames of each sentence are embedded. The paper keeps one.
  max_frames:: 1,
  // The kinds of predicate whose frames count; by default verbs alone.
  kinds:: null,
  // A control: the same tags, dealt to the words at random.
  shuffle_tags:: false,
  // Whether each word is compared with the other text: overall, and within its role if it has one.
  align:: false,

  // Vectors of whole words, which start from a GloVe file or else at random.
  word_dim:: null,
  glove:: null,
  train_words:: true,
  lowercase:: false,

  characters:: false,
  character_filters:: 100,

  elmo:: false,
  elmo_files:: { options_file: elmo_file('options.json'), weight_file: elmo_file('weights.hdf5') },
  elmo_dim:: 1024,
  // Whether BiDAF gets ELMo after its first encoder too.
  elmo_twice:: false,

  // A name on the Hugging Face hub, or a folder. It is fine-tuned.
  transformer:: null,
  transformer_dim:: error 'set transformer_dim',
  transformer_changes:: {},
  // Such as { rank: 16, layers: 6 }, to freeze the transformer and train small changes to it.
  adapters:: null,
  // With adapters, the transformer's checksum: the archive then names it, and does not hold it.
  published:: null,

  // The archive of a model with the same settings to start from, such as a ready one.
  pretrained:: null,

  // Whether to compute in bfloat16, where the hardware has it. ELMo's accuracy in it is unknown.
  mixed_precision:: !$.elmo,

  assert !$.srl || $.srl_dim > 0 || ($.align && $.tags == 'roles') :
         'No tag would reach the model: set srl_dim:: above 0, or srl:: false.',

  local vectors = {
    [if $.word_dim != null then 'tokens']: {
      indexer: { type: 'single_id', lowercase_tokens: $.lowercase },
      embedder: {
        type: if $.train_words then 'embedding' else 'fixed_vectors',
        pretrained_file: $.glove,
        embedding_dim: $.word_dim,
      },
      dim: $.word_dim,
    },
    [if $.characters then 'characters']: {
      indexer: { type: 'word_bytes' },
      embedder: {
        type: 'word_bytes',
        encoder: {
          type: 'cnn',
          embedding_dim: 20,
          num_filters: $.character_filters,
          ngram_filter_sizes: [5],
        },
      },
      dim: $.character_filters,
    },
    [if $.elmo then 'elmo']: {
      indexer: { type: 'elmo_characters' },
      embedder: $.elmo_files { type: 'elmo_words', second_mix: $.elmo_twice },
      dim: $.elmo_dim,
    },
    [if $.transformer != null then 'transformer']: {
      indexer: { type: 'transformer_words', model_name: $.transformer },
      embedder: {
        type: 'transformer_words',
        changes: $.transformer_changes,
        [if $.adapters != null then 'adapters']: $.adapters,
        [if $.published == null then 'pretrained_file']: $.transformer,
        [if $.published != null then 'published']: { name: $.transformer, checksum: $.published },
      },
      dim: $.transformer_dim,
    },
  },
  local compared = if $.word_dim != null then 'tokens' else if $.elmo then 'elmo' else 'transformer',
  local parts = vectors {
    [if $.align then 'alignment']: {
      indexer: { type: 'word_alignment' },
      embedder: { type: 'word_alignment', words: compared, input_dim: vectors[compared].dim, output_dim: 38 },
      dim: self.embedder.output_dim,
    },
    [if $.srl && $.srl_dim > 0 then 'srl']: {
      indexer: { type: 'srl_tags' },
      embedder: {
        type: 'srl_embedding',
        embedding_dim: $.srl_dim,
        max_frames: $.max_frames,
      },
      dim: $.srl_dim,
    },
  },
  local each(key) = { [name]: parts[name][key] for name in std.objectFields(parts) },
  embedding_dim:: std.foldl(function(sum, dim) sum + dim, std.objectValues(each('dim')), 0),

  dataset_reader: {
    srl: $.srl,
    token_indexers: each('indexer'),
    tags: $.tags,
    [if $.kinds != null then 'kinds']: $.kinds,
    max_frames: $.max_frames,
    shuffle_tags: $.shuffle_tags,
  },
  datasets_for_vocab_creation: ['train'],
  vocabulary: if $.pretrained == null then {} else { type: 'from_files', directory: $.pretrained },
  model: {
    text_field_embedder: { token_embedders: each('embedder') },
    [if $.pretrained != null then 'pretrained_file']: $.pretrained,
  },
  trainer: { checkpointer: { keep_most_recent_by_count: 1 } },
}
