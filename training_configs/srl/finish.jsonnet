// The bundled labeler: the student, after a short pass that adds imperatives and headlines.
// scripts/build_labeler.py gives it its data and the student's weights.
(import 'student.jsonnet') {
  encoder_learning_rate:: 1.5e-4,
  head_learning_rate:: 4e-4,
  batch_words:: 1024,
  warmup_steps:: 20,
  trainer+: { num_epochs: 1 },
}
